// The input is a chart file. After each form feed comes another, for it to use as a part.
#include "checks.hpp"

#include <fsm/inspect.hpp>
#include <fsm/part.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace {

std::vector<std::string_view> files_in(std::string_view input) {
  std::vector<std::string_view> files;
  for (std::size_t begin = 0, end = 0; begin <= input.size(); begin = end + 1) {
    end = std::min(input.find('\f', begin), input.size());
    files.push_back(input.substr(begin, end - begin));
  }
  return files;
}

/// A path means the file whose number is its last digit, in whatever folder.
fsm::Chart load(const std::vector<std::string_view>& files) {
  return fsm::Chart::parse(
      files[0], "0.xml", [&](const std::string& path) -> std::optional<std::string> {
        const std::size_t digit = path.find_last_of("0123456789");
        const std::size_t number = digit != std::string::npos ? path[digit] - '0' : files.size();
        return number < files.size() ? std::optional<std::string>(files[number]) : std::nullopt;
      });
}

void look_at(const fsm::Chart& chart) {
  static_cast<void>(fsm::check(chart));
  static_cast<void>(fsm::draw(chart, fsm::DiagramFormat::mermaid));
  static_cast<void>(fsm::draw(chart, fsm::DiagramFormat::dot));
  require(fsm::Chart::parse(fsm::to_scxml(chart)).states() == chart.states(),
          "a chart that is written out loads back");
}

void use_as_part(const fsm::Chart& chart) {
  fsm::FSMSystem user({.seed = 1});
  if (!succeeds([&] { user.mount("Part", chart); })) {
    return require(user.states().empty() && user.variables().empty(), "a refusal changes nothing");
  }
  std::optional<fsm::Chart> whole;
  succeeds([&] { whole = user.chart(); });
  // Only a random initial value can be too much for its variable in one chart and not in another.
  require(whole || fsm::to_scxml(chart).find("andom") != std::string::npos,
          "a chart that was mounted compiles");
  if (whole) exercise(*whole);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<fsm::Chart> chart;
  succeeds([&] { chart = load(files_in({reinterpret_cast<const char*>(data), size})); });
  // A few parts that multiply would take all the time.
  constexpr std::size_t most_states = 500;
  if (!chart || chart->states().size() > most_states) return 0;
  exercise(*chart);
  // These take longer than all the rest, so only some inputs get that far.
  if (size % 4 == 0) look_at(*chart);
  if (size % 4 == 1) use_as_part(*chart);
  return 0;
}
