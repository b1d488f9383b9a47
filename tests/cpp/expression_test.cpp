#include <gmock/gmock.h>
#include <fsm/fsm.hpp>

#include <cmath>
#include <limits>
#include <locale>
#include <string>
#include <utility>
#include <vector>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::NanSensitiveDoubleEq;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A machine that runs `statements` on the event `go`, with x = 0, two = 2 and seven = 7.
fsm::FSMSystem machine_running(const std::string& statements) {
  fsm::FSMSystem machine({.seed = 1});
  machine.add_variable("x");
  machine.add_variable("two", 2);
  machine.add_variable("seven", 7);
  machine.add_variable("体力", 40);
  machine.add_state("Idle");
  machine.add_state("low-health.2");
  machine.add_transition({.from = "Idle", .on = "go", .action = statements});
  return machine;
}

double x_after(const std::string& statements) {
  fsm::FSMSystem machine = machine_running(statements);
  machine.fire("go");
  return machine.get("x");
}

std::string error_of(const std::string& statements) {
  try {
    (void)x_after(statements);
  } catch (const fsm::Error& error) {
    return error.what();
  }
  return "no error";
}

std::string logged(const std::string& arguments) {
  fsm::FSMSystem machine = machine_running("log(" + arguments + ")");
  std::string line;
  machine.on_log([&](std::string_view text) { line = text; });
  machine.fire("go");
  return line;
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

void expect_values(const std::vector<std::pair<const char*, double>>& cases) {
  for (const auto& [text, value] : cases) {
    EXPECT_THAT(x_after(std::string("x = ") + text), NanSensitiveDoubleEq(value)) << text;
  }
}

TEST(Expression, Literals) {
  expect_values({{"12", 12},
                 {".5", 0.5},
                 {"5.", 5},
                 {"1.5e3", 1500},
                 {"25E-2", 0.25},
                 {"0x1F", 31},
                 {"0b101", 5},
                 {"0o17", 15},
                 {"1e999", infinity},
                 {"1e-999", 0},
                 {"-Infinity", -infinity},
                 {"NaN", not_a_number},
                 {"true", 1},
                 {"false", 0}});
}

TEST(Expression, HasThePrecedenceOfEcmaScript) {
  expect_values({{"1 + two * 3", 7},
                 {"(1 + two) * 3", 9},
                 {"seven - two - 1", 4},
                 {"seven / two * 4", 14},
                 {"seven % 4 * two", 6},
                 {"- -two", 2},
                 {"+two - -3", 5},
                 {"!two + 1", 1},
                 {"3 > two > 1", 0},
                 {"two == two < 3", 0},
                 {"1 || 0 && 0", 1},
                 {"two === 2 && seven !== 2", 1},
                 {"two > 1 ? 10 : 0 ? 20 : 30", 10},
                 {"0 || two ? 0 ? 1 : 2 : 3", 2},
                 {"two?.5:1", 0.5}});
}

TEST(Expression, HasTheResultsOfEcmaScript) {
  expect_values({{"-seven % two", -1},
                 {"two / 0", infinity},
                 {"two % 0", not_a_number},
                 {"0 || seven", 7},
                 {"two && seven", 7},
                 {"NaN ? 1 : 2", 2},
                 {"NaN != NaN", 1},
                 {"Math.round(2.5)", 3},
                 {"Math.round(-2.5)", -2},
                 {"Math.round(0.49999999999999994)", 0},
                 {"Math.floor(-1.5) + Math.ceil(1.5) + Math.abs(-3)", 3},
                 {"Math.sqrt(16)", 4},
                 {"Math.pow(two, -2)", 0.25},
                 {"Math.min(seven)", 7},
                 {"Math.min(seven, 5, two, 3)", 2},
                 {"Math.max(1, seven, two)", 7},
                 {"Math.max(1, NaN)", not_a_number},
                 {"_event.data.absent != _event.data.absent", 1}});
}

TEST(Expression, NamesAndBlanks) {
  expect_values({{"体力 / two", 20},
                 {"In('Idle') + In(\"Idle\") + In(Idle)", 3},
                 {"In(low-health.2)", 0},
                 {"1 /* one */ + // and\n two", 3},
                 {"1\u00A0+\u3000two", 3}});
}

TEST(Expression, IgnoresTheLocale) {
  struct DecimalComma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  EXPECT_EQ(logged("1.5 * 3"), "4.5");
  std::locale::global(before);
}

TEST(Statement, Assignments) {
  EXPECT_EQ(x_after("x = 10; x += 2; x -= 4; x *= 1 + 2; x /= 2; x %= 7"), 5);
  EXPECT_EQ(x_after("x++; ++x; x++; --x; x--"), 1);
  EXPECT_EQ(x_after(";; // nothing"), 0);
}

TEST(Statement, EndsWithItsLineUnlessTheNextGoesOn) {
  EXPECT_EQ(x_after("x = 1\nx += 2\r\nx *= 2"), 6);
  EXPECT_EQ(x_after("x = 1\n+ 2"), 3);
  EXPECT_EQ(x_after("x = two\n++x"), 3);
  EXPECT_EQ(x_after("x = 1 /*\n*/ x++"), 2);
}

TEST(Statement, IfRunsItsFirstTrueBranch) {
  EXPECT_EQ(x_after("if (two > 5) { x = 1 } else if (two > 1) { x = 2; x++ } else { x = 9 }"), 3);
  EXPECT_EQ(x_after("if (0) x = 1; else x = 2; x *= 5"), 10);
  EXPECT_EQ(x_after("if (0) if (1) x = 1; else x = 2"), 0);
}

TEST(Statement, RaisesSendsAndCancelsEventsWithData) {
  fsm::FSMSystem machine = machine_running(R"(
    send('late', two / 4, 'keep', {amount: seven, sign: -1})
    send('late', 0.25, 'drop')
    send('now')
    raise('first', two)
    cancel('drop'))");
  machine.add_transition({.on = "first", .action = "log('first', _event.data)"});
  machine.add_transition({.on = "now", .action = "log('now')"});
  machine.add_transition({.on = "late", .action = "log(_event.data.amount * _event.data.sign)"});
  std::vector<std::string> lines;
  machine.on_log([&](std::string_view text) { lines.emplace_back(text); });

  machine.fire("go");
  machine.update(0.4);
  EXPECT_THAT(lines, ElementsAre("first 2", "now"));
  machine.update(0.1);
  EXPECT_THAT(lines, ElementsAre("first 2", "now", "-7"));
}

TEST(Statement, ACallWithoutArgumentsGoesToTheHost) {
  fsm::FSMSystem machine = machine_running("if (ready()) cancel()");
  int calls = 0;
  machine.bind_guard("ready", [] { return true; });
  machine.bind_action("cancel", [&] { ++calls; });
  machine.fire("go");
  EXPECT_EQ(calls, 1);
}

TEST(Statement, LogJoinsAndPrintsLikeEcmaScript) {
  EXPECT_EQ(logged("1 + 2 + 'a'"), "3a");
  EXPECT_EQ(logged("'a' + 1 + 2"), "a12");
  EXPECT_EQ(logged("'a' + (1 + 2) + two * 3"), "a36");
  EXPECT_EQ(logged("two < seven, !two"), "true false");
  EXPECT_EQ(logged("true, false, -true, two ? true : false, true + 1"), "true false -1 true 2");
  EXPECT_EQ(logged("1 + (2 + 'a')"), "12a");
  EXPECT_EQ(logged(R"('it\'s' + "\t")"), "it's\t");
  EXPECT_EQ(logged("0.1 + 0.2, -0, NaN, -1 / 0"), "0.30000000000000004 0 NaN -Infinity");
  EXPECT_EQ(logged("1.5e20, 1e21, 0.000015, -1e-7"), "150000000000000000000 1e+21 0.000015 -1e-7");
}

TEST(Statement, MistakesAreExplained) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"if (x = 1) x++", "to compare, write =="},
      {"x = two and seven", "write &&"},
      {"x = not two", "write !"},
      {"x = two ** 3", "Math.pow(x, n)"},
      {"x = two++", "++ is a statement of its own"},
      {"x = 'a'", "is a symbol, where a number is needed"},
      {"x = 1.5f", "\"1.5f\" is not a number"},
      {"x = 010", "drop the leading zero"},
      {"x = (1,5)", "written with a point"},
      {"x = 1,5", "one value to one variable"},
      {"x = two ≤ 3", "U+2264"},
      {"x = \xFF", "not UTF-8"},
      {"x = (1 + 2", "expected \")\" at the end in \"x = (1 + 2\""},
      {"x = 1 x = 2", "expected the end of the statement"},
      {"x = 1 }", "expected a statement"},
      {"x == 1", "expected an assignment or a call"},
      {"x = Math.flor(1)", "did you mean \"floor\"?"},
      {"x = Math.gamma(1)", "unknown Math function \"gamma\""},
      {"x = Math.pi", "did you mean \"PI\"?"},
      {"x = Random.int(1)", "Random has range, exponential, normal"},
      {"x = Random.range(1)", "Random.range takes 2 arguments"},
      {"x = math.abs(1)", "did you mean \"Math\"?"},
      {"x = abs(1)", "did you mean \"Math.abs\"?"},
      {"x = Math.abs(1, 2)", "takes 1 argument, not 2"},
      {"x = _event.name", "only _event.data"},
      {"x = null", "\"null\" is not supported"},
      {"x = sevne", "did you mean \"seven\"?"},
      {"x = In('Idel')", "did you mean \"Idle\"?"},
      {"_time = 0", "\"_time\" cannot start a statement"},
      {"let y = 1", "declare a local with var"},
      {"var y", "\"y\" needs a value"},
      {"var two = 1", "\"two\" is declared already"},
      {"if (two) { var y = 1 } x = y", "unknown variable \"y\""},
      {"var y = y", "unknown variable \"y\""},
      {"var y = 'a'; y = 1", "where a symbol is needed"},
      {"var y = _event.data", "the event carries no number"},
      {"x = sees(3)", "takes no arguments"},
      {"raise(go)", "expected an event in quotes"},
      {"raise('go', {a: 1, a: 2})", "\"a\" is given twice"},
      {"log('a' - 1)", "only be joined with +"},
      {"log('a)", "a string is not closed"},
      {"x = 1 /* oops", "a comment is not closed"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(error_of(text), HasSubstr(message)) << text;
}

