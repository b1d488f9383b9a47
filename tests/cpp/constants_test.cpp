// Constants, symbols and tables.
#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;
using harness::chart_of;
using testing::HasSubstr;

std::string constant(const std::string& name, const std::string& value) {
  return "<data id='" + name + "' expr=\"" + value + "\" fsm:scope='const'/>";
}

std::string variable(const std::string& name, const std::string& value) {
  return "<data id='" + name + "' expr=\"" + value + "\"/>";
}

/// A state that runs the script on the event `go`.
std::string running(const std::string& script) {
  return "<state id='A'><transition event='go'><script>" + script +
         "</script></transition></state>";
}

std::string error_of(const std::string& body) {
  try {
    fsm::FSMSystem machine(chart_of(body));
    machine.fire("go");
  } catch (const fsm::Error& error) {
    return error.what();
  }
  return "no error";
}

const std::string kinds =
    constant("RANGE", "{grunt: 2, archer: 20}") + variable("kind", "'grunt'") + variable("x", "0");

TEST(Constant, MayUseOthersInAnyOrder) {
  fsm::FSMSystem machine(chart_of(variable("x", "AREA") + constant("AREA", "SIDE * SIDE") +
                                  constant("SIDE", "HARD ? 3 : 2") + constant("HARD", "true") +
                                  running("x += -SIDE")));
  EXPECT_EQ(machine.get("x"), 9);
  machine.fire("go");
  EXPECT_EQ(machine.get("x"), 6);
}

TEST(Constant, ALongChainOfThemLoads) {
  std::string body = variable("x", "C0") + constant("C20000", "0") + "<state/>";
  for (int i = 0; i < 20'000; ++i)
    body += constant("C" + std::to_string(i), "C" + std::to_string(i + 1) + " + 1");
  EXPECT_EQ(fsm::FSMSystem(chart_of(body)).get("x"), 20'000);
}

TEST(Constant, IsRoundedLikeALiteralBesideAFloat) {
  fsm::FSMSystem machine(chart_of(
      kinds + constant("TENTH", "0.1") + constant("T", "{grunt: 0.1}") +
      "<data id='f' expr='0.1' fsm:type='float'/>" +
      running("x = (f == TENTH) + 2 * (f == T[kind]) + 4 * (f == 1 / 10) + 8 * (T[kind] == 0.1)")));
  machine.fire("go");
  EXPECT_EQ(machine.get("x"), 1 + 2 + 8);
}

TEST(Constant, IsNotSavedAndSoIsRetunedEvenInADelayThatIsRunning) {
  const auto chart = [](const std::string& windup) {
    return chart_of(constant("WINDUP", windup) +
                    "<state id='A'><transition fsm:after='WINDUP' target='B'/></state>"
                    "<state id='B'><onentry><send event='e' delay='2 * WINDUP'/></onentry>"
                    "<transition event='e' target='C'/></state><state id='C'/>");
  };
  fsm::FSMSystem slow(chart("5"));
  slow.update(1);
  fsm::FSMSystem quick(chart("2"));
  EXPECT_THAT(quick.restore(slow.save()), testing::IsEmpty());
  EXPECT_EQ(quick.hash(), slow.hash());
  for (const char* expected : {"B", "B", "B", "B", "C"}) {
    quick.update(1);
    EXPECT_EQ(quick.current(), expected);
  }
}

TEST(Constant, MistakesNameThePlace) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {constant("N", "1") + running("N = 2"),
       "f:1: A: \"N\" is a constant, and cannot be assigned"},
      {constant("SIGHT", "1") + variable("x", "SIHGT") + "<state/>", "did you mean \"SIGHT\"?"},
      {constant("N", "M") + constant("M", "N") + "<state/>", "depends on itself"},
      {kinds + constant("N", "x") + "<state/>", "the value of \"N\": it can use only numbers"},
      {constant("N", "Math.random()") + "<state/>", "it can use only numbers"},
      {"<data id='N' fsm:scope='const'/><state/>", "the constant \"N\" needs a value"},
      {"<data id='N' expr='.5' fsm:type='int' fsm:scope='const'/><state/>", "cannot hold"},
      {constant("x", "1") + kinds + "<state/>", "there is already a constant named \"x\""},
      {constant("N", "-1") + "<state><transition fsm:after='N'/></state>", "delay"},
      {constant("T", "{a: 1, b: 'c'}") + "<state/>", "cannot mix symbols and numbers"},
      {constant("T", "{a: 1, a: 2}") + "<state/>", "\"a\" is given twice"},
      {constant("T", "{a: {b: 1}}") + "<state/>", "only be the whole value of a constant"},
      {"<data id='k' fsm:type='symbol'/><state/>", "a symbol has no default"},
      {kinds + running("x = RANGE"), "\"RANGE\" is a table"},
      {kinds + running("x = x[0]"), "\"x\" is not a table"},
      {kinds + running("x = RANGE[1]"), "\"1\" is a number, where a symbol is needed"},
      {kinds + running("x = kind + 1"), "\"kind\" is a symbol, where a number is needed"},
      {kinds + running("x = kind ? 1 : 0"), "\"kind\" is a symbol"},
      {kinds + running("kind = 1"), "where a symbol is needed"},
      {kinds + running("kind = ''"), "a symbol needs a name"},
      {kinds + running("x = RANGE.archr"),
       "f:1: A: unknown symbol \"archr\" for the table \"RANGE\"; did you mean \"archer\"?"},
      {kinds + running("x = RANGE[kind]; x = kind == 'archr'"), "f:1: A: unknown symbol \"archr\""},
      {kinds + running("kind = 'mage'; x = RANGE[kind]"), "f:1: A: unknown symbol \"mage\""},
      {kinds + constant("L", "[1, 2]") + running("x = L[x + 2]"), "has no entry 2; it has 2"},
      {kinds + running("kind = _event.data"), "the event carries no symbol"},
  };
  for (const auto& [body, message] : cases) EXPECT_THAT(error_of(body), HasSubstr(message)) << body;
}

