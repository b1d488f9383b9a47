// Arguments and events for the host, through the C interface.
#include <array>

#include "capi_support.hpp"

namespace capi_test {
namespace {

class CHostCalls : public Fixture {
 protected:
  CHostCalls() {
    parse(R"(<state><transition event='go'><script>shoot(12, 3)</script>
      <send event='shot' target='#_parent'><param name='left' expr='2'/></send>
      </transition></state>)");
  }
};

TEST_F(CHostCalls, CallbacksReadThem) {
  std::array<double, 3> seen{};
  ok(fsm_bind_action(machine, "shoot", run,
                     user([&] { return fsm_args(machine, seen.data(), 2); })));
  ok(fsm_on_host_event(machine, run,
                       user([&] { return fsm_event_number(machine, "left", &seen[2]); })));
  ok(fire("go"));
  EXPECT_THAT(seen, ElementsAre(12, 3, 2));
  EXPECT_EQ(fsm_args(machine, nullptr, 0), 0);
  EXPECT_EQ(fsm_passes_args(machine), 1);

  ok(fsm_on_host_event(machine, run, noting("failing", -1)));
  EXPECT_FAILS(fire("go"), FSM_ERROR_HOOK_FAILED, "a listener for host events");
}

TEST_F(CHostCalls, ACrowdsRowsOutlastLaterSteps) {
  const auto options = sized(fsm_crowd_options{.count = 2});
  ok(fsm_crowd_create(chart, &options, &crowd));
  ok(fsm_crowd_fire(crowd, event("go"), nullptr, FSM_ALL_AGENTS, nullptr, nullptr));
  const double* args = nullptr;
  const double* data = nullptr;
  const fsm_agent_event* events = nullptr;
  ASSERT_EQ(fsm_crowd_host_action_args(crowd, &args), 2);
  ASSERT_EQ(fsm_crowd_host_events(crowd, &events), 2);
  ASSERT_EQ(fsm_crowd_host_event_data(crowd, &data), 1);
  const fsm_agent second = 1;
  ok(fsm_crowd_fire(crowd, event("go"), &second, 1, nullptr, nullptr));

  EXPECT_EQ(args[3], 3);
  EXPECT_EQ(events[0].agent, 0U);
  EXPECT_EQ(events[1].event, event("shot"));
  EXPECT_EQ(data[1 + fsm_crowd_host_field(crowd, "left")], 2);
  const char* name = nullptr;
  EXPECT_EQ(fsm_crowd_host_fields(crowd, &name, 1), 1);
  EXPECT_STREQ(name, "left");
  EXPECT_FAILS(fsm_crowd_host_field(crowd, nullptr), FSM_ERROR_UNKNOWN_NAME, "without a name");
  EXPECT_FAILS(fsm_crowd_host_events(crowd, nullptr), FSM_ERROR_INVALID_ARGUMENT, "events");
}

}  // namespace
}  // namespace capi_test
