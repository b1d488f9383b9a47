// Reaching a machine's active states from outside a step.
#include <fsm/system.hpp>

#include <array>
#include <vector>

#include "machine/machine.hpp"

namespace fsm {

std::size_t FSMSystem::running_states(std::span<StateId> states) const noexcept {
  if (is_paused() || is_finished()) return 0;
  std::size_t count = 0;
  machine_->agent().each_active([&](detail::Node, const detail::Vertex& state) {
    if (count < states.size()) states[count] = state.name.id();
    ++count;
  });
  return count;
}

void FSMSystem::each_active_object(void (*visit)(FSMState&, void*), void* context) {
  std::array<StateId, 64> few;  // NOLINT(*-member-init)
  std::vector<StateId> many;
  std::span<StateId> states = few;
  const std::size_t count = running_states(states);
  if (count > few.size()) {
    many.resize(count);
    running_states(states = many);
  }
  for (const StateId state : states.first(count)) {
    const detail::StateHooks* hooks = machine_->hooks.table.find(state);
    const detail::Node node = machine_->chart().node_of(state);
    const bool is_active = node != detail::root && machine_->agent().is_active(node);
    if (is_paused() || is_finished()) return;
    if (is_active && hooks != nullptr && hooks->object) visit(*hooks->object, context);
  }
}

}  // namespace fsm
