// What a crowd's last call has to tell.
#pragma once

#include <fsm/crowd.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <utility>

namespace fsm::detail {

/// A growing array that a loop can write into directly.
template <class Row>
class Rows {
 public:
  [[nodiscard]] std::span<Row> view() const noexcept { return {rows_.get(), size_}; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  void shrink_to(std::size_t size) noexcept { size_ = size; }

  /// Where the next `count` rows may be written. `keep_until` then says how many were.
  [[nodiscard]] Row* make_room(std::size_t count) {
    if (size_ + count > capacity_) grow(size_ + count);
    return rows_.get() + size_;
  }
  void keep_until(const Row* end) noexcept { size_ = static_cast<std::size_t>(end - rows_.get()); }

  Row& add() {
    Row& row = *make_room(1);
    ++size_;
    return row;
  }

  /// Merges the ascending runs until one is left, keeping each agent's rows in order.
  void sort_by_agent(Rows& spare) {
    const auto is_before = [](const Row& a, const Row& b) {
      return static_cast<std::uint32_t>(a.agent) < static_cast<std::uint32_t>(b.agent);
    };
    while (!std::ranges::is_sorted(view(), is_before)) {
      spare.size_ = 0;
      Row* out = spare.make_room(size_);
      const auto end = std::make_move_iterator(rows_.get() + size_);
      for (auto first = std::make_move_iterator(rows_.get()); first != end;) {
        const auto middle = std::is_sorted_until(first, end, is_before);
        const auto last = std::is_sorted_until(middle, end, is_before);
        out = std::merge(first, middle, middle, last, out, is_before);
        first = last;
      }
      spare.size_ = size_;
      std::swap(*this, spare);
    }
  }

 private:
  void grow(std::size_t needed) {
    const std::size_t capacity = std::max(needed, 2 * capacity_);
    // Not value-initialised, so that rows which are never used cost no memory.
    std::unique_ptr<Row[]> rows(new Row[capacity]);  // NOLINT(*-avoid-c-arrays)
    std::ranges::move(view(), rows.get());
    rows_ = std::move(rows);
    capacity_ = capacity;
  }

  std::unique_ptr<Row[]> rows_;  // NOLINT(*-avoid-c-arrays)
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A call goes over the agents in one or more passes, each of which appends its rows.
class Reports {
 public:
  Rows<AgentChange> changes;
  Rows<AgentAction> actions;
  Rows<AgentMessage> failures;
  Rows<AgentMessage> logs;

  void clear() noexcept;
  /// `is_ascending`: the pass takes the agents in order.
  void begin_pass(bool is_ascending = true) noexcept;
  /// Puts the rows in order, and keeps only the first failure of each agent.
  void finish();

 private:
  Rows<AgentChange> spare_changes_;
  Rows<AgentAction> spare_actions_;
  Rows<AgentMessage> spare_messages_;
  bool is_ordered_ = true;
};

}  // namespace fsm::detail
