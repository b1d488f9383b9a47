// Carrying an agent over to an edited chart.
#pragma once

#include "exec/scalar/step_state.hpp"

namespace fsm::detail {

/// Keeps all that still has a place. Only between steps, and the active and suspended states must
/// still exist. It changes nothing if it throws.
void adopt(StepState& step, const CompiledChart& edited);

void enter_added_states(StepState& step);
/// Within a call: enters what an edit has added beneath the active states, if there was one.
inline void complete_adoption(StepState& step) {
  if (step.kept_work && step.kept_work->is_incomplete) enter_added_states(step);
}

}  // namespace fsm::detail
