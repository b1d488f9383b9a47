#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "columns/batch.hpp"
#include "exec/column/crowd_state.hpp"

namespace fsm::detail {

/// Finds the agents of a chunk that are being updated, and in which a state is active.
class StateGroups {
 public:
  /// `states` is how many will be asked for in each chunk.
  StateGroups(const CrowdState& crowd, std::size_t states);

  /// No agent of the chunk may change state until the next.
  void begin(Batch chunk) noexcept;
  /// In no particular order, and valid until the next call. For root it can have free indices.
  [[nodiscard]] Batch agents_in(Node state) noexcept;

 private:
  void sort(std::size_t lane) noexcept;

  static constexpr std::size_t unsorted = ~std::size_t{0};

  const CrowdState& crowd_;
  Batch chunk_;
  const ChosenAgents* chosen_ = nullptr;
  std::vector<std::uint32_t> agents_;
  // For many states, one counting sort by leaf is cheaper than a search for each.
  std::vector<std::uint32_t> ends_;  // By node; empty if it searches.
  std::size_t sorted_lane_ = unsorted;
};

}  // namespace fsm::detail
