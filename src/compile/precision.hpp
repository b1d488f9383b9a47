// How finely a comparison is made.
#pragma once

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Appends to the chart's operations, whose flags it sets.
Expr add_operation(CompiledChart& chart, Operation operation);

/// Times compare in whole ticks, and no more finely than a float among them can hold. This is how
/// far apart the operands may then be and still count as equal; no_expr unless they add up a time.
[[nodiscard]] Expr time_tolerance(CompiledChart& chart, const Operation& comparison);

[[nodiscard]] bool is_variable_of(const CompiledChart& chart, const Operation& operation,
                                  VariableType type);

}  // namespace fsm::detail
