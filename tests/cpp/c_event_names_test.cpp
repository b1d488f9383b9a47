// Events by name through the C interface, as bindings pass them.
#include <fsm/fsm.h>
#include <gmock/gmock.h>

namespace {

class CEventNames : public testing::Test {
 protected:
  CEventNames() {
    fsm_create(nullptr, &machine);
    fsm_add_state(machine, "Shut", nullptr);
    open = fsm_add_state(machine, "Open", nullptr);
    fsm_add_transition(machine, "Shut", "push", "Open", nullptr);
    fsm_get_chart(machine, nullptr, &chart);
    fsm_crowd_options options{};
    options.size = sizeof options;
    options.count = 3;
    fsm_crowd_create(chart, &options, &crowd);
  }
  ~CEventNames() override {
    fsm_crowd_destroy(crowd);
    fsm_chart_destroy(chart);
    fsm_destroy(machine);
  }

  fsm_machine machine = 0;
  fsm_chart chart = 0;
  fsm_crowd crowd = 0;
  int32_t open = FSM_NONE;
};

TEST_F(CEventNames, AnEnumMemberIsKnownAlthoughNothingNamesIt) {
  EXPECT_EQ(fsm_event_id(machine, "Knock"), FSM_ERROR_UNKNOWN_NAME);
  EXPECT_EQ(fsm_fire(machine, fsm_enum_event_id(machine, "Knock")), FSM_IGNORED);
  EXPECT_GE(fsm_enum_event_id(crowd, "Knock"), 0);
  EXPECT_EQ(fsm_enum_event_id(machine, nullptr), FSM_ERROR_INVALID_ARGUMENT);
}

TEST_F(CEventNames, AMachineTakesPostsByName) {
  EXPECT_EQ(fsm_post_named(machine, "Knock", 0, nullptr), FSM_ERROR_UNKNOWN_NAME);
  EXPECT_EQ(fsm_post_named(machine, nullptr, 0, nullptr), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_post_named(machine, "Knock", 1, nullptr), FSM_OK);
  EXPECT_EQ(fsm_post_named(machine, "push", 0, nullptr), FSM_OK);
  EXPECT_EQ(fsm_update(machine, 0), FSM_OK);
  EXPECT_EQ(fsm_current(machine), open);
}

TEST_F(CEventNames, ACrowdTakesPostsByName) {
  const auto post = [&](const char* event, int32_t is_enum_member) {
    return fsm_crowd_post_named(crowd, event, is_enum_member, nullptr, FSM_ALL_AGENTS, nullptr);
  };
  EXPECT_EQ(post("Knock", 0), FSM_ERROR_UNKNOWN_NAME);
  EXPECT_EQ(post("Knock", 1), FSM_OK);
  EXPECT_EQ(post("push", 0), FSM_OK);
  fsm_crowd_update(crowd, 0, nullptr);
  EXPECT_EQ(fsm_crowd_count_in(crowd, open), 3);
}

}  // namespace
