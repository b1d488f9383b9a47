// The limits that are cheap to reach. tests/bench/limits.cpp meets every one, and times it.
#include <gmock/gmock.h>
#include <fsm/limits.hpp>
#include <fsm/trace.hpp>

#include <algorithm>
#include <string>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;

TEST(Limits, TheLongestNamesWorkAndLongerOnesAreRefused) {
  const std::string longest(fsm::limits::name_size, 'n');
  fsm::FSMSystem machine;
  machine.add_state(longest).add_transition("done.state." + longest, "Next");
  machine.add_state("End", {.parent = longest, .kind = fsm::StateKind::final});
  machine.add_state("Next").add_transition(longest, "Last");
  machine.add_state("Last").add_transition("hit", "Next");
  machine.fire(longest);
  EXPECT_EQ(machine.current(), "Last");

  EXPECT_FAILS(ErrorCode::limit, "255 bytes", machine.add_state(longest + "n"));
  EXPECT_FAILS(ErrorCode::limit, "255 bytes", machine.add_event(longest + "n"));
  EXPECT_FAILS(ErrorCode::limit, "255 bytes", machine.add_transition("Next", "e", longest + "n"));
  const std::string dots(1'000'000, '.');
  EXPECT_FAILS(ErrorCode::limit, "255 bytes", machine.fire("hit" + dots));
  EXPECT_FAILS(ErrorCode::unknown_name, "unknown event", machine.fire("miss" + dots));
}

TEST(Limits, ATextGivenInCodeHasOnlySoManyTokens) {
  fsm::FSMSystem machine;
  EXPECT_FAILS(
      ErrorCode::limit, "Idle: there are more than 1000000",
      machine.add_state("Idle", {.enter_action = std::string(fsm::limits::tokens + 1, ';')}));
  EXPECT_FALSE(machine.has_state("Idle"));
}

TEST(Limits, AFileHasAHundredWarningsAtMost) {
  std::string file = "<scxml><state>";
  for (int i = 0; i < 200; ++i) file += "<transition event='e'/>";
  EXPECT_EQ(fsm::Chart::parse(file + "</state></scxml>").warnings().size(), 100U);
}

TEST(Limits, ATraceHasOnlySoManyRecordsAndTags) {
  fsm::FSMSystem machine;
  EXPECT_FAILS(ErrorCode::invalid_argument, "500000 records",
               fsm::start_trace(machine, fsm::limits::trace_records + 1));
  EXPECT_FAILS(ErrorCode::limit, "t: the trace has more than 3000000 tags",
               (void)fsm::Trace::parse(std::string(fsm::limits::trace_tags + 1, '<'), "t"));
}

TEST(Limits, ACrowdIsRefusedBeforeItsColumnsAreAllocated) {
  fsm::FSMSystem machine;
  machine.add_state("All", {.kind = fsm::StateKind::parallel});
  for (int i = 0; i < 100; ++i) machine.add_state(std::to_string(i), {.parent = "All"});
  EXPECT_FAILS(ErrorCode::limit, "200 bytes for each of 100000000 agents",
               fsm::Crowd(machine.chart(), {.capacity = fsm::limits::crowd_capacity}));
}

TEST(Limits, RunawaysDoNotChangeWhatBecomesOfOtherAgents) {
  fsm::FSMSystem machine;
  machine.add_variable("beats");
  machine.add_variable("spins");
  machine.add_state("Beat", {.enter_action = "send('beat', 0.05, 'beat')"})
      .add_transition({.to = "Beat", .on = "beat", .action = "beats++"})
      .add_transition({.when = "spins", .action = "cancel('beat')", .always = true});
  fsm::Crowd crowd(machine.chart(), {.size = 330});
  crowd.update(1);
  std::ranges::fill(crowd.column<double>("spins").first(260), 1);
  EXPECT_FAILS(ErrorCode::step_failed, "agent 0 and 259 more", crowd.update(10));
  for (fsm::AgentId agent = 260; agent < 330; ++agent) EXPECT_EQ(crowd.get(agent, "beats"), 220);
}

