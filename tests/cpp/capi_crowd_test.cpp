// Crowds through the C interface.
#include <array>
#include <atomic>
#include <thread>

#include "capi_support.hpp"

namespace capi_test {
namespace {

using testing::FieldsAre;

class CCrowd : public Fixture {
 protected:
  CCrowd() {
    parse(R"x(
      <datamodel><data id="n" expr="2" fsm:type="int"/></datamodel>
      <state id="A">
        <transition event="go" target="B"><script>shout()</script><log expr="'went'"/></transition>
        <transition event="halve" target="B"><script>n /= 2</script></transition>
        <transition event="hit" cond="_event.data > 1" target="End"/>
        <transition event="fsm.update" cond="n > 5" target="B"/>
      </state>
      <state id="B" fsm:exitwhen="_time >= 1"><transition event="go" target="A"/></state>
      <final id="End"/>)x");
    create({.count = 3, .capacity = 4});
  }

  void create(fsm_crowd_options options) {
    fsm_crowd_destroy(crowd);
    options = sized(options);
    ok(fsm_crowd_create(chart, &options, &crowd));
    ok(fsm_crowd_start(crowd, nullptr, FSM_ALL_AGENTS, &report));
  }
  int32_t fire_all(const char* name) {
    return fsm_crowd_fire(crowd, event(name), nullptr, FSM_ALL_AGENTS, nullptr, &report);
  }
  std::vector<fsm_agent> agents_in(const char* name) const {
    const fsm_agent* agents = nullptr;
    const int32_t count = ok(fsm_crowd_agents_in(crowd, state(name), &agents));
    return {agents, agents + std::max(count, 0)};
  }

