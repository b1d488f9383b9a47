#include "exec/column/evaluator.hpp"

#include <fsm/export.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "expression/arithmetic.hpp"
#include "rules/evaluate.hpp"

namespace fsm::detail {

ColumnEvaluator::ColumnEvaluator(const CompiledChart& chart, Columns& columns,
                                 const Kernels& kernels)
    : chart_(chart), columns_(columns), kernels_(kernels) {
  if (chart.operations.empty()) return;
  variables_.resize(chart.initial_values.size() + chart.local_count);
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
  registers_ = Column<double>((kept_registers + most) * Batch::max_size);
  if (chart.draws_random) streams_ = Column<std::uint64_t>(Batch::max_size);
}

void ColumnEvaluator::begin(Batch batch) noexcept {
  finish();
  batch_ = batch;
  while (gathered_count_ > 0) variables_[gathered_[--gathered_count_]] = nullptr;
  for (std::optional<Values>& memo : memos_) memo.reset();
}

void ColumnEvaluator::finish() noexcept {
  if (!std::exchange(has_streams_, false)) return;
  std::uint64_t* const column = columns_.random();
  for (std::size_t i = 0; i < batch_.size; ++i) column[batch_.list[i]] = streams_[i];
}

FSM_INLINE Values ColumnEvaluator::evaluate(Expr expression, std::size_t level) {
  const Operation& operation = chart_.operations[expression];
  if (operation.op == Op::number) return {nullptr, operation.number};
  if (operation.op == Op::variable || operation.op == Op::local) {
    if (operation.is_uniform) return {nullptr, columns_.variable(operation.subject).get(0)};
    const double* const known = variables_[operation.subject];
    return {known != nullptr ? known : gather(operation.subject, register_at(level))};
  }
  if (operation.operands[0] == no_expr) return read(operation, register_at(level));
  if (operation.memo == 0) return operate(operation, level, register_at(level));
  const std::size_t place = operation.memo - 1U;
  std::optional<Values>& memo = memos_[place];
  if (!memo)
    memo = operate(operation, level, &registers_[(max_gathered + place) * Batch::max_size]);
  return *memo;
}

Values ColumnEvaluator::evaluate(Expr expression) { return evaluate(expression, 0); }

void ColumnEvaluator::test(Expr condition, std::uint64_t* plane) {
  const Operation& operation = chart_.operations[condition];
  if (operation.op == Op::logical_and || operation.op == Op::logical_or) {
    BatchBits second{};
    test(operation.operands[0], plane);
    test(operation.operands[1], second.data());
    for (std::size_t i = 0; i < group_count(batch_.size); ++i)
      plane[i] = operation.op == Op::logical_and ? plane[i] & second[i] : plane[i] | second[i];
    return;
  }
  if (!is_comparison(operation.op)) {
    kernels_.unary(Op::abs, evaluate_each(condition), batch_.size, register_at(0));
    return kernels_.compare(Op::greater, {register_at(0)}, {nullptr, 0}, batch_.size, plane);
  }
  Values first = evaluate(operation.operands[0], 0);
  const Values second = right_of(operation, first, 0);
  if (second.each == nullptr) first.each = spread(first, 0);
  kernels_.compare(operation.op, first, second, batch_.size, plane);
}

Values ColumnEvaluator::operate(const Operation& operation, std::size_t level, double* out) {
  if (operation.op >= Op::logical_and) return choose(operation, level, out);
  if (operation.op == Op::lookup) return look_up(operation, level, out);
  if (operation.op == Op::random_range) return draw_between(operation, level, out);
  const Values first = evaluate(operation.operands[0], level);
  if (is_unary(operation.op)) {
    if (first.each == nullptr) return {nullptr, apply(operation.op, first.all)};
    kernels_.unary(operation.op, first.each, batch_.size, out);
  } else {
    const Values second = right_of(operation, first, level);
    if (first.each == nullptr && second.each == nullptr)
      return {nullptr, apply(operation.op, first.all, second.all)};
    kernels_.binary(operation.op, first, second, batch_.size, out);
  }
  return {out};
}

Values ColumnEvaluator::look_up(const Operation& operation, std::size_t level, double* out) {
  const TableUse& table = chart_.tables[operation.subject];
  const Operation& key = chart_.operations[operation.operands[0]];
  if (key.op == Op::variable && !key.is_uniform) {
    kernels_.look_up(table, columns_.variable(key.subject), batch_, out);
    return {out};
  }
  const Values keys = evaluate(operation.operands[0], level);
  if (keys.each == nullptr) return {nullptr, table.at(keys.all)};
  for (std::size_t i = 0; i < batch_.size; ++i) out[i] = table.at(keys.each[i]);
  return {out};
}

/// As `between`.
Values ColumnEvaluator::draw_between(const Operation& operation, std::size_t level, double* out) {
  const Values low = evaluate(operation.operands[0], level);
  Values width = evaluate(operation.operands[1], level + 1);
  if (low.each == nullptr && width.each == nullptr) {
    width.all -= low.all;
  } else {
    kernels_.binary(Op::subtract, width, low, batch_.size, register_at(level + 1));
    width = {register_at(level + 1)};
  }
  const Values part = evaluate(operation.operands[2], level + 2);
  kernels_.binary(Op::multiply, width, part, batch_.size, register_at(level + 2));
  kernels_.binary(Op::add, low, {register_at(level + 2)}, batch_.size, out);
  return {out};
}

Values ColumnEvaluator::right_of(const Operation& operation, Values left, std::size_t level) {
  const Values right = evaluate(operation.operands[1], level + 1);
  if (operation.operands[2] == no_expr) return right;
  const Values tolerance = evaluate(operation.operands[2], level + 2);
  double* const out = register_at(level + 1);
  kernels_.level(spread(left, level), spread(right, level + 1), tolerance, batch_.size, out);
  return {out};
}

Values ColumnEvaluator::read(const Operation& operation, double* out) {
  switch (operation.op) {
    case Op::dt:
      if (own_dts_ == nullptr) return {nullptr, dt_};
      if (batch_.list == nullptr) return {own_dts_ + batch_.first};
      for (std::size_t i = 0; i < batch_.size; ++i) out[i] = own_dts_[batch_.list[i]];
      break;
    case Op::random: draw(operation, out); break;
    case Op::in_state: {
      const auto state = static_cast<Node>(operation.subject);
      const Node* const lane = columns_.lane(chart_.states[state].lane);
      for (std::size_t i = 0; i < batch_.size; ++i)
        out[i] = static_cast<double>(chart_.contains(state, lane[batch_[i]]));
      break;
    }
    case Op::time:
    case Op::clock: {
      const Ticks* const moments = columns_.timer(operation.subject);
      if (wave_ == nullptr) {
        kernels_.load_times(moments, clock_, batch_, out);
        break;
      }
      for (std::size_t i = 0; i < batch_.size; ++i)
        out[i] = to_seconds(elapsed(moments[batch_[i]], (*wave_)[batch_[i]].clock));
      break;
    }
    default:
      if (handlers_ != nullptr) return read_handled_event(operation, out);
      if (wave_ == nullptr) return {nullptr, EventData::missing};
      read_event(operation, out);
  }
  return {out};
}

Values ColumnEvaluator::read_handled_event(const Operation& operation, double* out) {
  const Values carried = handlers_->read(
      operation.op == Op::event_value ? std::string_view() : chart_.field_names[operation.subject],
      batch_, out);
  if (carried.each == nullptr) return {nullptr, read_carried(chart_, operation, carried.all)};
  if (operation.is_symbol || chart_.definition.symbols().size() > 0) {
    for (std::size_t i = 0; i < batch_.size; ++i) out[i] = read_carried(chart_, operation, out[i]);
  }
  return carried;
}

void ColumnEvaluator::read_event(const Operation& operation, double* out) {
  const EventData* known = nullptr;
  double value = 0;
  for (std::size_t i = 0; i < batch_.size; ++i) {
    const EventData* data = (*wave_)[batch_[i]].progress.event.data;
    if (std::exchange(known, data) != data) value = detail::read_event(chart_, operation, *data);
    out[i] = value;
  }
}

/// `out` is for when there are no more registers to keep it in.
const double* ColumnEvaluator::gather(std::uint32_t variable, double* out) {
  const VariableColumn& column = columns_.variable(variable);
  const bool has_whole_groups = !column.is_hosted || batch_.size % group_size == 0;
  const bool is_in_place =
      column.type == VariableType::number && batch_.list == nullptr && has_whole_groups;
  const bool is_kept = gathered_count_ < max_gathered;
  if (is_kept) out = &registers_[gathered_count_ * Batch::max_size];
  if (!is_in_place) kernels_.load(column, batch_, out);
  const double* const values =
      is_in_place ? static_cast<const double*>(column.data) + batch_.first : out;
  if (is_kept) {
    gathered_[gathered_count_++] = variable;
    variables_[variable] = values;
  }
  return values;
}

void ColumnEvaluator::draw(const Operation& operation, double* out) {
  std::uint64_t* const column = columns_.random();
  if (looks_ahead_) return kernels_.foresee(column, operation.subject, batch_, out);
  if (batch_.list != nullptr && !std::exchange(has_streams_, true)) {
    for (std::size_t i = 0; i < batch_.size; ++i) streams_[i] = column[batch_.list[i]];
  }
  kernels_.draw(batch_.list != nullptr ? streams_.data() : column + batch_.first, batch_.size, out);
}

Values ColumnEvaluator::choose(const Operation& operation, std::size_t level, double* out) {
  if (chart_.operations[operation.operands[0]].is_uniform)
    return choose_for_all(operation, level, out);
  const auto operand = [&](std::size_t i) {
    return spread(evaluate(operation.operands.at(i), level + i), level + i);
  };
  const double* const first = operand(0);
  const double* const second = operand(1);
  const bool is_or = operation.op == Op::logical_or;
  const double* const otherwise = operation.op == Op::conditional ? operand(2)
                                  : is_or                         ? second
                                                                  : first;
  kernels_.choose(first, is_or ? first : second, otherwise, batch_.size, out);
  return {out};
}

/// The operands that it skips have no effect, or the expression would not be eager.
Values ColumnEvaluator::choose_for_all(const Operation& operation, std::size_t level, double* out) {
  const Values first = evaluate(operation.operands[0], level);
  const bool takes_second = truthy(first.all) != (operation.op == Op::logical_or);
  if (!takes_second && operation.op != Op::conditional) return first;
  const Values chosen = evaluate(operation.operands[takes_second ? 1 : 2], level);
  if (chosen.each == nullptr || chosen.each == out) return chosen;
  std::copy_n(chosen.each, batch_.size, out);
  return {out};
}

const double* ColumnEvaluator::spread(Values values, std::size_t level) {
  if (values.each != nullptr) return values.each;
  std::fill_n(register_at(level), batch_.size, values.all);
  return register_at(level);
}

}  // namespace fsm::detail
