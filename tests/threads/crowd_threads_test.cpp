// One crowd on several threads.
#include <gmock/gmock.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "../cpp/random_chart.hpp"

namespace {

using fsm::AgentId;
using random_chart::Call;
using random_chart::Dice;
using random_chart::Plan;
using random_chart::Style;
using Task = std::function<void(std::uint32_t)>;

constexpr std::uint32_t size = 50'000;

void on_new_threads(std::uint32_t count, const Task& task) {
  std::vector<std::thread> threads;
  for (std::uint32_t i = 0; i < count; ++i) threads.emplace_back(task, i);
  for (std::thread& thread : threads) thread.join();
}

auto rows_of(const fsm::Crowd& crowd) {
  std::vector<std::tuple<AgentId, fsm::StateId, fsm::StateId, fsm::EventId>> changes;
  std::vector<std::pair<AgentId, fsm::ActionId>> actions;
  std::vector<std::pair<AgentId, std::string>> texts;
  for (const auto& row : crowd.changes())
    changes.emplace_back(row.agent, row.from, row.to, row.event);
  for (const auto& row : crowd.host_actions()) actions.emplace_back(row.agent, row.action);
  for (const auto& row : crowd.logs()) texts.emplace_back(row.agent, row.text);
  for (const auto& row : crowd.failures()) texts.emplace_back(row.agent, row.text);
  std::vector<std::uint64_t> numbers;
  for (const auto& row : crowd.host_events())
    numbers.insert(numbers.end(), {row.agent, static_cast<std::uint64_t>(row.event)});
  for (const fsm::RowValues& each : {crowd.host_action_args(), crowd.host_event_data()}) {
    for (const double value : each.values)
      numbers.push_back(std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value));
  }
  return std::tuple(changes, actions, texts, numbers);
}

/// Equal dice play equal turns.
void play_turn(fsm::Crowd& crowd, const Plan& plan, Dice dice) {
  const random_chart::VariablePlan variable = dice.pick(plan.variables);
  std::vector<AgentId> agents;
  std::vector<double> values;
  for (AgentId agent = 0; agent < size; agent += dice.below(16)) {
    crowd.set(agent, variable.name, make_value(dice, variable));
    agents.push_back(agent);
    values.push_back(random_chart::make_threshold(dice));
  }
  const Call call = make_call(dice, plan);
  const std::string event = dice.pick(plan.events);
  std::vector<double> dts(size);
  for (double& dt : dts) dt = dice.pick({0.0, 0.1, 0.25});
  try {
    switch (dice.below(8)) {
      case 0: crowd.fire(event, agents, {}, {{"n", values}}); break;
      case 1: crowd.post(event, agents, {}, {{"", values}}); [[fallthrough]];
      case 2: crowd.update(0.25, agents); break;
      case 3: crowd.update_each(dts); break;
      case 4: crowd.send(event, fsm::Seconds(0.1), agents); [[fallthrough]];
      case 5: crowd.update(0.25); break;
      default: call.apply(crowd, dice.chance(50) ? fsm::Agents() : agents);
    }
  } catch (const fsm::Error& error) {
    ASSERT_EQ(error.code(), fsm::ErrorCode::step_failed) << error.what();
  }
}

TEST(CrowdThreads, AnyNumberGivesTheSameRowsAndHash) {
  random_chart::for_each_seed(6, [](std::uint64_t seed) {
    Dice dice(seed + 10'000'000);
    const Plan plan =
        make_plan(dice, dice.pick({Style::guards, Style::full, Style::full, Style::busy}), 10);
    SCOPED_TRACE(describe(plan));
    const fsm::Chart chart = compile(plan);
    fsm::Crowd one(chart, {.size = size, .seed = seed});
    fsm::Crowd several(chart, {.size = size,
                               .seed = seed,
                               .threads = static_cast<std::uint32_t>(2 + seed % 3),
                               .parallel_for = on_new_threads});
    start_trace(several, {7, size - 7});
    for (std::uint64_t turn = 0; turn < 8; ++turn) {
      for (fsm::Crowd* crowd : {&one, &several}) play_turn(*crowd, plan, Dice(100 * seed + turn));
      ASSERT_TRUE(rows_of(one) == rows_of(several)) << "turn " << turn;
    }
    ASSERT_EQ(one.hash(), several.hash());
  });
}

fsm::Chart chimes() {
  return fsm::Chart::parse(R"(<scxml><data id="n"/><state>
      <onentry><send event="chime" delay="1s"/></onentry>
      <transition event="chime"><script>n++; ring()</script></transition></state></scxml>)");
}

TEST(CrowdThreads, AParallelForThatSkipsOrRepeatsTasksDoesNoHarm) {
  std::vector<std::uint32_t> counts;
  const auto careless = [&](std::uint32_t count, const Task& task) {
    counts.push_back(count);
    if (counts.size() % 2 == 0) on_new_threads(count + 2, task);
  };
  fsm::Crowd crowd(chimes(), {.size = size, .threads = 3, .parallel_for = careless});
  for (int round = 0; round < 4; ++round) {
    EXPECT_EQ(crowd.update(1).size(), round == 0 ? size : 0);
    EXPECT_EQ(crowd.host_actions().size(), size);
    EXPECT_TRUE(std::ranges::is_sorted(crowd.host_actions(), {}, &fsm::AgentAction::index));
    crowd.send("chime", fsm::Seconds(1), {}, "again");
  }
  EXPECT_THAT(counts, testing::ElementsAre(3, 3, 3, 3));
  EXPECT_THAT(crowd.column<double>("n"), testing::Each(4));
}

TEST(CrowdThreads, SmallCallsStayOnTheCallersThread) {
  const auto unused = [](std::uint32_t, const Task&) { ADD_FAILURE(); };
  fsm::Crowd crowd(chimes(),
                   {.size = 20'000, .capacity = size, .threads = 2, .parallel_for = unused});
  crowd.update(1);
  crowd.fire("chime", {1, 19'999});
  EXPECT_EQ(crowd.get(1, "n"), 2);
}

TEST(CrowdThreads, NeedAParallelForAndHaveALimit) {
  EXPECT_THAT([] { fsm::Crowd(chimes(), {.size = 1, .threads = 2}); },
              testing::ThrowsMessage<fsm::Error>(testing::HasSubstr("need a parallel_for")));
  const fsm::CrowdOptions many{.threads = fsm::limits::crowd_threads + 1,
                               .parallel_for = on_new_threads};
  EXPECT_THAT([&] { fsm::Crowd(chimes(), many); },
              testing::ThrowsMessage<fsm::Error>(testing::HasSubstr("at most 256 threads")));
}

}  // namespace
