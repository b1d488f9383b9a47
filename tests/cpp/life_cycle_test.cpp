// Hooks and destructors that stop, restart or end their own machine.
#include <memory>

#include "harness.hpp"

namespace {

using namespace std::chrono_literals;
using fsm::ErrorCode;

class LifeCycle : public testing::Test {
 protected:
  LifeCycle() {
    machine.add_state("A").add_transition("go", "B");
    machine.add_state("B").add_transition("go", "C");
    machine.add_state("C");
  }

  fsm::FSMSystem machine;
  harness::Trace trace;
};

TEST_F(LifeCycle, AMachineStoppedByAPostedEventStaysStopped) {
  machine.on_enter("B", [&] { machine.stop(); });
  machine.start();
  trace.watch(machine);
  machine.post("go");
  machine.update(0.1);
  EXPECT_EQ(trace.take(), "-A +B -B");
  EXPECT_FALSE(machine.is_started());
}

TEST_F(LifeCycle, AMachineStoppedOnStartingIsStartedOnce) {
  machine.on_enter("A", [&] { machine.stop(); });
  trace.watch(machine);
  machine.update(0.1);
  EXPECT_EQ(trace.take(), "+A -A");
  EXPECT_EQ(machine.fire("go"), fsm::Outcome::ignored);
  EXPECT_EQ(trace.take(), "+A -A");
}

TEST_F(LifeCycle, AStopComesBeforeTheQueuedEvents) {
  machine.on_enter("B", [&] {
    machine.fire("go");
    machine.stop();
  });
  trace.watch(machine);
  machine.fire("go");
  EXPECT_EQ(trace.take(), "+A -A +B -B");
}

TEST_F(LifeCycle, AHookCanRestartItsMachine) {
  machine.on_enter("C", [&] {
    machine.stop();
    machine.start();
    machine.fire("go");
  });
  machine.fire("go");
  trace.watch(machine);
  machine.fire("go");
  EXPECT_EQ(trace.take(), "-B +C -C +A -A +B");
}

TEST_F(LifeCycle, AFinalStateCanStopOrRestartItsMachine) {
  machine.add_state("End", {.kind = fsm::StateKind::final});
  const fsm::ListenerId stopper = machine.on_enter("End", [&] { machine.stop(); });
  machine.change_state("End");
  EXPECT_FALSE(machine.is_started());

  machine.remove_listener(stopper);
  machine.on_enter("End", [&] { machine.start(); });
  machine.change_state("End");
  EXPECT_EQ(machine.current(), "A");
}

TEST_F(LifeCycle, StoppingEndsAPause) {
  machine.pause();
  machine.stop();
  EXPECT_FALSE(machine.is_paused());
}

TEST_F(LifeCycle, AStateCanRemoveItselfOnStopping) {
  machine.start();
  machine.on_exit("A", [&] { machine.remove_state("A"); });
  machine.stop();
  machine.start();
  EXPECT_EQ(machine.current(), "B");
}

TEST_F(LifeCycle, AHookCannotAddTheStateThatItIsRemoving) {
  machine.on_enter("B", [&] {
    machine.remove_state("C");
    EXPECT_FAILS(ErrorCode::wrong_moment, "when the step is over", machine.add_state("C"));
  });
  machine.fire("go");
  EXPECT_FALSE(machine.has_state("C"));
}

TEST_F(LifeCycle, AnEventFromAPolledTransitionsHookIsPartOfTheUpdate) {
  machine.add_variable("seen");
  machine.add_transition({.from = "A", .to = "C", .after = 100ms});
  machine.add_transition({.from = "C", .on = "go", .action = "seen = _dt"});
  machine.on_enter("C", [&] { machine.fire("go"); });
  machine.start();
  machine.update(0.25);
  EXPECT_EQ(machine.get("seen"), 0.25);
}

TEST_F(LifeCycle, CanFireLooksPastAnImmediateTransition) {
  machine.add_variable("health", 1);
  machine.add_transition({.from = "A", .to = "C", .when = "health <= 0", .always = true});
  machine.add_transition("C", "revive", "A");
  machine.start();
  machine.set("health", 0);
  trace.watch(machine);
  EXPECT_FALSE(machine.can_fire("go"));
  EXPECT_TRUE(machine.can_fire("revive"));
  EXPECT_EQ(machine.current(), "A");
  EXPECT_EQ(trace.take(), "");
}

TEST_F(LifeCycle, EventsAreNotSeparatedByCommas) {
  EXPECT_FAILS(ErrorCode::invalid_argument, "not commas",
               machine.add_transition("C", "lose, die", "A"));
}

TEST_F(LifeCycle, AListenerAddedOnEntryHearsThatChange) {
  struct Curious : fsm::FSMState {
    void on_enter(const fsm::Change& /*change*/) override {
      system().on_change([this] { ++heard; });
    }
    int heard = 0;
  };
  const Curious& curious = machine.attach<Curious>("B");
  machine.start();
  machine.fire("go");
  EXPECT_EQ(curious.heard, 1);
}

TEST(Destructors, OfStatesCanUseTheirMachineAndRunNoHook) {
  struct Leaving : fsm::FSMState {
    Leaving(int& into, fsm::Outcome& last) : entries(into), outcome(last) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): the event is known.
    ~Leaving() override { outcome = system().fire("go"); }
    void on_enter(const fsm::Change& /*change*/) override { ++entries; }
    int& entries;
    fsm::Outcome& outcome;
  };
  int entries = 0;
  fsm::Outcome outcome = fsm::Outcome::refused;
  {
    fsm::FSMSystem machine;
    machine.add_state<Leaving>("A", entries, outcome).add_transition("go", "B");
    machine.add_state<Leaving>("B", entries, outcome).add_transition("go", "A");
    machine.start();
  }
  EXPECT_EQ(entries, 1);
  EXPECT_EQ(outcome, fsm::Outcome::handled);
}

TEST(Destructors, OfARemovedListenerCanEndItsMachine) {
  for (const bool from_hook : {true, false}) {
    auto owner = std::make_shared<fsm::FSMSystem>();
    const std::weak_ptr watcher = owner;
    fsm::FSMSystem& machine = *owner;
    machine.add_state("A").add_transition("go", "B");
    machine.add_state("B");
    fsm::ListenerId id{};
    id = machine.on_enter("B", [owner, &id] { owner->remove_listener(id); });
    owner.reset();
    if (from_hook) {
      machine.fire("go");
    } else {
      machine.remove_listener(id);
    }
    EXPECT_TRUE(watcher.expired());
  }
}

}  // namespace
