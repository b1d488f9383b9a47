#pragma once

#include <fsm/crowd.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "crowd/columns.hpp"
#include "crowd/reports.hpp"
#include "crowd/roster.hpp"

namespace fsm::detail {

/// Steps the agents for which the chart's shortcuts have a silent move, straight in the columns and
/// without a branch on what the move is.
///
/// Each function takes a batch of started agents. It stops at the first that needs the step itself,
/// and returns its position; the caller steps it and goes on from the next.
class Mover {
 public:
  using Batch = std::span<const std::uint32_t>;
  static constexpr std::size_t batch_size = 256;

  Mover(const CompiledChart& chart, const Roster& roster, Columns& columns,
        Rows<AgentChange>& rows);

  /// For agents that are not started.
  [[nodiscard]] std::size_t start(Batch batch, std::size_t from, Ticks clock);
  [[nodiscard]] std::size_t fire(Batch batch, std::size_t from, Ticks clock, EventId event);
  /// `events` is by index.
  [[nodiscard]] std::size_t fire(Batch batch, std::size_t from, Ticks clock, const EventId* events);
  /// A batch must be begun from 0.
  [[nodiscard]] std::size_t update(Batch batch, std::size_t from, Ticks start, Ticks until);

 private:
  /// A polled move, with what its moment of entry depends on.
  struct PolledMove : Move {
    const Ticks* timer = nullptr;
    Ticks timer_mask = 0;  ///< 0 for a move without a delay, which then was due from the beginning.
    Ticks delay = 0;
  };

  template <class Choose, class Moment, class EventOf>
  std::size_t move(Batch batch, std::size_t from, Ticks alarm_limit, const Choose& choose,
                   const Moment& moment, const EventOf& event_of);
  template <class EventOf>
  std::size_t fire_events(Batch batch, std::size_t from, Ticks clock, const EventOf& event_of);
  template <class Key>
  std::size_t poll(Batch batch, std::size_t from, Ticks start, Ticks until, const Key& key);
  template <class Visit>
  void read_source(Source source, Ticks clock, const Visit& visit) const;

  const CompiledChart& chart_;
  const Roster& roster_;
  Columns& columns_;
  Rows<AgentChange>& rows_;
  std::vector<StateId> state_ids_;  // By node.
  std::vector<PolledMove> polled_moves_;
  std::vector<std::int64_t> keys_;       // A batch for each source, if there are few.
  std::vector<const Move*> lane_moves_;  // Of one agent.
};

}  // namespace fsm::detail
