// Pushes, which suspend states, and pops, which resume them.
#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::ErrorCode;
using fsm::Outcome;
using fsm::StateKind;

class Interrupting : public harness::OnBothHosts {
 protected:
  /// A dash of half a second, which `stun` interrupts for a whole one.
  void build_fighter() {
    logged("Fight");
    logged("Dash", {.parent = "Fight"});
    logged("Rest", {.parent = "Fight"});
    logged("Stun");
    logged("Dead");
    dash_ends = transition({.from = "Dash", .to = "Rest", .after = 500ms});
    transition({.to = "Stun", .on = "stun", .any = true, .reenter = true, .push = true});
    transition({.from = "Stun", .after = 1s, .pop = true});
    transition({.to = "Dead", .on = "die", .any = true});
  }
  void build_menus() {
    for (const char* name : {"Game", "Pause", "Settings", "Title"}) logged(name);
    transition({.on = "back", .pop = true});
  }

  fsm::TransitionId dash_ends = fsm::TransitionId::none;
};
RUN_ON_BOTH_HOSTS(Interrupting);

TEST_P(Interrupting, ADashGetsItsRemainingFramesBack) {
  build_fighter();
  update(0.1, 2);
  fire("stun");
  EXPECT_EQ(logs(), "+Fight +Dash +Stun");
  EXPECT_EQ(suspended(), "Dash");
  update(0.1, 9);
  EXPECT_DOUBLE_EQ(time_left(dash_ends), 0.3);
  update(0.1);
  EXPECT_EQ(logs(), "-Stun");
  EXPECT_EQ(changes(), ">Dash Dash>Stun Stun>Dash");
  EXPECT_EQ(previous(), "Stun");
  update(0.1, 2);
  EXPECT_EQ(active(), "Dash");
  update(0.1);
  EXPECT_EQ(active(), "Rest");
  EXPECT_EQ(time_left(dash_ends), 0);
}

TEST_P(Interrupting, AParentPushesItsOwnChild) {
  logged("Alive");
  logged("Dash", {.parent = "Alive"});
  logged("Stun", {.parent = "Alive"});
  transition({.from = "Alive", .to = "Stun", .on = "stun", .push = true});
  transition({.from = "Stun", .after = 1s, .pop = true});
  fire("stun");
  EXPECT_EQ(suspended(), "Dash");
  update(1);
  EXPECT_EQ(logs(), "+Alive +Dash +Stun -Stun");
  EXPECT_EQ(active(), "Dash");
}

TEST_P(Interrupting, ARestartedStateStaysPushed) {
  build_fighter();
  fire("stun");
  update(0.5);
  fire("stun");
  update(0.5);
  EXPECT_EQ(active(), "Stun");
  update(0.5);
  EXPECT_EQ(logs(), "+Fight +Dash +Stun -Stun +Stun -Stun");
  EXPECT_EQ(active(), "Dash");
}

TEST_P(Interrupting, LeavingAnotherWayExitsWhatWasSuspended) {
  build_fighter();
  fire("stun");
  static_cast<void>(logs());
  fire("die");
  EXPECT_EQ(logs(), "-Stun -Dash -Fight +Dead");
  EXPECT_EQ(suspended(), "");
}

TEST_P(Interrupting, AnExitActionReadsTheTimeThatItsStateHad) {
  state("A", {.exit_action = "log(_time)"});
  state("B", {.exit_action = "log(_time)"});
  update(2);
  push("B");
  update(5);
  stop();
  EXPECT_EQ(logs(), "5 2");
}

TEST_P(Interrupting, PushesNest) {
  build_menus();
  push("Pause");
  push("Settings");
  EXPECT_EQ(suspended(), "Pause Game");
  fire("back");
  EXPECT_EQ(active(), "Pause");
  pop();
  EXPECT_EQ(logs(), "+Game +Pause +Settings -Settings -Pause");
  EXPECT_EQ(active(), "Game");
}

TEST_P(Interrupting, AStateIsOnTheStackOnceAtMost) {
  build_menus();
  push("Pause");
  push("Settings");
  push("Pause");
  EXPECT_EQ(logs(), "+Game +Pause +Settings -Pause +Pause");
  EXPECT_EQ(suspended(), "Settings Game");
  change_state("Game");
  EXPECT_EQ(logs(), "-Pause -Settings -Game +Game");
}

TEST_P(Interrupting, APopWithNothingPushedFailsAndChangesNothing) {
  build_menus();
  start();
  EXPECT_FALSE(can_fire("back"));
  EXPECT_FAILS(ErrorCode::step_failed, "the machine: there is nothing to pop", fire("back"));
  EXPECT_FAILS(ErrorCode::step_failed, "Game: there is nothing to pop", pop());
  EXPECT_EQ(logs(), "+Game");
}

