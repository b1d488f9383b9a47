#pragma once

#include <fsm/crowd.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "columns/column.hpp"

namespace fsm::detail {

/// One bit for each index.
class IndexSet {
 public:
  explicit IndexSet(std::size_t capacity) : groups_(group_count(capacity)) {}

  [[nodiscard]] bool contains(std::uint32_t index) const noexcept {
    return (groups_[index / group_size] & bit(index)) != 0;
  }
  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

  void insert(std::uint32_t index) noexcept {
    size_ += contains(index) ? 0 : 1;
    groups_[index / group_size] |= bit(index);
  }
  void erase(std::uint32_t index) noexcept {
    size_ -= contains(index) ? 1 : 0;
    groups_[index / group_size] &= ~bit(index);
  }
  void clear() noexcept;
  /// Takes the first `count` bits of an array of 64-bit words.
  void assign(const std::byte* bits, std::uint32_t count) noexcept;
  [[nodiscard]] const std::uint64_t* groups() const noexcept { return groups_.data(); }
  /// Makes an empty set hold the indices below `count`.
  void fill(std::uint32_t count) noexcept;
  /// The lowest index from `start` on that is not in the set. There must be one.
  [[nodiscard]] std::uint32_t first_missing(std::uint32_t start) const noexcept;

  /// In ascending order. `visit` may erase its index.
  template <class Visit>
  void each(const Visit& visit) const {
    std::uint32_t left = size_;
    for (std::size_t group = 0; left > 0; ++group) {
      for (std::uint64_t bits = groups_[group]; bits != 0; bits &= bits - 1, --left) {
        visit(static_cast<std::uint32_t>(group * group_size + std::countr_zero(bits)));
      }
    }
  }

  /// Those of a range that begins a group.
  template <class Visit>
  void each_missing(std::uint32_t first, std::uint32_t count, const Visit& visit) const {
    for (std::uint32_t base = first; base < first + count; base += group_size) {
      for (std::uint64_t bits = ~groups_[base / group_size]; bits != 0; bits &= bits - 1) {
        const std::uint32_t index = base + std::countr_zero(bits);
        if (index >= first + count) return;
        visit(index);
      }
    }
  }

 private:
  static std::uint64_t bit(std::uint32_t index) noexcept {
    return std::uint64_t{1} << index % group_size;
  }

  std::vector<std::uint64_t> groups_;
  std::uint32_t size_ = 0;
};

/// Makes ids without going through the AgentSlots, for loops that keep it in registers.
struct IdMaker {
  const std::uint32_t* generations;
  std::uint32_t first_agent;
  std::uint32_t index_mask;  ///< 0 while all generations are, which spares a miss of the cache.

  AgentId operator()(std::uint32_t index) const noexcept {
    return AgentId{generations[index & index_mask]} << 32 | (first_agent + index);
  }
};

/// Which indices have agents, and what their ids are.
class AgentSlots {
 public:
  /// With agents at the first `size` indices.
  AgentSlots(std::uint32_t size, std::uint32_t capacity, std::uint32_t first_agent);

  [[nodiscard]] std::uint32_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] std::uint32_t first_agent() const noexcept { return first_agent_; }
  /// No agent has ever had an index from here on.
  [[nodiscard]] std::uint32_t end() const noexcept { return end_; }
  [[nodiscard]] const IndexSet& living() const noexcept { return living_; }

  [[nodiscard]] IdMaker ids() const noexcept {
    return {generations_.data(), first_agent_, has_generations_ ? ~0U : 0U};
  }
  /// Returns the end of what it wrote.
  AgentId* write_ids(std::span<const std::uint32_t> indices, AgentId* out) const noexcept;
  [[nodiscard]] bool contains(AgentId agent) const noexcept {
    const std::uint32_t index = unchecked_index(agent);
    return index < end_ && living_.contains(index) && ids()(index) == agent;
  }
  [[nodiscard]] bool contains_all(std::span<const AgentId> agents) const noexcept;
  /// For the first that does not live.
  void throw_stale(std::span<const AgentId> agents) const;
  /// Throws Error unless the agent lives.
  [[nodiscard]] std::uint32_t index(AgentId agent) const {
    if (!contains(agent)) throw_stale(agent);
    return unchecked_index(agent);
  }
  [[nodiscard]] std::uint32_t unchecked_index(AgentId agent) const noexcept {
    return static_cast<std::uint32_t>(agent) - first_agent_;
  }

  /// Throws Error unless this many can be added.
  void check_room(std::size_t count) const;
  /// Returns the lowest free index.
  std::uint32_t add() noexcept;
  /// Takes back an `add` whose id nobody has seen.
  void undo_add(std::uint32_t index) noexcept;
  void remove(std::uint32_t index) noexcept;
  /// Takes the first `end` indices from a snapshot.
  void assign(const std::byte* living, const std::byte* generations, std::uint32_t end,
              std::uint32_t first_agent) noexcept;

 private:
  /// An index that has had this many agents is not used again.
  static constexpr std::uint32_t last_generation = 0xFFFFFFFF;

  [[noreturn]] void throw_stale(AgentId agent) const;

  std::uint32_t capacity_;
  std::uint32_t first_agent_;
  std::uint32_t end_;
  std::uint32_t lowest_free_;     // No index below it is free.
  bool has_generations_ = false;  // Some may not be 0.
  IndexSet living_;
  IndexSet taken_;  // The living, and the indices that have run out of generations.
  Column<std::uint32_t> generations_;
};

}  // namespace fsm::detail
