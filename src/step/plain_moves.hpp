// The step for an agent that is at rest and whose moves are plain: `take` and `run_updates` without
// all that such moves lack, outside `call`. They are templates so that the host's hooks can be
// inlined. Those must not throw; if they queue anything, a `call` must finish the job.
#pragma once

#include <fsm/export.h>

#include <span>

#include "step/stepper.hpp"

namespace fsm::detail {

/// What taking a plain route needs to know. `Count` is 1 if it is known to be a hop.
template <std::size_t Count = std::dynamic_extent>
struct Way {
  std::span<const Visit, Count> exits;
  std::span<const Visit, Count> entries;
  std::size_t lane;
  Node departed;
  const Change& change;

  [[nodiscard]] static Way of(const Move& move) noexcept {
    const std::size_t exits = Count == 1 ? 1 : move.exit_count;
    return {std::span<const Visit, Count>(move.visits, exits),
            std::span<const Visit, Count>(move.visits + exits, move.entry_count), move.lane,
            move.departed, *move.change};
  }
};

template <class GetWay, class Exited, class Entered>
FSM_INLINE void Stepper::take_plain(std::size_t count, const GetWay& way_of, Ticks since, double dt,
                                    const Exited& exited, const Entered& entered) noexcept {
  is_stepping_ = true;
  dt_ = dt;
  Node previous = agent_.previous;
  for (std::size_t i = count; i-- > 0;) {
    const auto way = way_of(i);
    for (const Visit& visit : way.exits) {
      agent_.nodes()[visit.place] = visit.recorded;
      exited(visit.state, way.change);
      agent_.nodes()[way.lane] = visit.deepest;
    }
    previous = way.departed != root ? way.departed : previous;
  }
  agent_.previous = previous;
  for (std::size_t i = 0; i < count; ++i) {
    const auto way = way_of(i);
    for (const Visit& visit : way.entries) {
      agent_.nodes()[way.lane] = visit.deepest;
      agent_.timer(visit.place) = since;
      entered(visit.state, way.change);
    }
  }
  dt_ = 0;
  is_stepping_ = false;
}

template <class Act, class Reason>
void Stepper::update_plainly(double dt, const Act& act, const Reason& reason) noexcept {
  is_stepping_ = true;
  dt_ = dt;
  agent_.each_active(act);
  agent_.each_active(reason);
  dt_ = 0;
  is_stepping_ = false;
}

}  // namespace fsm::detail
