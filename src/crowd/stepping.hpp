// The calls that step a crowd. They check their arguments, and start the agents that are not
// started.
#pragma once

#include "crowd/population.hpp"

namespace fsm::detail {

void update(Population& crowd, double dt, const Agents& agents);
void update_each(Population& crowd, std::span<const double> dts);
void fire(Population& crowd, const Event& event, const AgentValues& each, const Agents& agents);
void fire_each(Population& crowd, std::span<const EventId> events);
void start(Population& crowd, const Agents& agents);
void stop(Population& crowd, const Agents& agents);
/// To each agent's previous state if `target` is none.
void change_state(Population& crowd, StateId target, const Agents& agents, Force force,
                  Manner manner = Manner::plain);
void send(Population& crowd, const Event& event, const AgentValues& each, Ticks delay,
          std::string_view id, const Agents& agents);

/// Throws Error unless each array has a value for each agent.
void check_lengths(const AgentValues& each, const Agents& agents, std::uint32_t capacity);

[[nodiscard]] bool can_fire(Population& crowd, AgentId agent, const Event& event);

}  // namespace fsm::detail
