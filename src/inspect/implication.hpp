#pragma once

#include <cstddef>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Whether `other` is sure to be enabled whenever `edge` is, as `x < 40` is whenever `x < 20`.
/// It knows only simple cases, and says no to the rest. It adds its steps to `work`.
[[nodiscard]] bool implies(const CompiledChart& chart, const Edge& edge, const Edge& other,
                           std::size_t& work);

}  // namespace fsm::detail
