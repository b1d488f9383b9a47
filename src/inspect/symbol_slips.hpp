// Symbols that are probably misspelt, and tables that probably lack an entry.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Each with its line. A very large chart is looked at only in part.
[[nodiscard]] std::vector<std::pair<int, std::string>> find_symbol_slips(
    const CompiledChart& chart);

}  // namespace fsm::detail
