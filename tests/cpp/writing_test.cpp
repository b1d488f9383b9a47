// What the library writes and reads back: chart files and traces.
#include <gmock/gmock.h>

#include <sstream>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using fsm::ErrorCode;
using random_chart::Style;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

fsm::Chart reloaded(const fsm::Chart& chart) {
  const std::string scxml = to_scxml(chart);
  const fsm::Chart loaded = fsm::Chart::parse(scxml);
  EXPECT_EQ(to_scxml(loaded), scxml);
  return loaded;
}

/// A machine that tells all that can be seen of it.
class Witness {
 public:
  explicit Witness(const fsm::Chart& chart, const fsm::SystemOptions& options = {.seed = 1})
      : machine(chart, options) {
    heard_.watch(machine);
    machine.on_log([this](std::string_view text) { heard_.add(text); });
    for (const fsm::ActionName call : chart.actions()) {
      machine.bind_action(call, heard_.note(std::string(call.text())));
    }
  }

  template <class Act>
  std::string after(const Act& act) {
    try {
      act(machine);
    } catch (const fsm::Error&) {
      heard_.add("failed");
    }
    for (const fsm::VariableName variable : machine.variables()) {
      heard_.add(testing::PrintToString(machine.get(variable)));
    }
    return heard_.take();
  }

  fsm::FSMSystem machine;

 private:
  harness::Trace heard_;
};

TEST(WrittenChart, BehavesLikeARandomOriginal) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    random_chart::Dice dice(seed);
    const auto plan = make_plan(dice, seed % 4 == 0 ? Style::guards : Style::full, 2 + seed % 14);
    const fsm::Chart chart = compile(plan);
    SCOPED_TRACE(to_scxml(chart));
    Witness original(chart);
    Witness copy(reloaded(chart));
    for (int i = 0; i < 40; ++i) {
      const auto variable = dice.pick(plan.variables);
      const double value = make_value(dice, variable);
      const random_chart::Call call = make_call(dice, plan);
      const auto act = [&](fsm::FSMSystem& machine) {
        machine.set(variable.name, value);
        call.apply(machine);
      };
      ASSERT_EQ(copy.after(act), original.after(act)) << call.describe();
    }
  }
}

