// Any-state transitions, states that must finish, and direct changes, on both hosts.
#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::Force;
using fsm::StateKind;

class AnyState : public harness::OnBothHosts {
 protected:
  void two_regions() {
    logged("Both", {.kind = StateKind::parallel});
    for (const std::string region : {"L", "R"}) {
      logged(region, {.parent = "Both"});
      logged(region + "1", {.parent = region});
      logged(region + "2", {.parent = region});
    }
  }
};
RUN_ON_BOTH_HOSTS(AnyState);

TEST_P(AnyState, ComesFirstFromTheOutermostOwnerInTheOrderAdded) {
  variable("level");
  state("P");
  state("C", {.parent = "P"});
  transition({.from = "C", .on = "e", .action = "log('leaf')"});
  transition({.from = "P", .on = "e", .when = "level > 0", .action = "log('inner')", .any = true});
  transition({.on = "e", .when = "level > 2", .action = "log('first')", .any = true});
  transition({.on = "e", .when = "level > 1", .action = "log('second')", .any = true});
  for (const double level : {0, 1, 2, 3}) {
    set("level", level);
    fire("e");
  }
  EXPECT_EQ(logs(), "leaf inner second first");
}

TEST_P(AnyState, AppliesOnlyBeneathItsOwner) {
  state("Out");
  state("P");
  state("A", {.parent = "P"});
  state("B", {.parent = "P"});
  transition({.from = "P", .to = "B", .when = "true", .always = true, .any = true});
  update();
  EXPECT_EQ(active(), "Out");
  change_state("P");
  EXPECT_EQ(changes(), ">Out Out>A A>B");
}

TEST_P(AnyState, AHoldEndsOnlyItsOwnersList) {
  variable("inner", 1);
  logged("P");
  state("C", {.parent = "P"});
  state("Other");
  transition({.to = "P", .on = "e", .when = "true", .action = "log('held')", .any = true});
  transition({.to = "Other", .on = "e", .any = true});
  transition({.from = "P", .on = "e", .when = "inner", .action = "log('inner')", .any = true});
  transition({.from = "C", .on = "e", .action = "log('ordinary')"});
  fire("e");
  set("inner", 0);
  fire("e");
  EXPECT_EQ(logs(), "+P inner ordinary");
}

TEST_P(AnyState, LeavesTheStatesAroundItsTargetActive) {
  logged("P");
  logged("A", {.parent = "P"});
  logged("B", {.parent = "P"});
  logged("Out");
  transition({.to = "B", .on = "b", .any = true});
  transition({.to = "Out", .on = "out", .any = true});
  for (const char* event : {"b", "out", "b"}) fire(event);
  EXPECT_EQ(logs(), "+P +A -A +B -B -P +Out -Out +P +B");
}

TEST_P(AnyState, EachRegionKeepsItsOwnPriorities) {
  two_regions();
  transition({.to = "L2", .when = "true", .any = true});
  transition({.to = "L1", .when = "true", .any = true});
  transition({.to = "R2", .when = "true", .any = true});
  update(0, 3);
  EXPECT_EQ(logs(), "+Both +L +L1 +R +R1 -R1 -L1 +L2 +R2");
}

TEST_P(AnyState, ATargetInAnotherRegionIsAnError) {
  two_regions();
  transition({.from = "L", .to = "R2", .on = "e", .any = true});
  EXPECT_FAILS(fsm::ErrorCode::bad_chart, "R2", start());
}

TEST_P(AnyState, TwoTargetsAreAnError) {
  two_regions();
  EXPECT_THROW((transition({.to = {"L2", "R2"}, .on = "e", .any = true}), start()), fsm::Error);
}

/// Swing, inside Alive, refuses to be left until `done` is set.
class MustFinish : public harness::OnBothHosts {
 protected:
  MustFinish() {
    variable("done");
    variable("wanted", 1);
    state("Alive");
    state("Swing", {.parent = "Alive", .exit_when = "done"});
    state("Roll", {.parent = "Alive"});
    state("Block", {.parent = "Alive"});
    state("Dead");
  }

  void finish() {
    set("done", 1);
    update();
  }
};
RUN_ON_BOTH_HOSTS(MustFinish);

TEST_P(MustFinish, AnEventWaitsWithItsData) {
  transition({.from = "Swing",
              .to = "Roll",
              .on = "roll",
              .when = "_event.data.side == 2",
              .action = "log('side=' + _event.data.side)"});
  fire("roll", {{"side", 2}});
  update(1, 3);
  EXPECT_EQ(waiting(), "Roll");
  finish();
  EXPECT_EQ(logs(), "side=2");
  EXPECT_EQ(active(), "Roll");
  EXPECT_EQ(waiting(), "");
}

TEST_P(MustFinish, TheSearchGoesOnPastARefusalAndThenNothingWaits) {
  transition({.from = "Swing", .to = "Roll", .on = "e"});
  transition({.from = "Alive", .on = "e", .action = "log('parent')"});
  fire("e");
  EXPECT_EQ(logs(), "parent");
  EXPECT_EQ(waiting(), "");
}

TEST_P(MustFinish, TheFirstTransitionPassedOverIsTheOneThatWaits) {
  transition({.from = "Swing", .to = "Roll", .on = "e"});
  transition({.from = "Alive", .to = "Dead", .on = "e"});
  fire("e");
  EXPECT_EQ(waiting(), "Roll");
}

