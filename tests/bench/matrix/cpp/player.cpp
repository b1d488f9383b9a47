// Plays a script through C, through C++ or on the `switch`. ../script.py has the rules.
#include "switch.hpp"
#include "through_c.hpp"
#include "through_cpp.hpp"

#include <iostream>

namespace bench::matrix {
namespace {

template <class Player>
void play(const Setting& setting, const Script& script) {
  Player player(setting);
  for (const std::vector<Step>& lap : script.laps) {
    player.tally = 0;
    Stopwatch stopwatch;
    stopwatch.time([&] {
      for (const Step& step : lap) player.play(step);
    });
    std::cout << static_cast<std::int64_t>(stopwatch.nanoseconds_per(1)) << ' '
              << static_cast<std::int64_t>(player.tally) << ' ';
  }
  std::cout << std::endl;
}

void serve(const std::filesystem::path& chart, std::size_t size, const char* script_path) {
  const Setting setting{*crowd_charts.at(chart.stem().string()), size};
  const Script script(script_path, setting.shape, setting.chart);
  const std::map<std::string, void (*)(const Setting&, const Script&)> contenders{
      {"switch", play<Switch>},
      {"c", size == 1 ? play<CMachine> : play<CCrowd>},
      {"cpp", size == 1 ? play<CppMachine> : play<CppCrowd>}};
  for (std::string name; std::cin >> name;) contenders.at(name)(setting, script);
}

}  // namespace
}  // namespace bench::matrix

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("the arguments are CHART AGENTS SCRIPT");
  bench::matrix::serve(argv[1], std::stoul(argv[2]), argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "fsm_bench_matrix: " << error.what() << '\n';
  return 1;
}
