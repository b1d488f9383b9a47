// The traces of chosen agents, whose alarms are kept ringing so that no shortcut takes them.
#include "crowd/population.hpp"

namespace fsm::detail {

void Population::start_trace(const Agents& agents, std::size_t capacity) {
  check(agents);
  columns.add_alarms();
  each_index(agents, [&](std::uint32_t index) {
    const AgentId agent = roster.ids()(index);
    recorders_.insert_or_assign(agent, Recorder(inspect(agent), capacity));
  });
}

void Population::stop_trace(const Agents& agents) noexcept {
  if (agents.is_all()) recorders_.clear();
  for (const AgentId agent : agents.list()) recorders_.erase(agent);
}

Recorder* Population::recorder_of(AgentId agent) noexcept {
  const auto found = recorders_.find(agent);
  return found != recorders_.end() ? &found->second : nullptr;
}

void Population::ring_traced() noexcept {
  for (const auto& [agent, recorder] : recorders_) {
    if (roster.contains(agent)) columns.ring(roster.unchecked_index(agent));
  }
}

}  // namespace fsm::detail
