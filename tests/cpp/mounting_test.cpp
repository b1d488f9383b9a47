// Parts in machines that are built in code.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;
using fsm::FSMSystem;
using fsm::Param;
using harness::chart_of;

enum class Swing { Windup, Strike, hits };
FSM_ENUM(Swing, Windup, Strike, hits);
enum class Element { fire, ice };
FSM_ENUM(Element, fire, ice);

fsm::Chart swing() { return fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/parts/swing.scxml"); }

TEST(Mounting, TheHandleSpeaksThePartsNames) {
  const fsm::Chart part = swing();
  int strikes = 0;
  FSMSystem ogre;
  ogre.add_variable("energy", 100);
  ogre.add_state("Idle");
  const fsm::Part slam =
      ogre.mount("Slam", part, {{"WINDUP", 0.75}, fsm::Param::location("stamina", "energy")});
  ogre.add_transition("Idle", "slam", "Slam");
  ogre.add_transition("Slam", "done.state.Slam", "Idle");
  slam.on_enter(Swing::Strike, [&] { ++strikes; });

  const fsm::Part jab = ogre.mount("Jab", part);
  jab.set(Swing::hits, 7);
  FSMSystem moved = std::move(ogre);
  moved.fire("slam");
  moved.update(0.5);
  EXPECT_TRUE(slam.is_in(Swing::Windup));
  EXPECT_EQ(slam.time_in_state(Swing::Windup), 0.5);
  moved.update(0.25);
  EXPECT_EQ(moved.current(), slam.state_name(Swing::Strike));
  EXPECT_EQ(slam.get("stamina"), 90);
  EXPECT_EQ(moved.get("energy"), 90);
  jab.change_state(Swing::Strike);
  EXPECT_EQ(strikes, 1);
  EXPECT_EQ(slam.get(Swing::hits), 1);
  EXPECT_EQ(jab.get(Swing::hits), 8);
  EXPECT_FAILS(ErrorCode::unknown_name, "did you mean \"Jab/Strike\"", jab.is_in("Strik"));
}

TEST(Mounting, AFilesPartsHaveHandlesToo) {
  const fsm::Chart ogre = fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/parts/ogre.scxml");
  EXPECT_EQ(ogre.part_variable("Slam", "stamina"), "energy");
  EXPECT_EQ(fsm::Chart::parse(fsm::to_scxml(ogre)).part_variable("Slam", "stamina"), "energy");
  FSMSystem machine;
  const fsm::Part inner = machine.mount("Ogre", ogre).part("Slam");
  EXPECT_EQ(inner.state_name(Swing::Windup), "Ogre/Slam/Windup");
  EXPECT_EQ(inner.variable_name("stamina"), "Ogre/energy");
  EXPECT_EQ(FSMSystem(ogre).part("Jab").variable_name("stamina"), "Jab/stamina");
}

TEST(Mounting, VariablesHaveTheirValuesAtOnce) {
  const fsm::Chart part = chart_of(R"(
    <data id='N' expr='1' fsm:scope='const'/><data id='x'/><data id='y' expr='x * N'/>
    <data id='luck' expr='Math.random()'/><data id='kind' expr="'rock'"/>
    <state><transition event='ask' cond="kind == 'ice'"/></state>)");
  // Enough to have machines that found the way, that made its shapes, and that followed them.
  std::vector<double> lucks;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    FSMSystem machine({.seed = seed});
    machine.add_variable("base", 5);
    machine.add_transition({.to = "NotYetThere", .on = "go"});
    const fsm::Part use =
        machine.mount("P", part, {{"N", 3}, {"x", "base + 1"}, {"kind", Element::ice}});
    EXPECT_EQ(use.get("y"), 18);
    EXPECT_EQ(use.get("N"), 3);
    use.set("kind", "rock");
    EXPECT_EQ(use.get_symbol("kind"), "rock");
    use.set("kind", Element::ice);
    EXPECT_EQ(std::ranges::count(lucks, use.get("luck")), 0);
    lucks.push_back(use.get("luck"));
    machine.add_state("NotYetThere");
    EXPECT_EQ(machine.fire("ask"), fsm::Outcome::handled);
    EXPECT_EQ(FSMSystem(machine.chart(), {.seed = seed}).get("P/luck"), use.get("luck"));
  }
}

