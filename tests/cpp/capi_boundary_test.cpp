// Handles, arguments, errors, charts and listings of the C interface.
#include <fsm/limits.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <random>
#include <set>
#include <thread>

#include "capi_support.hpp"

namespace capi_test {
namespace {

class CBoundary : public Fixture {
 protected:
  CBoundary() {
    parse(R"(<datamodel><data id="n" expr="3" fsm:type="int"/></datamodel>
             <state id="A"><transition event="go" target="B"/></state><state id="B"/>)");
    const auto options = sized(fsm_crowd_options{.count = 2});
    ok(fsm_crowd_create(chart, &options, &crowd));
    ok(fsm_start(machine));
  }

  static int32_t try_parse(const std::string& text, const fsm_chart_options* options = nullptr) {
    fsm_chart made = 1;
    const int32_t status = fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()),
                                           "bad.scxml", options, &made);
    EXPECT_EQ(made, 0U);
    return status;
  }
};

TEST(CVersion, MatchesTheHeader) {
  EXPECT_EQ(fsm_abi_version(), FSM_ABI_VERSION);
  EXPECT_THAT(fsm_version(), testing::MatchesRegex(".+\\..+\\..+"));
}

TEST_F(CBoundary, BadHandlesAreErrors) {
  EXPECT_FAILS(fsm_fire(0, 0), FSM_ERROR_BAD_HANDLE, "null");
  EXPECT_FAILS(fsm_fire(chart, 0), FSM_ERROR_BAD_HANDLE, "of a chart, not of a machine");
  EXPECT_FAILS(fsm_crowd_size(machine), FSM_ERROR_BAD_HANDLE, "of a machine, not of a crowd");
  EXPECT_FAILS(fsm_chart_destroy(crowd), FSM_ERROR_BAD_HANDLE, "of a crowd, not of a chart");
  EXPECT_FAILS(fsm_state_id(12345, "A"), FSM_ERROR_BAD_HANDLE, "12345 is no handle");
  EXPECT_EQ(fsm_state_name(0, 0), nullptr);
  fsm_handle made = 1;
  EXPECT_EQ(fsm_crowd_create(machine, nullptr, &made), FSM_ERROR_BAD_HANDLE);
  EXPECT_EQ(made, 0U);
  const auto options = sized(fsm_machine_options{.chart = crowd});
  EXPECT_EQ(fsm_create(&options, &made), FSM_ERROR_BAD_HANDLE);

  for (int bit = 0; bit < 64; ++bit) {
    EXPECT_EQ(fsm_post(machine ^ (uint64_t{1} << bit), 0, nullptr), FSM_ERROR_BAD_HANDLE);
    EXPECT_EQ(fsm_destroy(machine ^ (uint64_t{1} << bit)), FSM_ERROR_BAD_HANDLE);
    EXPECT_EQ(fsm_crowd_destroy(crowd ^ (uint64_t{1} << bit)), FSM_ERROR_BAD_HANDLE);
  }
  EXPECT_EQ(current(), "A");
  EXPECT_EQ(fsm_crowd_size(crowd), 2);
}

TEST_F(CBoundary, DestroyedHandlesStayDead) {
  EXPECT_EQ(fsm_chart_destroy(chart), FSM_OK);
  EXPECT_FAILS(fsm_chart_destroy(chart), FSM_ERROR_BAD_HANDLE, "destroyed");
  EXPECT_EQ(fsm_chart_name(chart), nullptr);
  EXPECT_EQ(fire("go"), FSM_HANDLED);
  EXPECT_EQ(fsm_crowd_update(crowd, 0, nullptr), 2);
  EXPECT_EQ(fsm_crowd_destroy(crowd), FSM_OK);
  EXPECT_FAILS(fsm_crowd_destroy(crowd), FSM_ERROR_BAD_HANDLE, "destroyed");

  std::set<fsm_machine> dead;
  for (int round = 0; round < 100; ++round) {
    ASSERT_EQ(fsm_destroy(machine), FSM_OK);
    dead.insert(machine);
    ok(fsm_create(nullptr, &machine));
    for (const fsm_machine stale : dead) {
      ASSERT_EQ(fsm_pause(stale), FSM_ERROR_BAD_HANDLE);
      ASSERT_EQ(fsm_destroy(stale), FSM_ERROR_BAD_HANDLE);
    }
  }
}

