#include "exec/column/group_stepper.hpp"

namespace fsm::detail {

GroupStepper::GroupStepper(CrowdState& crowd)
    : runner(crowd),
      crowd_(crowd),
      chart_(crowd.chart),
      reactions_(crowd, runner),
      moves_(std::size_t{chart_.lane_count} *
             std::min(crowd.slots.capacity(), ColumnDecider::batch_size)),
      rest_(ColumnDecider::batch_size + 1) {}

void GroupStepper::settle(Indices agents, Ticks clock) {
  if (!chart_.has_immediates) return;
  runner.add_unsettled(agents, clock, [](WaveMember&, std::size_t) {});
  runner.run_all({0, clock, clock}, WaveRunner::Begun::not_at_all);
}

void GroupStepper::answer(Indices agents, const Events& events, Ticks clock, double dt) {
  const EventId own = events.event.name.id();
  const EventId trigger =
      events.events == nullptr ? Trigger::of(chart_, events.event.name).event : own;
  const auto look_up = [&](Indices some, const Move** moves) {
    if (events.events == nullptr || !events.has_late_events)
      return runner.decider.answer(some, clock, trigger, events.events, moves);
    for (std::size_t i = 0; i < some.size(); ++i) {
      runner.decider.look_up(some[i], clock, Trigger::of(chart_, events.of({some[i], 0}).name),
                             moves + i * chart_.lane_count);
    }
  };
  const bool may_react = reactions_.begin(agents.size());
  const auto choose = [&](Indices some, const Move** moves) {
    look_up(some, moves);
    if (may_react)
      reactions_.pick(some, static_cast<std::uint32_t>(some.data() - agents.data()), moves);
  };
  const auto complete = [&](WaveMember& member, Listed agent) {
    member.progress.event = events.of(agent);
    member.trigger = Trigger::of(chart_, member.progress.event.name);
  };
  const auto alone = [&](Stepper& stepper, Listed agent) {
    stepper.state.dt = dt;
    stepper.handle(events.of(agent));
  };
  const auto first = first_step({never, clock, own, events.events}, choose, complete, alone);
  begin(agents, first);
  finish({dt, clock, clock}, first);
  reactions_.take(events, {dt, clock, clock});
}

/// A level of all the lists at a time, so that the misses of the cache overlap.
void GroupStepper::prefetch_suspended() const noexcept {
  constexpr int levels = 3;
  for (int level = 0; level < levels; ++level) {
    for (const Listed agent : put_off_) {
      const PendingEvent* record = crowd_.columns.put_aside(agent.index).suspended;
      for (int passed = 0; passed < level && record != nullptr; ++passed) record = record->next;
      if (record != nullptr) record->prefetch();
    }
  }
}

void GroupStepper::abandon() noexcept {
  put_off_.clear();
  put_off_moves_.clear();
  runner.abandon();
}

}  // namespace fsm::detail
