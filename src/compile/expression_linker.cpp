#include "compile/expression_linker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "compile/distributions.hpp"
#include "compile/precision.hpp"
#include "definition/lookup.hpp"
#include "expression/arithmetic.hpp"
#include "expression/printer.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::uint32_t mistaken = ~std::uint32_t{0};

bool is_mistake(const Operation& operation) { return operation.subject == mistaken; }

/// What it comes to if it has operands and all of them are numbers.
std::optional<double> fold(const CompiledChart& chart, const Operation& operation) {
  const auto varies = [&](Expr operand) {
    return operand != no_expr && chart.operations[operand].op != Op::number;
  };
  if (operation.op < Op::negate || std::ranges::any_of(operation.operands, varies)) return {};
  const auto operand = [&](std::size_t i) {
    return chart.operations[operation.operands.at(i)].number;
  };
  if (is_unary(operation.op)) return apply(operation.op, operand(0));
  if (is_binary(operation.op)) return apply(operation.op, operand(0), operand(1));
  if (operation.op == Op::conditional) return operand(truthy(operand(0)) ? 1 : 2);
  return operand(truthy(operand(0)) == (operation.op == Op::logical_and) ? 1 : 0);
}

/// A literal, a constant or the entry of a table, as opposed to the result of arithmetic.
bool is_spelt_out(const Expression& expression) {
  if (expression.op == Op::negate) return is_spelt_out(expression.operands[0]);
  return expression.op == Op::number || expression.op == Op::variable ||
         expression.op == Op::lookup;
}

}  // namespace

ExpressionLinker::ExpressionLinker(const Definition& definition, CompiledChart& chart,
                                   Findings& findings)
    : definition_(definition),
      chart_(chart),
      findings_(findings),
      is_called_(2 * definition.call_names().size()) {}

Expr ExpressionLinker::link(const Expression& expression, Site site) {
  switch (expression.op) {
    case Op::variable: return link_name(expression.name, site);
    case Op::lookup: return link_lookup(expression, site);
    case Op::symbol:
      return add_value(VariableType::symbol, definition_.symbols().names().find(expression.name).id,
                       site);
    case Op::table:
    case Op::list:
      report(site, [] { return "a table can only be the whole value of a constant"; });
      return add_mistake();
    default: return link_operator(expression, site);
  }
}

Expr ExpressionLinker::link_number(const Expression& expression, Site site) {
  const Expr linked = link(expression, site);
  require_number(expression, linked, site);
  return linked;
}

Expr ExpressionLinker::link_symbol(const Expression& expression, Site site) {
  const Expr linked = link(expression, site);
  require_symbol(expression, linked, site);
  return linked;
}

ExpressionLinker::Local* ExpressionLinker::find_local(std::string_view name) noexcept {
  const auto found = std::ranges::find(locals, name, &Local::name);
  return found != locals.end() ? &*found : nullptr;
}

VariableId ExpressionLinker::id_of(const Local& local) const noexcept {
  return id_at<VariableId>(definition_.variables().size() +
                           static_cast<std::size_t>(&local - locals.data()));
}

Expr ExpressionLinker::link_name(const std::string& name, Site site) {
  if (const Local* local = find_local(name)) {
    return add_operation(chart_, {.op = Op::local,
                                  .is_boolean = local->is_boolean,
                                  .is_symbol = local->is_symbol,
                                  .subject = static_cast<std::uint32_t>(id_of(*local)),
                                  .line = site.line});
  }
  if (const ConstantDef* constant = definition_.find_constant(name)) {
    const Constant& value = constant->settled;
    if (!value.table) return add_value(value.type, value.number, site);
    report(site,
           [&] { return fmt::format("{} is a table; read it as {}[key]", quote(name), name); });
    return add_mistake();
  }
  const std::uint32_t variable = find_variable(name, site);
  if (variable == mistaken) return add_mistake();
  const VariableType type = definition_.variables()[variable].type;
  return add_operation(chart_, {.op = Op::variable,
                                .is_boolean = type == VariableType::boolean,
                                .is_symbol = type == VariableType::symbol,
                                .is_uniform = definition_.variables()[variable].is_shared,
                                .subject = variable,
                                .line = site.line});
}

