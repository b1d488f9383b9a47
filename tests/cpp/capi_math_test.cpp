// The mathematics of expressions reaches one hash: in a machine, in a crowd with each instruction
// set, and on each platform that these tests run on.
#include <fsm/fsm.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "capi_support.hpp"

namespace capi_test {
namespace {

constexpr std::uint64_t pinned_hash = 9436751606755662668U;
constexpr std::uint64_t seed = 7;

constexpr std::array expressions{"Math.exp(x)",
                                 "Math.log(x)",
                                 "Math.sin(x)",
                                 "Math.cos(x)",
                                 "Math.atan2(x, y)",
                                 "Math.atan2(1, y)",
                                 "Math.hypot(x, y)",
                                 "Math.sign(x)",
                                 "Math.trunc(x)",
                                 "Math.pow(x, y)",
                                 "Math.pow(x, 0.37)",
                                 "Math.pow(x, -3)",
                                 "Math.pow(1.5, y)",
                                 "x &amp; y",
                                 "x | y",
                                 "x ^ y",
                                 "~x",
                                 "x &lt;&lt; y",
                                 "x >> y",
                                 "x >>> y",
                                 "Math.sin(Math.PI / 7)",
                                 "Random.range(x, y)",
                                 "Random.exponential(x)",
                                 "Random.normal(x, y)"};

struct Input {
  double x;
  double y;
};

/// Every pair of the awkward numbers, then small and large ones mixed, as neighbours in a vector.
std::vector<Input> make_inputs() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array awkward{
      0.0,    -0.0,     1.0,       -1.0,   0.5,   -2.0,
      15.0,   709.9,    -745.0,    0x1p31, 1e14,  1e300,
      5e-324, infinity, -infinity, 1e-200, -1e22, std::numeric_limits<double>::quiet_NaN()};
  std::vector<Input> inputs;
  for (const double x : awkward) {
    for (const double y : awkward) inputs.push_back({x, y});
  }
  std::mt19937_64 engine(seed);  // NOLINT(cert-msc*)
  const auto draw = [&] {
    const double fraction = static_cast<double>(engine() >> 11U) * 0x1p-52 - 1;
    const std::uint64_t scale = engine();
    return std::ldexp(fraction, static_cast<int>(scale % 8 == 0 ? scale / 8 % 70 : scale / 8 % 5));
  };
  while (inputs.size() < 1500) inputs.push_back({draw(), draw()});
  return inputs;
}

class CMath : public testing::Test {
 protected:
  CMath() {
    std::string data = "<data id='x'/><data id='y'/>";
    std::string script;
    for (std::size_t i = 0; i < expressions.size(); ++i) {
      data += "<data id='r" + std::to_string(i) + "'/>";
      script += "r" + std::to_string(i) + " = " + expressions.at(i) + ";";
    }
    const std::string text =
        scxml(data + "<state><fsm:onupdate><script>" + script + "</script></fsm:onupdate></state>");
    ok(fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()), nullptr, nullptr, &chart));
  }
  ~CMath() override { fsm_chart_destroy(chart); }

  /// Adds one agent's results. `get(variable, value)` reads one.
  template <class Get>
  static void add_results(std::uint64_t& hash, const Get& get) {
    for (std::size_t i = 0; i < expressions.size(); ++i) {
      double value = 0;
      ok(get(static_cast<int32_t>(2 + i), &value));
      const std::uint64_t bits = std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value);
      hash = (std::rotl(hash, 23) ^ bits) * 0x9E3779B97F4A7C15U;
    }
  }

  fsm_chart chart = 0;
  const std::vector<Input> inputs = make_inputs();
};

TEST_F(CMath, ReachesThePinnedHashInMachines) {
  std::uint64_t hash = 0;
  for (std::size_t agent = 0; agent < inputs.size(); ++agent) {
    fsm_machine_options options = sized<fsm_machine_options>({.chart = chart});
    options.seed = &seed;
    options.agent = agent;
    fsm_machine machine = 0;
    ok(fsm_create(&options, &machine));
    ok(fsm_set(machine, 0, inputs[agent].x));
    ok(fsm_set(machine, 1, inputs[agent].y));
    ok(fsm_update(machine, 1));
    add_results(hash, [&](int32_t id, double* value) { return fsm_get(machine, id, value); });
    fsm_destroy(machine);
  }
  EXPECT_EQ(hash, pinned_hash);
}

TEST_F(CMath, ReachesThePinnedHashOnEveryInstructionSet) {
  std::array<char, 256> names{};
  ASSERT_GT(fsm_instruction_sets(names.data(), names.size()), 0);
  std::istringstream list(names.data());
  for (std::string name; list >> name;) {
    fsm_crowd_options options =
        sized<fsm_crowd_options>({.count = static_cast<int32_t>(inputs.size())});
    options.seed = &seed;
    options.instruction_set = name.c_str();
    fsm_crowd crowd = 0;
    ok(fsm_crowd_create(chart, &options, &crowd));
    for (std::size_t agent = 0; agent < inputs.size(); ++agent) {
      ok(fsm_crowd_set(crowd, agent, 0, inputs[agent].x));
      ok(fsm_crowd_set(crowd, agent, 1, inputs[agent].y));
    }
    ok(fsm_crowd_update(crowd, 1, nullptr));
    std::uint64_t hash = 0;
    for (std::size_t agent = 0; agent < inputs.size(); ++agent) {
      add_results(
          hash, [&](int32_t id, double* value) { return fsm_crowd_get(crowd, agent, id, value); });
    }
    EXPECT_EQ(hash, pinned_hash) << name;
    fsm_crowd_destroy(crowd);
  }
}

}  // namespace
}  // namespace capi_test
