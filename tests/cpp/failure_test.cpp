// Statements, guards and loops that fail, on both hosts.
#include <stdexcept>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;
using fsm::VariableType;

using Failures = harness::OnBothHosts;
RUN_ON_BOTH_HOSTS(Failures);

TEST_P(Failures, AFailingStatementAbandonsOnlyItsBlock) {
  variable("ammo", 1, VariableType::int32);
  state("A", {.exit_action = "log('before'); raise('next'); ammo = 0.5; log('skipped')"});
  logged("B");
  logged("C");
  transition({.from = "A", .to = "B", .on = "go", .action = "log('action')"});
  transition({.from = "B", .to = "C", .on = "next"});
  EXPECT_FAILS(ErrorCode::step_failed, "ammo", fire("go"));
  EXPECT_EQ(logs(), "before action +B -B +C");
  EXPECT_EQ(get("ammo"), 1);
  EXPECT_NO_THROW(update());
}

TEST_P(Failures, ALoopIsStoppedAndNamedAndTheMachineStaysUsable) {
  state("Calm");
  state("Ping");
  state("Pong");
  variable("spin", 1);
  transition({.from = "Calm", .to = "Ping", .on = "go"});
  transition({.from = "Ping", .to = "Pong", .when = "spin", .always = true});
  transition({.from = "Pong", .to = "Ping", .when = "spin", .always = true});
  transition({.to = "Calm", .on = "rest"});
  EXPECT_FAILS(runaway_code(), "Ping", fire("go"));
  EXPECT_FAILS(runaway_code(), "Pong", update());
  EXPECT_TRUE(active() == "Ping" || active() == "Pong");
  if (GetParam() == harness::Host::crowd) {
    EXPECT_FAILS(runaway_code(), "", (set("spin", 0), fire("rest")));  // The others still spin.
  } else {
    set("spin", 0);
    fire("rest");
  }
  EXPECT_EQ(active(), "Calm");
}

TEST_P(Failures, AnEventThatRaisesItselfIsStopped) {
  state("Echo");
  state("B");
  transition({.from = "Echo", .on = "e", .action = "raise('e')"});
  transition({.from = "Echo", .to = "B", .on = "go"});
  EXPECT_FAILS(runaway_code(), "Echo", fire("e"));
  fire("go");
  EXPECT_EQ(active(), "B");
}

TEST_P(Failures, ALoopOfEventsNamesTheEvent) {
  state("A");
  transition({.from = "A", .on = "tick", .action = "send('tick')"});
  EXPECT_FAILS(runaway_code(), R"(through A on the event "tick")", fire("tick"));
}

TEST_P(Failures, AssigningANumberThatTheEventLacksFailsAndNamesIt) {
  variable("hp", 100);
  variable("bonus");
  state("A");
  transition({.on = "hit", .action = "hp -= Math.max(1, _event.data.amount)"});
  transition({.on = "heal", .action = "hp += _event.data"});
  transition({.on = "big", .when = "_event.data.amount > 1", .action = "hp = 0"});
  transition({.on = "loot", .action = "bonus = _event.data.gold || 3"});
  EXPECT_FAILS(ErrorCode::step_failed, "_event.data.amount, but has _event.data.ammount",
               fire("hit", {{"ammount", 5}}));
  EXPECT_FAILS(ErrorCode::step_failed, "what it has there is NaN",
               fire("hit", {{"amount", std::numeric_limits<double>::quiet_NaN()}}));
  EXPECT_FAILS(ErrorCode::step_failed, "amount", fire("hit", 5));
  EXPECT_FAILS(ErrorCode::step_failed, "_event.data.amount", fire("heal", {{"amount", 5}}));
  fire("big");
  fire("loot");
  EXPECT_EQ(get("hp"), 100);
  EXPECT_EQ(get("bonus"), 3);
}

TEST(FailingGuard, LeavesItsLeafWithoutATransition) {
  fsm::FSMSystem machine;
  machine.add_state("Both", {.kind = fsm::StateKind::parallel});
  for (const std::string region : {"L", "R"}) {
    machine.add_state(region, {.parent = "Both"});
    machine.add_state(region + "1", {.parent = region});
    machine.add_state(region + "2", {.parent = region});
  }
  machine.add_transition(
      {.from = "L1", .on = "go", .when = []() -> bool { throw std::logic_error("guard"); }});
  machine.add_transition("L1", "go", "L2");
  machine.add_transition("R1", "go", "R2");
  EXPECT_THROW(machine.fire("go"), std::logic_error);
  EXPECT_EQ(harness::join(machine.active()), "L1 R2");
}

TEST(HostFailures, AGuardOrACanExitThatThrowsLeavesTheLeafWhereItIs) {
  struct Touchy : fsm::FSMState {
    [[nodiscard]] bool can_exit() const override { throw std::logic_error("can_exit"); }
  };
  fsm::FSMSystem machine;
  machine.add_state("A")
      .add_transition({.to = "B", .on = "go", .when = []() -> bool { throw std::logic_error(""); }})
      .add_transition({.to = "C", .on = "go", .force = true})
      .add_transition({.to = "B", .on = "leave"})
      .add_transition({.to = "C", .on = "leave", .when = "true", .force = true});
  machine.add_state("B");
  machine.add_state("C");
  EXPECT_THROW(machine.fire("go"), std::logic_error);
  EXPECT_EQ(machine.current(), "A");

  machine.attach<Touchy>("A");
  EXPECT_THROW(machine.fire("leave"), std::logic_error);
  EXPECT_THROW(machine.change_state("B"), std::logic_error);
  EXPECT_EQ(machine.current(), "A");
  EXPECT_TRUE(machine.waiting().empty());
}

TEST_P(Failures, AChartThatTakesTheErrorEventKeepsTheCallFromFailing) {
  variable("ammo", 1, VariableType::int32);
  state("Careful", {.update_action = "ammo /= 2; log('skipped')"});
  state("Careless", {.update_action = "ammo /= 2"});
  transition({.on = "break", .action = "ammo = 0.5"});
  transition({.from = "Careful", .on = "error.execution", .action = "log('caught')"});
  transition({.from = "Careful", .to = "Careless", .on = "go"});
  fire("break");
  update();
  EXPECT_EQ(logs(), "caught caught");
  fire("go");
  EXPECT_FAILS(ErrorCode::step_failed, "ammo", fire("break"));
  EXPECT_FAILS(ErrorCode::step_failed, "ammo", update());
}

TEST_P(Failures, AnErrorEventThatIsDroppedStillFailsTheCall) {
  variable("ammo", 1, VariableType::int32);
  state("A");
  state("End", {.kind = fsm::StateKind::final});
  transition({.on = "error", .action = "log('caught')"});
  transition({.from = "A", .on = "break", .action = "ammo = 0.5"});
  transition({.from = "A", .to = "End", .on = "end", .action = "ammo = 0.5"});
  fire("break");
  EXPECT_EQ(logs(), "caught");
  EXPECT_FAILS(ErrorCode::step_failed, "ammo", fire("end"));
}

TEST_P(Failures, AWildcardDoesNotSwallowAFailure) {
  variable("ammo", 1, VariableType::int32);
  state("A");
  transition({.on = "break", .action = "ammo = 0.5"});
  transition({.on = "*", .action = "log('any')"});
  EXPECT_FAILS(ErrorCode::step_failed, "ammo", fire("break"));
}

}  // namespace
