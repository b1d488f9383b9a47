// The scalar executor's decisions: which transitions an agent's leaves take.
#pragma once

#include <span>
#include <string_view>

#include "exec/scalar/step_state.hpp"

namespace fsm::detail {

inline constexpr std::string_view nothing_to_pop = "there is nothing to pop: no state was pushed";

/// For each lane, the end of a decision that the column executor has made already.
using Decided = std::span<const Move* const>;

/// Selects the transitions for a trigger, whose event is that of the Progress, and takes them.
Outcome microstep(StepState& step, Trigger trigger, Decided decided = {});
/// Where a selection stands whose guards have been asked already up to one rule.
struct AskedRule {
  std::size_t lane = 0;
  const Rule* rule = nullptr;
  Answer answer = Answer::no;  ///< Of that rule's guard.
};
/// The rest of that microstep.
Outcome microstep_from(StepState& step, Trigger trigger, const AskedRule& position);
/// The same for a direct change that is not refused. `domain` is its domain.
Outcome change_directly(StepState& step, Node target, Node domain, Force force, Manner manner);
/// Whether some leaf would find a transition. It changes nothing.
[[nodiscard]] bool finds_transition(StepState& step, Trigger trigger, const Event& event);

}  // namespace fsm::detail
