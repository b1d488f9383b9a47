#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/crowd_state.hpp"
#include "exec/column/evaluator.hpp"
#include "exec/column/state_groups.hpp"
#include "rules/update_order.hpp"

namespace fsm::detail {

/// A filter foresees the random numbers of polled guards, and lets sleep the agents for which they
/// come to nothing. This moves those agents' streams on as if they had drawn.
class QuietDraws {
 public:
  QuietDraws(CrowdState& crowd, ColumnEvaluator& evaluator);

  /// For all of the chunk but the woken, who draw when they are stepped.
  void make(Batch chunk, std::span<const std::uint32_t> woken, const Frame& frame);

 private:
  void make(const ConditionalDraws& draws, Ticks clock);

  CrowdState& crowd_;
  ColumnEvaluator& evaluator_;
  StateGroups groups_;
  std::vector<DrawingLeaves> runs_;  // Empty if looking each agent's leaf up is quicker.
  std::vector<std::uint64_t> woken_streams_;
};

}  // namespace fsm::detail
