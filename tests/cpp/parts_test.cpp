// Sub-charts that chart files use many times.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <fsm/fsm.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness.hpp"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

/// The bodies of chart files, by path.
using Files = std::map<std::string, std::string>;

const std::string attack = R"(<data id='WINDUP' expr='1'/><data id='stamina'/><data id='hits'/>
  <state id='Windup'>
    <transition event='fsm.update' cond='_time >= WINDUP' target='Strike'/>
  </state>
  <state id='Strike'>
    <onentry><script>hits++; stamina -= 10</script></onentry>
    <transition event='recover' cond='In(Strike)' target='Done'/>
  </state>
  <final id='Done'/>)";

const std::string boss = R"(
  <state id='Idle'>
    <transition event='slam' target='Slam'/><transition event='jab' target='Jab'/>
  </state>
  <state id='Slam' fsm:src='attack.scxml'>
    <fsm:param name='WINDUP' expr='slowness * 2'/><fsm:param name='stamina' location='energy'/>
    <transition event='done.state.Slam' target='Idle'/>
  </state>
  <state id='Jab' fsm:src='attack.scxml'><transition event='done.state.Jab' target='Idle'/></state>
  <data id='energy' expr='100'/><data id='slowness' expr='1.5'/>)";

fsm::Chart chart_with(const std::string& body, const Files& files = {},
                      const std::string& path = "main.scxml") {
  return fsm::Chart::parse("<scxml>" + body + "</scxml>", path,
                           [&](const std::string& part) -> std::optional<std::string> {
                             if (!files.contains(part)) return std::nullopt;
                             return "<scxml>" + files.at(part) + "</scxml>";
                           });
}

std::vector<std::string> lines_of(const std::vector<fsm::Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.size());
  for (const fsm::Diagnostic& each : diagnostics) lines.push_back(each.to_string());
  return lines;
}

std::vector<std::string> errors_with(const std::string& body, const Files& files = {}) {
  try {
    (void)chart_with(body, files);
  } catch (const fsm::ChartError& error) {
    return lines_of(error.diagnostics());
  }
  return {};
}

std::string use(const std::string& id, const std::string& source, const std::string& inside = "") {
  return fmt::format("<state id='{}' fsm:src='{}'>{}</state>", id, source, inside);
}

void expect_boss(const fsm::Chart& chart) {
  fsm::FSMSystem machine(chart);
  machine.fire("slam");
  machine.update(2.9);
  EXPECT_EQ(machine.current(), "Slam/Windup");
  machine.update(0.1);
  machine.fire("recover");
  machine.fire("jab");
  machine.update(1);
  EXPECT_EQ(machine.current(), "Jab/Strike");
  EXPECT_EQ(machine.get("energy"), 90);
  EXPECT_EQ(machine.get("Jab/stamina"), -10);
  EXPECT_EQ(machine.get("Slam/hits"), 1);
  EXPECT_EQ(machine.get("Jab/hits"), 1);
}

TEST(Parts, EachUseHasItsOwnStatesAndVariables) {
  const fsm::Chart chart = chart_with(boss, {{"attack.scxml", attack}});
  EXPECT_THAT(chart.variables(), ElementsAre("energy", "slowness", "Slam/WINDUP", "Slam/hits",
                                             "Jab/WINDUP", "Jab/stamina", "Jab/hits"));
  expect_boss(chart);
  expect_boss(fsm::Chart::parse(fsm::to_scxml(chart)));

  fsm::Crowd crowd(chart, {.capacity = 2});
  const fsm::AgentId agent = crowd.spawn();
  crowd.fire("slam");
  crowd.update(3);
  EXPECT_TRUE(crowd.is_in(agent, "Slam/Strike"));
}

