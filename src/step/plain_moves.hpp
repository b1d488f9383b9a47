// The step for an agent that is at rest and whose moves are plain: `take` and `run_updates` without
// all that such moves lack, outside `call`. They are templates so that the host's hooks can be
// inlined. Those must not throw; if they queue anything, a `call` must finish the job.
#pragma once

#include <algorithm>
#include <span>

#include "step/stepper.hpp"

namespace fsm::detail {

template <std::size_t Count, class Exited, class Entered>
void Stepper::take_plain(std::span<const Move* const, Count> moves, Ticks since, double dt,
                         const Exited& exited, const Entered& entered) noexcept {
  const Vertex* const states = chart().states.data();
  is_stepping_ = true;
  dt_ = dt;
  Node previous = agent_.previous;
  for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
    const std::span<const Node> exits = (*move)->route->exits;
    for (const Node node : exits) {
      const Vertex& state = states[node];
      if (state.record != no_record) {
        const std::span<Node> record = agent_.record(state);
        record.front() = exits.front();
        if (record.size() > 1) std::ranges::fill(record.subspan(1), root);
      }
      exited(state, *(*move)->change);
      agent_.lanes()[state.lane] = state.lane_after_exit;
    }
    previous = (*move)->departed != root ? (*move)->departed : previous;
  }
  agent_.previous = previous;
  for (const Move* move : moves) {
    for (const Entry& entry : move->route->entries) {
      const Vertex& state = states[entry.state];
      agent_.lanes()[state.lane] = entry.state;
      agent_.timer(state.timer) = since;
      entered(state, *move->change);
    }
  }
  dt_ = 0;
  is_stepping_ = false;
}

template <class Exited, class Entered>
void Stepper::take_hop(const Move& move, const Exited& exited, const Entered& entered) noexcept {
  is_stepping_ = true;
  exited(move.from, *move.change);
  if (move.departed != root) agent_.previous = move.departed;
  agent_.lanes()[0] = move.leaf;
  agent_.timer(move.timers[0]) = agent_.clock;
  entered(move.to, *move.change);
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
