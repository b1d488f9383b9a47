// Events that states defer: Agent::deferred has them, oldest first.
#pragma once

#include "rules/agent.hpp"

namespace fsm::detail {

/// An active state that defers the event, or root. `event` is as in a Trigger.
[[nodiscard]] Node deferring_state(const Agent& agent, EventId event) noexcept;
/// Keeps an event that nothing took, if some state defers it. Throws Error if too many are kept.
[[nodiscard]] bool defer(Agent& agent, const Event& event, EventStore& store);
/// The oldest that nothing defers any more, or null.
[[nodiscard]] const PendingEvent* first_released(const Agent& agent) noexcept;

}  // namespace fsm::detail