TEST(Parts, TheExampleRuns) {
  fsm::FSMSystem ogre(fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/parts/ogre.scxml"));
  ogre.fire("slam");
  ogre.update(0.75);
  EXPECT_EQ(ogre.current(), "Slam/Strike");
  ogre.update(0.25);
  EXPECT_EQ(ogre.current(), "Idle");
  EXPECT_EQ(ogre.get("energy"), 90);
}

fsm::Chart duel() { return fsm::Chart::load(FSM_SOURCE_DIR "/tests/fuzz/charts/duel.scxml"); }

TEST(Parts, EveryFeatureWorksInsideOne) {
  for (const fsm::Chart& chart : {duel(), fsm::Chart::parse(fsm::to_scxml(duel()))}) {
    fsm::FSMSystem machine(chart, {.seed = 1});
    fsm::Crowd crowd(chart, {.size = 1, .seed = 1});
    std::vector<double> aim;
    machine.bind_action("aim", [&](fsm::Args args) { aim.assign(args.begin(), args.end()); });
    const auto expect_after = [&](const auto& call, const std::string& active) {
      call(machine);
      call(crowd);
      EXPECT_EQ(harness::join(machine.active()), active);
      EXPECT_EQ(harness::join(crowd.active(0)), active);
      for (const char* name : {"L/beats", "R/beats", "R/reach"}) {
        EXPECT_EQ(crowd.get(0, name), machine.get(name)) << name;
      }
    };
    expect_after([](auto& host) { host.update(1); }, "L/Close R/Far");
    EXPECT_THAT(aim, ElementsAre(30, fsm::symbol("archer")));
    EXPECT_EQ(machine.get("R/reach"), 50);
    EXPECT_EQ(machine.get("L/beats"), 4);
    EXPECT_EQ(machine.get("R/beats"), 2);
    EXPECT_EQ(machine.part("L").get("now"), 12);
    EXPECT_TRUE(machine.has_tag("left") && machine.has_tag("near") && machine.has_tag("far"));

    expect_after([](auto& host) { host.fire("stun"); }, "L/Stunned R/Stunned");
    expect_after([](auto& host) { host.update(0.25); }, "L/Close R/Stunned");
    expect_after([](auto& host) { host.update(0.25); }, "L/Close R/Far");
    expect_after([](auto& host) { host.fire("stun"); }, "L/Stunned R/Stunned");
    expect_after([](auto& host) { host.fire("quit"); }, "L/Stunned R/Stunned");
    expect_after([](auto& host) { host.update(0.5); }, "L/Lie R/Lie");
    expect_after([](auto& host) { host.update(0.5); }, "L/Out R/Out");
  }
}

TEST(Parts, APeriodIsWrittenSoThatItLoadsBack) {
  for (const std::string period :
       {"BEAT", "2 * BEAT", "(BEAT + 1) / 2", "-BEAT + 2", "-1 * -BEAT"}) {
    const fsm::Chart chart = chart_with(
        use("A", "p.xml"),
        {{"p.xml", "<data id='BEAT' expr='1' fsm:scope='const'/><state><transition fsm:every='" +
                       period + "'/></state>"}});
    EXPECT_EQ(fsm::to_scxml(fsm::Chart::parse(fsm::to_scxml(chart))), fsm::to_scxml(chart));
  }
}

TEST(Parts, NestAndPassTheirParametersOn) {
  fsm::FSMSystem machine(chart_with(
      "<data id='energy'/>" + use("A", "#Combo", "<fsm:param name='fuel' location='energy'/>") +
          "<fsm:part id='Combo' initial='Second'><data id='fuel'/><state id='First'/>" +
          use("Second", "moves/attack.scxml",
              "<fsm:param name='stamina' location='fuel'/>"
              "<transition event='done.state.Second' cond='`Second/hits` == 1' target='First'/>") +
          "</fsm:part>",
      {{"moves/attack.scxml", attack}}));
  machine.update(1);
  EXPECT_EQ(machine.current(), "A/Second/Strike");
  EXPECT_EQ(machine.get("energy"), -10);
  machine.fire("recover");
  EXPECT_EQ(machine.current(), "A/First");
}

TEST(Parts, ThePartsMachineBecomesTheStateThatHoldsIt) {
  fsm::FSMSystem machine(
      chart_with(use("A", "#P", "<transition event='again' target='A'/>") +
                 R"(<fsm:part id='P' fsm:events='spare'><data id='starts'/><script>starts++</script>
           <transition event='go' target='Y'/><state id='X'/><state id='Y'/></fsm:part>)"));
  machine.fire("go");
  EXPECT_EQ(machine.current(), "A/Y");
  EXPECT_EQ(machine.get("A/starts"), 1);
  machine.fire("again");
  EXPECT_EQ(machine.get("A/starts"), 2);
  EXPECT_EQ(machine.fire("spare"), fsm::Outcome::ignored);
}

TEST(Parts, AUseCancelsOnlyWhatItSent) {
  fsm::FSMSystem machine(chart_with(
      "<data id='rings'/><parallel><transition event='ring'><script>rings++</script></transition>" +
      use("A", "#P", "<fsm:param name='quits' expr='true'/>") + use("B", "#P") + R"(</parallel>
      <fsm:part id='P'><data id='quits'/><state>
        <onentry><send event='ring' delay='1s' id='bell'/></onentry>
        <transition event='fsm.update' cond='quits'><cancel sendid='bell'/></transition>
      </state></fsm:part>)"));
  machine.update(0.5);
  machine.update(0.5);
  EXPECT_EQ(machine.get("rings"), 1);
}

TEST(Parts, PathsAreRelativeAndEachFileIsAskedForOnce) {
  std::vector<std::string> asked;
  const Files files{{"ai/moves/a.scxml", use("B", "../b.xml#Leaf") + use("C", "./../b.xml#Leaf")},
                    {"ai/b.xml", "<fsm:part id='Leaf'><state id='X'/></fsm:part>"}};
  const fsm::Chart chart =
      fsm::Chart::parse("<scxml>" + use("A", "moves/a.scxml") + "</scxml>", "ai/main.scxml",
                        [&](const std::string& path) {
                          return "<scxml>" + files.at(asked.emplace_back(path)) + "</scxml>";
                        });
  EXPECT_THAT(asked, ElementsAre("ai/moves/a.scxml", "ai/b.xml"));
  EXPECT_THAT(chart.states(), ElementsAre("A", "A/B", "A/B/X", "A/C", "A/C/X"));
}

TEST(Parts, LoadAndCheckReadThemButParseDoesNot) {
  const std::filesystem::path folder = testing::TempDir() + std::to_string(std::random_device()());
  std::filesystem::create_directory(folder);
  const std::string main = (folder / "boss.scxml").string();
  std::ofstream(main) << "<scxml>" + boss + "</scxml>";
  EXPECT_FAILS(fsm::ErrorCode::bad_chart, "attack.scxml: cannot open", fsm::Chart::load(main));
  std::ofstream(folder / "attack.scxml") << "<scxml>" + attack + "\n<data id='spare'/></scxml>";
  expect_boss(fsm::Chart::load(main));
  EXPECT_FAILS(fsm::ErrorCode::bad_chart, "without a resolver",
               fsm::Chart::parse("<scxml>" + boss + "</scxml>", main));

  const std::vector<fsm::Problem> problems = fsm::check_file(main);
  std::filesystem::remove_all(folder);
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_THAT(
      problems[0].diagnostic.to_string(),
      HasSubstr("attack.scxml:10: variable \"Slam/spare\" is never used (used by \"Slam\""));
  EXPECT_EQ(problems[0].source, "<data id='spare'/></scxml>");
}

TEST(Parts, AnErrorNamesItsFileAndItsUsersOnce) {
  const std::string main = "\n" + use("A", "outer.scxml") + "\n" + use("B", "outer.scxml");
  const auto errors_for = [&](const std::string& inner) {
    return errors_with(main, {{"outer.scxml", "\n\n" + use("C", "inner.scxml")},
                              {"inner.scxml", "\n\n\n" + inner}});
  };
  const std::string users = R"( (used by "C" at outer.scxml:3, in "A" at main.scxml:2))";
  for (const char* inner : {"<state oops=''/>", "<state><transition cond='x'/></state>", "<state>",
                            "<state><transition target='B'/></state>",
                            "<state/><data id='x' fsm:type='int' expr='.5'/>"}) {
    EXPECT_THAT(errors_for(inner),
                ElementsAre(AllOf(StartsWith("inner.scxml:4: "), EndsWith(users))));
  }
}

TEST(Parts, AFailedStepNamesThePartsLine) {
  fsm::FSMSystem machine(chart_with("\n" + use("A", "p.scxml"), {{"p.scxml", R"(
    <data id='n' fsm:type='int'/>
    <state id='X'><onentry><script>n = 0.5</script></onentry></state>)"}}));
  EXPECT_FAILS(
      fsm::ErrorCode::step_failed,
      R"(p.scxml:3: A/X: variable "A/n" is a 32-bit int and cannot hold 0.5 (used by "A" at main.scxml:2))",
      machine.start());
}

TEST(Parts, MistakesAreRefusedWhereTheyStand) {
  const auto with = [](const std::string& inside) { return use("A", "attack.scxml", inside); };
  const std::map<std::string, std::string> cases{
      {use("A", "absent.scxml", "<transition event='e' target='A/X'/>"), "no file absent.scxml"},
      {use("A", "main.scxml"), "would contain itself"},
      {use("A", "#P") + "<fsm:part id='P'>" + use("B", "#P") + "</fsm:part>", "contain itself"},
      {use("A", "#Atack") + "<fsm:part id='Attack'><state/></fsm:part>", "did you mean \"Attack\""},
      {use("A", "Attack"), "must end in .scxml or .xml"},
      {use("A", ""), "must end in .scxml or .xml"},
      {use("A", "/attack.scxml"), "must be relative"},
      {use("A", "file:attack.scxml"), "must be relative"},
      {use("A", "a\\attack.scxml"), "must have /"},
      {use("A`", "attack.scxml"), "cannot name a part"},
      {"<state fsm:src='attack.scxml'/>", "needs an id"},
      {"<state src='attack.scxml'/>", "fsm:src"},
      {"<state><fsm:param name='x' expr='1'/></state>", "needs a <state> with fsm:src"},
      {"<state/><fsm:part id='P'><state oops=''/></fsm:part>", "\"oops\""},
      {"<state/><fsm:part id='P'/>", "the part has no state"},
      {with("<fsm:param name='WINDUPP' expr='1'/>"),
       R"(unknown parameter "WINDUPP"; did you mean "WINDUP"?)"},
      {with("<fsm:param name='hits' location='none'/>"), "unknown variable \"none\""},
      {with("<fsm:param name='hits' expr='none'/>"), "unknown variable \"none\""},
      {"<data id='hp'/>" + use("A", "#P") +
           "<fsm:part id='P'><state fsm:exitwhen='hp'/></fsm:part>",
       "does not see its user's \"hp\""},
      {with("<fsm:param name='hits'/>"), "either expr or location"},
      {with("<fsm:param name='hits' expr='1'/><fsm:param name='hits' expr='1'/>"), "twice"},
      {with("<param name='hits' expr='1'/>"), "a part takes <fsm:param>"},
      {with("<transition cond='`A/hits`()'/>"), "only a variable"},
      {with("") + "<data id='A/hits'/>", "already a variable"}};
  for (const auto& [body, cause] : cases) {
    EXPECT_THAT(errors_with("\n" + body, {{"attack.scxml", attack}}),
                ElementsAre(AllOf(StartsWith("main.scxml:2: "), HasSubstr(cause))))
        << body;
  }
  EXPECT_THAT(errors_with(use("A", "a.scxml"), {{"a.scxml", use("B", "b/../main.scxml")}}),
              ElementsAre(AllOf(StartsWith("a.scxml:1: "), HasSubstr("would contain itself"))));
}

TEST(Parts, ThatMultiplyAreRefusedAtALimit) {
  const auto doubling = [](int levels, const std::string& innermost) {
    std::string body = use("A", "#0");
    for (int level = 0; level < levels; ++level) {
      const std::string next = fmt::format("#{}", level + 1);
      body +=
          fmt::format("<fsm:part id='{}'>{}{}</fsm:part>", level, use("a", next), use("b", next));
    }
    return body + fmt::format("<fsm:part id='{}'>{}</fsm:part>", levels, innermost);
  };
  EXPECT_THAT(errors_with(doubling(60, "<state/>")), ElementsAre(HasSubstr("60000 states")));
  const std::string text(1'000'000, 'x');
  EXPECT_THAT(
      errors_with(doubling(12, "<state><onexit><log label='" + text + "'/></onexit></state>")),
      ElementsAre(HasSubstr("more than 1000000 names")));

  // As a folder that is linked into itself does.
  EXPECT_FAILS(fsm::ErrorCode::bad_chart, "128 deep",
               fsm::Chart::parse("<scxml>" + use("A", "a/a.xml") + "</scxml>", "a.xml",
                                 [](const std::string&) {
                                   return "<scxml>" + use("A", "a/a.xml") + "</scxml>";
                                 }));
}

TEST(Parts, ASnapshotSurvivesAnEditOfThePart) {
  const std::string waits = "<state><transition event='go' target='End'/></state><state id='End'/>";
  const std::string main = use("A", "p.scxml") + use("B", "p.scxml");
  fsm::FSMSystem before(chart_with(main, {{"p.scxml", "<data id='n'/>" + waits}}));
  before.change_state("B");
  before.set("B/n", 4);
  fsm::FSMSystem after(chart_with(main, {{"p.scxml", "<final/><data id='n'/>" + waits}}));
  after.restore(before.save());
  after.fire("go");
  EXPECT_EQ(after.current(), "B/End");
  EXPECT_EQ(after.get("B/n"), 4);
}

}  // namespace
