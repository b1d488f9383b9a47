// What evaluating an expression or running a routine can do, beyond giving a value.
#pragma once

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Whether `test` is true of the expression's root or of any operation within it.
template <class Test>
bool any_operation(const CompiledChart& chart, Expr expression, const Test& test) {
  if (expression == no_expr) return false;
  const Operation& operation = chart.operations[expression];
  return test(operation) || any_operation(chart, operation.operands[0], test) ||
         any_operation(chart, operation.operands[1], test) ||
         any_operation(chart, operation.operands[2], test);
}

/// It may draw a number, call the host or fail.
[[nodiscard]] bool has_effect(const CompiledChart& chart, Expr expression);
/// Its value can differ between the beginning and the end of an update in which nothing happens.
[[nodiscard]] bool reads_time(const CompiledChart& chart, Expr expression);

/// Whether all update actions only assign, choose and report host actions, with expressions whose
/// operands can all be evaluated whatever the others turn out to be.
[[nodiscard]] bool can_act_in_batches(const CompiledChart& chart);

}  // namespace fsm::detail
