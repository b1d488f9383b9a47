#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/crowd_state.hpp"
#include "exec/column/evaluator.hpp"
#include "exec/filter/bit_filter.hpp"
#include "exec/filter/range_filter.hpp"

namespace fsm::detail {

/// Finds, with vector instructions, the agents for which one of their leaves' wake clauses is true.
/// It may wake too many, never too few, and keeps nothing for each agent. The clauses go to a range
/// filter, to a bit filter or some to each, whichever should cost least.
class Filter {
 public:
  /// `clauses` may be empty, and it then wakes only by alarms.
  Filter(CrowdState& crowd, const WakeClauses& clauses, ColumnEvaluator& evaluator);

  /// Whether `wake` could find anyone without alarms.
  [[nodiscard]] bool is_needed() const noexcept {
    return !bits_.factors.empty() || !ranges_.lanes.empty();
  }

  /// Writes the indices that it finds in ascending order, and up to group_size more; and counts
  /// them. `agents` begins a chunk. In an update for chosen agents it finds no others.
  [[nodiscard]] std::size_t wake(Batch agents, Ticks clock, double dt, Alarms alarms,
                                 std::uint32_t* found);

  /// Where its planes have all the comparisons of these decisions, reading them is quicker than
  /// comparing again.
  void prepare_to_decide(const Decisions& decisions);
  [[nodiscard]] bool can_decide() const noexcept { return decisions_ != nullptr && has_planes_; }
  /// For agents of the last chunk: writes a move for each lane of each.
  void decide(std::span<const std::uint32_t> agents, const Move** moves) const noexcept;

 private:
  void plan(const WakeClauses& clauses);
  void compare(Batch chunk, std::uint32_t* spare);
  void compare_listed(const BitFilter::Number& number, Batch agents);

  CrowdState& crowd_;
  ColumnEvaluator& evaluator_;
  RangeFilter ranges_;
  BitFilter bits_;
  const Decisions* decisions_ = nullptr;
  std::vector<BitFilter::Plane> term_planes_;

  // Of the last chunk.
  std::vector<const BitFilter::Number*> for_all_;
  const std::uint64_t* only_ = nullptr;
  bool has_planes_ = false;
};

}  // namespace fsm::detail
