// Building and editing a machine, also while it runs and from inside its hooks.
#include <memory>

#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::ErrorCode;
using fsm::Outcome;
using fsm::StateKind;
using harness::join;

/// Says when it is destroyed, and runs `act` on each update.
struct Mortal : fsm::FSMState {
  Mortal(harness::Trace& into, std::function<void()> on_act)
      : trace(into), act(std::move(on_act)) {}
  ~Mortal() override { trace.add("destroyed"); }

  void on_update(double /*dt*/) override {
    act();
    trace.add("acted");
  }

  harness::Trace& trace;
  std::function<void()> act;
};

/// A and B, with `go` between them in both directions.
class Editing : public testing::Test {
 protected:
  Editing() {
    machine.add_state("A").add_transition("go", "B");
    machine.add_state("B").add_transition("go", "A");
  }

  harness::Trace trace;
  fsm::FSMSystem machine;
};

TEST_F(Editing, TransitionsMayComeBeforeTheirStates) {
  auto early = std::make_unique<fsm::FSMState>();
  early->add_transition("on", "Late").add_transition("dropped", "A").add_transition("too", "B");
  EXPECT_TRUE(early->remove_transitions_on("dropped"));
  EXPECT_TRUE(early->remove_transitions_to("B"));
  machine.add_transition("A", "on", "Early");
  machine.add_state("Early", std::move(early));
  EXPECT_FAILS(ErrorCode::bad_chart, "Late", machine.fire("on"));
  EXPECT_FALSE(machine.is_started());
  machine.add_state("Late");
  machine.fire("on");
  machine.fire("on");
  EXPECT_EQ(machine.current(), "Late");
  EXPECT_EQ(machine.transitions("Early").size(), 1U);
}

TEST_F(Editing, KeepsStatesTimersHistoryVariablesEventsAndIds) {
  machine.add_variable("x");
  machine.add_state("H", {.parent = "B", .kind = StateKind::deep_history});
  machine.add_state("B1", {.parent = "B"});
  machine.add_state("B2", {.parent = "B"});
  machine.add_state("Spare", {.parent = "A"});
  machine.add_state("Timed").add_transition({.to = "H", .after_expr = "x"});
  machine.add_transition({.on = "due", .action = trace.note("due")});
  const fsm::StateId b2 = machine.state_id("B2");
  const fsm::EventId go = machine.event_id("go");
  machine.change_state(b2);
  machine.set("x", 2);
  machine.change_state("Timed");
  machine.set("x", 50);
  machine.send("due", 2s);
  machine.update(1);

  machine.remove_state("Spare");
  machine.add_state("A1", {.parent = "A"}).add_transition({.to = "B", .after_expr = "y"});
  machine.add_state("AH", {.parent = "A", .kind = StateKind::shallow_history});
  machine.add_variable("y", 9);
  machine.update(0.5);
  EXPECT_EQ(machine.time_in_state("Timed"), 1.5);
  EXPECT_EQ(machine.previous(), "B2");
  machine.update(0.5);
  EXPECT_EQ(machine.current(), b2);
  EXPECT_EQ(trace.take(), "due");
  EXPECT_EQ(machine.get("x"), 50);
  EXPECT_EQ(machine.get("y"), 9);
  machine.fire(go);
  EXPECT_EQ(machine.current(), "A1");
}

TEST_F(Editing, ANewTimerCountsFromTheEntry) {
  machine.update(3);
  machine.add_transition({.from = "A", .to = "B", .after = 4s});
  machine.update(0.5);
  EXPECT_EQ(machine.current(), "A");
  machine.update(0.5);
  EXPECT_EQ(machine.current(), "B");
}

