#pragma once

#include <cstdint>
#include <vector>

#include "crowd/agent_lists.hpp"
#include "exec/column/crowd_state.hpp"

namespace fsm::detail {

/// Answers which agents are in which states.
class Census {
 public:
  explicit Census(const CrowdState& crowd);

  [[nodiscard]] Report<AgentId> agents();
  [[nodiscard]] Report<AgentId> agents_in(Node state);
  /// None of the states holds another.
  [[nodiscard]] Report<AgentId> agents_in_any(std::span<const Node> states);
  [[nodiscard]] std::uint32_t count_in(Node state) const noexcept;
  [[nodiscard]] Report<std::uint32_t> counts();

  // By index. These throw Error unless the array is as long as a column.
  void write_leaves(std::span<StateId> leaves) const;
  void write_leaf_times(std::span<double> seconds) const;
  [[nodiscard]] Report<StateId> leaves();
  [[nodiscard]] Report<double> leaf_times();

  /// Gives `visit` the indices whose node in this lane is in [low, end), some at a time.
  template <class Visit>
  void each_found(std::size_t lane, Node low, Node end, const Visit& visit) const {
    std::array<std::uint32_t, chunk_size + group_size> found;  // NOLINT(*-member-init)
    Batch::range(0, crowd_.slots.end()).each_part(chunk_size, [&](Batch chunk) {
      const Node* const nodes = crowd_.columns.lane(lane);
      visit(std::span(found).first(
          crowd_.kernels.find_in(nodes, low, end, chunk, nullptr, found.data())));
    });
  }

 private:
  const CrowdState& crowd_;
  AgentLists lists_;
  std::vector<std::uint8_t> is_wanted_;  // By node.
  std::vector<std::uint32_t> node_counts_;
  Rows<std::uint32_t> state_counts_;
  Rows<StateId> leaves_;
  Rows<double> leaf_times_;
  std::vector<StateId> ids_;      // By node.
  bool has_ids_in_order_ = true;  // Each is one less than its node, as in a chart file.
  std::vector<Timer> timers_;     // By node; empty unless the crowd keeps those of all leaves.
};

}  // namespace fsm::detail
