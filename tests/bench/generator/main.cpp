// Writes every seeded chart, switches.cpp and boost_msm.cpp into the current directory.
#include "chart.hpp"

#include <cstdio>
#include <exception>
#include <fstream>

namespace {

void write(const std::string& path, const std::string& text) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path);
  file << text;
  file.close();
}

}  // namespace

int main() try {
  std::string switches = "#include \"generated.hpp\"\n\n#include <cmath>\n";
  std::string machines = "#include \"boost_msm.hpp\"\n";
  for (const generator::Chart& chart : generator::seeded_charts()) {
    write(chart.name + ".scxml", scxml(chart));
    switches += switch_code(chart);
    if (chart.is_for_one_machine && chart.groups > 1) machines += boost_msm_code(chart);
  }
  write("switches.cpp", switches);
  write("boost_msm.cpp", machines);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fsm_bench_generator: %s\n", error.what());
  return 1;
}