TEST_F(CBoundary, NullPointersAreErrors) {
  fsm_handle made = 0;
  const auto fieldless = sized(fsm_event_data{.field_count = 1});
  for (const int32_t status : {
           fsm_create(nullptr, nullptr),
           fsm_chart_load(nullptr, nullptr, &made),
           fsm_chart_parse(nullptr, 0, nullptr, nullptr, &made),
           fsm_get_chart(machine, nullptr, nullptr),
           fsm_chart_warnings(chart, nullptr, 1),
           fsm_state_id(chart, nullptr),
           fsm_has_state(chart, nullptr),
           fsm_states(chart, nullptr, 1),
           fsm_transition_after(chart, 0, nullptr),
           fsm_transition_on(chart, 0, nullptr, 1),
           fsm_add_state(machine, nullptr, nullptr),
           fsm_set_initial(machine, nullptr),
           fsm_remove_transitions_on(machine, 0, nullptr),
           fsm_remove_transitions_to(machine, 0, nullptr),
           fsm_target_of(machine, 0, nullptr),
           fsm_add_event(machine, nullptr),
           fsm_add_variable(machine, nullptr, 0, 0),
           fsm_attach(machine, 0, nullptr),
           fsm_bind_guard(machine, nullptr, run, nullptr),
           fsm_bind_guard(machine, "f", nullptr, nullptr),
           fsm_bind_action(machine, "f", nullptr, nullptr),
           fsm_on_enter(machine, 0, nullptr, nullptr),
           fsm_on_exit(machine, 0, nullptr, nullptr),
           fsm_on_update(machine, 0, nullptr, nullptr),
           fsm_on_change(machine, nullptr, nullptr),
           fsm_on_ignored(machine, nullptr, nullptr),
           fsm_on_log(machine, nullptr, nullptr),
           fsm_fire_with(machine, 0, &fieldless),
           fsm_cancel(machine, nullptr),
           fsm_get(machine, 0, nullptr),
           fsm_random(machine, nullptr),
           fsm_time_in_state(machine, 0, nullptr),
           fsm_clock(machine, nullptr),
           fsm_seed(machine, nullptr),
           fsm_crowd_create(chart, nullptr, nullptr),
           fsm_crowd_spawn(crowd, nullptr, 1),
           fsm_crowd_despawn(crowd, nullptr, 1),
           fsm_crowd_agent_at(crowd, 0, nullptr),
           fsm_crowd_column(crowd, 0, FSM_TYPE_INT, nullptr),
           fsm_crowd_get(crowd, 0, 0, nullptr),
           fsm_crowd_fire_each(crowd, nullptr, 2, nullptr),
           fsm_crowd_cancel(crowd, nullptr, nullptr, FSM_ALL_AGENTS),
           fsm_crowd_report(crowd, nullptr),
           fsm_crowd_agents(crowd, nullptr),
           fsm_crowd_agents_in(crowd, 0, nullptr),
           fsm_crowd_counts(crowd, nullptr),
           fsm_crowd_first_agent(crowd, nullptr),
           fsm_crowd_seed(crowd, nullptr),
           fsm_crowd_clock(crowd, nullptr),
       }) {
    EXPECT_EQ(status, FSM_ERROR_INVALID_ARGUMENT);
  }
  EXPECT_STREQ(fsm_last_error(), "`seconds` is null");
  EXPECT_EQ(current(), "A");
}

