// Events and direct changes in crowds on seeded charts.
#include "seeded_crowd.hpp"
#include "workloads.hpp"

#include <array>

namespace bench {
namespace {

constexpr int input_period = 200;

/// Fills `list` with every `stride`th agent of `choices`, one from each equal share of them.
void choose_agents(std::span<std::uint64_t> list, Xorshift32& random, std::size_t choices,
                   std::size_t stride = 1) {
  const std::size_t share = choices / list.size();
  for (std::size_t index = 0; index < list.size(); ++index) {
    list[index] = (index * share + random.below(share)) * stride;
  }
}

/// One random event a frame, for all agents.
Row for_all_row(const std::string& name, const GeneratedChart& chart,
                std::optional<double> target = {}) {
  return crowd_row(name, chart, target, [&chart](auto& crowd) {
    Xorshift32 random(99);
    std::int32_t event = 0;
    return time_frames(
        crowd, chart, input_period, [&] { event = crowd.event_id(random.below(chart.events)); },
        [&] { return crowd.fire(event); });
  });
}

/// A random event a frame for each agent.
Row for_each_row(const std::string& name, const GeneratedChart& chart,
                 std::optional<double> target = {}) {
  return crowd_row(name, chart, target, [&chart](auto& crowd) {
    Xorshift32 random(99);
    std::vector<std::int32_t> events(crowd_size);
    const auto draw = [&] {
      for (std::int32_t& event : events) event = crowd.event_id(random.below(chart.events));
    };
    return time_frames(crowd, chart, input_period, draw, [&] { return crowd.fire_each(events); });
  });
}

/// Times `step(crowd, random, list)` with a new list of `percent` of the agents in each frame.
template <class Step>
Row for_some_row(const std::string& name, std::size_t percent, Step step) {
  return crowd_row(name, common_events_chart, {}, [=](auto& crowd) {
    Xorshift32 random(99);
    std::vector<std::uint64_t> list(crowd_size * percent / 100);
    return time_frames(
        crowd, common_events_chart, input_period, [&] { choose_agents(list, random, crowd_size); },
        [&] { return step(crowd, random, list); });
  });
}

/// Fires 100 events a frame, `per_call` at a time. They go to the same 10,000 agents whatever the
/// size of the crowd, spread evenly through it.
template <class Agents, std::size_t agents, std::size_t per_call>
Sample few_events() {
  constexpr std::size_t frames = 256;
  constexpr std::size_t choices = 10'000;
  const GeneratedChart& chart = common_events_chart;
  Agents crowd(chart, agents);
  scatter(crowd, chart, agents, agents / choices);
  Xorshift32 random(99);
  std::array<std::uint64_t, 100> list{};
  std::array<std::int32_t, list.size() / per_call> events{};
  std::uint64_t entered = 0;
  Stopwatch stopwatch;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    choose_agents(list, random, choices, agents / choices);
    for (std::int32_t& event : events) event = crowd.event_id(random.below(chart.events));
    stopwatch.time([&] {
      for (std::size_t call = 0; call < events.size(); ++call) {
        entered += crowd.fire(events[call], {&list[call * per_call], per_call});
      }
    });
  }
  constexpr std::size_t fired = frames * list.size();
  return {stopwatch.nanoseconds_per(fired), entered, static_cast<double>(entered) / fired};
}

template <std::size_t per_call>
Row million_row(const std::string& name) {
  constexpr std::size_t million = 1'000'000;
  return {.name = name,
          .unit = "ns/event",
          .rounds = 5,
          .libfsm = few_events<LibraryCrowd, million, per_call>,
          .baselines = {{"switch", few_events<SwitchCrowd, million, per_call>},
                        {"10,000 agents", few_events<LibraryCrowd, 10'000, per_call>, 0.5}}};
}

}  // namespace

Rows event_crowd_rows() {
  const auto change_state = [](auto& crowd, Xorshift32& random, AgentList list) {
    return crowd.change_state(random.below(common_events_chart.width), list);
  };
  const auto post = [](auto& crowd, Xorshift32& random, AgentList list) {
    crowd.post(crowd.event_id(random.below(common_events_chart.events)), list);
    return crowd.update();
  };
  return {for_all_row("events/all", rare_events_chart, 2),
          for_each_row("events/each", rare_events_chart, 2),
          for_each_row("events/each/churn", common_events_chart),
          million_row<100>("events/million/list"),
          million_row<1>("events/million/singly"),
          for_all_row("events/guarded/all", guarded_events_chart),
          for_each_row("events/guarded/each", guarded_events_chart),
          for_some_row("change_state/crowd", 2, change_state),
          for_some_row("post/crowd", 5, post)};
}

}  // namespace bench
