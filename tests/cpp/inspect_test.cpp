// check, explain and draw. Graphviz and Mermaid judge the diagrams in tests/visual.
#include <fsm/fsm.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using harness::chart_of;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Lines = std::vector<std::string>;

Lines warnings(const std::string& body) {
  Lines lines;
  for (const auto& warning : fsm::check(chart_of(body))) lines.push_back(warning.to_string());
  return lines;
}

Lines texts(const std::vector<fsm::Explanation>& explanations) {
  Lines lines;
  for (const fsm::Explanation& explanation : explanations) lines.push_back(explanation.text);
  return lines;
}

TEST(Check, FindsNothingInTheExamples) {
  std::size_t count = 0;
  for (const auto& file : std::filesystem::directory_iterator(FSM_SOURCE_DIR "/examples/charts")) {
    if (file.path().extension() != ".scxml") continue;
    ++count;
    for (const auto& problem : fsm::check_file(file))
      ADD_FAILURE() << problem.diagnostic.to_string();
  }
  EXPECT_GE(count, 3U);
}

TEST(Check, ReportsTheOutermostUnreachableState) {
  EXPECT_THAT(warnings(R"(<state id="A"><transition event="e" target="C"/></state>
      <state id="P"><state id="B"/><state id="C"/></state>
      <state id="Q"><state id="D"><transition event="e" target="B"/></state></state>)"),
              ElementsAre(HasSubstr("f:2: state \"B\" is unreachable"),
                          HasSubstr("f:3: state \"Q\" is unreachable")));
}

TEST(Check, AllowsForDirectChangesAndHistories) {
  EXPECT_THAT(warnings("<state id='A'/><state id='B'/>"), IsEmpty());
  EXPECT_THAT(warnings(R"(<state id="A" fsm:allow="B"/>
      <state id="B"><transition event="e" target="A"/></state>)"),
              IsEmpty());
  EXPECT_THAT(warnings(R"(<state id="A"><transition event="e" target="Deep"/>
      <transition event="back" target="H"/></state>
      <state id="P"><history id="H"/><transition event="e" target="A"/><state id="First"/>
      <state id="Q"><state id="Default"/><state id="Deep"/></state></state>)"),
              IsEmpty());
}

TEST(Check, ReportsShadowedTransitions) {
  const auto of = [](const std::string& first, const std::string& second) {
    return warnings(
        "<data id='x'/><state id='A' fsm:allow='B'><onentry><script>x++</script></onentry>"
        "<transition target='B' " +
        first + "/>\n<transition target='A' " + second + "/></state><state id='B'/>");
  };
  const auto is_shadowed = ElementsAre(AllOf(HasSubstr("f:2: A -> A"), HasSubstr("(line 1)")));
  EXPECT_THAT(of("event='e'", "event='e'"), is_shadowed);
  EXPECT_THAT(of("event='hit'", "event='hit.fire' cond='x'"), is_shadowed);
  EXPECT_THAT(of("event='*'", "event='a b'"), is_shadowed);
  EXPECT_THAT(of("event='e' cond='x > 20'", "event='e' cond='x > 40 &amp;&amp; f()'"), is_shadowed);
  EXPECT_THAT(of("event='e' fsm:after='1s'", "event='e' fsm:after='2s'"), is_shadowed);

  EXPECT_THAT(of("event='hit.fire'", "event='hit'"), IsEmpty());
  EXPECT_THAT(of("event='*'", "event='fsm.update'"), IsEmpty());
  EXPECT_THAT(of("event='e' cond='x > 40'", "event='e' cond='x > 20'"), IsEmpty());
  EXPECT_THAT(of("event='e' cond='x > 20'", "event='e' cond='x >= 20'"), IsEmpty());
  EXPECT_THAT(of("event='e' cond='Math.random() > .5'", "event='e' cond='Math.random() > .5'"),
              IsEmpty());
  EXPECT_THAT(of("event='e' fsm:after='2s'", "event='e' fsm:after='1s'"), IsEmpty());
  EXPECT_THAT(of("event='e'", "event='e' cond='x' fsm:force='true'"), IsEmpty());
}

