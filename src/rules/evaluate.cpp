#include "rules/evaluate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <optional>

#include "definition/lookup.hpp"
#include "expression/arithmetic.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void check_entry(const Operation& lookup, const Context& context) {
  const CompiledChart& chart = context.agent.chart();
  const TableUse& table = chart.tables[lookup.subject];
  const ConstantDef& constant = chart.definition.constants()[table.constant];
  if (has_effect(chart, lookup.operands[0]))
    throw Fault{fmt::format("the table {} has no such entry", quote(constant.name)), lookup.line};
  const double key = evaluate(lookup.operands[0], context);
  if (std::isnan(table.at(key)))
    throw Fault{no_entry(chart.definition, constant, key), lookup.line};
}

}  // namespace

double read_event(const CompiledChart& chart, const Operation& operation,
                  const EventData& data) noexcept {
  return read_carried(
      chart, operation,
      operation.op == Op::event_value ? data.value : data[chart.field_names[operation.subject]]);
}

double read_carried(const CompiledChart& chart, const Operation& operation, double value) noexcept {
  const Symbols& symbols = chart.definition.symbols();
  if (operation.is_symbol) return symbols.id_in(value);
  const bool is_no_number = value >= 0x1p1022 && !operation.is_passed_on && symbols.in_data(value);
  return is_no_number ? EventData::missing : value;
}

double evaluate(Expr expression, const Context& context) {
  Agent& agent = context.agent;
  const Operation* const operations = agent.chart().operations.data();
  const Operation& operation = operations[expression];
  // Most operands are numbers and variables, which are not worth a call.
  const auto operand = [&](std::size_t i) {
    const Operation& inner = operations[operation.operands[i]];
    if (inner.op == Op::variable) return agent.value(id_at<VariableId>(inner.subject));
    return inner.op == Op::number ? inner.number : evaluate(operation.operands[i], context);
  };

  if (is_binary(operation.op)) {
    const double left = operand(0);
    double right = operand(1);
    if (operation.operands[2] != no_expr) right = leveled(left, right, operand(2));
    return apply(operation.op, left, right);
  }
  switch (operation.op) {
    case Op::number: return operation.number;
    case Op::variable: return agent.value(id_at<VariableId>(operation.subject));
    case Op::call: {
      assert(context.host != nullptr);
      const FloatScope hosts(context.host_mode);
      return context.host->test(id_at<ActionId>(operation.subject), context.change);
    }
    case Op::in_state: return agent.is_active(static_cast<Node>(operation.subject)) ? 1 : 0;
    case Op::time:
    case Op::clock: return to_seconds(elapsed(agent.timer(operation.subject), agent.clock));
    case Op::dt: return context.dt;
    case Op::event_value:
    case Op::event_field: return read_event(agent.chart(), operation, context.change.data);
    case Op::lookup: return agent.chart().tables[operation.subject].at(operand(0));
    case Op::random: return draw(agent.random);
    case Op::local: return context.local(operation.subject);
    case Op::random_range: {
      const double low = operand(0);
      const double high = operand(1);
      return between(low, high, operand(2));
    }
    case Op::logical_and: {
      const double left = operand(0);
      return truthy(left) ? operand(1) : left;
    }
    case Op::logical_or: {
      const double left = operand(0);
      return truthy(left) ? left : operand(1);
    }
    case Op::conditional: return operand(truthy(operand(0)) ? 1 : 2);
    default: return apply(operation.op, operand(0));
  }
}

double evaluate_data(Expr expression, const Context& context) {
  const CompiledChart& chart = context.agent.chart();
  const double value = evaluate(expression, context);
  return chart.operations[expression].is_symbol ? chart.definition.symbols().as_data(value) : value;
}