TEST_F(Editing, ARefusedEditChangesNothing) {
  machine.add_state("A1", {.parent = "A"});
  machine.add_variable("x");
  machine.start();
  EXPECT_FAILS(ErrorCode::edit_refused, "B", machine.add_state("B"));
  EXPECT_FAILS(ErrorCode::edit_refused, "go", machine.add_transition("A", "go", "A"));
  EXPECT_FAILS(ErrorCode::edit_refused, "A1", machine.remove_state("A1"));
  EXPECT_FAILS(ErrorCode::edit_refused, "A", machine.remove_state("A"));
  EXPECT_FAILS(ErrorCode::edit_refused, "x", machine.add_variable("x"));
  EXPECT_FAILS(ErrorCode::bad_chart, "", machine.add_transition({.on = "new", .when = "x <"}));
  EXPECT_FAILS(ErrorCode::bad_chart, "", machine.add_state("C", {.enter_action = "x = = 1"}));
  EXPECT_THROW(machine.add_state("C", {.parent = "Nowhere"}), fsm::Error);
  EXPECT_THROW(machine.add_state(""), fsm::Error);
  EXPECT_THROW(machine.add_variable("i", 0.5, fsm::VariableType::int32), fsm::Error);
  EXPECT_THROW(machine.add_transition({.from = "A", .to = "B"}), fsm::Error);
  EXPECT_THROW(machine.add_transition({.from = "A", .to = "B", .after = -1s}), fsm::Error);
  EXPECT_THROW(machine.add_transition({.from = "A", .on = "new", .always = true}), fsm::Error);
  auto twice = std::make_unique<fsm::FSMState>();
  EXPECT_THROW((twice->add_transition("new", "A").add_transition("new", "B"),
                machine.add_state("C", std::move(twice))),
               fsm::Error);

  EXPECT_EQ(join(machine.states()), "A A1 B");
  EXPECT_EQ(machine.transitions().size(), 2U);
  EXPECT_EQ(machine.events().size(), 1U);
  EXPECT_EQ(machine.variables().size(), 1U);
  machine.fire("go");
  EXPECT_EQ(machine.current(), "B");
}

TEST_F(Editing, NestingPastTheLimitIsRefused) {
  std::string parent = "B";
  EXPECT_FAILS(ErrorCode::limit, "", [&] {
    for (std::size_t level = 0; level <= fsm::limits::nesting; ++level) {
      parent = machine.add_state("L" + std::to_string(level), {.parent = parent}).name().text();
    }
  }());
  machine.fire("go");
  EXPECT_EQ(machine.current(), parent);
}

TEST_F(Editing, ARemovedStateTakesItsTransitionsAndListenersButItsEventsStayKnown) {
  machine.add_state<Mortal>("B1", {.parent = "B"}, trace, [] {});
  machine.on_enter("B", trace.note("old"));
  machine.fire("go");
  machine.fire("go");
  machine.remove_state("B");
  EXPECT_EQ(trace.take(), "old destroyed");
  EXPECT_EQ(join(machine.states()), "A");
  EXPECT_TRUE(machine.transitions().empty());
  EXPECT_EQ(machine.fire("go"), Outcome::ignored);
  EXPECT_EQ(machine.revert(), Outcome::refused);

  machine.add_state("B");
  EXPECT_EQ(machine.change_state("B"), Outcome::handled);
  EXPECT_EQ(trace.take(), "");
}

TEST_F(Editing, AHistoryForgetsARemovedState) {
  machine.add_state("H", {.parent = "B", .kind = StateKind::deep_history});
  machine.add_state("B1", {.parent = "B"});
  machine.add_state("B2", {.parent = "B"});
  machine.add_transition("A", "resume", "H");
  machine.change_state("B2");
  machine.fire("go");
  machine.remove_state("B2");
  machine.fire("resume");
  EXPECT_EQ(join(machine.active()), "B1");
}

TEST_F(Editing, AWaitingTransitionSurvivesEditsButNotItsRemoval) {
  bool done = false;
  machine.add_state("Busy", {.exit_when = [&] { return done; }});
  const fsm::TransitionId leave = machine.add_transition("Busy", "go", "B");
  machine.change_state("Busy");
  machine.fire("go");
  machine.state("A").remove_transitions_on("go");
  machine.update(0);
  EXPECT_EQ(machine.waiting().at(0).transition, leave);
  machine.remove_transition(leave);
  done = true;
  machine.update(0);
  EXPECT_TRUE(machine.waiting().empty());
  EXPECT_EQ(machine.current(), "Busy");
}

TEST_F(Editing, ANewChildOrRegionOfAnActiveStateIsEnteredAtTheNextCall) {
  machine.add_state("Both", {.parent = "A", .kind = StateKind::parallel});
  machine.add_state("L", {.parent = "Both"});
  machine.start();
  machine.add_state("L1", {.parent = "L"});
  machine.add_state("R", {.parent = "Both"});
  trace.watch(machine);
  machine.update(0);
  EXPECT_EQ(trace.take(), "+L1 +R");
  EXPECT_EQ(join(machine.active()), "L1 R");
  machine.add_state("R1", {.parent = "R"});
  machine.start();
  EXPECT_EQ(join(machine.active()), "L1 R1");
}