  fsm_report report = sized(fsm_report{});
  const fsm_agent one = 1;
};

TEST_F(CCrowd, GivesAgentsTheirOwnTimeAndPosts) {
  create({.count = 3, .capacity = 4, .keep_times = 1});
  const std::array<fsm_agent, 2> agents{2, 0};
  const std::array values{5.0, 1.0};
  const fsm_field_values each{nullptr, values.data(), 2};
  ok(fsm_crowd_post_values(crowd, event("hit"), nullptr, 0, agents.data(), 2, nullptr, &each, 1));
  EXPECT_EQ(fsm_crowd_update_agents(crowd, 0.5, &one, 1, &report), 0);
  std::array seconds{1.0, -2.0, 3.0, 0.0};
  EXPECT_FAILS(fsm_crowd_update_each(crowd, seconds.data(), 4, &report), FSM_ERROR_INVALID_ARGUMENT,
               "dts[1]");
  EXPECT_FAILS(fsm_crowd_update_each(crowd, nullptr, 4, &report), FSM_ERROR_INVALID_ARGUMENT,
               "dts");
  seconds[1] = 2;
  EXPECT_EQ(fsm_crowd_update_each(crowd, seconds.data(), 4, &report), 1);

  std::array<int32_t, 4> leaves{};
  EXPECT_FAILS(fsm_crowd_leaves(crowd, leaves.data(), 3), FSM_ERROR_INVALID_ARGUMENT, "capacity");
  ok(fsm_crowd_leaves(crowd, leaves.data(), 4));
  ok(fsm_crowd_leaf_times(crowd, seconds.data(), 4));
  EXPECT_THAT(leaves, ElementsAre(state("A"), state("A"), state("End"), FSM_NONE));
  EXPECT_THAT(seconds, ElementsAre(1, 2.5, 3, 0));
}

TEST_F(CCrowd, DividesAStepThroughTheHostsParallelFor) {
  const fsm_parallel_for backwards = [](void* self, int32_t count, fsm_task task, void* context) {
    auto& test = *static_cast<std::pair<fsm_crowd*, int32_t>*>(self);
    EXPECT_EQ(fsm_crowd_update(*test.first, 0, nullptr), FSM_ERROR_BUSY);
    for (test.second = count; count > 0;) task(context, --count);
  };
  std::pair<fsm_crowd*, int32_t> seen(&crowd, 0);
  create({.count = 40'000, .threads = 8, .parallel_for = backwards, .user = &seen});
  EXPECT_EQ(fire_all("go"), 40'000);
  EXPECT_EQ(seen.second, 2);
  EXPECT_EQ(report.actions[39'999].index, 39'999);
}

TEST_F(CCrowd, GivesEachListedAgentItsOwnValue) {
  const std::array<fsm_agent, 3> agents{2, 0, 1};
  const std::array values{5.0, 1.0, 0.0};
  fsm_field_values each{nullptr, values.data(), 2};
  const auto hit = [&] {
    return fsm_crowd_fire_values(crowd, event("hit"), agents.data(), 3, nullptr, &each, 1, &report);
  };
  EXPECT_EQ(hit(), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(fsm_last_error(), testing::HasSubstr("2 values of _event.data, but 3 agents"));
  each = {nullptr, nullptr, 3};
  EXPECT_EQ(hit(), FSM_ERROR_INVALID_ARGUMENT);
  each.values = values.data();
  EXPECT_EQ(hit(), 1);
  EXPECT_THAT(agents_in("End"), testing::ElementsAre(2));

  const std::array<fsm_agent, 3> later{1, 0, 0};
  ok(fsm_crowd_send_values(crowd, event("hit"), 1, later.data(), 3, nullptr, nullptr, &each, 1,
                           &report));
  ok(fsm_crowd_update(crowd, 1, &report));
  EXPECT_THAT(agents_in("End"), testing::ElementsAre(1, 2));
}

TEST_F(CCrowd, ReportsChangesActionsAndLogs) {
  ASSERT_EQ(report.change_count, 3);
  EXPECT_THAT(report.changes[2], FieldsAre(2, 2, FSM_NONE, state("A"), FSM_NONE));

  ASSERT_EQ(fsm_crowd_fire(crowd, event("go"), &one, 1, nullptr, &report), 1);
  EXPECT_THAT(report.changes[0], FieldsAre(1, 1, state("A"), state("B"), event("go")));
  ASSERT_EQ(report.action_count, 1);
  EXPECT_THAT(report.actions[0], FieldsAre(1, 1, fsm_action_id(crowd, "shout")));
  EXPECT_EQ(report.log_count, 1);
  fsm_agent_message log{};
  ASSERT_EQ(fsm_crowd_logs(crowd, &log, 1), 1);
  EXPECT_THAT(log, FieldsAre(1, testing::StrEq("went")));

  auto again = sized(fsm_report{});
  EXPECT_EQ(fsm_crowd_report(crowd, &again), 1);
  EXPECT_EQ(again.changes, report.changes);
}

TEST_F(CCrowd, AnEmptyListIsNobody) {
  EXPECT_EQ(fsm_crowd_fire(crowd, event("go"), nullptr, 0, nullptr, &report), 0);
  EXPECT_EQ(fsm_crowd_despawn(crowd, nullptr, 0), FSM_OK);
  EXPECT_FAILS(fsm_crowd_despawn(crowd, &one, FSM_ALL_AGENTS), FSM_ERROR_INVALID_ARGUMENT, "null");
  EXPECT_FAILS(fsm_crowd_despawn(crowd, nullptr, -2), FSM_ERROR_INVALID_ARGUMENT, "negative");
  EXPECT_THAT(agents_in("A"), ElementsAre(0, 1, 2));
}

TEST_F(CCrowd, FailingAgentsGiveAnErrorAndAReport) {
  ok(fsm_crowd_set(crowd, 1, variable("n"), 3));
  EXPECT_FAILS(fire_all("halve"), FSM_ERROR_STEP_FAILED, "agent 1");
  EXPECT_EQ(report.change_count, 3);
  EXPECT_EQ(report.failure_count, 1);
  fsm_agent_message failure{};
  ASSERT_EQ(fsm_crowd_failures(crowd, &failure, 1), 1);
  EXPECT_THAT(failure, FieldsAre(1, HasSubstr("1.5")));

  EXPECT_EQ(fsm_crowd_update(crowd, -1, &report), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(report, FieldsAre(sizeof report, 0, 0, 0, 0, 0, nullptr, nullptr));
}

TEST_F(CCrowd, FullCrowdsAndStaleAgentsChangeNothing) {
  std::array<fsm_agent, 2> spawned{};
  EXPECT_FAILS(fsm_crowd_spawn(crowd, spawned.data(), 2), FSM_ERROR_LIMIT, "4");
  EXPECT_EQ(fsm_crowd_size(crowd), 3);
  ok(fsm_crowd_despawn(crowd, &one, 1));
  ok(fsm_crowd_spawn(crowd, spawned.data(), 2));
  EXPECT_EQ(fsm_crowd_size(crowd), fsm_crowd_capacity(crowd));
  EXPECT_EQ(fsm_crowd_index_of(crowd, spawned[0]), 1);
  EXPECT_EQ(fsm_crowd_contains(crowd, one), 0);
  fsm_agent found = 0;
  ok(fsm_crowd_agent_at(crowd, 1, &found));
  EXPECT_EQ(found, spawned[0]);
  const fsm_agent* all = nullptr;
  ASSERT_EQ(fsm_crowd_agents(crowd, &all), 4);
  EXPECT_THAT(std::vector(all, all + 4), ElementsAre(0, spawned[0], 2, 3));

  const std::array<fsm_agent, 2> partly_stale{0, one};
  EXPECT_FAILS(fsm_crowd_fire(crowd, event("go"), partly_stale.data(), 2, nullptr, nullptr),
               FSM_ERROR_STALE_AGENT, "agent 1");
  EXPECT_EQ(fsm_crowd_current(crowd, 0), state("A"));
}

TEST_F(CCrowd, ColumnsAreWrittenInPlace) {
  std::array<int32_t, 3> own{};
  const fsm_host_column column{variable("n"), own.data()};
  create({.count = 3, .columns = &column, .column_count = 1});
  EXPECT_THAT(own, ElementsAre(2, 2, 2));
  void* data = nullptr;
  EXPECT_FAILS(fsm_crowd_column(crowd, variable("n"), FSM_TYPE_FLOAT, &data),
               FSM_ERROR_INVALID_ARGUMENT, "int");
  EXPECT_EQ(fsm_crowd_column(crowd, variable("n"), FSM_TYPE_INT, &data), 3);
  EXPECT_EQ(data, own.data());

  own[2] = 9;
  double value = 0;
  ok(fsm_crowd_get(crowd, 2, variable("n"), &value));
  EXPECT_EQ(value, 9);
  EXPECT_EQ(fsm_crowd_update(crowd, 0, nullptr), 1);
  const int32_t* counts = nullptr;
  ASSERT_EQ(fsm_crowd_counts(crowd, &counts), 3);
  EXPECT_EQ(counts[state("A")], 2);
  EXPECT_EQ(counts[state("B")], 1);
}

TEST_F(CCrowd, TakesItsOptions) {
  std::array<char, 200> sets{};
  ok(fsm_instruction_sets(sets.data(), 200));
  const std::string list = sets.data();
  EXPECT_THAT(list, testing::StartsWith(fsm_crowd_instruction_set(crowd)));
  const std::string last = list.substr(list.rfind(' ') + 1);
  uint64_t seed = 7;
  create({.count = 1, .first_agent = 50, .seed = &seed, .instruction_set = last.c_str()});
  EXPECT_EQ(fsm_crowd_instruction_set(crowd), last);
  seed = 0;
  ok(fsm_crowd_seed(crowd, &seed));
  EXPECT_EQ(seed, 7U);
  uint32_t first = 0;
  ok(fsm_crowd_first_agent(crowd, &first));
  EXPECT_EQ(first, 50U);

  fsm_crowd made = 0;
  auto options = sized(fsm_crowd_options{.count = INT32_MAX});
  EXPECT_EQ(fsm_crowd_create(chart, &options, &made), FSM_ERROR_LIMIT);
  options.count = -1;
  EXPECT_FAILS(fsm_crowd_create(chart, &options, &made), FSM_ERROR_INVALID_ARGUMENT, "count");
}

TEST_F(CCrowd, AgentsWaitRevertAndStop) {
  EXPECT_EQ(fsm_crowd_change_state(crowd, state("B"), nullptr, FSM_ALL_AGENTS, 0, nullptr), 3);
  EXPECT_EQ(fsm_crowd_revert(crowd, &one, 1, 0, nullptr), 0);
  fsm_waiting_change waiting{};
  EXPECT_EQ(fsm_crowd_waiting(crowd, one, &waiting, 1), 1);
  EXPECT_EQ(waiting.to, state("A"));
  ok(fsm_crowd_clear_waiting(crowd, &one, 1));
  EXPECT_EQ(fsm_crowd_waiting(crowd, one, nullptr, 0), 0);

  ok(fsm_crowd_update(crowd, 0.5, nullptr));
  ok(fsm_crowd_pause(crowd));
  EXPECT_EQ(fsm_crowd_is_paused(crowd), 1);
  ok(fsm_crowd_resume(crowd));
  EXPECT_EQ(fsm_crowd_is_paused(crowd), 0);
  std::array<double, 2> seconds{};
  ok(fsm_crowd_clock(crowd, seconds.data()));
  ok(fsm_crowd_time_in_state(crowd, one, state("B"), &seconds[1]));
  EXPECT_THAT(seconds, ElementsAre(0.5, 0.5));

  EXPECT_EQ(fsm_crowd_revert(crowd, &one, 1, 1, nullptr), 1);
  EXPECT_EQ(fsm_crowd_previous(crowd, one), state("B"));
  EXPECT_EQ(fsm_crowd_is_in(crowd, one, state("A")), 1);
  int32_t leaf = FSM_NONE;
  EXPECT_EQ(fsm_crowd_active(crowd, one, &leaf, 1), 1);
  EXPECT_EQ(leaf, state("A"));
  ok(fsm_crowd_stop(crowd, &one, 1, nullptr));
  EXPECT_EQ(fsm_crowd_is_started(crowd, one), 0);
}

TEST_F(CCrowd, EventsArriveByEveryRoute) {
  create({.count = 5});
  const std::array<int32_t, 5> each{event("go"), FSM_NONE, FSM_NONE, FSM_NONE, FSM_NONE};
  EXPECT_EQ(fsm_crowd_fire_each(crowd, each.data(), 5, nullptr), 1);
  const fsm_field force{nullptr, 2};
  const fsm_event_data data{sizeof data, 1, &force, nullptr};
  EXPECT_EQ(fsm_crowd_can_fire(crowd, one, event("hit"), nullptr), 0);
  EXPECT_EQ(fsm_crowd_can_fire(crowd, one, event("hit"), &data), 1);
  ok(fsm_crowd_post(crowd, event("hit"), &one, 1, &data));
  const std::array<fsm_agent, 2> later{2, 3};
  ok(fsm_crowd_send(crowd, event("hit"), 0.25, later.data(), 2, "blow", &data, nullptr));
  ok(fsm_crowd_cancel(crowd, "blow", later.data(), 1));
  ok(fsm_crowd_update(crowd, 0.5, nullptr));
  EXPECT_THAT(agents_in("B"), ElementsAre(0));
  EXPECT_THAT(agents_in("End"), ElementsAre(1, 3));
  EXPECT_EQ(fsm_crowd_is_finished(crowd, one), 1);
}

TEST_F(CCrowd, ASecondThreadIsTurnedAway) {
  NEEDS_THREADS();
  create({.count = 20'000});
  std::atomic<bool> turned_away = false;
  const auto step_until_one_is_turned_away = [&, go = event("go")] {
    while (!turned_away) {
      const int32_t result = fsm_crowd_fire(crowd, go, nullptr, FSM_ALL_AGENTS, nullptr, nullptr);
      if (result >= 0) continue;
      EXPECT_FAILS(result, FSM_ERROR_BUSY, "another thread");
      turned_away = true;
    }
  };
  std::thread other(step_until_one_is_turned_away);
  step_until_one_is_turned_away();
  other.join();
  EXPECT_EQ(fsm_crowd_count_in(crowd, state("B")), 20'000);
}

}  // namespace
}  // namespace capi_test
