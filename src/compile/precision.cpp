#include "compile/precision.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "compile/effects.hpp"
#include "expression/arithmetic.hpp"

namespace fsm::detail {
namespace {

/// The parts that an expression adds up or chooses among.
void collect_terms(const CompiledChart& chart, Expr expression, std::vector<Expr>& terms) {
  const Operation& operation = chart.operations[expression];
  constexpr std::array sums{Op::add, Op::subtract, Op::negate, Op::abs, Op::min, Op::max};
  if (std::ranges::find(sums, operation.op) == sums.end()) return terms.push_back(expression);
  for (const Expr operand : operation.operands) {
    if (operand != no_expr) collect_terms(chart, operand, terms);
  }
}

}  // namespace

Expr add_operation(CompiledChart& chart, Operation operation) {
  summarise(chart, operation);
  chart.reads_states |= operation.op == Op::in_state;
  chart.draws_random |= operation.op == Op::random;
  chart.operations.push_back(operation);
  return static_cast<Expr>(chart.operations.size() - 1);
}

Expr time_tolerance(CompiledChart& chart, const Operation& comparison) {
  std::vector<Expr> terms;
  collect_terms(chart, comparison.operands[0], terms);
  collect_terms(chart, comparison.operands[1], terms);
  const auto is_time = [&](Expr term) {
    return chart.operations[term].op == Op::time || chart.operations[term].op == Op::clock;
  };
  if (std::ranges::none_of(terms, is_time)) return no_expr;

  const auto number = [&](double value) { return add_operation(chart, {.number = value}); };
  const auto join = [&](Op op, Expr left, Expr right = no_expr) {
    return add_operation(chart, {.op = op, .operands = {left, right, no_expr}});
  };
  const auto is_float = [&](const Operation& part) {
    return is_variable_of(chart, part, VariableType::float32);
  };
  // A nested comparison's own tolerance would be repeated at every level.
  const auto compares = [](const Operation& part) { return is_comparison(part.op); };
  Expr tolerance = number(0.5 / ticks_per_second);
  for (const Expr term : terms) {
    if (any_operation(chart, term, compares) || has_effect(chart, term) ||
        !any_operation(chart, term, is_float)) {
      continue;
    }
    const Expr size = join(Op::abs, term);
    tolerance = join(Op::add, tolerance, join(Op::multiply, size, number(0x1p-24)));
  }
  return tolerance;
}

bool is_variable_of(const CompiledChart& chart, const Operation& operation, VariableType type) {
  const std::vector<VariableDef>& variables = chart.definition.variables();
  return operation.op == Op::variable && operation.subject < variables.size() &&
         variables[operation.subject].type == type;
}

}  // namespace fsm::detail
