// The updates of stepping.hpp.
#include <algorithm>
#include <utility>
#include <vector>

#include "crowd/passes.hpp"
#include "crowd/stepping.hpp"

namespace fsm::detail {
namespace {

/// Agents that are not `chosen` keep their posts until they are.
void deliver_posts(Population& crowd, const ChosenAgents* chosen) {
  if (!crowd.inbox.has_posts()) return;
  crowd.inbox.deliver_or_keep([&](Inbox::Post& post) {
    const EventName name = post.event != EventId::none ? crowd.event_name(post.event)
                                                       : crowd.add_late_event(post.new_name);
    const auto [agents, each] =
        chosen != nullptr ? crowd.audience.take(post, *chosen) : crowd.audience.of(post);
    fire_pass(crowd, {name, &post.data.view()}, each, agents);
    return chosen != nullptr && !post.agents.empty();
  });
}

void update_pass(Population& crowd, Batch all, const ColumnUpdater::Orders& orders) {
  crowd.team.divide(all, all.size / range_size, [&](Worker& worker, Batch part) {
    worker.state.reports.begin_pass();
    worker.executor.update(part, orders);
  });
}

void update_all(Population& crowd, const Frame& frame, OwnTimes own) {
  const auto passes = [&] {
    if (crowd.is_paused) return;
    start_pass(crowd, {});
    deliver_posts(crowd, nullptr);
    if (own.dts != nullptr) crowd.executor.timetable().hand_out_all();
    // If memory runs out, some agents have got there already.
    crowd.state.clock = frame.until;
    const bool has_settled = crowd.executor.deliver_shared_events(frame);
    update_pass(crowd, crowd.everyone(), {.frame = frame, .own = own, .has_settled = has_settled});
  };
  call(crowd, passes, Reports::Call::update);
}

void update_chosen(Population& crowd, const Frame& frame) {
  const ChosenAgents& chosen = *crowd.chosen;
  update_pass(crowd, chosen.extent(crowd.state.slots.end()), {.frame = frame, .chosen = &chosen});
}

/// In as many passes as the most frequent of them is listed.
void update_repeats(Population& crowd, const Frame& frame) {
  std::vector<Repeat>& repeats = crowd.repeats;
  std::ranges::sort(repeats, {}, &Repeat::index);
  for (std::size_t i = 1; i < repeats.size(); ++i) {
    if (repeats[i].index == repeats[i - 1].index) repeats[i].pass = repeats[i - 1].pass + 1;
  }
  std::ranges::sort(repeats, {}, &Repeat::pass);
  for (std::span<const Repeat> rest = repeats; !rest.empty();) {
    const auto end = std::ranges::upper_bound(rest, rest.front().pass, {}, &Repeat::pass);
    crowd.chosen->clear();
    crowd.chosen->add(
        std::span(rest.begin(), end), [](Repeat repeat) { return repeat.index; },
        [](std::uint32_t) {});
    update_chosen(crowd, frame);
    rest = {end, rest.end()};
  }
}

}  // namespace

void update(Population& crowd, double dt, const Agents& agents) {
  const Ticks clock = crowd.state.clock;
  const Frame frame{dt, clock, advanced(clock, dt)};
  if (agents.is_all()) return update_all(crowd, frame, {});

  crowd.check(agents);
  if (!crowd.chosen) crowd.chosen.emplace(crowd.state.slots.capacity());
  crowd.chosen->clear();
  crowd.repeats.clear();
  crowd.chosen->add(
      agents.list(),
      [first = crowd.state.slots.first_agent()](AgentId agent) {
        return static_cast<std::uint32_t>(agent) - first;
      },
      [&](std::uint32_t index) { crowd.repeats.push_back({index}); });
  const auto passes = [&] {
    if (crowd.is_paused) return;
    start_pass(crowd, agents);
    deliver_posts(crowd, &*crowd.chosen);
    crowd.executor.timetable().hand_out_all();
    update_chosen(crowd, frame);
    update_repeats(crowd, frame);
  };
  call(crowd, passes, Reports::Call::update);
}

void update_each(Population& crowd, std::span<const double> dts) {
  const Frame frame = crowd.frame_lengths.take(dts, crowd.state);
  update_all(crowd, frame, crowd.frame_lengths.times());
}

}  // namespace fsm::detail
