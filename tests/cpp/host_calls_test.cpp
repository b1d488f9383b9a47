// The arguments of calls to the host, and events for the host.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "harness.hpp"

namespace {

using fsm::ErrorCode;
using harness::chart_of;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;

fsm::Chart archer() { return fsm::Chart::load(FSM_SOURCE_DIR "/examples/charts/archer.scxml"); }

TEST(HostCalls, AnActionReadsItsArgumentsAsTheyWereThen) {
  for (const fsm::Chart& chart : {archer(), fsm::Chart::parse(fsm::to_scxml(archer()))}) {
    std::vector<double> shots;
    double left = -1;
    fsm::FSMSystem machine(chart);
    machine.bind_action("shoot", [&](fsm::Args args) { shots.assign(args.begin(), args.end()); });
    machine.on_host_event([&](const fsm::Change& sent) { left = sent.data["left"]; });

    machine.bind_action("twang", [&] { EXPECT_THAT(machine.args(), IsEmpty()); });
    machine.fire("attack");
    EXPECT_THAT(shots, ElementsAre(12, 3, fsm::symbol("fire")));
    EXPECT_EQ(left, 2);
    EXPECT_TRUE(std::isnan(machine.args()[0]));
  }
}

TEST(HostCalls, ACrowdHasThemInRows) {
  fsm::Crowd crowd(archer(), {.size = 3});
  crowd.column<float>("range")[2] = 40;
  crowd.fire("attack", {fsm::AgentId{2}, fsm::AgentId{0}});

  const auto actions = crowd.host_actions();
  const fsm::RowValues args = crowd.host_action_args();
  const fsm::RowValues data = crowd.host_event_data();
  const auto events = crowd.host_events();
  crowd.fire("attack");
  ASSERT_EQ(actions.size(), 4U);
  EXPECT_EQ(actions[2].action, crowd.action_id("shoot"));
  EXPECT_THAT(args[0], ElementsAre(12, 3, fsm::symbol("fire")));
  EXPECT_THAT(args[1], ElementsAre(IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(args[2][0], 40);
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[1].agent, 2U);
  EXPECT_EQ(events[1].event, crowd.event_id("shot"));
  EXPECT_EQ(data[1][crowd.host_field("left")], 2);
  EXPECT_FAILS(ErrorCode::unknown_name, "did you mean \"left\"", crowd.host_field("lft"));
}

TEST(HostCalls, ThreadsGiveEachAgentItsOwnNumbers) {
  const fsm::Chart chart = chart_of(R"(<data id='n'/><state id='A'>
    <fsm:onupdate><script>tick(n)</script></fsm:onupdate>
    <transition event='fsm.update' cond='n % 3 == 0'>
      <script>aim(n, -n)</script><send event='hit' target='#_parent'><content>n</content></send>
    </transition></state>)");
  const auto in_threads = [](std::uint32_t count, const auto& task) {
    std::vector<std::thread> threads;
    for (std::uint32_t i = 0; i < count; ++i) threads.emplace_back([&task, i] { task(i); });
    for (std::thread& thread : threads) thread.join();
  };
  fsm::Crowd crowd(chart, {.size = 60'000, .threads = 3, .parallel_for = in_threads});
  for (double n = 0; double& each : crowd.column<double>("n")) each = n++;
  crowd.update(0.1);
  ASSERT_EQ(crowd.host_actions().size(), 80'000U);
  ASSERT_EQ(crowd.host_events().size(), 20'000U);
  const fsm::RowValues args = crowd.host_action_args();
  for (std::size_t row = 0; const fsm::AgentAction& action : crowd.host_actions()) {
    const double second = args[row][1];
    ASSERT_EQ(args[row++][0], action.index);
    ASSERT_TRUE(action.action == crowd.action_id("aim") ? -second == action.index
                                                        : std::isnan(second));
  }
  const fsm::RowValues data = crowd.host_event_data();
  for (std::size_t row = 0; row < 20'000; ++row) ASSERT_EQ(data[row][crowd.host_field()], 3 * row);
  EXPECT_THAT(crowd.stats().plain_steps, IsEmpty());
}

TEST(HostCalls, AnEventForTheHostDoesNotReachTheChart) {
  fsm::FSMSystem machine;
  machine.add_state("Shut");
  machine.add_state("Open", {.enter_action = "send_host('opened', 7); send_host('creak', {a: 1})"});
  machine.add_transition("Shut", "push", "Open");
  machine.add_transition("Open", "opened", "Shut");
  harness::Trace heard;
  machine.on_host_event([&](const fsm::Change& sent) {
    heard.add(fmt::format("{}:{}:{}:{}", sent.to.text(), sent.event.text(), sent.data.value,
                          sent.data["a"]));
  });
  EXPECT_TRUE(machine.can_fire("push"));
  machine.fire("push");
  EXPECT_EQ(heard.take(), "Open:opened:7:nan Open:creak:nan:1");
  EXPECT_EQ(machine.current(), "Open");
  EXPECT_THAT(fsm::check(machine.chart()), IsEmpty());
}

TEST(HostCalls, APartPassesItsOwnVariables) {
  std::vector<double> ranges;
  fsm::FSMSystem machine;
  machine.mount("Bow", archer(), {{"range", 5}});
  machine.bind_action("shoot", [&](fsm::Args args) { ranges.push_back(args[0]); });
  machine.bind_action("twang", [] {});
  machine.on_host_event([&](const fsm::Change& sent) { ranges.push_back(sent.data["left"]); });
  machine.fire("attack");
  EXPECT_THAT(ranges, ElementsAre(5, 2));
}

TEST(HostCalls, MistakesAreRefused) {
  const auto load = [](const std::string& actions) {
    return chart_of("<state><onentry>" + actions + "</onentry></state>");
  };
  const std::vector<int> many(fsm::limits::call_arguments + 1);
  std::string fields;
  for (std::size_t i = 0; i <= fsm::limits::host_fields; ++i) {
    fields +=
        fmt::format("<send event='e' target='#_parent'><param name='n{}' expr='1'/></send>", i);
  }
  const ErrorCode bad = ErrorCode::bad_chart;
  EXPECT_FAILS(bad, "at most 16",
               load(fmt::format("<script>f({})</script>", fmt::join(many, ","))));
  EXPECT_FAILS(bad, "at most 64", load(fields));
  EXPECT_FAILS(bad, "unknown variable \"x\"", load("<script>f(x)</script>"));
  EXPECT_FAILS(bad, "unless it is a statement", load("<if cond='sees(3)'/>"));
  EXPECT_FAILS(bad, "cannot have a delay", load("<send event='e' target='#_parent' delay='1s'/>"));
  EXPECT_FAILS(bad, "<send target=\"#_parent\">", load("<script>send_host('e')</script>"));
}

}  // namespace
