#include "crowd/batch_evaluator.hpp"

#include <algorithm>
#include <vector>

#include "expression/arithmetic.hpp"

namespace fsm::detail {

BatchEvaluator::BatchEvaluator(const CompiledChart& chart, Columns& columns, const Kernels& kernels)
    : chart_(chart), columns_(columns), kernels_(kernels) {
  if (chart.shortcuts.derivations.empty() && !chart.shortcuts.acts_in_batches) return;
  // Operands come before their operators, and the one at position i uses the registers from i on.
  std::vector<std::size_t> needed;
  std::size_t most = 0;
  for (const Operation& operation : chart.operations) {
    std::size_t own = 1;
    for (std::size_t i = 0; i < operation.operands.size() && operation.operands[i] != no_expr;
         ++i) {
      own = std::max(own, i + needed[operation.operands[i]]);
    }
    needed.push_back(own);
    most = std::max(most, own);
  }
  registers_ = Column<double>(most * Batch::max_size);
}

Values BatchEvaluator::evaluate(Expr expression, Batch batch, std::size_t level) {
  const Operation& operation = chart_.operations[expression];
  double* const out = register_at(level);
  if (operation.operands[0] == no_expr) return read(operation, batch, out);
  if (operation.op >= Op::logical_and) return choose(operation, batch, level);

  const Values first = evaluate(operation.operands[0], batch, level);
  if (is_unary(operation.op)) {
    if (first.each == nullptr) return {nullptr, apply(operation.op, first.all)};
    kernels_.unary(operation.op, first.each, batch.size, out);
  } else {
    const Values second = evaluate(operation.operands[1], batch, level + 1);
    if (first.each == nullptr && second.each == nullptr)
      return {nullptr, apply(operation.op, first.all, second.all)};
    kernels_.binary(operation.op, first, second, batch.size, out);
  }
  return {out};
}

Values BatchEvaluator::read(const Operation& operation, Batch batch, double* out) {
  switch (operation.op) {
    case Op::number: return {nullptr, operation.number};
    case Op::dt: return {nullptr, dt_};
    case Op::random: kernels_.draw(columns_.random(), batch, out); break;
    case Op::variable: {
      const VariableColumn& column = columns_.variable(operation.subject);
      if (column.type == VariableType::number && batch.list == nullptr) {
        return {static_cast<const double*>(column.data) + batch.first};
      }
      kernels_.load(column, batch, out);
      break;
    }
    case Op::in_state: {
      const auto state = static_cast<Node>(operation.subject);
      const Node* const lane = columns_.lane(chart_.states[state].lane);
      for (std::size_t i = 0; i < batch.size; ++i)
        out[i] = static_cast<double>(chart_.contains(state, lane[batch[i]]));
      break;
    }
    case Op::time:
    case Op::clock: {
      const Ticks* const moments = columns_.timer(operation.subject);
      for (std::size_t i = 0; i < batch.size; ++i)
        out[i] = to_seconds(elapsed(moments[batch[i]], clock_));
      break;
    }
    default: return {nullptr, EventData::missing};
  }
  return {out};
}

Values BatchEvaluator::choose(const Operation& operation, Batch batch, std::size_t level) {
  const auto operand = [&](std::size_t i) {
    return spread(evaluate(operation.operands.at(i), batch, level + i), batch, level + i);
  };
  const double* const first = operand(0);
  const double* const second = operand(1);
  const bool is_or = operation.op == Op::logical_or;
  const double* const otherwise = operation.op == Op::conditional ? operand(2)
                                  : is_or                         ? second
                                                                  : first;
  kernels_.choose(first, is_or ? first : second, otherwise, batch.size, register_at(level));
  return {register_at(level)};
}

const double* BatchEvaluator::spread(Values values, Batch batch, std::size_t level) {
  if (values.each != nullptr) return values.each;
  std::fill_n(register_at(level), batch.size, values.all);
  return register_at(level);
}

}  // namespace fsm::detail
