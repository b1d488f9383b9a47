// Questions that machines and crowds answer alike.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "rules/agent.hpp"

namespace fsm::detail {

/// The outermost states of the chart that have the tag, in document order. Throws Error unless some
/// state of `edited`, which may have more than the chart, has it.
[[nodiscard]] std::span<const Node> states_tagged(const CompiledChart& chart,
                                                  const Definition& edited, std::string_view tag);
/// Whether one of those is active.
[[nodiscard]] bool is_in_any(const Agent& agent, std::span<const Node> states) noexcept;

/// Seconds until the transition's delay runs out, standing still while its source is suspended.
/// 0 if there is nothing to wait for.
[[nodiscard]] double time_left(const Agent& agent, TransitionId transition) noexcept;

/// Those of which `can_fire(event)` is true, without those that only a chart raises.
template <class CanFire>
[[nodiscard]] std::vector<EventName> available_among(std::vector<EventName> events,
                                                     const CanFire& can_fire) {
  std::erase_if(events, [&](EventName event) {
    const bool is_own = event.text().starts_with("done.state") || event.text() == error_event;
    return is_own || !can_fire(event);
  });
  return events;
}

}  // namespace fsm::detail
