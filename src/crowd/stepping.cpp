#include "crowd/stepping.hpp"

#include <algorithm>
#include <utility>

#include "crowd/passes.hpp"
#include "exec/scalar/preview.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

Events events_for(Worker& worker, const Event& event, const AgentValues& each, Indices places) {
  if (each.fields().empty()) return {event};
  worker.listed_data.begin(*event.data, each, places);
  return {.event = event, .data = &worker.listed_data};
}

/// `each(take)` calls `take` with indices.
template <class Each>
void start_among(Population& crowd, const Each& each) {
  const auto each_unstarted = [&](const auto& take) {
    each([&](std::uint32_t index) {
      if (!crowd.unstarted.contains(index)) return;
      crowd.unstarted.erase(index);
      take(index, 0);
    });
  };
  in_lists_of(crowd.everyone(), nullptr, each_unstarted,
              [&](Indices agents, Indices) { crowd.executor.start(agents); });
}

void fire_below(Population& crowd, std::uint32_t end, const Events& events) {
  crowd.team.divide(Batch::range(0, end), end / range_size, [&](Worker& worker, Batch part) {
    worker.state.reports.begin_pass();
    part.each_part(range_size, [&](Batch range) { worker.executor.fire(range, events); });
  });
}

void stop_agent(Population& crowd, std::uint32_t index) {
  crowd.begin_life(index);
  crowd.single().step(index, crowd.state.clock, [](Stepper& stepper) { stepper.stop(); });
  crowd.unstarted.insert(index);
}

void stop_finished(Population& crowd) {
  const std::vector<Vertex>& states = crowd.chart->states;
  const std::vector<Node>& tops = states[root].children;
  const auto is_final = [&](Node node) { return states[node].is_top_final(); };
  const auto first = std::ranges::find_if(tops, is_final);
  if (first == tops.end()) return;
  const Node last = *std::find_if(tops.rbegin(), tops.rend(), is_final);
  crowd.census.each_found(0, *first, states[last].end, [&](Indices found) {
    for (const std::uint32_t index : found) {
      if (crowd.state.has_finished(index)) stop_agent(crowd, index);
    }
  });
}

}  // namespace

void throw_failures(std::span<const AgentMessage> failures) {
  fail(ErrorCode::step_failed, "agent {}{}: {}", failures.front().agent,
       failures.size() > 1 ? fmt::format(" and {} more", failures.size() - 1) : "",
       failures.front().text);
}

void check_lengths(const AgentValues& each, const Agents& agents, std::uint32_t capacity) {
  const std::size_t needed = agents.is_all() ? capacity : agents.list().size();
  for (const auto& [name, values] : each.fields()) {
    if (values.size() == needed) continue;
    fail(ErrorCode::invalid_argument, "there are {} values of {}, but {} {}", values.size(),
         name.empty() ? "_event.data" : quote(name), needed,
         agents.is_all() ? "is the crowd's capacity" : "agents are listed");
  }
}

void start_pass(Population& crowd, const Agents& agents) {
  if (crowd.unstarted.size() == 0) return;
  crowd.state.reports.begin_pass(are_ascending(crowd.state.slots, agents));
  if (!agents.is_all())
    return start_among(crowd, [&](const auto& take) { crowd.each_index(agents, take); });
  // So the start's rows are not copied as they grow, and the first frame in which all act at once
  // does not wait for the system's pages.
  Reports& reports = crowd.state.reports;
  static_cast<void>(reports.changes.make_room(crowd.unstarted.size()));
  if (!crowd.chart->host_calls.empty()) reports.actions.prepare(crowd.unstarted.size());
  start_among(crowd, [&](const auto& take) { crowd.unstarted.each(take); });
}

void fire_pass(Population& crowd, const Event& event, const AgentValues& each,
               const Agents& agents) {
  start_pass(crowd, agents);
  if (agents.is_all() && each.fields().empty())
    return fire_below(crowd, crowd.state.slots.end(), {event});
  in_lists(crowd, agents, Threads::all, [&](Worker& worker, Indices list, Indices places) {
    worker.executor.fire(list, events_for(worker, event, each, places));
  });
}

