#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "columns/batch.hpp"

namespace fsm::detail {

/// The agents of an update that is not for all. All that it does takes time in proportion to the
/// chunks that have any.
class ChosenAgents {
 public:
  explicit ChosenAgents(std::uint32_t capacity)
      : groups_(group_count(capacity)), counts_(capacity / chunk_size + 1) {}

  /// Chooses `index_of(element)` for each, and gives `repeat` the indices that were chosen already.
  template <class Element, class IndexOf, class Repeat>
  void add(std::span<const Element> list, const IndexOf& index_of, const Repeat& repeat) {
    // Lists tend to ascend, so the group at hand stays in a register.
    for (std::size_t i = 0; i < list.size();) {
      const std::uint32_t group = index_of(list[i]) / group_size;
      const std::uint32_t chunk = group / (chunk_size / group_size);
      first_chunk_ = std::min(first_chunk_, chunk);
      end_chunk_ = std::max(end_chunk_, chunk + 1);
      std::uint64_t bits = groups_[group];
      std::uint32_t count = 0;
      for (; i < list.size() && index_of(list[i]) / group_size == group; ++i) {
        const std::uint64_t bit = std::uint64_t{1} << index_of(list[i]) % group_size;
        if ((bits & bit) != 0) [[unlikely]] {
          repeat(index_of(list[i]));
          continue;
        }
        bits |= bit;
        ++count;
      }
      groups_[group] = bits;
      counts_[chunk] += count;
    }
  }

  void clear() noexcept {
    for (std::size_t chunk = first_chunk_; chunk < end_chunk_; ++chunk) {
      if (std::exchange(counts_[chunk], 0) == 0) continue;
      const std::size_t first = chunk * chunk_size / group_size;
      std::fill_n(&groups_[first], std::min(chunk_size / group_size, groups_.size() - first), 0);
    }
    first_chunk_ = ~0U;
    end_chunk_ = 0;
  }

  [[nodiscard]] bool contains(std::uint32_t index) const noexcept {
    return (groups_[index / group_size] >> index % group_size & 1U) != 0;
  }
  /// A bit for each index.
  [[nodiscard]] const std::uint64_t* groups() const noexcept { return groups_.data(); }
  [[nodiscard]] std::uint32_t count_in(Batch chunk) const noexcept {
    return counts_[chunk.first / chunk_size];
  }
  /// From the first chunk that has any to the last, but not beyond `end`.
  [[nodiscard]] Batch extent(std::uint32_t end) const noexcept {
    if (end_chunk_ == 0) return {};
    const std::uint32_t first = first_chunk_ * chunk_size;
    return Batch::range(first, std::min(end, end_chunk_ * chunk_size) - first);
  }

  /// Those of a range of whole chunks, in ascending order.
  template <class Visit>
  void each_in(Batch range, const Visit& visit) const {
    for (std::uint32_t first = range.first; first < range.first + range.size; first += group_size) {
      std::uint64_t bits = groups_[first / group_size];
      if (~bits == 0) {
        for (std::size_t i = 0; i < group_size; ++i) visit(first + i);
        continue;
      }
      for (; bits != 0; bits &= bits - 1)
        visit(first + static_cast<std::size_t>(std::countr_zero(bits)));
    }
  }

 private:
  std::vector<std::uint64_t> groups_;
  std::vector<std::uint32_t> counts_;  // By chunk.
  std::uint32_t first_chunk_ = ~0U;
  std::uint32_t end_chunk_ = 0;
};

}  // namespace fsm::detail