TEST_F(CBoundary, IdsAndConstantsOutOfRangeAreErrors) {
  double number = 0;
  for (const int32_t id : {INT32_MIN, -100, -2, -1, 256, INT32_MAX}) {
    const std::array<int32_t, 2> events{0, id == FSM_NONE ? -2 : id};
    const auto options = sized(fsm_state_options{.kind = id});
    int row = 0;
    for (const int32_t status : {
             fsm_fire(machine, id),
             fsm_fire_with(machine, id, nullptr),
             fsm_post(machine, id, nullptr),
             fsm_send(machine, id, 1, nullptr, nullptr),
             fsm_can_fire(machine, id, nullptr),
             fsm_change_state(machine, id, 0),
             fsm_reenter(machine, id, 0),
             fsm_push(machine, id, 0),
             fsm_time_left(machine, id, &number),
             fsm_on_suspend(machine, id, run, nullptr),
             fsm_is_in(machine, id),
             fsm_get(machine, id, &number),
             fsm_set(machine, id, 1),
             fsm_remove_state(machine, id),
             fsm_remove_transition(machine, id),
             fsm_on_enter(machine, id, run, nullptr),
             fsm_add_state(machine, "New", &options),
             fsm_add_variable(machine, "v", 0, id),
             fsm_state_kind(chart, id),
             fsm_variable_type(chart, id),
             fsm_transition_flags(chart, id),
             fsm_crowd_fire(crowd, id, nullptr, FSM_ALL_AGENTS, nullptr, nullptr),
             fsm_crowd_fire_each(crowd, events.data(), 2, nullptr),
             fsm_crowd_post(crowd, id, nullptr, FSM_ALL_AGENTS, nullptr),
             fsm_crowd_change_state(crowd, id, nullptr, FSM_ALL_AGENTS, 0, nullptr),
             fsm_crowd_push(crowd, id, nullptr, FSM_ALL_AGENTS, 0, nullptr),
             fsm_crowd_time_left(crowd, 0, id, &number),
             fsm_crowd_set(crowd, 0, id, 1),
             fsm_crowd_count_in(crowd, id),
         }) {
      EXPECT_EQ(status, FSM_ERROR_INVALID_ARGUMENT) << "id " << id << ", row " << row;
      ++row;
    }
  }
  EXPECT_EQ(current(), "A");
  EXPECT_EQ(get("n"), 3);
  EXPECT_EQ(fsm_crowd_is_started(crowd, 0), 0);
}

TEST_F(CBoundary, AFailedLookUpUsedAsAnIdKeepsItsMessage) {
  EXPECT_FAILS(fsm_fire(machine, fsm_event_id(machine, "gone")), FSM_ERROR_INVALID_ARGUMENT,
               "status of a call that failed");
  EXPECT_THAT(fsm_last_error(), HasSubstr("\"gone\""));
}

TEST_F(CBoundary, ABadDtChangesNothing) {
  for (const double dt : {-1.0, std::nan(""), HUGE_VAL, 1e300}) {
    EXPECT_FAILS(fsm_update(machine, dt), FSM_ERROR_INVALID_ARGUMENT, "dt");
    EXPECT_FAILS(fsm_crowd_update(crowd, dt, nullptr), FSM_ERROR_INVALID_ARGUMENT, "dt");
  }
  double seconds = -1;
  ok(fsm_clock(machine, &seconds));
  EXPECT_EQ(seconds, 0);
  EXPECT_EQ(fsm_crowd_is_started(crowd, 0), 0);
}

TEST_F(CBoundary, StructsMayBeOlderOrNewer) {
  fsm_state_options older{.size = offsetof(fsm_state_options, initial),
                          .parent = "B",
                          .enter_action = "beyond its size, so never read"};
  EXPECT_EQ(fsm_state_parent(machine, fsm_add_state(machine, "Old", &older)), state("B"));
  for (const uint32_t size : {0U, 9U, 1U << 30}) {
    older.size = size;
    EXPECT_FAILS(fsm_add_state(machine, "New", &older), FSM_ERROR_INVALID_ARGUMENT, "sizeof");
  }

  struct {
    fsm_state_options known;
    uint64_t added;
  } newer{{.size = sizeof newer}, 1};
  EXPECT_FAILS(fsm_add_state(machine, "New", &newer.known), FSM_ERROR_INVALID_ARGUMENT, "version");
  newer.added = 0;
  EXPECT_GE(fsm_add_state(machine, "New", &newer.known), 0);

  fsm_report report{};
  EXPECT_FAILS(fsm_crowd_update(crowd, 0, &report), FSM_ERROR_INVALID_ARGUMENT, "sizeof");
  report.size = offsetof(fsm_report, changes);
  EXPECT_EQ(fsm_crowd_update(crowd, 0, &report), 2);
  EXPECT_THAT(report, testing::FieldsAre(24, 2, 0, 0, 0, 0, nullptr, nullptr));
}

TEST_F(CBoundary, TheLastErrorIsPerThread) {
  NEEDS_THREADS();
  fsm_fire(0, 0);
  std::thread([&] {
    EXPECT_STREQ(fsm_last_error(), "");
    EXPECT_EQ(fsm_last_status(), FSM_OK);
    fsm_state_id(chart, "Nowhere");
  }).join();
  EXPECT_EQ(fsm_last_status(), FSM_ERROR_BAD_HANDLE);
}

