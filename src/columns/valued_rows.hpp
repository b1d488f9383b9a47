#pragma once

#include <fsm/args.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "columns/rows.hpp"

namespace fsm::detail {

/// Rows that each have `width` numbers, in a second array. With none, they cost what Rows do.
template <class Row>
class ValuedRows {
 public:
  explicit ValuedRows(std::size_t width) noexcept : width_(width) {}

  struct Room {
    Row* rows;
    double* values;
  };

  /// Adds rows for the caller to write, with `given` of each one's numbers. The others are missing.
  [[nodiscard]] Room add(std::size_t count, std::size_t given) {
    const Room room{rows_.make_room(count), values_.make_room(count * width_)};
    if (given < width_) std::fill_n(room.values, count * width_, EventData::missing);
    shrink_to(size() + count);
    return room;
  }

  [[nodiscard]] std::size_t size() const noexcept { return rows_.size(); }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] Report<Row> report() const noexcept { return rows_.report(); }
  [[nodiscard]] RowValues values() const noexcept { return {values_.report(), width_}; }

  // As for Rows.

  void clear() noexcept {
    rows_.clear();
    values_.clear();
  }
  void prepare(std::size_t count) {
    rows_.prepare(count);
    values_.prepare(count * width_);
  }
  void shrink_to(std::size_t size) noexcept {
    rows_.shrink_to(size);
    values_.shrink_to(size * width_);
  }
  void append(ValuedRows& other) {
    const Room room = add(other.size(), width_);
    std::ranges::copy(other.rows_.view(), room.rows);
    std::ranges::copy(other.values_.view(), room.values);
  }
  void sort_by_agent(std::size_t first, RowOrder& order) {
    const std::span<const std::uint64_t> places = order.of(rows_.view().subspan(first));
    // Both before either is moved, so that running out of memory cannot part them.
    Row* const rows = spare_rows_.make_room(places.size());
    double* const values = spare_values_.make_room(places.size() * width_);
    arrange(rows_.view().subspan(first), 1, places, rows);
    if (width_ > 0) arrange(values_.view().subspan(first * width_), width_, places, values);
  }

 private:
  template <class Item>
  static void arrange(std::span<Item> items, std::size_t width,
                      std::span<const std::uint64_t> places, Item* spare) noexcept {
    // A column at a time, since a copy of unknown length would be a call for each row.
    for (std::size_t column = 0; column < width; ++column) {
      for (std::size_t row = 0; row < places.size(); ++row)
        spare[row * width + column] =
            items[static_cast<std::uint32_t>(places[row]) * width + column];
    }
    std::copy_n(spare, places.size() * width, items.begin());
  }

  std::size_t width_;
  Rows<Row> rows_;
  Rows<double> values_;
  Rows<Row> spare_rows_;
  Rows<double> spare_values_;
};

}  // namespace fsm::detail