TEST(Symbol, IsAssignedComparedSentAndLogged) {
  const fsm::Chart chart = chart_of(
      kinds + constant("NEXT", "{grunt: 'archer', archer: 'grunt'}") +
      "<state id='A'><transition event='go'>"
      "<send event='become'><param name='to' expr='NEXT[kind]'/></send></transition>"
      "<transition event='become' cond=\"_event.data.to != kind\">"
      "<script>kind = _event.data.to; x = RANGE[kind]</script>"
      "<log expr=\"kind + ' ' + _event.data.to + ' ' + (kind == 'archer' ? 'far' : 'near')\"/>"
      "</transition></state>");
  fsm::FSMSystem machine(chart);
  harness::Trace logs;
  machine.on_log([&](std::string_view line) { logs.add(line); });
  machine.fire("go");
  EXPECT_EQ(machine.get("x"), 20);
  machine.fire("become", {{"to", fsm::symbol("grunt")}});
  EXPECT_EQ(logs.take(), "archer archer far grunt grunt near");

  fsm::Crowd crowd(chart, {.capacity = 100});
  std::vector<fsm::AgentId> agents(100);
  crowd.spawn(agents);
  crowd.fire("go");
  EXPECT_THAT(crowd.column<double>("x"), testing::Each(20));
  EXPECT_EQ(crowd.logs()[99].text, "archer archer far");
}

TEST(Symbol, ComesFromTheHostToEachAgentOfACrowd) {
  fsm::Crowd crowd(chart_of(kinds + running("kind = _event.data; x = _event.data.n || 7")),
                   {.size = 2});
  const std::vector both{fsm::symbol("archer"), fsm::symbol("grunt")};
  crowd.fire("go", {0, 1}, {}, {{"", both}, {"n", both}});
  EXPECT_EQ(crowd.get_symbol(0, "kind").text(), "archer");
  EXPECT_EQ(crowd.get_symbol(1, "kind").text(), "grunt");
  EXPECT_THAT(crowd.column<double>("x"), testing::Each(7));
  crowd.fire("go", {1}, fsm::symbol("archer"));
  EXPECT_EQ(crowd.get_symbol(1, "kind").text(), "archer");
}

TEST(Symbol, IsMatchedByNameInASnapshot) {
  const auto chart = [](const std::string& table, const std::string& script) {
    return chart_of(constant("RANGE", table) + variable("kind", "'grunt'") + variable("x", "0") +
                    running(script));
  };
  fsm::FSMSystem before(chart("{grunt: 2, archer: 20}", "kind = 'archer'"));
  before.fire("go");
  fsm::FSMSystem after(chart("{archer: 25, mage: 9, grunt: 2}", "x = RANGE[kind]"));
  EXPECT_THAT(after.restore(before.save()), testing::IsEmpty());
  after.fire("go");
  EXPECT_EQ(after.get("x"), 25);

  fsm::FSMSystem renamed(chart("{grunt: 2, bowman: 30}", "x = RANGE[kind]"));
  EXPECT_FAILS(ErrorCode::mismatch, "held the symbol \"archer\", which is gone",
               renamed.restore(before.save()));
  renamed.restore(before.save(), {.renames = {{"archer", "bowman"}}});
  renamed.fire("go");
  EXPECT_EQ(renamed.get("x"), 30);
}