TEST_F(CBoundary, PostingIsSafeAgainstSteppingAndDestroying) {
  NEEDS_THREADS();
  std::atomic<int> posts = 0;
  const auto post_until_destroyed = [&](const Body& post) {
    return std::thread([&posts, post] {
      for (; post() != FSM_ERROR_BAD_HANDLE; ++posts) std::this_thread::yield();
    });
  };
  std::thread to_machine = post_until_destroyed([&] { return fsm_post(machine, 0, nullptr); });
  std::thread to_crowd = post_until_destroyed(
      [&] { return fsm_crowd_post(crowd, 0, nullptr, FSM_ALL_AGENTS, nullptr); });
  while (posts < 200 || current() != "B" || fsm_crowd_count_in(crowd, state("B")) != 2) {
    ok(fsm_update(machine, 0));
    ok(fsm_crowd_update(crowd, 0, nullptr));
    std::this_thread::yield();
  }
  EXPECT_EQ(fsm_destroy(machine), FSM_OK);
  EXPECT_EQ(fsm_crowd_destroy(crowd), FSM_OK);
  to_machine.join();
  to_crowd.join();
}

TEST_F(CBoundary, BrokenHugeAndDeepChartsAreRefused) {
  EXPECT_FAILS(try_parse("<scxml"), FSM_ERROR_BAD_CHART, "bad.scxml:1");
  EXPECT_FAILS(try_parse(std::string(fsm::limits::file_size + 1, ' ')), FSM_ERROR_BAD_CHART,
               "16 MiB");
  std::string deep;
  for (int level = 0; level < 10'000; ++level) deep += "<state>";
  for (int level = 0; level < 10'000; ++level) deep += "</state>";
  EXPECT_FAILS(try_parse(scxml(deep)), FSM_ERROR_BAD_CHART, "128");
  fsm_chart made = 0;
  EXPECT_FAILS(fsm_chart_load("absent.scxml", nullptr, &made), FSM_ERROR_IO, "absent.scxml");
  EXPECT_FAILS(fsm_chart_parse("", -1, nullptr, nullptr, &made), FSM_ERROR_INVALID_ARGUMENT,
               "negative");
}

TEST_F(CBoundary, EveryErrorOfAChartReachesItsCallback) {
  std::string body = R"(<state id="A">)";
  for (int i = 0; i < 50; ++i) {
    body += "\n<transition event='e" + std::to_string(i) + "' target='" + std::string(50, 'x') +
            std::to_string(i) + "'/>";
  }
  std::vector<int> lines;
  const fsm_error_hook note_line = [](void* user, const fsm_diagnostic* error) {
    EXPECT_STREQ(error->file, "bad.scxml");
    EXPECT_THAT(error->message, HasSubstr("xxx"));
    static_cast<std::vector<int>*>(user)->push_back(error->line);
    return 0;
  };
  const fsm_chart_options options{sizeof options, note_line, &lines};
  EXPECT_FAILS(try_parse(scxml(body + "</state>"), &options), FSM_ERROR_BAD_CHART, "bad.scxml:2");
  EXPECT_THAT(fsm_last_error(), testing::EndsWith("..."));
  ASSERT_EQ(lines.size(), 50U);
  EXPECT_EQ(lines.back(), 51);
}

using CCatalog = Fixture;

TEST_F(CCatalog, LoadsFromAPathInAnyScript) {
  const std::string path = testing::TempDir() + std::to_string(std::random_device()()) + "哨兵";
  const std::filesystem::path copy = std::u8string(path.begin(), path.end());
  std::filesystem::copy_file(FSM_SOURCE_DIR "/examples/charts/sentry.scxml", copy);
  ok(fsm_chart_load(path.c_str(), nullptr, &chart));
  std::filesystem::remove(copy);
  EXPECT_STREQ(fsm_chart_name(chart), "Sentry");
}

TEST_F(CCatalog, ListsWarnings) {
  parse(R"(<state id="A"><transition event="go" target="A"/>
           <transition event="go" target="A"/></state>)");
  fsm_diagnostic warning{};
  ASSERT_EQ(fsm_chart_warnings(chart, &warning, 1), 1);
  EXPECT_THAT(warning, testing::FieldsAre(testing::StrEq("test.scxml"), HasSubstr("go"), 2));
}

TEST_F(CCatalog, EveryKindOfHandleDescribesTheChart) {
  const std::array<const char*, 2> initial{"Two", nullptr};
  add_states({"Top"}, {.initial = initial.data()});
  add_states({"One", "Two"}, {.parent = "Top"});
  add_states({"Last"}, {.kind = FSM_STATE_DEEP_HISTORY, .parent = "Top"});
  ok(fsm_add_variable(machine, "n", 0, FSM_TYPE_FLOAT));
  const int32_t hit = link("Top", "hit 打", "One",
                           {.flags = FSM_TRANSITION_INTERNAL, .when = "n > 1", .action = "cry()"});
  const int32_t zero = link("One", nullptr, "Two", {.flags = FSM_TRANSITION_AFTER});
  const int32_t drawn = link("Two", nullptr, "One", {.after_expr = "n * 2"});
  ok(fsm_get_chart(machine, nullptr, &chart));
  const auto options = sized(fsm_crowd_options{.count = 1});
  ok(fsm_crowd_create(chart, &options, &crowd));

  for (const fsm_handle handle : {machine, chart, crowd}) {
    const auto all = [&](auto name_of, auto list, auto... of) {
      return names(handle, name_of,
                   [&](int32_t* ids, int32_t room) { return list(handle, of..., ids, room); });
    };
    EXPECT_THAT(all(fsm_state_name, fsm_states), ElementsAre("Top", "One", "Two", "Last"));
    EXPECT_THAT(all(fsm_event_name, fsm_events), ElementsAre("hit", "打"));
    EXPECT_THAT(all(fsm_variable_name, fsm_variables), ElementsAre("n"));
    EXPECT_THAT(all(fsm_action_name, fsm_actions), ElementsAre("cry"));
    EXPECT_THAT(all(fsm_state_name, fsm_state_children, 0), ElementsAre("One", "Two", "Last"));
    EXPECT_THAT(all(fsm_state_name, fsm_state_initial, 0), ElementsAre("Two"));
    EXPECT_THAT(all(fsm_state_name, fsm_transition_targets, hit), ElementsAre("One"));
    EXPECT_EQ(fsm_action_id(handle, "cry"), 0);
    EXPECT_EQ(fsm_state_kind(handle, state("Last")), FSM_STATE_DEEP_HISTORY);
    EXPECT_EQ(fsm_state_parent(handle, state("Top")), FSM_NONE);
    EXPECT_STREQ(fsm_state_name(handle, FSM_NONE), "");
    EXPECT_EQ(fsm_variable_type(handle, 0), FSM_TYPE_FLOAT);
    EXPECT_FAILS(fsm_state_id(handle, "Lost"), FSM_ERROR_UNKNOWN_NAME, "did you mean \"Last\"");

    std::array<int32_t, 3> ids{-7, -7, -7};
    EXPECT_EQ(fsm_transitions(handle, ids.data(), 2), 3);
    EXPECT_THAT(ids, ElementsAre(hit, zero, -7));
    EXPECT_EQ(fsm_state_transitions(handle, state("Two"), ids.data(), 3), 1);
    EXPECT_EQ(ids[0], drawn);
    EXPECT_EQ(fsm_transition_source(handle, hit), state("Top"));
    EXPECT_EQ(fsm_transition_flags(handle, hit), FSM_TRANSITION_INTERNAL);
    EXPECT_EQ(fsm_transition_flags(handle, zero), FSM_TRANSITION_AFTER | FSM_TRANSITION_POLLED);
    double seconds = -1;
    EXPECT_EQ(fsm_transition_after(handle, hit, &seconds), 0);
    EXPECT_EQ(fsm_transition_after(handle, zero, &seconds), 1);

    std::array<char, 7> text{};
    EXPECT_EQ(fsm_transition_on(handle, hit, text.data(), 7), 7);
    EXPECT_STREQ(text.data(), "hit ") << "no part of a character";
    ok(fsm_transition_when(handle, hit, text.data(), 7));
    EXPECT_STREQ(text.data(), "n > 1");
    ok(fsm_transition_after_expr(handle, drawn, text.data(), 7));
    EXPECT_STREQ(text.data(), "n * 2");

    fsm_chart again = 0;
    ok(fsm_get_chart(handle, nullptr, &again));
    EXPECT_EQ(fsm_has_state(again, "Last"), 1);
    EXPECT_EQ(fsm_chart_destroy(again), FSM_OK);
  }
}

}  // namespace
}  // namespace capi_test
