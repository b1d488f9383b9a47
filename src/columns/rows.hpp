#pragma once

#include <fsm/report.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "columns/ordering.hpp"

namespace fsm::detail {

/// A growing array that a loop can write into directly, and that is then handed out as a Report.
/// It is written only between `clear` and `report`.
template <class Row>
class Rows {
 public:
  /// Begins anew in the first buffer that no Report holds, so that a loop which repeats itself
  /// finds the same buffers, large enough already.
  void clear() noexcept {
    if (size_ == 0 && slot_ == 0) return;
    size_ = slot_ = 0;
    while (slot_ + 1 < pool_.size() && pool_[slot_].is_shared()) ++slot_;
    if (pool_[slot_].is_shared()) pool_[slot_] = {};
    open_buffer();
  }
  [[nodiscard]] Report<Row> report() const noexcept {
    return {view(), size_ > 0 ? pool_[slot_] : BufferHold()};
  }

  [[nodiscard]] std::span<Row> view() const noexcept { return {rows_, size_}; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  void shrink_to(std::size_t size) noexcept { size_ = size; }

  /// Where the next `count` rows may be written. `keep_until` then says how many were.
  [[nodiscard]] Row* make_room(std::size_t count) {
    if (size_ + count > capacity_) grow(size_ + count);
    return rows_ + size_;
  }
  /// Makes room, in memory that the system has already provided.
  void prepare(std::size_t count) {
    if (size_ + count > capacity_) std::fill_n(make_room(count), count, Row{});
  }
  void keep_until(const Row* end) noexcept { size_ = static_cast<std::size_t>(end - rows_); }

  Row& add() {
    Row& row = *make_room(1);
    ++size_;
    return row;
  }

  /// Moves another's rows to the end of these.
  void append(Rows& other) {
    keep_until(std::ranges::move(other.view(), make_room(other.size())).out);
  }

  /// Sorts those from `first` on, and keeps each agent's rows in order.
  void sort_by_agent(std::size_t first, RowOrder& order, Rows& spare) {
    const std::span<Row> unsorted = view().subspan(first);
    const std::span<const std::uint64_t> places = order.of(unsorted);
    if (places.empty()) return;
    Row* const sorted = spare.make_room(places.size());
    for (Row* out = sorted; const std::uint64_t place : places)
      *out++ = std::move(unsorted[static_cast<std::uint32_t>(place)]);
    std::move(sorted, sorted + places.size(), unsorted.begin());
  }

 private:
  /// A buffer beyond these is freed with its last Report.
  static constexpr std::size_t pooled_buffers = 12;

  struct Buffer final : ReportBuffer {
    // Not value-initialised, so that rows which are never used cost no memory.
    explicit Buffer(std::size_t count) : rows(new Row[count]), capacity(count) {}

    std::unique_ptr<Row[]> rows;  // NOLINT(*-avoid-c-arrays)
    std::size_t capacity;
  };

  void open_buffer() noexcept {
    const auto* buffer = static_cast<const Buffer*>(pool_[slot_].get());
    rows_ = buffer != nullptr ? buffer->rows.get() : nullptr;
    capacity_ = buffer != nullptr ? buffer->capacity : 0;
  }

  void grow(std::size_t needed) {
    auto grown = std::make_unique<Buffer>(std::max(needed, 2 * capacity_));
    std::ranges::move(view(), grown->rows.get());
    pool_[slot_] = BufferHold(grown.release());
    open_buffer();
  }

  Row* rows_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::size_t slot_ = 0;
  std::array<BufferHold, pooled_buffers> pool_;
};

}  // namespace fsm::detail