TEST_F(Editing, MachinesOnOneChartGoTheirOwnWays) {
  machine.add_variable("x", 1);
  machine.on_enter("B", trace.note("builder"));
  const fsm::Chart chart = machine.chart();
  fsm::FSMSystem edited(chart);
  fsm::FSMSystem other(chart);
  other.on_enter("B", trace.note("other"));
  edited.set("x", 2);
  edited.add_state("C");
  edited.remove_state("B");
  machine.add_state("D");
  EXPECT_EQ(edited.fire("go"), Outcome::ignored);
  EXPECT_EQ(other.fire("go"), Outcome::handled);
  EXPECT_EQ(trace.take(), "other");
  EXPECT_EQ(other.get("x"), 1);
  EXPECT_EQ(join(chart.states()), "A B");
  EXPECT_EQ(join(edited.states()), "A C");
}

TEST_F(Editing, ANameOutlivesEditsAndTheChartThatItCameFrom) {
  fsm::FSMSystem own(std::exchange(machine, fsm::FSMSystem()).chart());
  own.start();
  const fsm::StateName name = own.current();
  for (int i = 0; i < 100; ++i) own.add_state("S" + std::to_string(i));
  own.update(0);
  EXPECT_EQ(name, "A");
}

TEST_F(Editing, AnEditFromAHookAppliesBeforeTheNextQueuedEvent) {
  machine.on_exit("A", [&] {
    machine.add_state("C");
    machine.add_transition("B", "on", "C");
    machine.remove_state("A");
    machine.fire("on");
  });
  machine.on_enter("B", trace.note("+B"));
  machine.fire("go");
  EXPECT_EQ(trace.take(), "+B");
  EXPECT_EQ(machine.current(), "C");
  EXPECT_EQ(join(machine.states()), "B C");
}

TEST_F(Editing, RemovingAStateThatIsActiveAfterTheStepIsRefused) {
  machine.on_exit("A", [&] { machine.remove_state("B"); });
  EXPECT_FAILS(ErrorCode::edit_refused, "B", machine.fire("go"));
  EXPECT_EQ(machine.current(), "B");
  EXPECT_EQ(machine.fire("go"), Outcome::handled);
}

TEST_F(Editing, AnObjectThatReplacesItselfLivesUntilItsHookReturns) {
  machine.attach<Mortal>("A", trace, [&] { machine.attach<fsm::FSMState>("A"); });
  machine.update(0);
  machine.update(0);
  EXPECT_EQ(trace.take(), "acted destroyed");
}

TEST_F(Editing, DestroyingRunsNoHook) {
  machine.attach<Mortal>("A", trace, [] {});
  trace.watch(machine);
  machine.start();
  machine = fsm::FSMSystem();
  EXPECT_EQ(trace.take(), "+A destroyed");
}

TEST_F(Editing, AMachineDestroyedByItsHookGoesWhenTheCallReturns) {
  auto doomed = std::make_unique<fsm::FSMSystem>(machine.chart());
  doomed->attach<Mortal>("A", trace, [&] { doomed.reset(); });
  doomed->update(0);
  EXPECT_EQ(trace.take(), "acted destroyed");

  doomed = std::make_unique<fsm::FSMSystem>(machine.chart());
  doomed->start();
  doomed->on_exit("A", [&] { doomed.reset(); });
  EXPECT_EQ(doomed->fire("go"), Outcome::handled);
  EXPECT_EQ(doomed, nullptr);
}

TEST_F(Editing, AMovedMachineTakesItsStatesAlongEvenFromAHook) {
  fsm::FSMSystem moved;
  const fsm::FSMState& state = machine.state("A");
  machine.on_exit("A", [&] { moved = std::move(machine); });
  machine.on_enter("B", [&] { state.system().fire("go"); });
  machine.fire("go");
  EXPECT_EQ(&state.system(), &moved);
  EXPECT_EQ(moved.current(), "A");
  const fsm::FSMSystem again(std::move(moved));
  EXPECT_EQ(&state.system(), &again);
}

TEST_F(Editing, StopFromAHookHappensWhenTheStepIsOver) {
  machine.on_exit("A", [&] { machine.stop(); });
  trace.watch(machine);
  machine.fire("go");
  EXPECT_EQ(trace.take(), "+A -A +B -B");
  EXPECT_FALSE(machine.is_started());
}

TEST_F(Editing, FromAHookADirectChangeIsQueuedAndAnUpdateIsAnError) {
  machine.add_state("C");
  machine.on_exit("A", [&] {
    EXPECT_EQ(machine.change_state("C"), Outcome::queued);
    EXPECT_EQ(machine.revert(), Outcome::queued);
    EXPECT_FAILS(ErrorCode::wrong_moment, "update", machine.update(1));
  });
  trace.watch(machine);
  machine.fire("go");
  EXPECT_EQ(trace.take(), "+A -A +B -B +C -C +B");
  EXPECT_EQ(machine.clock(), 0);
}

}  // namespace
