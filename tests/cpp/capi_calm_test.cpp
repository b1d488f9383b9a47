// When a machine has a calm list, and what ends it.
#include <cmath>
#include <limits>
#include <thread>

#include "calm_walk.hpp"
#include "capi_support.hpp"

namespace capi_test {
namespace {

class CalmList : public Fixture {
 protected:
  CalmList() {
    add_states({"Idle", "Patrol", "Chase"});
    link("Idle", nullptr, "Chase", {.when = "sees()"});
    link("Idle", nullptr, "Patrol", {.after = 1});
    link("Idle", "hit", "Chase");
    ok(fsm_bind_guard(machine, "sees", run, user([this] { return sees; })));
    ok(fsm_on_update(machine, state("Idle"), run, user([this] { return idle(); })));
    ok(fsm_start(machine));
    ok(fsm_calm_get(machine, &calm));
  }

  int32_t update(double dt) {
    return calm_update(machine, dt, [&](const fsm_calm_step& step) {
      ++walked;
      return run(step.user);
    });
  }
  [[nodiscard]] double time_in_state() const {
    double seconds = -1;
    ok(fsm_time_in_state(machine, FSM_NONE, &seconds));
    return seconds;
  }

  fsm_calm* calm = nullptr;
  int32_t sees = 0;
  Body idle = [] { return FSM_OK; };
  int walked = 0;
};

TEST_F(CalmList, LastsUntilADelayRunsOut) {
  for (int frame = 0; frame < 59; ++frame) ok(update(1.0 / 60));
  EXPECT_EQ(walked, 2 * 59);
  EXPECT_EQ(time_in_state(), 59.0 / 60);
  EXPECT_EQ(calm->status, FSM_CALM_READY);
  ok(update(1.0 / 60));
  EXPECT_EQ(current(), "Patrol");
  EXPECT_EQ(calm->status, FSM_CALM_READY);
  EXPECT_EQ(calm->count, 0);
}

TEST_F(CalmList, AGuardThatIsTrueHandsOver) {
  ok(update(0.25));
  sees = 1;
  ok(update(0.25));
  EXPECT_EQ(walked, 4);
  EXPECT_EQ(current(), "Chase");
  EXPECT_EQ(time_in_state(), 0);
}

TEST_F(CalmList, AQueryFromAHookDoesNotEndTheWalk) {
  idle = [this] {
    EXPECT_EQ(time_in_state(), 0.25);
    EXPECT_EQ(fsm_is_stepping(machine), 1);
    EXPECT_EQ(calm->status, FSM_CALM_WALKING);
    return FSM_OK;
  };
  ok(update(0.25));
  EXPECT_EQ(walked, 2);
  EXPECT_EQ(fsm_is_stepping(machine), 0);
}

TEST_F(CalmList, WhatAHookFiresIsQueued) {
  const int32_t hit = event("hit");
  idle = [&] {
    EXPECT_EQ(fsm_fire(machine, hit), FSM_QUEUED);
    EXPECT_FAILS(update(0.25), FSM_ERROR_WRONG_MOMENT, "own hooks");
    return FSM_OK;
  };
  ok(update(0.25));
  EXPECT_EQ(current(), "Chase");
}

TEST_F(CalmList, APostFromAnotherThreadIsHandledInTheNextUpdate) {
  NEEDS_THREADS();
  const int32_t hit = event("hit");
  ok(update(0.25));
  std::thread([&] { ok(fsm_post(machine, hit, nullptr)); }).join();
  ok(update(0.25));
  EXPECT_EQ(current(), "Chase");
  EXPECT_EQ(calm->has_posts, 0);
}

TEST_F(CalmList, ThereIsNoneWhileTheMachineIsPausedOrTraced) {
  ok(fsm_pause(machine));
  EXPECT_EQ(fsm_calm_refresh(machine), FSM_CALM_NONE);
  ok(fsm_resume(machine));
  EXPECT_EQ(fsm_calm_refresh(machine), FSM_CALM_READY);
  ok(fsm_start_trace(machine, 0));
  EXPECT_EQ(fsm_calm_refresh(machine), FSM_CALM_NONE);
  ok(fsm_stop_trace(machine));
  EXPECT_EQ(fsm_calm_refresh(machine), FSM_CALM_READY);
}

TEST_F(CalmList, AMachineThatAHookDestroysLivesUntilTheWalkEnds) {
  idle = [this] {
    ok(fsm_destroy(machine));
    EXPECT_EQ(current(), "Idle");
    return FSM_OK;
  };
  ok(update(0.25));
  EXPECT_FAILS(fsm_current(machine), FSM_ERROR_BAD_HANDLE, "destroyed");
}

TEST_F(CalmList, AFailureNamesItsCallback) {
  sees = -5;
  EXPECT_FAILS(update(0.25), FSM_ERROR_HOOK_FAILED, "the guard \"sees\" failed: it returned -5");
  idle = [] { return -2; };
  EXPECT_FAILS(update(0.25), FSM_ERROR_HOOK_FAILED, "an update listener of \"Idle\" failed");
  EXPECT_EQ(time_in_state(), 0.5);
}

TEST_F(CalmList, ABadDtIsRefused) {
  EXPECT_FAILS(update(-1), FSM_ERROR_INVALID_ARGUMENT, "dt must be");
  EXPECT_EQ(time_in_state(), 0);
}

TEST_F(CalmList, AHostThatBreaksTheRulesHarmsNothing) {
  EXPECT_FAILS(fsm_calm_finish(machine, 0, 0), FSM_ERROR_WRONG_MOMENT, "walk");
  calm->status = FSM_CALM_WALKING;
  EXPECT_FAILS(fsm_calm_finish(machine, 0, 0), FSM_ERROR_WRONG_MOMENT, "walk");

  calm->status = FSM_CALM_STALE;
  ASSERT_EQ(fsm_calm_refresh(machine), FSM_CALM_READY);
  *calm = {.status = FSM_CALM_WALKING,
           .ticks_left = std::numeric_limits<int64_t>::max(),
           .dt = std::nan(""),
           .count = 99};
  EXPECT_FAILS(fsm_calm_finish(machine, 2, 0), FSM_ERROR_INVALID_ARGUMENT, "step");
  EXPECT_EQ(fsm_calm_finish(machine, 0, 0), FSM_OK);
  EXPECT_EQ(time_in_state(), 0);
  EXPECT_EQ(current(), "Idle");
}

}  // namespace
}  // namespace capi_test