TEST(Expression, IsAcceptedUpToTheDepthLimit) {
  constexpr std::size_t depth = fsm::limits::expression_depth;
  EXPECT_EQ(x_after("x = two" + repeated(" + 1", depth)), 2 + depth);
  EXPECT_EQ(x_after("x = " + repeated("two + (", depth) + "0" + repeated(")", depth)), 2 * depth);
  EXPECT_EQ(x_after(repeated("if (two) ", depth) + "x = 1"), 1);
  EXPECT_EQ(x_after(repeated("if (x) x = 1; else ", 10 * depth) + "x = 2"), 2);
  EXPECT_THAT(error_of("x = two" + repeated(" + 1", depth + 1)), HasSubstr("128 levels"));
}

TEST(Expression, NoShapeOfNestingOverflowsTheStack) {
  for (const char* level : {"(", "!", "1 + ", "1 ? 1 : ", "1 ? ", "Math.abs(", "Math.min(1, "}) {
    const std::string error = error_of("x = " + repeated(level, 100'000) + "1");
    EXPECT_THAT(error, HasSubstr("128 levels")) << level;
    EXPECT_LT(error.size(), 300U);
  }
  EXPECT_THAT(error_of(repeated("if (1) {", 100'000)), HasSubstr("128 levels"));
}

}  // namespace
