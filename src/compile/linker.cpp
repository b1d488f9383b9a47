#include "compile/linker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <array>
#include "compile/effects.hpp"
#include "definition/lookup.hpp"
#include "expression/arithmetic.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Linker::Linker(const Definition& definition, CompiledChart& chart, Findings& findings)
    : definition_(definition),
      chart_(chart),
      findings_(findings),
      is_called_(2 * definition.call_names().size()) {}

template <class Cause>
void Linker::report(Site site, const Cause& cause) {
  const auto subject = [&] { return definition_.path(chart_.states[site.owner].name.text()); };
  findings_.add(site.line, subject, cause);
}

Expr Linker::link(const Formula& formula, Node owner) {
  return link(formula.tree, {owner, formula.line});
}

Expr Linker::link(const std::optional<Formula>& formula, Node owner) {
  return formula ? link(*formula, owner) : no_expr;
}

Routine Linker::link(const Block& block, Node owner) {
  Routine routine;
  routine.reserve(block.size());
  ++depth_;
  if (!block.empty()) chart_.statement_depth = std::max(chart_.statement_depth, depth_);
  for (const Statement& statement : block) routine.push_back(link(statement, owner));
  --depth_;
  return routine;
}

std::vector<Routine> Linker::link(const std::vector<Block>& blocks, Node owner) {
  std::vector<Routine> routines;
  for (const Block& block : blocks) {
    if (!block.empty()) routines.push_back(link(block, owner));
  }
  return routines;
}

void Linker::link_initial_values() {
  const std::vector<VariableDef>& variables = definition_.variables();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const std::optional<Formula>& initial = variables[i].initial;
    if (initial) check_initial_value(initial->tree, i);
    chart_.initial_values.push_back(link(initial, root));
    const auto is_drawn = [&](const Operation& part) {
      return part.op == Op::random ||
             (part.op == Op::variable &&
              std::ranges::binary_search(chart_.drawn_variables, id_at<VariableId>(part.subject)));
    };
    if (any_operation(chart_, chart_.initial_values.back(), is_drawn))
      chart_.drawn_variables.push_back(id_at<VariableId>(i));
  }
}

void Linker::check_initial_value(const Expression& expression, std::size_t variable) {
  for (const Expression& operand : expression.operands) check_initial_value(operand, variable);

  const std::int32_t read = definition_.variable_names().find(expression.name).id;
  const bool reads_later = expression.op == Op::variable && read >= 0 && index_of(read) >= variable;
  const bool needs_running = expression.op >= Op::call && expression.op <= Op::event_field;
  if (!reads_later && !needs_running) return;
  const VariableDef& declared = definition_.variables()[variable];
  findings_.add(declared.line, [&] {
    return fmt::format("the initial value of {} can use only numbers, Math and earlier variables",
                       quote(declared.name));
  });
}

Expr Linker::link(const Expression& expression, Site site) {
  Operation operation{.op = expression.op, .line = site.line, .number = expression.number};
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    operation.operands.at(i) = link(expression.operands[i], site);
  }
  switch (expression.op) {
    case Op::variable: operation.subject = find_variable(expression.name, site); break;
    case Op::call: operation.subject = find_call(expression.name, true, site); break;
    case Op::in_state: operation.subject = find_state(expression.name, site); break;
    case Op::time: operation.subject = site.owner; break;
    case Op::clock: operation.subject = root; break;
    case Op::random: chart_.draws_random = true; break;
    case Op::event_field:
      operation.subject = static_cast<std::uint32_t>(chart_.field_names.size());
      chart_.field_names.push_back(expression.name);
      break;
    default:
      if (!is_comparison(expression.op)) break;
      round_literals(operation);
      operation.operands[2] = time_tolerance(operation);
  }
  operation.is_boolean = expression.is_boolean || is_boolean(operation);
  return add(operation);
}

Expr Linker::add(Operation operation) {
  summarise(chart_, operation);
  chart_.reads_states |= operation.op == Op::in_state;
  chart_.operations.push_back(operation);
  return static_cast<Expr>(chart_.operations.size() - 1);
}

/// The parts that an expression adds up or chooses among.
void Linker::collect_terms(Expr expression, std::vector<Expr>& terms) const {
  const Operation& operation = chart_.operations[expression];
  constexpr std::array sums{Op::add, Op::subtract, Op::negate, Op::abs, Op::min, Op::max};
  if (std::ranges::find(sums, operation.op) == sums.end()) return terms.push_back(expression);
  for (const Expr operand : operation.operands) {
    if (operand != no_expr) collect_terms(operand, terms);
  }
}