TEST(Check, KnowsThatAParentPollsFirstAndAnswersLast) {
  const auto on = [](const std::string& event) {
    return warnings("<state id='P'><transition event='" + event + "' target='P'/>\n<state id='A'>" +
                    "<transition event='" + event + "' target='A'/></state></state>");
  };
  EXPECT_THAT(on("e"), ElementsAre(HasSubstr("f:1: P -> P on e is never taken")));
  EXPECT_THAT(on("fsm.update"), ElementsAre(HasSubstr("f:2: A -> A is never taken")));
}

TEST(Check, KnowsWhichStatesCanComplete) {
  const auto of = [](const std::string& tag, const std::string& children) {
    return warnings("<" + tag + " id='P'><transition event='done.state.P' target='P'/>" + children +
                    "</" + tag + ">");
  };
  EXPECT_THAT(of("state", "<state id='A'/>"), ElementsAre(HasSubstr("among its children")));
  EXPECT_THAT(of("parallel", "<state><final/></state><state><state/></state>"),
              ElementsAre(HasSubstr("in each of its regions")));
  EXPECT_THAT(of("state", "<state><transition event='e' target='F'/></state><final id='F'/>"),
              IsEmpty());
}

TEST(Check, ReportsADeferredEventThatNothingTakes) {
  const auto of = [](const std::string& deferred, const std::string& taken) {
    return warnings("<state fsm:defer='" + deferred + "'><transition event='go' target='B'/>" +
                    "</state><state id='B'><transition event='" + taken + "' target='B'/></state>");
  };
  EXPECT_THAT(of("pasue", "pause"), ElementsAre(HasSubstr(R"("pasue" is deferred, but)")));
  EXPECT_THAT(of("key", "key.up"), IsEmpty());
  EXPECT_THAT(of("key.up", "key"), IsEmpty());
  EXPECT_THAT(of("key", "*"), IsEmpty());
}

TEST(Check, ReportsOnlyLoopsThatNothingEnds) {
  const std::string rest =
      "<transition target='B'/></state><state id='B'><transition target='A'/></state>";
  EXPECT_THAT(warnings("<state id='A'>" + rest), ElementsAre(HasSubstr("for ever: A -> B -> A")));
  EXPECT_THAT(warnings("<final id='End'/><initial><transition target='A'/></initial>"
                       "<state id='A'><transition cond='done()' target='End'/>" +
                       rest),
              IsEmpty());
  EXPECT_THAT(warnings("<state id='A'><transition/></state>"), ElementsAre(HasSubstr("A -> A")));
}

TEST(Check, ReportsARuleThatEvicts) {
  const auto with = [](const std::string& rule, const std::string& attributes) {
    return warnings(rule +
                    "<transition fsm:any='true' event='fsm.update' target='Idle'/>"
                    "<state id='Idle'><transition event='hit' target='Stun'/></state>"
                    "<state id='Stun' " +
                    attributes + "/>");
  };
  EXPECT_THAT(with("", ""),
              ElementsAre(HasSubstr("any -> Idle has no guard, so it evicts \"Stun\"")));
  EXPECT_THAT(with("", "fsm:exitwhen='_time > 1'"), IsEmpty());
  EXPECT_THAT(with("<transition fsm:any='true' event='fsm.update' cond='f()' target='Stun'/>", ""),
              IsEmpty());
}

TEST(Check, ReportsUnheardEventsAndUnusedVariables) {
  EXPECT_THAT(warnings(R"(<data id="read"/><data id="written"/><data id="idle"/>
      <state id="A"><transition event="hit"/><onentry><raise event="hit.fire"/><if cond="read">
      <assign location="written" expr="1"/><send event="hti"/></if></onentry></state>)"),
              ElementsAre("f:1: variable \"idle\" is never used",
                          "f:3: event \"hti\" is sent, but no transition takes it"));
}