void fire(Population& crowd, const Event& event, const AgentValues& each, const Agents& agents) {
  crowd.check(agents);
  check_lengths(each, agents, crowd.state.slots.capacity());
  const AgentValues copy = crowd.copied_values.take(each);
  call(crowd, [&] { fire_pass(crowd, event, copy, agents); });
}

void fire_each(Population& crowd, std::span<const EventId> events) {
  const AgentSlots& slots = crowd.state.slots;
  if (events.size() > slots.capacity()) {
    fail(ErrorCode::invalid_argument, "{} events are more than the crowd's capacity of {}",
         events.size(), slots.capacity());
  }
  const NameTable& names = crowd.event_names();
  std::uint32_t highest = 0;
  for (const EventId event : events)
    highest = std::max(highest, static_cast<std::uint32_t>(event) + 1);
  if (highest > names.id_count()) {
    const auto bad = static_cast<EventId>(highest - 1);
    for_element("events", static_cast<std::size_t>(std::ranges::find(events, bad) - events.begin()),
                [&] { throw_bad_id("event", static_cast<std::int32_t>(bad), names); });
  }

  const auto each_addressed = [&](const auto& take) {
    slots.living().each([&](std::uint32_t index) {
      if (index < events.size() && events[index] != EventId::none) take(index);
    });
  };
  call(crowd, [&] {
    if (crowd.unstarted.size() > 0) start_among(crowd, each_addressed);
    fire_below(crowd, std::min(slots.end(), static_cast<std::uint32_t>(events.size())),
               {{}, events.data(), &names, highest > crowd.chart->programs.on_event.known_events});
  });
}

void start(Population& crowd, const Agents& agents) {
  crowd.check(agents);
  call(crowd, [&] {
    if (agents.is_all()) {
      stop_finished(crowd);
      return start_pass(crowd, agents);
    }
    in_lists(crowd, agents, Threads::one, [&](Worker&, Indices list, Indices) {
      for (const std::uint32_t index : list) {
        if (crowd.state.has_finished(index)) stop_agent(crowd, index);
      }
      start_among(crowd, [&](const auto& take) { std::ranges::for_each(list, take); });
    });
  });
}

void stop(Population& crowd, const Agents& agents) {
  crowd.check(agents);
  call(crowd, [&] {
    crowd.state.reports.begin_pass(are_ascending(crowd.state.slots, agents));
    crowd.each_index(agents, [&](std::uint32_t index) { stop_agent(crowd, index); });
  });
}

void change_state(Population& crowd, StateId target, const Agents& agents, Force force,
                  Manner manner) {
  crowd.check(agents);
  if (manner == Manner::push) crowd.state.columns.add_put_aside();
  call(crowd, [&] {
    start_pass(crowd, agents);
    in_lists(crowd, agents, Threads::all, [&](Worker& worker, Indices list, Indices) {
      worker.executor.change_state(list, target, force, manner);
    });
  });
}

void send(Population& crowd, const Event& event, const AgentValues& each, Ticks delay,
          std::string_view id, const Agents& agents) {
  if (delay == 0) return fire(crowd, event, each, agents);
  crowd.check(agents);
  check_lengths(each, agents, crowd.state.slots.capacity());
  const AgentValues copy = crowd.copied_values.take(each);
  call(crowd, [&] {
    start_pass(crowd, agents);
    in_lists(crowd, agents, Threads::one, [&](Worker& worker, Indices list, Indices places) {
      worker.executor.send(list, events_for(worker, event, copy, places), delay, id);
    });
  });
}

bool can_fire(Population& crowd, AgentId agent, const Event& event) {
  const FloatScope standard;
  SingleStepper& single = crowd.single();
  static_cast<void>(single.seat(crowd.state.slots.index(agent), crowd.state.clock));
  StepState& step = single.stepper().state;
  bool can = false;
  single.stepper().call([&] { can = can_fire(step, event); });
  if (step.failure) std::rethrow_exception(std::exchange(step.failure, {}));
  return can;
}

}  // namespace fsm::detail
