// Math, the bit operators, Random and locals.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t population = 20'000;

/// What each agent has in `x` after the statements, in which `one` is 1.
std::vector<double> results_of(const std::string& statements, std::uint32_t agents = 10) {
  fsm::FSMSystem builder;
  builder.add_variable("x");
  builder.add_variable("one", 1);
  builder.add_state("A", {.update_action = statements});
  // By way of a file, so that the writer is held to the same.
  fsm::Crowd crowd(fsm::Chart::parse(fsm::to_scxml(builder.chart())), {.size = agents, .seed = 1});
  crowd.update(1);
  fsm::FSMSystem machine(builder.chart(), {.seed = 1});
  machine.update(1);
  const std::span<double> column = crowd.column<double>("x");
  EXPECT_THAT(machine.get("x"), testing::NanSensitiveDoubleEq(column[0])) << statements;
  return {column.begin(), column.end()};
}

TEST(Mathematics, IsThatOfECMAScript) {
  const std::vector<std::pair<std::string, double>> cases{
      {"Math.exp(one)", std::numbers::e},
      {"Math.log(10 * one)", std::numbers::ln10},
      {"Math.log(one - 1)", -infinity},
      {"Math.log(-one)", not_a_number},
      {"Math.sin(one * Math.PI / 6)", 0.5},
      {"Math.cos(one * Math.PI)", -1},
      {"Math.atan2(one, -1)", 3 * std::numbers::pi / 4},
      {"Math.hypot(5 * one, 12)", 13},
      {"Math.hypot(2, 3 * one, 6)", 7},
      {"Math.hypot(-one)", 1},
      {"Math.hypot(3e300 * one, 4e300)", 5e300},
      {"Math.hypot(3e-300 * one, 4e-300)", 5e-300},
      {"Math.hypot(NaN, -one / 0)", infinity},
      {"Math.sign(-3 * one) + 10 * Math.sign(one - 1)", -1},
      {"Math.sign(one * NaN)", not_a_number},
      {"Math.trunc(-2.7 * one)", -2},
      {"Math.pow(9 * one, 0.5)", 3},
      {"Math.pow(2, one / 2)", std::numbers::sqrt2},
      {"Math.pow(-8 * one, 1 / 3)", not_a_number},
      {"Math.pow(one, Infinity)", not_a_number},
      {"Math.pow(one, NaN)", not_a_number},
      {"Math.pow(NaN, one - 1)", 1},
      {"12 * one & 10", 8},
      {"one | 6 ^ 3 & 2", 5},
      {"(one | 6) ^ 3", 4},
      {"one & 2 == 2", 1},
      {"~one + ~~-2.7", -4},
      {"one << 31", -2147483648.0},
      {"one << 32 + 1", 2},
      {"-8 * one >> 1", -4},
      {"-one >>> 0", 4294967295.0},
      {"one * 4294967301.5 | 0", 5},
      {"one * -2147483649 | 0", 2147483647},
      {"one / 0 | one * NaN", 0},
      {"3; x <<= 2; x |= one; x ^= 4; x &= 11; x >>= one; x >>>= 0", 4},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_THAT(results_of("x = " + text), testing::Each(testing::NanSensitiveDoubleEq(expected)))
        << text;
  }
}

struct Moments {
  double mean;
  double deviation;
};

Moments moments_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return {mean, std::sqrt(squares / count - mean * mean)};
}

TEST(Random, HasTheDistributionThatItNames) {
  const std::vector<std::pair<std::string, Moments>> cases{
      {"Random.range(2, 8)", {5, std::sqrt(3)}},
      {"Random.range(-one, 2 * Math.random())", {0, std::sqrt(4.0 / 9)}},
      {"Random.exponential(2 * one)", {2, 2}},
      {"Random.normal(10, 2)", {10, 2}},
  };
  for (const auto& [text, expected] : cases) {
    const Moments found = moments_of(results_of("x = " + text, population));
    EXPECT_NEAR(found.mean, expected.mean, 0.05) << text;
    EXPECT_NEAR(found.deviation, expected.deviation, 0.05) << text;
  }
  EXPECT_NEAR(moments_of(results_of("x = Random.normal(0, 1) > 1", population)).mean, 0.1587, 0.01);
  EXPECT_THAT(results_of("x = Random.range(2, 8)", 1000),
              testing::Each(testing::AllOf(testing::Ge(2), testing::Le(8))));
}

TEST(Random, CanStillNameAVariable) {
  const fsm::Chart chart = harness::chart_of(
      "<data id='Random' expr='2'/><data id='x' expr='Random.range(Random, Random)'/><state/>");
  EXPECT_EQ(fsm::FSMSystem(chart).get("x"), 2);
}

TEST(Local, LastsToTheEndOfItsBlock) {
  const auto each_is = [](double value) { return testing::Each(value); };
  EXPECT_THAT(results_of("var a = one + 1, b = a * a; b += a; x = b"), each_is(6));
  EXPECT_THAT(results_of("var a = one; one = 5; x = a"), each_is(1));
  EXPECT_THAT(results_of("var k = 'a'; if (one) k = 'b'; x = k == 'b'"), each_is(1));
  // Some agents take each way, and `send` runs for one at a time.
  EXPECT_THAT(results_of("var r = Math.random(), a = r\n"
                         "if (r < 0.5) { var b = 2 * r; send('e', b); a = b - r }\n"
                         "else { var c = r < 2 ? Math.random() : 0; a += c * 0 }\n"
                         "x = a - r",
                         1000),
              each_is(0));
}

TEST(Local, IsNotSavedAndIsLimited) {
  const auto with_script = [](const std::string& script) {
    return harness::chart_of("<state id='A'><onentry><script>" + script +
                             "</script></onentry></state>");
  };
  fsm::Crowd with(with_script("var a = 1"), {.size = 10, .seed = 1});
  fsm::Crowd without(with_script(""), {.size = 10, .seed = 1});
  with.start();
  without.start();
  EXPECT_EQ(with.save(), without.save());

  std::string many;
  for (std::size_t i = 0; i < fsm::limits::locals; ++i) many += "var a" + std::to_string(i) + "=1;";
  fsm::FSMSystem(with_script(many)).start();
  EXPECT_FAILS(fsm::ErrorCode::bad_chart, "more than 64 locals", with_script(many + "var b = 1"));
}

}  // namespace