Expr ExpressionLinker::link_lookup(const Expression& lookup, Site site) {
  const std::string& name = lookup.operands[0].name;
  const ConstantDef* constant = definition_.find_constant(name);
  if (constant == nullptr || !constant->settled.table) {
    if (constant != nullptr || find_local(name) != nullptr || find_variable(name, site) != mistaken)
      report(site, [&] { return quote(name) + " is not a table"; });
    return add_mistake();
  }
  const Constant& value = constant->settled;
  const Expression& written = lookup.operands[1];
  const std::size_t errors = findings_.count();
  const Expr key = value.table->is_list ? link_number(written, site) : link_symbol(written, site);
  const Operation known = chart_.operations[key];
  if (findings_.count() > errors) return add_mistake();
  if (known.op == Op::number) {
    const double entry = value.table->at(known.number);
    if (!std::isnan(entry)) return add_value(value.type, entry, site);
    report(site, [&] { return no_entry(definition_, *constant, known.number); });
    return add_mistake();
  }
  const std::size_t index = index_of(definition_.constant_names().find(name).id);
  if (known.op == Op::variable) keyed_.emplace(known.subject, index);
  return add_operation(chart_, {.op = Op::lookup,
                                .is_boolean = value.type == VariableType::boolean,
                                .is_symbol = value.type == VariableType::symbol,
                                .subject = place_of({value.table.get(), index}),
                                .operands = {key, no_expr, no_expr},
                                .line = site.line});
}

Expr ExpressionLinker::link_operator(const Expression& expression, Site site) {
  const std::size_t first = chart_.operations.size();
  Operation operation{.op = expression.op, .line = site.line, .number = expression.number};
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    operation.operands.at(i) = link(expression.operands[i], site);
  }
  check_operands(expression, operation, site);
  if (is_distribution(operation.op)) return add_distribution(chart_, operation);
  operation.is_boolean = expression.is_boolean || is_boolean(operation);
  if (const std::optional<double> value = fold(chart_, operation)) {
    chart_.operations.resize(first);
    const VariableType other = operation.is_boolean ? VariableType::boolean : VariableType::number;
    return add_value(operation.is_symbol ? VariableType::symbol : other, *value, site);
  }
  switch (expression.op) {
    case Op::call: operation.subject = find_call(expression.name, true, site); break;
    case Op::in_state: operation.subject = find_state(expression.name, site); break;
    case Op::time: operation.subject = site.owner; break;
    case Op::clock: operation.subject = root; break;
    case Op::event_field:
      operation.subject = static_cast<std::uint32_t>(chart_.field_names.size());
      chart_.field_names.push_back(expression.name);
      break;
    default:
      if (!is_comparison(expression.op)) break;
      note_doubt(operation, site);
      round_literals(expression, operation);
      operation.operands[2] = time_tolerance(chart_, operation);
  }
  return add_operation(chart_, operation);
}

/// Symbols can be compared for equality and chosen between, and nothing else.
void ExpressionLinker::check_operands(const Expression& written, Operation& operation, Site site) {
  const bool is_choice = written.op == Op::conditional;
  const std::size_t pair = is_choice ? 1 : 0;
  const auto is_symbol = [&](std::size_t i) {
    return chart_.operations[operation.operands.at(i)].is_symbol;
  };
  const bool has_symbols = (is_choice || written.op == Op::equal || written.op == Op::not_equal) &&
                           (is_symbol(pair) || is_symbol(pair + 1));
  for (std::size_t i = 0; i < written.operands.size(); ++i) {
    if (has_symbols && i >= pair) {
      require_symbol(written.operands[i], operation.operands.at(i), site);
    } else {
      require_number(written.operands[i], operation.operands.at(i), site);
    }
  }
  if (written.op == Op::equal || written.op == Op::not_equal) {
    for (const std::size_t side : {0, 1})
      chart_.operations[operation.operands.at(side)].is_passed_on = true;
  }
  operation.is_symbol = is_choice && has_symbols;
}

void ExpressionLinker::require_number(const Expression& written, Expr linked, Site site) {
  if (!chart_.operations[linked].is_symbol) return;
  report(site, [&] {
    return fmt::format("{} is a symbol, where a number is needed", quote(to_text(written)));
  });
}

void ExpressionLinker::require_symbol(const Expression& written, Expr linked, Site site) {
  Operation& operation = chart_.operations[linked];
  // An event may carry either.
  operation.is_symbol |= operation.op == Op::event_value || operation.op == Op::event_field;
  if (operation.is_symbol || is_mistake(operation)) return;
  report(site, [&] {
    return fmt::format("{} is a number, where a symbol is needed", quote(to_text(written)));
  });
}

