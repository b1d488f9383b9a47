#pragma once

#include <fsm/crowd.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "crowd/batch.hpp"
#include "crowd/columns.hpp"
#include "crowd/reports.hpp"
#include "crowd/roster.hpp"
#include "crowd/sieve.hpp"

namespace fsm::detail {

/// Steps the agents for which the chart's shortcuts have a silent move, straight in the columns and
/// without a branch on what the move is.
///
/// First one of the `choose` functions finds the moves for a list of agents. Then `move` applies
/// them until it meets an agent that needs the step itself; the caller steps that one and goes on.
class Mover {
 public:
  using Indices = std::span<const std::uint32_t>;
  /// The longest list.
  static constexpr std::uint32_t batch_size = 256;

  Mover(const CompiledChart& chart, const Roster& roster, Columns& columns,
        Rows<AgentChange>& rows);

  void choose_starts(Indices agents, Ticks clock) noexcept;
  /// No agent may be listed twice. `events` is by index; if it is null, all get `event`.
  void choose_answers(Indices agents, Ticks clock, EventId event, const EventId* events) noexcept;
  /// Likewise. To each agent's previous state if `target` is none.
  void choose_changes(Indices agents, Ticks clock, StateId target);
  /// The agents are of one chunk, whose planes are filled or, without a sieve, whose derived values
  /// are worked out.
  void choose_polled(Indices agents, Ticks start, Ticks until,
                     const std::optional<Sieve>& sieve) noexcept;

  /// Returns the position at which it stopped.
  [[nodiscard]] std::size_t move(std::size_t from);

  /// Lists the agents of a range that the event may change: it is cheaper than to move the others.
  [[nodiscard]] std::size_t find_answering(Batch range, EventId event, const EventId* events,
                                           std::uint32_t* found) const noexcept;

 private:
  void begin(Indices agents, Ticks start, Ticks clock, Ticks alarm_limit,
             EventId event = EventId::none) noexcept;
  template <class Choose>
  void choose_each(const Choose& choose) noexcept;
  void decide_answers() noexcept;
  [[nodiscard]] std::int64_t read_key(const Term& term, std::uint32_t index) const noexcept;
  template <class Visit>
  void read_source(Source source, const Visit& visit) const;
  bool move_plainly(const Move& listed, std::uint32_t index, EventId event,
                    AgentChange& row) noexcept;
  template <bool HasRegions, std::size_t TimerWrites>
  std::size_t move_with(std::size_t from);

  const CompiledChart& chart_;
  const Roster& roster_;
  Columns& columns_;
  Rows<AgentChange>& rows_;
  std::size_t (Mover::*move_)(std::size_t) = nullptr;
  std::vector<std::int64_t> keys_;  // A batch for each source, if there are few.

  // What was last chosen.
  Indices agents_;
  std::vector<const Move*> moves_;  // For each agent, one for each lane.
  std::vector<Move> hops_;          // What those of direct changes point to.
  std::vector<EventId> events_;     // For each agent.
  Ticks alarm_limit_ = 0;           // An agent whose alarm is not beyond this needs the step.
  Ticks start_ = 0;
  Ticks clock_ = 0;
};

}  // namespace fsm::detail