TEST(Mounting, MachinesShareAShapeOnlyForTheSamePartAndParameters) {
  const std::vector<fsm::Chart> parts{swing(), chart_of("<data id='WINDUP'/><state id='Other'/>")};
  for (int i = 0; i < 16; ++i) {
    FSMSystem machine;
    machine.mount("A", parts[i / 8], {{"WINDUP", 1 + i % 2}});
    machine.update(1.125);
    EXPECT_EQ(machine.current(), i >= 8 ? "A/Other" : i % 2 == 0 ? "A/Strike" : "A/Windup");
  }
}

TEST(Mounting, ARemovedPartCanBeMountedAgainWhileTheMachineRuns) {
  FSMSystem machine;
  machine.add_state("Idle");
  machine.mount("Arm", swing()).change_state("Strike");
  machine.change_state("Idle");
  machine.remove_state("Arm");
  const fsm::Part arm = machine.mount("Arm", swing(), {{"WINDUP", 2}});
  EXPECT_EQ(arm.get("hits"), 0);
  machine.change_state("Arm");
  machine.update(1.75);
  EXPECT_TRUE(arm.is_in("Windup"));
}

TEST(Mounting, ARefusalChangesNothing) {
  FSMSystem machine;
  machine.add_state("Idle");
  machine.add_state("Clash/Done");
  machine.add_variable("energy");
  const std::string before = fsm::to_scxml(machine.chart());
  const auto mount = [&](const char* name, const std::vector<Param>& params) {
    machine.mount(name, swing(), params);
  };
  EXPECT_FAILS(ErrorCode::unknown_name, R"(A: unknown parameter "WINDOP"; did you mean "WINDUP"?)",
               mount("A", {{"WINDOP", 1}}));
  EXPECT_FAILS(ErrorCode::unknown_name, "did you mean \"energy\"",
               mount("A", {Param::location("stamina", "enrgy")}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "twice", mount("A", {{"hits", 1}, {"hits", 1}}));
  EXPECT_FAILS(ErrorCode::bad_chart, "cannot hold 0.5", mount("A", {{"hits", 0.5}}));
  EXPECT_FAILS(ErrorCode::bad_chart, "expected a value", mount("A", {{"hits", "1 +"}}));
  EXPECT_FAILS(ErrorCode::bad_chart, "\"nothing\"", mount("A", {{"WINDUP", "nothing"}}));
  EXPECT_FAILS(ErrorCode::edit_refused, "already a state", mount("Idle", {}));
  EXPECT_FAILS(ErrorCode::edit_refused, "\"Clash/Done\"", mount("Clash", {}));
  EXPECT_FAILS(ErrorCode::invalid_argument, "cannot name a part", mount("Big Slam", {}));
  EXPECT_FAILS(ErrorCode::edit_refused, "cannot hold a part",
               machine.mount("A", swing(), {}, {.kind = fsm::StateKind::parallel}));
  FSMSystem with_lambda;
  with_lambda.add_state("X", {.enter_action = [] {}});
  EXPECT_FAILS(ErrorCode::edit_refused, "has a callable", machine.mount("A", with_lambda.chart()));
  EXPECT_EQ(fsm::to_scxml(machine.chart()), before);
}

TEST(Mounting, AnErrorNamesThePartsFile) {
  FSMSystem machine;
  machine.mount("A",
                chart_of("\n<state id='X'><onentry><script>ring()</script></onentry></state>"));
  EXPECT_FAILS(ErrorCode::unknown_name, R"(f:2: A/X: no action is bound to "ring" (used by "A"))",
               machine.start());
}

}  // namespace
