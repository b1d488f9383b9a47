// What can be said of a guard without calling the host or drawing a number.
#pragma once

#include <fsm/event.hpp>

#include <optional>
#include <string>

#include "inspect/grounds.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

struct Reading {
  std::optional<bool> truth;
  /// The part that decides, as in `distance < 10 is false (distance = 12.5)`, or, if the truth is
  /// not known, what it depends on, as in `can_see()`.
  std::string reason;
};

/// `compiled` is what `written` was linked to. `data` is null if the event is yet to come.
[[nodiscard]] Reading read_guard(const Agent& agent, const Expression& written, Expr compiled,
                                 const EventData* data, Grounds* grounds = nullptr);

/// For an expression that neither calls nor draws. Throws Fault.
[[nodiscard]] double read_value(const Agent& agent, Expr expression, const EventData* data);

}  // namespace fsm::detail
