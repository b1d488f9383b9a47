// `Random.range` and its kin, in terms of `Math.random()`.
#pragma once

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// For such an operation, whose operands are the arguments. It draws after evaluating those.
[[nodiscard]] Expr add_distribution(CompiledChart& chart, Operation call);

}  // namespace fsm::detail