TEST_P(Interrupting, EachRegionHasItsOwnStack) {
  state("Body", {.kind = StateKind::parallel});
  for (const std::string region : {"Legs", "Arms"}) {
    logged(region, {.parent = "Body"});
    logged(region + "Idle", {.parent = region});
    logged(region + "Busy", {.parent = region});
  }
  logged("Cutscene");
  transition({.from = "Body", .on = "back", .pop = true});
  push("ArmsBusy");
  push("Cutscene");
  EXPECT_EQ(suspended(), "LegsIdle ArmsBusy ArmsIdle");
  pop();
  EXPECT_EQ(active(), "LegsIdle ArmsBusy");
  fire("back");
  EXPECT_EQ(active(), "LegsIdle ArmsIdle");
  push("LegsBusy");
  push("Cutscene");
  static_cast<void>(logs());
  stop();
  EXPECT_EQ(logs(), "-Cutscene -ArmsIdle -Arms -LegsBusy -LegsIdle -Legs");
}

TEST_P(Interrupting, APopWaitsForAStateThatMustFinish) {
  state("Game");
  state("Fade", {.exit_when = "_time >= 1"});
  transition({.from = "Fade", .on = "back", .pop = true});
  push("Fade");
  fire("back");
  reload();
  update(0.5);
  EXPECT_EQ(active(), "Fade");
  update(0.5);
  EXPECT_EQ(active(), "Game");
}

TEST_P(Interrupting, SuspendedStatesSurviveAReloadOfAnEditedChart) {
  build_fighter();
  const fsm::TransitionId drawn =
      transition({.from = "Fight", .to = "Dead", .after_expr = "_dt + 7"});
  update(0.25);
  fire("stun");
  logged("Slide", {.parent = "Dash"});
  transition({.from = "Fight", .every = 100ms, .action = "log('tick')"});
  reload();
  static_cast<void>(logs());
  EXPECT_EQ(time_left(dash_ends), 0.25);
  EXPECT_EQ(time_left(drawn), 6.75);
  pop();
  update(0.05);
  EXPECT_EQ(logs(), "-Stun +Slide tick");
}

TEST_P(Interrupting, AReloadSaysWhenASuspendedStateIsGone) {
  build_menus();
  push("Pause");
  push("Settings");
  builder().remove_state("Pause");
  reload({.fall_back = true});
  EXPECT_EQ(suspended(), "Game");
  builder().remove_state("Game");
  EXPECT_FAILS(ErrorCode::mismatch, "the suspended state \"Game\" is gone", reload());
}

TEST(Suspending, HooksHearOfItInPlaceOfExitsAndEntries) {
  struct Noting : fsm::FSMState {
    explicit Noting(harness::Trace& notes) : trace(notes) {}
    void on_suspend(const fsm::Change& change) override { trace.add(change.to.text()); }
    void on_resume(const fsm::Change& change) override { trace.add(change.from.text()); }
    harness::Trace& trace;
  };
  harness::Trace trace;
  fsm::FSMSystem machine;
  machine.add_state<Noting>("Game", trace);
  machine.add_state("Level", {.parent = "Game"});
  machine.add_state("Pause").add_transition("quit", "Title");
  machine.add_state("Title");
  machine.on_suspend("Level", trace.note("suspended"));
  machine.on_resume("Level", trace.note("resumed"));
  EXPECT_EQ(machine.push("Pause"), Outcome::handled);
  EXPECT_EQ(machine.push("Pause"), Outcome::refused);
  EXPECT_FALSE(machine.is_in("Game"));
  EXPECT_FAILS(ErrorCode::edit_refused, "while it is suspended", machine.remove_state("Level"));
  machine.add_variable("edited");
  machine.pop();
  EXPECT_EQ(trace.take(), "suspended Pause Pause resumed");
  machine.push("Pause");
  machine.fire("quit");
  EXPECT_TRUE(machine.suspended().empty());
}

TEST(Suspending, APushedFinalStateKeepsItsOwnTime) {
  fsm::FSMSystem machine(harness::chart_of("<state id='A'/><final id='Z'/>"));
  machine.update(2);
  machine.push("Z");
  EXPECT_TRUE(machine.is_finished());
  EXPECT_EQ(machine.time_in_state(), 0);
}

TEST(Suspending, FilesNameThePlaceOfAMistake) {
  fsm::FSMSystem machine(
      harness::chart_of("<state id='A'>\n<transition event='back' fsm:pop='true'/></state>"));
  EXPECT_FAILS(ErrorCode::step_failed, "f:2: A: there is nothing to pop", machine.fire("back"));
  EXPECT_FAILS(
      ErrorCode::bad_chart, "a pop has no target",
      harness::chart_of("<state id='A'><transition event='e' target='A' fsm:pop='true'/></state>"));
  EXPECT_FAILS(ErrorCode::bad_chart, "a push needs a target",
               harness::chart_of("<state id='A'><transition event='e' fsm:push='true'/></state>"));
}

}  // namespace