TEST(Explain, GivesTheReasonForEachTransition) {
  fsm::FSMSystem sentry(fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/sentry.scxml"));
  EXPECT_THAT(texts(explain(sentry)), ElementsAre("not started"));
  sentry.update(2);
  sentry.update(1.2);
  sentry.set("distance", 12.3);
  EXPECT_THAT(texts(explain(sentry)),
              ElementsAre("Alive -> Dead: health <= 0 is false (health = 100)",
                          "Patrol -> Combat: distance < 10 is false (distance = 12.3)",
                          "Patrol -> Idle: 1.2 s of 5 s"));
  sentry.set("distance", 1);
  sentry.set("health", 0);
  sentry.pause();
  EXPECT_THAT(texts(explain(sentry)),
              ElementsAre("paused: updates do nothing", "Alive -> Dead: ready for the next update",
                          "Patrol -> Combat: Alive -> Dead comes first", testing::_));
}

TEST(Explain, ReadsAPriorityListForOneAgent) {
  fsm::Crowd chicks(fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/chick.scxml"), {.size = 4});
  chicks.change_state("Sleep", {2});
  chicks.set(2, "energy", 30);
  chicks.set(2, "satiety", 10);
  chicks.set(2, "happiness", 30);
  const Lines lines = texts(explain(chicks, 2));
  EXPECT_THAT(lines,
              Contains("any -> Eat: waits for Sleep to finish: _time >= 1 is false (_time = 0 s)"));
  EXPECT_THAT(lines, Contains("any -> Sleep: Sleep is active already"));
  EXPECT_THAT(lines, Contains("any -> Play: any -> Sleep comes first, and holds"));
  EXPECT_THAT(texts(explain(chicks, 1)), ElementsAre("not started"));
  EXPECT_FAILS(fsm::ErrorCode::stale_agent, "", explain(chicks, 4));
}

TEST(Explain, CallsNothingAndChangesNothing) {
  struct Attack : fsm::FSMState {
    explicit Attack(int& calls) : calls(calls) {}
    [[nodiscard]] bool can_exit() const override { return ++calls < 0; }
    int& calls;
  };
  int calls = 0;
  fsm::FSMSystem machine;
  machine.add_variable("armed", 0, fsm::VariableType::boolean);
  machine.add_state<Attack>("Attack", calls);
  machine.add_state("Idle");
  machine.bind_guard("sees", [&] { return ++calls < 0; });
  machine.add_transition({.from = "Attack", .on = "a", .when = "sees() && Math.random() < 1"});
  machine.add_transition({.from = "Attack", .on = "a"});
  machine.add_transition({.from = "Attack", .on = "b", .when = "sees() && armed"});
  machine.add_transition({.from = "Attack", .on = "c", .when = "_event.data.n > 1"});
  machine.add_transition({.from = "Attack", .to = "Idle", .on = "d", .when = "_event.data > 1"});
  machine.add_transition({.from = "Attack", .to = "Idle", .on = "e"});
  ASSERT_EQ(machine.fire("d", 2), fsm::Outcome::waiting);

  calls = 0;
  const std::uint64_t hash = machine.hash();
  EXPECT_THAT(
      texts(explain(machine)),
      ElementsAre("Attack (no target) on a: depends on sees() and Math.random()",
                  HasSubstr("comes after Attack (no target) on a, which depends on sees()"),
                  "Attack (no target) on b: armed is false",
                  "Attack (no target) on c: depends on _event.data.n",
                  "Attack -> Idle on d: waits for Attack to finish, which depends on can_exit()",
                  "Attack -> Idle on e: depends on can_exit() of Attack"));
  EXPECT_EQ(calls, 0);
  EXPECT_EQ(machine.hash(), hash);
}

TEST(Explain, KnowsThatRegionsConflict) {
  fsm::FSMSystem machine(chart_of(R"(<parallel id="P">
      <state id="L"><state id="A"><transition event="e" target="Out"/></state></state>
      <state id="R"><state id="B"><transition event="e" target="B"/></state></state>
      </parallel><state id="Out"/>)"));
  machine.start();
  EXPECT_THAT(texts(explain(machine)),
              ElementsAre("A -> Out on e: waits for its event",
                          "B -> B on e: a transition of another region comes first"));
}

TEST(Explain, PutsAnEnabledImmediateTransitionFirst) {
  fsm::FSMSystem machine;
  machine.add_variable("health", 1.0);
  machine.add_state("Alive").add_transition("hit", "Hurt");
  machine.add_state("Hurt");
  machine.add_state("Dead");
  machine.add_transition({.from = "Alive", .to = "Dead", .when = "health <= 0", .always = true});
  machine.start();
  machine.set("health", 0.0);
  EXPECT_THAT(
      texts(explain(machine)),
      ElementsAre(AllOf(HasSubstr("Alive -> Hurt on hit: Alive -> Dead"), HasSubstr("comes first")),
                  HasSubstr("ready")));
}

/// Returns how many events were tried.
std::size_t expect_awaited_events_to_fire(fsm::FSMSystem& machine) {
  std::size_t tried = 0;
  for (const fsm::Explanation& line : explain(machine)) {
    if (!line.text.ends_with("waits for its event")) continue;
    const std::string on = machine.transition_info(line.transition).on;
    if (on.find_first_of(" *") != std::string::npos) continue;
    try {
      EXPECT_TRUE(machine.can_fire(on)) << line.text;
      ++tried;
    } catch (const fsm::Error&) {  // Another guard has failed, as it would in the step.
    }
  }
  return tried;
}

// Whatever a random run really does must fit what was said of the chart beforehand.
TEST(Inspection, AgreesWithRandomRuns) {
  std::size_t ready = 0;
  std::size_t unreachable = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    random_chart::Dice dice(seed);
    const auto plan = make_plan(dice, random_chart::Style::full, 3 + seed % 12);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::FSMSystem machine(chart, {.seed = seed});
    for (const fsm::ActionName call : chart.actions()) machine.bind_action(call, [] {});
    for (const fsm::Diagnostic& warning : fsm::check(chart)) {
      if (warning.message.find("unreachable") == std::string::npos) continue;
      const std::string state = warning.message.substr(7, warning.message.find('"', 7) - 7);
      machine.on_enter(state, [state] { ADD_FAILURE() << "entered " << state; });
      ++unreachable;
    }
    for (int i = 0; i < 40; ++i) {
      for (const auto& variable : plan.variables) {
        if (dice.chance(30)) machine.set(variable.name, make_value(dice, variable));
      }
      const random_chart::Call call = make_call(dice, plan);
      using Kind = random_chart::Call::Kind;
      if (call.names_state() || call.kind == Kind::revert) continue;
      try {
        call.apply(machine);
      } catch (const fsm::Error&) {  // A failed step leaves the machine usable.
      }
      ready += expect_awaited_events_to_fire(machine);
    }
  }
  EXPECT_GT(ready, 100U);
  EXPECT_GT(unreachable, 10U);
}

TEST(Draw, MarksActiveStatesAndCountsAgents) {
  const fsm::Chart chart =
      chart_of("<state id='A'><transition event='go' target='B'/></state><state id='B'/>");
  EXPECT_THAT(
      draw(chart, fsm::DiagramFormat::mermaid),
      AllOf(HasSubstr("[*] --> s1"), HasSubstr("s1 --> s2 : go"), Not(HasSubstr("active"))));
  fsm::FSMSystem machine(chart);
  machine.fire("go");
  EXPECT_THAT(draw(machine, fsm::DiagramFormat::mermaid), HasSubstr("class s2 active"));
  EXPECT_THAT(draw(machine, fsm::DiagramFormat::dot),
              AllOf(HasSubstr("<b>A</b>>]"), HasSubstr("<b>B</b>>, fillcolor")));

  fsm::Crowd crowd(chart, {.size = 5});
  crowd.start();
  crowd.fire("go", {3});
  EXPECT_THAT(draw(crowd, fsm::DiagramFormat::mermaid),
              AllOf(HasSubstr(" agents\" as s1"), HasSubstr(" agent\" as s2")));
  EXPECT_THAT(draw(crowd, fsm::DiagramFormat::dot),
              AllOf(HasSubstr("4 agents"), HasSubstr("1 agent<")));
}

template <class Call>
std::string text_of(const Call& call) {
  std::string text(static_cast<std::size_t>(std::max(call(nullptr, 0), 0)) + 1, '\0');
  EXPECT_EQ(call(text.data(), static_cast<int>(text.size())), text.size() - 1) << fsm_last_error();
  text.pop_back();
  return text;
}
#define TEXT_OF(function, ...) \
  text_of([&](char* buffer, int capacity) { return function(__VA_ARGS__, buffer, capacity); })

TEST(Inspection, IsReachableFromC) {
  fsm_machine machine = 0;
  fsm_chart chart = 0;
  fsm_crowd crowd = 0;
  fsm_create(nullptr, &machine);
  for (const char* state : {"A", "B", "Lost"}) fsm_add_state(machine, state, nullptr);
  fsm_add_transition(machine, "A", "go", "B", nullptr);
  ASSERT_EQ(fsm_get_chart(machine, nullptr, &chart), FSM_OK);
  const fsm_crowd_options two{.size = sizeof two, .count = 2};
  ASSERT_EQ(fsm_crowd_create(chart, &two, &crowd), FSM_OK);

  EXPECT_THAT(TEXT_OF(fsm_chart_check, chart), HasSubstr("\"Lost\" is unreachable"));
  EXPECT_THAT(TEXT_OF(fsm_chart_to_scxml, chart), HasSubstr("<state id=\"Lost\""));
  EXPECT_EQ(fsm_trace_text(machine, nullptr, 0), FSM_ERROR_WRONG_MOMENT);
  EXPECT_EQ(fsm_start_trace(machine, -1), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_start_trace(machine, 0), FSM_OK);
  const fsm_agent agent = 1;
  EXPECT_EQ(fsm_crowd_start_trace(crowd, &agent, 1, 10), FSM_OK);
  fsm_start(machine);
  fsm_crowd_update(crowd, 0, nullptr);

  EXPECT_EQ(TEXT_OF(fsm_explain, machine), "A -> B on go: waits for its event\n");
  EXPECT_EQ(TEXT_OF(fsm_crowd_explain, crowd, agent), "A -> B on go: waits for its event\n");
  EXPECT_THAT(TEXT_OF(fsm_draw, chart, FSM_DIAGRAM_DOT), HasSubstr("digraph"));
  EXPECT_THAT(TEXT_OF(fsm_draw, machine, FSM_DIAGRAM_MERMAID), HasSubstr("class s1 active"));
  EXPECT_THAT(TEXT_OF(fsm_draw, crowd, FSM_DIAGRAM_DOT), HasSubstr("2 agents"));
  EXPECT_EQ(fsm_draw(chart, 2, nullptr, 0), FSM_ERROR_INVALID_ARGUMENT);

  EXPECT_THAT(TEXT_OF(fsm_crowd_trace_text, crowd, agent), HasSubstr("agent=\"1\""));
  const std::string trace = TEXT_OF(fsm_trace_text, machine);
  EXPECT_EQ(TEXT_OF(fsm_trace_dot, trace.c_str()), TEXT_OF(fsm_draw, chart, FSM_DIAGRAM_DOT));
  EXPECT_THAT(TEXT_OF(fsm_trace_page, trace.c_str(), nullptr), HasSubstr("start in A"));
  EXPECT_EQ(fsm_trace_page("junk", nullptr, nullptr, 0), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_stop_trace(machine), FSM_OK);
  EXPECT_EQ(fsm_crowd_stop_trace(crowd, &agent, 1), FSM_OK);
  EXPECT_EQ(fsm_crowd_trace_text(crowd, agent, nullptr, 0), FSM_ERROR_WRONG_MOMENT);
  fsm_destroy(machine);
  fsm_chart_destroy(chart);
  fsm_crowd_destroy(crowd);
}

}  // namespace
