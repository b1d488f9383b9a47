#include "exec/column/group_stepper.hpp"

namespace fsm::detail {

GroupStepper::GroupStepper(CrowdState& crowd)
    : runner(crowd),
      crowd_(crowd),
      chart_(crowd.chart),
      jump_actions_(crowd, runner),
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
  const auto complete = [&](WaveMember& member, Listed agent) {
    member.progress.event = events.of(agent);
    member.trigger = Trigger::of(chart_, member.progress.event.name);
  };
  const auto alone = [&](Stepper& stepper, Listed agent) {
    stepper.state.dt = dt;
    stepper.handle(events.of(agent));
  };
  auto first = first_step({never, clock, own, events.events}, look_up, complete, alone);
  first.events = events;
  step(agents, {dt, clock, clock}, first);
}

void GroupStepper::abandon(const Events& events, const Frame& frame) noexcept {
  put_off_.clear();
  put_off_moves_.clear();
  runner.abandon();
  jump_actions_.act(events, frame);
  // Actions can make members.
  runner.abandon();
}

}  // namespace fsm::detail
