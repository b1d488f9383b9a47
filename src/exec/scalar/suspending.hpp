// What pushes and pops do in place of exits and entries. rules/suspension.hpp has their words.
#pragma once

#include "exec/scalar/step_state.hpp"

namespace fsm::detail {

/// `exit_states` for a push, or for an agent that has layers. Those that the route leaves with no
/// way back are exited too, each after what was pushed over it.
void leave_with_layers(StepState& step, const Change& change, const Route& route);
/// `enter_states` for a pop.
void resume_layer(StepState& step, const Change& change, Node parent);
/// Exits all that is active or suspended.
void exit_everything(StepState& step, const Change& change);

}  // namespace fsm::detail
