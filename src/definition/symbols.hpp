#pragma once

#include <fsm/name.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "definition/name_table.hpp"

namespace fsm::detail {

/// The symbols of a chart, such as `'grunt'`. Expressions and columns hold their ids, and events
/// carry them as `fsm::symbol` gives them.
class Symbols {
 public:
  /// One that is only compared with is not `is_given`, and may be a slip. Throws Error for a bad
  /// name.
  SymbolId add(const Name& name, bool is_given);
  /// Forgets those that were added after there were `count`.
  void truncate(std::size_t count) noexcept;

  [[nodiscard]] const NameTable& names() const noexcept { return names_; }
  [[nodiscard]] std::size_t size() const noexcept { return names_.size(); }
  /// Whether it is declared, stored or sent somewhere, or is the key of a table.
  [[nodiscard]] bool is_given(std::size_t id) const noexcept { return entries_[id].is_given; }

  /// Empty for a number that is no id, as the host may write into a column.
  [[nodiscard]] SymbolName with_id(double id) const noexcept;
  /// Its name, or else the number.
  [[nodiscard]] std::string text_of(double id) const;
  /// As an event carries it; NaN for a number that is no id.
  [[nodiscard]] double as_data(double id) const noexcept;
  /// Empty unless the number is what `fsm::symbol` gives for one of them.
  [[nodiscard]] SymbolName in_data(double data) const noexcept;
  /// The id of the symbol that an event carries in that way, or as its id; NaN if it carries none.
  [[nodiscard]] double id_in(double data) const noexcept;

 private:
  struct Entry {
    double data;
    bool is_given;
  };

  NameTable names_;
  std::vector<Entry> entries_;
  std::map<double, std::size_t> ids_;  // By data.
};

}  // namespace fsm::detail