void ExpressionLinker::note_doubt(const Operation& comparison, Site site) {
  for (const std::size_t side : {0, 1}) {
    const Operation& literal = chart_.operations[comparison.operands.at(side)];
    const Operation& other = chart_.operations[comparison.operands.at(1 - side)];
    if (literal.op != Op::number || !literal.is_symbol || other.op != Op::variable) continue;
    const SymbolName symbol = definition_.symbols().with_id(literal.number);
    if (symbol && !definition_.symbols().is_given(index_of(symbol.id())))
      doubts_.push_back({other.subject, index_of(symbol.id()), site});
  }
}

// The host may give any other variable a symbol that the chart only compares it with.
void ExpressionLinker::finish() {
  for (const Doubt& doubt : doubts_) {
    const auto table = keyed_.find(doubt.variable);
    if (table == keyed_.end()) continue;
    report(doubt.site, [&] {
      return no_entry(definition_, definition_.constants()[table->second],
                      static_cast<double>(doubt.symbol));
    });
  }
}

/// So that `x == 0.1` holds after `x = 0.1` for a float.
void ExpressionLinker::round_literals(const Expression& written, const Operation& comparison) {
  for (const std::size_t side : {0, 1}) {
    Operation& literal = chart_.operations[comparison.operands.at(side)];
    const Operation& other = chart_.operations[comparison.operands.at(1 - side)];
    if (!is_variable_of(chart_, other, VariableType::float32) ||
        !is_spelt_out(written.operands[side])) {
      continue;
    }
    if (literal.op == Op::number) literal.number = static_cast<float>(literal.number);
    if (literal.op != Op::lookup) continue;
    TableUse table = chart_.tables[literal.subject];
    table.is_rounded = true;
    literal.subject = place_of(table);
  }
}

bool ExpressionLinker::is_boolean(const Operation& operation) const {
  const auto is_flag = [&](std::size_t i) {
    return chart_.operations[operation.operands.at(i)].is_boolean;
  };
  if (operation.op == Op::logical_and || operation.op == Op::logical_or)
    return is_flag(0) && is_flag(1);
  if (operation.op == Op::conditional) return is_flag(1) && is_flag(2);
  return is_comparison(operation.op) || operation.op == Op::logical_not ||
         operation.op == Op::in_state || operation.op == Op::call;
}

std::uint32_t ExpressionLinker::place_of(const TableUse& table) {
  const auto [known, is_new] = table_places_.try_emplace(
      {table.constant, table.is_rounded}, static_cast<std::uint32_t>(chart_.tables.size()));
  if (is_new) chart_.tables.push_back(table);
  return known->second;
}

Expr ExpressionLinker::add_value(VariableType type, double number, Site site) {
  return add_operation(chart_, {.is_boolean = type == VariableType::boolean,
                                .is_symbol = type == VariableType::symbol,
                                .line = site.line,
                                .number = number});
}

Expr ExpressionLinker::add_mistake() { return add_operation(chart_, {.subject = mistaken}); }

std::string ExpressionLinker::describe(Site site) const {
  if (site.name != nullptr) return "the value of " + quote(*site.name);
  return definition_.path(chart_.states[site.owner].name.text());
}

std::uint32_t ExpressionLinker::find_variable(const std::string& name, Site site) {
  const std::int32_t id = definition_.variable_names().find(name).id;
  if (id < 0) report(site, [&] { return unknown_variable(definition_, name); });
  return static_cast<std::uint32_t>(id);
}

std::uint32_t ExpressionLinker::find_state(const std::string& name, Site site) {
  const StateId state = definition_.find_state(name);
  if (state == StateId::none) report(site, [&] { return definition_.unknown_state(name); });
  return chart_.node_of(state);
}

std::uint32_t ExpressionLinker::find_call(const std::string& name, bool is_guard, Site site) {
  const ActionId id{definition_.call_names().find(name).id};
  // Only an initial value or a constant can call a name that is not listed, which is reported.
  if (id == ActionId::none) return 0;
  const std::size_t use = 2 * index_of(id) + (is_guard ? 1 : 0);
  if (!is_called_[use]) chart_.host_calls.push_back({id, is_guard, site.owner, site.line});
  is_called_[use] = true;
  return static_cast<std::uint32_t>(id);
}

}  // namespace fsm::detail