TEST(Limits, ARunawayReportsItsFirstRowsAndWhereItEnded) {
  fsm::FSMSystem machine;
  machine.add_state("Ping").add_transition({.to = "Pong", .always = true});
  machine.add_state("Pong").add_transition({.to = "Ping", .always = true});
  fsm::Crowd crowd(machine.chart(), {.size = 40});
  EXPECT_FAILS(ErrorCode::step_failed, "cut short", crowd.start());
  const auto rows_of = [&](fsm::AgentId agent) {
    return std::ranges::count(crowd.changes(), agent, &fsm::AgentChange::agent);
  };
  EXPECT_LT(rows_of(0), 2 * fsm::limits::runaway_rows);
  EXPECT_EQ(rows_of(39), rows_of(0));
  EXPECT_EQ(crowd.current(39), crowd.changes().back().to);
}

TEST(Limits, AnAgentThatFailsBeforeItRunsAwayStillSaysThatItsRowsAreCutShort) {
  fsm::FSMSystem machine;
  machine.add_variable("count", 0, fsm::VariableType::int32);
  machine.add_state("First", {.enter_action = "count = 1e12"})
      .add_transition({.to = "Loop", .always = true});
  machine.add_state("Loop").add_transition({.to = "Loop", .when = "count == 0", .always = true});
  fsm::Crowd crowd(machine.chart(), {.size = 40});
  EXPECT_FAILS(ErrorCode::step_failed, "count", crowd.start());
  ASSERT_EQ(crowd.failures().size(), 40U);
  EXPECT_THAT(crowd.failures().back().text, testing::EndsWith("cut short)"));
}

TEST(Limits, TheWorkThatAChainOfEventsCausesCountsTowardItsLimit) {
  const auto beats_until_stopped = [](ErrorCode code, const char* action, double spins) {
    fsm::FSMSystem machine;
    machine.add_variable("beats");
    machine.add_variable("spins");
    machine.add_variable("wanted", spins);
    machine.add_state("A", {.enter_action = "send('beat', 1)"})
        .add_transition({.on = "beat", .action = std::string("beats++; spins = 0; ") + action})
        .add_transition({.when = "spins < wanted", .action = "spins++", .always = true});
    EXPECT_FAILS(code, "", machine.update(1e9));
    return machine.get("beats");
  };
  // Each beat takes thousands of steps, or makes the list of delayed events longer.
  EXPECT_EQ(beats_until_stopped(ErrorCode::runaway, "send('beat', 1)", 5000),
            fsm::limits::chained_events / 5000);
  EXPECT_LT(beats_until_stopped(ErrorCode::limit, "send('beat', 1); send('beat', 1)", 0),
            fsm::limits::delayed_events + 200);
}

TEST(Limits, ALoopThatKeepsSendingToAFullListIsStoppedEarly) {
  fsm::FSMSystem machine;
  machine.add_variable("laps");
  machine.add_variable("wanted", fsm::limits::delayed_events / 2.0);
  machine.add_state("A").add_transition(
      {.when = "laps < wanted", .action = "laps++; send('e', 1); send('e', 1)", .always = true});
  machine.start();
  machine.set("laps", 0);
  EXPECT_FAILS(ErrorCode::limit, "delayed events", machine.update(0));
  EXPECT_LT(machine.get("laps"), 250);
}

using ManyGuards = harness::OnBothHosts;
RUN_ON_BOTH_HOSTS(ManyGuards);

// From a few guards on, there are too many for one or another of the chart's tables.
TEST_P(ManyGuards, AreAllTried) {
  variable("x", -1);
  state("Start");
  for (const int count : {10, 40, 300}) {
    const std::string name = "With" + std::to_string(count);
    state(name);
    for (int i = 1; i <= count; ++i) {
      transition({.from = name, .to = "Start", .when = "x == " + std::to_string(i)});
    }
  }
  for (const int count : {10, 40, 300}) {
    const std::string name = "With" + std::to_string(count);
    change_state(name);
    set("x", count + 1);
    update();
    EXPECT_EQ(active(), name);
    set("x", count);
    update();
    EXPECT_EQ(active(), "Start");
  }
}

}  // namespace