TEST_P(MustFinish, APolledTransitionDoesNotWait) {
  transition({.from = "Swing", .to = "Roll", .when = "wanted"});
  update();
  EXPECT_EQ(active(), "Swing");
  EXPECT_EQ(waiting(), "");
  finish();
  EXPECT_EQ(active(), "Roll");
}

TEST_P(MustFinish, TheLastButtonWinsAheadOfItsSourcesPolledTransitions) {
  transition({.from = "Swing", .to = "Dead", .when = "true"});
  transition({.from = "Swing", .to = "Roll", .on = "roll"});
  transition({.from = "Swing", .to = "Block", .on = "block"});
  fire("roll");
  fire("block");
  EXPECT_EQ(waiting(), "Block");
  finish();
  EXPECT_EQ(active(), "Block");
}

TEST_P(MustFinish, AWaitingAnyStateTransitionKeepsItsPlaceInTheList) {
  transition({.to = "Dead", .when = "wanted == 2", .any = true});
  transition({.to = "Roll", .on = "roll", .any = true});
  transition({.to = "Block", .when = "wanted == 1", .any = true});
  fire("roll");
  finish();
  EXPECT_EQ(active(), "Roll");

  stop();
  fire("roll");
  set("wanted", 2);
  finish();
  EXPECT_EQ(active(), "Dead");
}

TEST_P(MustFinish, ATransitionStopsWaitingWhenItHolds) {
  transition({.to = "Roll", .on = "roll", .any = true});
  fire("roll");
  change_state("Roll", Force::yes);
  update();
  EXPECT_EQ(waiting(), "");
  change_state("Block");
  update();
  EXPECT_EQ(active(), "Block");
}

TEST_P(MustFinish, ATransitionStopsWaitingWhenItsSourceIsExited) {
  transition({.from = "Swing", .to = "Roll", .on = "roll"});
  transition({.from = "Swing", .to = "Swing", .on = "again", .force = true});
  fire("roll");
  fire("again");
  EXPECT_EQ(waiting(), "");
  finish();
  EXPECT_EQ(active(), "Swing");
}

TEST_P(MustFinish, WaitingTransitionsCanBeCleared) {
  transition({.from = "Swing", .to = "Roll", .on = "roll"});
  fire("roll");
  clear_waiting();
  finish();
  EXPECT_EQ(active(), "Swing");
}

TEST_P(MustFinish, ADirectChangeWaitsUnlessForced) {
  change_state("Roll");
  change_state("Dead");
  EXPECT_EQ(waiting(), "Dead");
  finish();
  EXPECT_EQ(active(), "Dead");

  stop();
  change_state("Block", Force::yes);
  EXPECT_EQ(active(), "Block");
}

TEST_P(MustFinish, ARefusingParentDoesNotHoldItsChildren) {
  state("Cast", {.exit_when = "_time >= 0.4"});
  state("Raise", {.parent = "Cast"});
  state("Release", {.parent = "Cast"});
  transition({.from = "Raise", .to = "Release", .after = 100ms});
  transition({.from = "Release", .to = "Dead", .when = "true"});
  builder().set_initial("Cast");
  update(0.1, 3);
  EXPECT_EQ(active(), "Release");
  update(0.1);
  EXPECT_EQ(active(), "Dead");
}

using DirectChanges = harness::OnBothHosts;
RUN_ON_BOTH_HOSTS(DirectChanges);

TEST_P(DirectChanges, LeaveTheStatesAroundTheTargetActiveAndRefuseAnActiveOne) {
  logged("P");
  logged("A", {.parent = "P"});
  logged("B", {.parent = "P"});
  for (const char* target : {"B", "B", "P"}) change_state(target);
  EXPECT_EQ(logs(), "+P +A -A +B");
}

TEST_P(DirectChanges, ObeyTheListOfEveryStateThatTheyExit) {
  state("P", {.allow = fsm::Labels{"Q"}});
  state("A", {.parent = "P"});
  state("B", {.parent = "P"});
  state("Q");
  state("Q1", {.parent = "Q"});
  state("Q2", {.parent = "Q", .allow = fsm::Labels{}});
  state("Banned");
  transition({.from = "Q2", .to = "Banned", .on = "declared"});
  change_state("Banned", Force::yes);
  change_state("B");
  change_state("Q2");
  change_state("Q1");
  fire("declared");
  EXPECT_EQ(changes(), ">A A>B B>Q2 Q2>Banned");
}

TEST_P(DirectChanges, PreviousSkipsSelfTransitionsAndStatesPassedThrough) {
  for (const char* name : {"A", "Through", "B"}) state(name);
  transition({.from = "A", .to = "Through", .on = "go"});
  transition({.from = "Through", .to = "B", .always = true});
  transition({.from = "B", .to = "B", .on = "go"});
  revert();
  EXPECT_EQ(active(), "A");
  EXPECT_EQ(previous(), "");
  fire("go");
  fire("go");
  EXPECT_EQ(previous(), "A");
  revert();
  EXPECT_EQ(active(), "A");
  revert();
  EXPECT_EQ(active(), "B");
}

}  // namespace
