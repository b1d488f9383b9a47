#include "compile/distributions.hpp"

#include <numbers>

#include "compile/precision.hpp"

namespace fsm::detail {

Expr add_distribution(CompiledChart& chart, Operation call) {
  const auto add = [&](Op op, Expr left = no_expr, Expr right = no_expr) {
    return add_operation(chart, {.op = op, .operands = {left, right, no_expr}, .line = call.line});
  };
  const auto number = [&](double value) { return add_operation(chart, {.number = value}); };
  const Expr draw = add(Op::random);
  if (call.op == Op::random_range) {
    call.operands[2] = draw;
    return add_operation(chart, call);
  }
  const Expr logarithm = add(Op::log, add(Op::subtract, number(1), draw));
  const Expr exponential = add(Op::subtract, number(0), logarithm);
  if (call.op == Op::random_exponential) return add(Op::multiply, call.operands[0], exponential);

  // Box and Muller's method.
  const Expr radius = add(Op::sqrt, add(Op::multiply, exponential, number(2)));
  const Expr turns = add(Op::random);
  const Expr cosine = add(Op::cos, add(Op::multiply, turns, number(2 * std::numbers::pi)));
  return add(Op::add, call.operands[0],
             add(Op::multiply, call.operands[1], add(Op::multiply, radius, cosine)));
}

}  // namespace fsm::detail