TEST(WrittenChart, KeepsStatementsThatOnlyCodeHas) {
  fsm::FSMSystem built;
  built.add_variable("x", -0.0);
  built.add_event("unheard");
  built.add_state("A", {.enter_action = R"(log(1 / x, 1 + (2 + 'a'), 'it\'s \\ "<&>"\n', true)
      x = 1 - (2 - 3) - -(-x) * -2 // A comment.
      if (x > 9) log('a'); else if ((x ? 0 : 1) ? 0 : !!x) { raise('hit', {n: x}) } else log('c')
      send('hit', x / 4, 'an id', {n: 7}); send('hit', 0.1, 'gone'); cancel('gone'); cancel('')
      raise('hit', 5); beep())"});
  built.add_transition(
      {.from = "A", .on = "hit", .action = "log(_clock, _event.data, _event.data.n)"});

  const auto act = [](fsm::FSMSystem& machine) {
    machine.update(1);
    machine.fire("unheard");
  };
  const std::string expected = Witness(built.chart()).after(act);
  EXPECT_THAT(expected,
              AllOf(HasSubstr("-Infinity 12a"), HasSubstr("0.5 NaN 7"), Not(HasSubstr("failed"))));
  EXPECT_EQ(Witness(reloaded(built.chart())).after(act), expected);
}

TEST(WrittenChart, KeepsOddNames) {
  for (const std::string name : {"Low health", " a\tb\r\n", "\"<&>\"", "]]>", "_x20_", "_x20 ",
                                 "\xE5\xB7\xA1", "\x01\xFF", "_state1"}) {
    fsm::FSMSystem built;
    built.add_state("Start", {.allow = name});
    built.add_state(name + "P", {.initial = name});
    built.add_state(name, {.parent = name + "P"});
    built.add_state("Done", {.parent = name + "P", .kind = fsm::StateKind::final});
    built.add_transition({.from = "Start", .to = name + "P", .on = "g\x01o"});
    fsm::FSMSystem machine(reloaded(built.chart()));
    start_trace(machine);
    machine.fire("g\x01o");
    EXPECT_EQ(machine.current(), name);
    EXPECT_TRUE(fsm::Trace::parse(trace_text(machine)).chart().has_state(name));
  }
}

TEST(WrittenChart, WantsItsCallablesBound) {
  fsm::FSMSystem built;
  built.add_state("Low health");
  built.add_state("B");
  built.add_transition({.from = "Low health",
                        .to = "B",
                        .when = fsm::Condition("In('Low health')") && [] { return true; }});
  fsm::FSMSystem machine(reloaded(built.chart()));
  EXPECT_FAILS(ErrorCode::unknown_name, "no guard is bound to \"_callable1\"", machine.start());
  machine.bind_guard("_callable1", [] { return true; });
  machine.update(0);
  EXPECT_EQ(machine.current(), "B");
}

TEST(TopLevelScript, RunsOnStartingBeforeAnyStateIsEntered) {
  const fsm::Chart chart = reloaded(fsm::Chart::parse(R"(<scxml><data id="x" expr="1"/>
      <script>x += 2</script><state id="A"/><script>x *= 10; hello()</script></scxml>)"));
  EXPECT_EQ(Witness(chart).after([](fsm::FSMSystem& machine) { machine.start(); }), "hello +A 30");
  fsm::Crowd crowd(chart, {.size = 2});
  crowd.start();
  EXPECT_EQ(crowd.get(1, "x"), 30);
}

fsm::Chart turret() { return fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/turret.scxml"); }

std::string records_of(const std::string& trace) {
  return trace.substr(trace.find("</chart>") + 9);
}

TEST(Tracing, RecordsEventsTransitionsAndValues) {
  Witness witness(turret());
  fsm::FSMSystem& machine = witness.machine;
  start_trace(machine);
  machine.fire("hit", {{"damage", 1}});
  machine.set("distance", 12.3);
  machine.update(0.125);
  machine.change_state("Scan");
  machine.fire("hit", {{"damage", 15}});
  EXPECT_EQ(records_of(trace_text(machine)), R"(  <change time="0">
    <set name="distance" value="50" />
    <set name="ammo" value="2" />
  </change>
  <transition time="0" to="Scan" active="Scan" />
  <event time="0" name="hit" data="damage=1" outcome="ignored" />
  <change time="0.125">
    <set name="distance" value="12.3" />
  </change>
  <transition time="0.125" from="Scan" to="Shoot" index="1" active="Shoot">
    <set name="ammo" value="1" />
  </transition>
  <transition time="0.125" from="Shoot" to="Scan" active="Scan" />
  <event time="0.125" name="hit" data="damage=15" />
  <transition time="0.125" from="Scan" to="Wrecked" event="hit" index="0" active="Wrecked" />
</trace>
)");
  stop_trace(machine);
  EXPECT_FAILS(ErrorCode::wrong_moment, "not being traced", trace_text(machine));
}

TEST(Tracing, KeepsTheLastRecordsAndHowThingsStoodBeforeThem) {
  fsm::FSMSystem machine;
  machine.add_variable("early");
  machine.add_state("A").add_transition("e", "B");
  machine.add_state("B").add_transition("e", "A");
  machine.start();
  EXPECT_FAILS(ErrorCode::invalid_argument, "from 1 to", start_trace(machine, 0));
  start_trace(machine, 2);
  machine.set("early", 7);
  for (int i = 0; i < 10; ++i) machine.fire("e");
  EXPECT_THAT(trace_text(machine),
              AllOf(HasSubstr("dropped=\"19\""), HasSubstr(R"(<change time="0" active="B">
    <set name="early" value="7" />
  </change>
  <event time="0" name="e" />
  <transition time="0" from="B" to="A" event="e" index="1" active="A" />
</trace>)")));
}

TEST(Tracing, SurvivesEditsAndHooksThatRestartIt) {
  fsm::FSMSystem machine;
  machine.add_state("A").add_transition("e", "B");
  machine.add_state("B");
  start_trace(machine);
  machine.fire("e");
  machine.remove_state("A");
  machine.add_variable("late", 3);
  machine.add_state("C");
  machine.update(1);
  EXPECT_THAT(fsm::Trace::parse(trace_text(machine)).page(), HasSubstr("A \xE2\x86\x92 B on e"));

  machine.on_exit("B", [&] { stop_trace(machine); });
  machine.on_enter("C", [&] { start_trace(machine); });
  machine.change_state("C");
  EXPECT_THAT(trace_text(machine), HasSubstr(R"(from="B" to="C")"));
}

std::vector<std::string> steps_of(const std::string& trace) {
  std::vector<std::string> steps;
  std::istringstream lines(records_of(trace));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  <event") || line.starts_with("  <transition")) steps.push_back(line);
  }
  return steps;
}

TEST(Tracing, ChangesNothingAndIsTheSameForAnAgent) {
  constexpr fsm::AgentId watched = 2;
  for (std::uint64_t seed = 0; seed < 160; ++seed) {
    random_chart::Dice dice(seed);
    const auto plan = make_plan(dice, static_cast<Style>(seed % 4), 2 + seed % 11);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::FSMSystem machine(chart, {.seed = seed, .agent = watched});
    for (const fsm::ActionName call : chart.actions()) machine.bind_action(call, [] {});
    fsm::Crowd traced(chart, {.size = 5, .seed = seed});
    fsm::Crowd untraced(chart, {.size = 5, .seed = seed});
    start_trace(machine);
    start_trace(traced, watched);

    for (int i = 0; i < 30; ++i) {
      const auto variable = dice.pick(plan.variables);
      const double value = make_value(dice, variable);
      const random_chart::Call call = make_call(dice, plan);
      const auto attempt = [&](auto&... arguments) {
        try {
          call.apply(arguments...);
        } catch (const fsm::Error&) {  // The step ran to its end.
        }
      };
      const fsm::Agents all;
      machine.set(variable.name, value);
      attempt(machine);
      for (fsm::Crowd* crowd : {&traced, &untraced}) {
        crowd->set(watched, variable.name, value);
        attempt(*crowd, all);
      }
      ASSERT_EQ(traced.hash(), untraced.hash()) << call.describe();
    }
    const std::string trace = trace_text(traced, watched);
    ASSERT_EQ(steps_of(trace), steps_of(trace_text(machine)))
        << records_of(trace) << records_of(trace_text(machine));
    EXPECT_NO_THROW((void)fsm::Trace::parse(trace).page());
  }
}

TEST(Tracing, OutlastsItsAgent) {
  fsm::Crowd crowd(turret(), {.size = 2});
  start_trace(crowd, {1});
  crowd.fire("hit", {}, {{"damage", 99}});
  crowd.despawn({1});
  const fsm::AgentId heir = crowd.spawn();
  crowd.update(1);
  EXPECT_THAT(trace_text(crowd, 1), testing::EndsWith("active=\"Wrecked\" />\n</trace>\n"));
  EXPECT_FAILS(ErrorCode::wrong_moment, "not being traced", trace_text(crowd, heir));
  EXPECT_FAILS(ErrorCode::stale_agent, "", start_trace(crowd, {1}));
}

TEST(TraceFile, IsRefusedWithThePlaceAndTheCause) {
  const auto parse = [](const std::string& text) { return fsm::Trace::parse(text, "t"); };
  const std::string head =
      "<trace version='1' dropped='0'><chart><![CDATA["
      "<scxml><data id='x'/><state id='A'/></scxml>]]></chart>\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "t:1: this is not a trace"},
           {"<scxml/>", "t:1: this is not a trace"},
           {"<trace version='3'/>", "not known to this release"},
           {"<trace version='1'/>", "no <chart>"},
           {"<trace version='1'><chart>x</chart></trace>", "the chart is damaged"},
           {head + "</trace>", "no record"},
           {head + "<change time='0'/>", "t:2: the trace is cut short"},
           {head + "<change time='0'/></trace><trace/>", "more follows"},
           {head + "<b/></trace>", "t:2: expected <change>"},
           {head + "<change time='-1'/></trace>", "t:2: time=\"-1\" is not"},
           {head + "<change time='1e999'/></trace>", "t:2: time="},
           {head + "<change time='0' active='B'/></trace>", "no state \"B\""},
           {head + "<transition time='0' index='0'/></trace>", "not a transition of the chart"},
           {head + "<change time='0'><set name='y'/></change></trace>", "not a variable"},
           {head + "<change time='0'><set name='x' value='z'/></change></trace>",
            "not a number"}}) {
    const std::string& bad = text;
    EXPECT_FAILS(ErrorCode::invalid_argument, cause, parse(bad));
  }
  const std::string page =
      parse(head + "<event time='0' name='&lt;/script>&lt;!--_xFF_'/></trace>").page();
  EXPECT_THAT(page, HasSubstr(R"(event \u003c/script>\u003c!--\u005cxFF)"));
}

}  // namespace