void check_event_data(Expr expression, const Context& context) {
  if (expression == no_expr) return;
  const CompiledChart& chart = context.agent.chart();
  const Operation& operation = chart.operations[expression];
  // A comparison is never NaN, whatever it reads.
  if (is_comparison(operation.op)) return;
  for (const Expr operand : operation.operands) check_event_data(operand, context);
  if (operation.op == Op::lookup) return check_entry(operation, context);
  const bool reads_event = operation.op == Op::event_value || operation.op == Op::event_field;
  if (!reads_event || !std::isnan(evaluate(expression, context))) return;

  const bool is_whole = operation.op == Op::event_value;
  const std::string name = is_whole ? "" : chart.field_names[operation.subject];
  std::vector<std::string> given;
  for (const Field& field : context.change.data.fields) given.emplace_back(field.name);
  std::string hint;
  if (operation.is_symbol) {
    hint = "; it takes only the symbols that the chart names or declares";
  } else if (std::ranges::count(given, name) > 0) {
    hint = ": what it has there is NaN, or a symbol";
  } else if (!given.empty()) {
    hint = fmt::format(", but has _event.data.{}", fmt::join(given, " and _event.data."));
  }
  throw Fault{
      fmt::format("the event carries no {} for _event.data{}{}{}",
                  operation.is_symbol ? "symbol" : "number", is_whole ? "" : ".", name, hint),
      operation.line};
}

Ticks delay_of(Expr expression, double seconds, const Context& context) {
  if (const std::optional<Ticks> delay = to_delay(seconds)) return *delay;
  check_event_data(expression, context);
  throw Fault{bad_delay(seconds), context.agent.chart().operations[expression].line};
}

Ticks evaluate_delay(Expr seconds, const Context& context) {
  return delay_of(seconds, evaluate(seconds, context), context);
}

Ticks due_moment(const Edge& edge, const Context& context) {
  const Ticks delay = evaluate_delay(edge.after_expr, context);
  return later(context.agent.timer(context.agent.chart().states[edge.source].timer), delay);
}

std::string cannot_store(std::string_view variable, double value) {
  return fmt::format("variable {} is a 32-bit int and cannot hold {}", quote(variable),
                     format_number(value));
}

double checked_value(const Definition& definition, VariableId variable, double value) {
  const VariableDef& declared = definition.variables()[index_of(variable)];
  if (declared.type == VariableType::number) return value;
  if (declared.type == VariableType::symbol) {
    const double id = definition.symbols().id_in(value);
    if (!std::isnan(id)) return id;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("variable {} holds a symbol, and {} is the id of none",
                            quote(declared.name), format_number(value)));
  }
  const FloatScope standard;
  const volatile double given = value;
  if (const std::optional<double> stored = stored_as(declared.type, given)) {
    const volatile double rounded = *stored;
    return rounded;
  }
  throw Error(ErrorCode::invalid_argument, cannot_store(declared.name, value));
}

double initial_shared(const CompiledChart& chart, VariableId variable) noexcept {
  const FloatScope standard;
  const Expr initial = chart.initial_values[index_of(variable)];
  const volatile double written = initial != no_expr ? chart.operations[initial].number : 0;
  const volatile double stored =
      stored_as(chart.definition.variables()[index_of(variable)].type, written).value_or(0);
  return stored;
}

void initialise_shared(Agent& agent) noexcept {
  for (const VariableId variable : agent.chart().shared_variables)
    agent.set_value(variable, initial_shared(agent.chart(), variable));
}

void initialise_variables(Agent& agent) {
  const CompiledChart& chart = agent.chart();
  const Change change{{}, {}, {}, no_data};
  const FloatScope standard;
  try {
    for (std::size_t i = 0; i < chart.initial_values.size(); ++i) {
      const VariableDef& variable = chart.definition.variables()[i];
      if (variable.is_shared) continue;
      const Expr initial = chart.initial_values[i];
      const Context context{agent, nullptr, change, 0};
      const double value = initial == no_expr ? 0 : evaluate(initial, context);
      if (std::isnan(value)) check_event_data(initial, context);
      const std::optional<double> stored = stored_as(variable.type, value);
      if (!stored) throw Fault{cannot_store(variable.name, value), variable.line};
      agent.set_value(id_at<VariableId>(i), *stored);
    }
  } catch (const Fault& fault) {
    throw ChartError({chart.definition.sources().diagnose(fault.line, fault.cause)});
  }
}

void reseed(Agent& agent, std::uint64_t stream) {
  const CompiledChart& chart = agent.chart();
  if (agent.first_leaf() == root && !chart.drawn_variables.empty()) {
    Agent fresh(chart, chart.initial_values.size());
    fresh.random = stream;
    initialise_variables(fresh);
    for (const VariableId drawn : chart.drawn_variables) agent.set_value(drawn, fresh.value(drawn));
    stream = fresh.random;
  }
  agent.random = stream;
}

}  // namespace fsm::detail