TEST(Symbol, CheckFindsSlipsThatLoad) {
  const auto warnings = [](const std::string& body) {
    std::string all;
    for (const fsm::Diagnostic& warning : fsm::check(chart_of(body))) all += warning.to_string();
    return all;
  };
  const std::string mood = variable("mood", "'angry'") + variable("x", "0");
  EXPECT_THAT(warnings(mood + running("x = mood == 'angyr'")),
              HasSubstr("f:1: symbol \"angyr\" is compared with, but never stored or declared; did "
                        "you mean \"angry\"?"));
  EXPECT_EQ(warnings(mood + running("x = mood == 'sleepy'")), "");

  const std::string armoured = kinds + constant("ARMOUR", "{grunt: 5}");
  EXPECT_THAT(warnings(armoured + running("x = RANGE[kind] + ARMOUR[kind]")),
              HasSubstr("table \"ARMOUR\" has no entry for \"archer\", though \"RANGE\" has"));
  EXPECT_EQ(warnings(armoured + running("x = RANGE[kind] + (ARMOUR[kind] || 0)")), "");
  EXPECT_EQ(warnings(armoured + running("x = 'archer' == kind ? RANGE[kind] : ARMOUR[kind]")), "");
}

TEST(Values, WorkInPartsScoresTicksAndRates) {
  const fsm::Chart chart = chart_of(
      kinds + constant("TICK", "0.5") + "<data id='alarm' fsm:scope='shared'/>" +
      "<fsm:part id='Hit'>" + constant("POWER", "[1, 1]") + "<data id='x'/>" +
      "<state id='On'><transition fsm:every='POWER[0]'><script>var d = POWER[1]; x += d</script>"
      "</transition></state></fsm:part>"
      "<state id='Idle'><transition fsm:rate='alarm * RANGE[kind]' target='Fight'/></state>"
      "<state id='Fight' fsm:choose='best'><state id='Near' fsm:score='10'/>"
      "<state id='Far' fsm:score='RANGE[kind]' fsm:src='#Hit'><fsm:param name='x' location='x'/>"
      "<fsm:param name='POWER' expr='[TICK, RANGE.archer]'/></state></state>");
  fsm::Crowd crowd(fsm::Chart::parse(fsm::to_scxml(chart)), {.size = 10, .seed = 1});
  crowd.set(3, "kind", "archer");
  crowd.update(1);
  EXPECT_EQ(crowd.count_in("Idle"), 10U);
  crowd.set("alarm", 1000);
  crowd.update(1);
  crowd.update(1);
  EXPECT_EQ(crowd.count_in("Near"), 9U);
  EXPECT_EQ(crowd.get(3, "x"), 40);
}

TEST(Values, SurviveBeingWrittenAndShowInExplanations) {
  const fsm::Chart chart = chart_of(
      kinds + constant("SIGHT", "12") + constant("L", "[1, SIGHT]") +
      constant("ODD", "{'two words': true}") +
      "<state id='A'><transition event='fsm.update' target='A' "
      "cond=\"x > RANGE[kind] || x > SIGHT * RANGE.archer || kind == 'archer'\"/></state>");
  const std::string written = fsm::to_scxml(chart);
  EXPECT_THAT(written, HasSubstr("{grunt: 2, archer: 20}"));
  EXPECT_EQ(fsm::to_scxml(fsm::Chart::parse(written)), written);

  fsm::FSMSystem machine(chart);
  machine.start();
  const std::string text = fsm::explain(machine).at(0).text;
  EXPECT_THAT(text, HasSubstr("(x = 0, kind = 'grunt', RANGE[kind] = 2)"));
  EXPECT_THAT(text, HasSubstr("(x = 0, SIGHT = 12, RANGE['archer'] = 20)"));
  EXPECT_THAT(text, HasSubstr("kind == 'archer' is false (kind = 'grunt')"));
}

}  // namespace
