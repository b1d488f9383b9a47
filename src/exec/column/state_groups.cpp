#include "exec/column/state_groups.hpp"

#include <algorithm>
#include <numeric>

namespace fsm::detail {

StateGroups::StateGroups(const CrowdState& crowd, std::size_t states) : crowd_(crowd) {
  constexpr std::size_t searches_per_sort = 16;
  if (states > 0)
    agents_.resize(std::min<std::size_t>(crowd.columns.stride(), chunk_size) + group_size);
  if (states > searches_per_sort * crowd.chart.lane_count) ends_.resize(crowd.chart.states.size());
}

void StateGroups::begin(Batch chunk) noexcept {
  chunk_ = chunk;
  chosen_ = crowd_.chosen_in(chunk);
  sorted_lane_ = unsorted;
}

Batch StateGroups::agents_in(Node state) noexcept {
  if (state == root && chosen_ == nullptr) return chunk_;
  const Vertex& vertex = crowd_.chart.states[state];
  std::size_t first = 0;
  std::size_t end = 0;
  if (ends_.empty()) {
    end = crowd_.kernels.find_in(crowd_.columns.lane(vertex.lane), state, vertex.end, chunk_,
                                 chosen_ != nullptr ? chosen_->groups() : nullptr, agents_.data());
  } else {
    if (sorted_lane_ != vertex.lane) sort(vertex.lane);
    first = state != root ? ends_[state - 1] : 0;
    end = ends_[vertex.end - 1];
  }
  // A range needs no gathering.
  return end - first == chunk_.size ? chunk_
                                    : Batch::of(std::span(agents_).subspan(first, end - first));
}

void StateGroups::sort(std::size_t lane) noexcept {
  const Node* const leaves = crowd_.columns.lane(lane);
  std::uint32_t* const next = ends_.data();
  std::uint32_t* const agents = agents_.data();
  const auto each = [&, end = chunk_.first + chunk_.size](const auto& visit) {
    if (chosen_ != nullptr) return chosen_->each_in(chunk_, visit);
    for (std::size_t index = chunk_.first; index < end; ++index) visit(index);
  };
  std::ranges::fill(ends_, 0);
  each([=](std::size_t index) { ++next[leaves[index]]; });
  std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::uint32_t{0});
  each([=](std::size_t index) {
    agents[next[leaves[index]]++] = static_cast<std::uint32_t>(index);
  });
  sorted_lane_ = lane;
}

}  // namespace fsm::detail
