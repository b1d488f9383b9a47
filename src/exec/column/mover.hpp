#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/column/chooser.hpp"
#include "exec/column/decider.hpp"

namespace fsm::detail {

/// An agent that has jumped, and has yet to run the move's actions.
struct Jumper {
  Listed agent;
  const ActionList* actions;
};

/// Runs move programs for many agents.
class ColumnMover {
 public:
  ColumnMover(CrowdState& crowd, Wave& wave, ColumnActions& actions, SingleStepper& single);

  /// What is the same for all the agents of a `jump`.
  struct Occasion {
    Ticks start;  ///< Of the update, for a polled round; otherwise `never`.
    Ticks clock;
    EventId event = EventId::none;
    const EventId* events = nullptr;  ///< By index, in place of `event`.
    bool is_direct = false;           ///< A direct change.
    const Ticks* lengths = nullptr;   ///< By index: how long before `clock` each one's `start` is.
  };

  /// Where `jump` writes what it leaves to be done, and one more of each.
  struct Leftovers {
    std::uint32_t* positions;  ///< Of the agents that could not jump.
    Jumper* jumpers;
  };

  /// Applies the moves of the settled agents for which all are jumps, in the order given, so that
  /// these need no grouping. `agents.first` is the place of the first. Returns the ends of `out`.
  [[nodiscard]] Leftovers jump(Batch agents, const Move* const* moves, const Occasion& occasion,
                               Leftovers out);

  /// Takes the routes of these members, each route once for all who take it.
  void take(Indices agents);
  /// For members that have no other route to take in this microstep.
  void take(const MoveGroups::Group& each, bool are_starting);
  void reset() noexcept { groups_.reset(); }

 private:
  // Each row has its move in `jumps_`.

  void drop_events_of_finished(std::span<const AgentChange> rows) noexcept;
  template <std::size_t TimerWrites>
  void apply(std::span<const AgentChange> rows, const Occasion& occasion) noexcept;

  CrowdState& crowd_;
  Wave& wave_;
  ColumnActions& actions_;
  EventStore& store_;
  ColumnChooser chooser_;
  MoveGroups groups_;
  std::vector<const Move*> jumps_;
  Ticks spare_moment_ = 0;
  void (ColumnMover::*apply_)(std::span<const AgentChange>, const Occasion&) noexcept = nullptr;
};

}  // namespace fsm::detail
