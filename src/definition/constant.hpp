// Named values that no agent keeps.
#pragma once

#include <fsm/options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "expression/syntax.hpp"

namespace fsm::detail {

/// Values by the id of a symbol or, in a list, by position.
struct Table {
  static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

  bool is_list = false;
  std::vector<std::int32_t> keys{};  ///< In the order written.
  std::int32_t first = 0;            ///< The lowest key.
  /// From `first` on, and then one more that is `missing`.
  std::vector<double> cells{missing};

  [[nodiscard]] double at(std::int32_t key) const noexcept {
    const std::uint32_t place = static_cast<std::uint32_t>(key) - static_cast<std::uint32_t>(first);
    return cells[std::min<std::size_t>(place, cells.size() - 1)];
  }
  [[nodiscard]] double at(double key) const noexcept {
    const auto whole = static_cast<std::int32_t>(key >= 0 && key < 0x1p31 ? key : -1);
    return at(whole == key ? whole : -1);
  }
};

/// What a constant comes to.
struct Constant {
  VariableType type = VariableType::number;  ///< Of a table, that of its entries.
  double number = 0;                         ///< For a symbol, its id.
  std::shared_ptr<const Table> table{};      ///< Null unless it is one.
};

struct ConstantDef {
  std::string name{};
  /// With `number`, the expression decides whether it is a number, a bool or a symbol.
  VariableType type = VariableType::number;
  /// It may use other constants, wherever they are declared.
  Formula value{};
  int line = 0;
  Constant settled{};  ///< Compiling works it out.
};

}  // namespace fsm::detail