/// Times compare in whole ticks, and no more finely than a float among them can hold.
Expr Linker::time_tolerance(const Operation& comparison) {
  std::vector<Expr> terms;
  collect_terms(comparison.operands[0], terms);
  collect_terms(comparison.operands[1], terms);
  const auto is_time = [&](Expr term) {
    return chart_.operations[term].op == Op::time || chart_.operations[term].op == Op::clock;
  };
  if (std::ranges::none_of(terms, is_time)) return no_expr;

  const auto join = [&](Op op, Expr left, Expr right = no_expr) {
    return add({.op = op, .operands = {left, right, no_expr}});
  };
  const auto is_float = [&](const Operation& part) {
    return is_variable_of(part, VariableType::float32);
  };
  // A nested comparison's own tolerance would be repeated at every level.
  const auto compares = [](const Operation& part) { return is_comparison(part.op); };
  Expr tolerance = add({.number = 0.5 / ticks_per_second});
  for (const Expr term : terms) {
    if (any_operation(chart_, term, compares) || has_effect(chart_, term) ||
        !any_operation(chart_, term, is_float)) {
      continue;
    }
    const Expr size = join(Op::abs, term);
    tolerance = join(Op::add, tolerance, join(Op::multiply, size, add({.number = 0x1p-24})));
  }
  return tolerance;
}

/// So that `x == 0.1` holds after `x = 0.1` for a float.
void Linker::round_literals(Operation& comparison) {
  for (const std::size_t side : {0, 1}) {
    Operation& literal = chart_.operations[comparison.operands.at(side)];
    const Operation& other = chart_.operations[comparison.operands.at(1 - side)];
    if (literal.op == Op::number && is_variable_of(other, VariableType::float32)) {
      literal.number = static_cast<float>(literal.number);
    }
  }
}

bool Linker::is_boolean(const Operation& operation) const {
  if (operation.op == Op::logical_and || operation.op == Op::logical_or) {
    return chart_.operations[operation.operands[0]].is_boolean &&
           chart_.operations[operation.operands[1]].is_boolean;
  }
  if (operation.op == Op::conditional) {
    return chart_.operations[operation.operands[1]].is_boolean &&
           chart_.operations[operation.operands[2]].is_boolean;
  }
  return is_comparison(operation.op) || operation.op == Op::logical_not ||
         operation.op == Op::in_state || operation.op == Op::call ||
         is_variable_of(operation, VariableType::boolean);
}

bool Linker::is_variable_of(const Operation& operation, VariableType type) const {
  return operation.op == Op::variable && operation.subject < definition_.variables().size() &&
         definition_.variables()[operation.subject].type == type;
}

Command Linker::link(const Statement& statement, Node owner) {
  using What = decltype(Command::what);
  const Site site{owner, statement.line};
  const Overloaded translate{
      [&](const Assign& assign) -> What {
        const std::uint32_t variable = find_variable(assign.variable, site);
        if (variable >= definition_.variables().size()) return {};
        return Command::Assign{id_at<VariableId>(variable), definition_.variables()[variable].type,
                               link(assign.value, owner)};
      },
      [&](const Call& call) -> What {
        return Command::Call{id_at<ActionId>(find_call(call.name, false, site))};
      },
      [&](const Send& send) -> What { return link(send, owner); },
      [&](const Cancel& cancel) -> What { return Command::Cancel{cancel.id}; },
      [&](const Log& log) -> What {
        Command::Log linked;
        for (const auto& part : log.parts) {
          if (const auto* formula = std::get_if<Formula>(&part)) {
            linked.parts.emplace_back(link(*formula, owner));
          } else {
            linked.parts.emplace_back(std::get<std::string>(part));
          }
        }
        return linked;
      },
      [&](const If& choice) -> What {
        Command::If linked;
        for (const If::Branch& branch : choice.branches) {
          linked.branches.push_back({link(branch.condition, owner), link(branch.body, owner)});
        }
        return linked;
      }};
  return {std::visit(translate, statement.what), statement.line};
}

Command::Send Linker::link(const Send& send, Node owner) {
  chart_.sends_delayed |= send.delay.has_value();
  Command::Send linked{.event = EventName(definition_.event_names().find(send.event)),
                       .internal = send.internal,
                       .delay = link(send.delay, owner),
                       .id = send.id,
                       .value = link(send.value, owner),
                       .params = {}};
  for (const Send::Param& param : send.params) {
    linked.params.push_back({param.name, link(param.value, owner)});
  }
  return linked;
}

std::uint32_t Linker::find_variable(const std::string& name, Site site) {
  const std::int32_t id = definition_.variable_names().find(name).id;
  if (id < 0) {
    report(site, [&] { return unknown_name("variable", name, definition_.variable_names()); });
  }
  return static_cast<std::uint32_t>(id);
}

std::uint32_t Linker::find_state(const std::string& name, Site site) {
  const Node state = chart_.node_of(definition_.find_state(name));
  if (state == root) report(site, [&] { return definition_.unknown_state(name); });
  return state;
}

std::uint32_t Linker::find_call(const std::string& name, bool is_guard, Site site) {
  const ActionId id{definition_.call_names().find(name).id};
  // Only an initial value can call a name that is not listed, and that is reported already.
  if (id == ActionId::none) return 0;
  const std::size_t use = 2 * index_of(id) + (is_guard ? 1 : 0);
  if (!is_called_[use]) chart_.host_calls.push_back({id, is_guard, site.owner, site.line});
  is_called_[use] = true;
  return static_cast<std::uint32_t>(id);
}

}  // namespace fsm::detail
