#pragma once

#include <vector>

#include "exec/column/actions.hpp"
#include "rules/choice.hpp"
#include "rules/route.hpp"

namespace fsm::detail {

/// Picks children for members of a wave: each score for all of them before the next.
class ColumnChooser {
 public:
  ColumnChooser(CrowdState& crowd, SingleStepper& single, Wave& wave, ColumnActions& actions);

  /// Before a microstep, in which nothing must fail for lack of memory.
  void make_room();

  /// Sorts agents that have entered `parent`, and calls `take(some, descent)` for those that go the
  /// same way beneath it.
  template <class Take>
  void choose(Node parent, List agents, const Take& take) {
    score(parent, agents);
    while (!agents.empty()) {
      const Planner::Interlude interlude(planner_);
      const auto [count, descent] = gather_first_way(parent, agents);
      take(agents.first(count), descent);
      agents = agents.subspan(count);
    }
  }

 private:
  struct Way {
    std::size_t agents;
    Descent descent;
  };

  void score(Node parent, List agents);
  /// Brings those that go the way of the first to the front.
  [[nodiscard]] Way gather_first_way(Node parent, List agents);
  [[nodiscard]] Picker& picker_of(std::uint32_t index) { return pickers_[wave_.place_of(index)]; }

  CrowdState& crowd_;
  SingleStepper& single_;
  Wave& wave_;
  ColumnActions& actions_;
  Planner planner_;
  std::vector<Picker> pickers_;  // By place in the wave.
  std::vector<double> scores_;   // By position in a list.
};

}  // namespace fsm::detail
