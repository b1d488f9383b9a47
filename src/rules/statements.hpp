// What statements mean, and the events that a chart keeps for itself.
#pragma once

#include <string_view>

#include "rules/evaluate.hpp"
#include "rules/progress.hpp"

namespace fsm::detail {

/// Where an agent's own events go.
struct Outbox {
  Progress& progress;
  EventStore& store;
};

/// These throw Fault, or what the host or a full queue throws.
void execute(const Routine& routine, const Context& context, Outbox outbox);
void execute(const Command& command, const Context& context, Outbox outbox);
/// What an assignment stores if its expression has this value. Throws Fault if it must not.
[[nodiscard]] double value_to_store(const Command& assignment, double value,
                                    const Context& context);

/// Raises `error.execution` if the chart listens for it, and otherwise throws Error.
void raise_error(const CompiledChart& chart, Node state, const Fault& fault, Outbox outbox);
/// For an agent that has just entered this final state.
void raise_done_events(const Agent& agent, const Vertex& final_state, Outbox outbox);

/// Keeps an external event until `delay` after the present moment. Throws Error if too many are.
void send_later(Agent& agent, Progress& progress, Lease& record, Ticks delay, std::string_view id);
void cancel_delayed(Agent& agent, std::string_view id, Outbox outbox) noexcept;

/// Where the clock must halt on its way.
struct Halt {
  Ticks moment = never;
  const Edge* timeout = nullptr;  ///< If null, the first delayed event is due.
};

/// When the delay of an active state's immediate or repeating transition next runs out.
[[nodiscard]] Halt next_timeout(const Agent& agent) noexcept;

[[nodiscard]] inline Halt next_halt(const Agent& agent) noexcept {
  const Ticks due = agent.delayed != nullptr ? agent.delayed->due : never;
  const Halt timeout = agent.chart().has_timeouts ? next_timeout(agent) : Halt();
  return timeout.moment <= due ? timeout : Halt{due};
}

/// For an agent that has halted for this edge: what it is to be offered.
[[nodiscard]] Trigger time_out(Agent& agent, const Edge& edge) noexcept;
/// For a repeating edge that has just been added to an active state: what is past is not made up.
void skip_past_ticks(Agent& agent, const Edge& edge) noexcept;

}  // namespace fsm::detail
