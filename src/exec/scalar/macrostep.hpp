// The scalar executor's macrosteps: a cause, and all that follows until the agent has settled.
#pragma once

#include "exec/scalar/deciding.hpp"

namespace fsm::detail {

/// Offers an external event. The host hears if nothing takes it. `position` is null unless its
/// selection has begun.
Outcome handle_event(StepState& step, const Event& event, const AskedRule* position = nullptr);
/// StateId::none stands for the previous state, except in a pop.
Outcome handle_change(StepState& step, StateId target, Force force, Manner manner);
/// Ends a macrostep whose last microstep was for this trigger.
void settle(StepState& step, Trigger::Kind last = Trigger::Kind::polled, bool has_moved = false);
/// A microstep, and the rest of its macrostep.
Outcome step_and_settle(StepState& step, Trigger trigger, Decided decided = {});

/// These stop a loop: past a limit they report it, drop the queues and return true.
[[nodiscard]] bool has_settled_too_long(StepState& step, EventName event);
/// It counts the next event of the chain.
[[nodiscard]] bool is_endless_chain(StepState& step, EventName event = {});

}  // namespace fsm::detail
