// The input is a chart file.
#include "checks.hpp"

#include <fsm/inspect.hpp>

#include <optional>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<fsm::Chart> chart;
  succeeds([&] { chart = fsm::Chart::parse({reinterpret_cast<const char*>(data), size}); });
  if (!chart) return 0;
  exercise(*chart);
  // Looking at a chart takes longer than all the rest, so only some inputs get that far.
  if (size % 4 != 0) return 0;
  static_cast<void>(fsm::check(*chart));
  static_cast<void>(fsm::draw(*chart, fsm::DiagramFormat::mermaid));
  static_cast<void>(fsm::draw(*chart, fsm::DiagramFormat::dot));
  require(fsm::Chart::parse(fsm::to_scxml(*chart)).states() == chart->states(),
          "a chart that is written out loads back");
  return 0;
}
