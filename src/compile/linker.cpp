#include "compile/linker.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>

#include "compile/constants.hpp"
#include "compile/effects.hpp"
#include "expression/arithmetic.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

bool has_names(const Expression& expression) {
  return expression.op == Op::variable || std::ranges::any_of(expression.operands, has_names);
}

bool may_be_missing(const CompiledChart& chart, Expr value) {
  return any_operation(chart, value, [](const Operation& part) {
    return part.reads_event || part.op == Op::lookup;
  });
}

}  // namespace

Linker::Linker(const Definition& definition, CompiledChart& chart, Findings& findings)
    : definition_(definition),
      chart_(chart),
      findings_(findings),
      expressions_(definition, chart, findings) {
  settle_constants(chart.definition, findings);
}

Expr Linker::link(const Formula& formula, Node owner) {
  return expressions_.link_number(formula.tree, {owner, formula.line});
}

Expr Linker::link_data(const Formula& formula, Node owner) {
  const Expr data = expressions_.link(formula.tree, {owner, formula.line});
  chart_.operations[data].is_passed_on = true;
  return data;
}

std::optional<Ticks> Linker::constant_delay(const std::optional<Formula>& formula, Expr linked,
                                            Node owner) {
  if (!formula || chart_.operations[linked].op != Op::number || !has_names(formula->tree))
    return std::nullopt;
  const double seconds = chart_.operations[linked].number;
  const std::optional<Ticks> delay = to_delay(seconds);
  if (!delay) expressions_.report({owner, formula->line}, [&] { return bad_delay(seconds); });
  return delay.value_or(0);
}

Expr Linker::link(const std::optional<Formula>& formula, Node owner) {
  return formula ? link(*formula, owner) : no_expr;
}

Routine Linker::link(const Block& block, Node owner) {
  Routine routine;
  routine.reserve(block.size());
  ++depth_;
  if (!block.empty()) chart_.statement_depth = std::max(chart_.statement_depth, depth_);
  const std::size_t outer_locals = expressions_.locals.size();
  for (const Statement& statement : block) routine.push_back(link(statement, owner));
  expressions_.locals.resize(outer_locals);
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
    chart_.initial_values.push_back(link_initial_value(i));
    if (variables[i].is_shared) add_shared(i);
    const auto is_drawn = [&](const Operation& part) {
      return part.op == Op::random ||
             (part.op == Op::variable &&
              std::ranges::binary_search(chart_.drawn_variables, id_at<VariableId>(part.subject)));
    };
    if (any_operation(chart_, chart_.initial_values.back(), is_drawn))
      chart_.drawn_variables.push_back(id_at<VariableId>(i));
  }
}

Expr Linker::link_initial_value(std::size_t variable) {
  const VariableDef& declared = definition_.variables()[variable];
  const Site site{root, declared.initial ? declared.initial->line : declared.line, &declared.name};
  if (!declared.initial) {
    if (declared.type == VariableType::symbol)
      expressions_.report(site,
                          [] { return "a symbol has no default; write one, such as 'none'"; });
    return no_expr;
  }
  const Expression& tree = declared.initial->tree;
  check_initial_value(tree, variable);
  if (declared.type == VariableType::symbol) return expressions_.link_symbol(tree, site);
  if (declared.type != VariableType::number) return expressions_.link_number(tree, site);
  const Expr value = expressions_.link(tree, site);
  if (chart_.operations[value].is_symbol) chart_.definition.make_symbolic(variable);
  return value;
}

void Linker::add_shared(std::size_t variable) {
  chart_.shared_variables.push_back(id_at<VariableId>(variable));
  const VariableDef& declared = definition_.variables()[variable];
  if (chart_.initial_values.back() == no_expr) return;
  const Operation& initial = chart_.operations[chart_.initial_values.back()];
  if (initial.op == Op::number && stored_as(declared.type, initial.number)) return;
  expressions_.report({root, declared.line, &declared.name}, [&] {
    return initial.op == Op::number ? "its type cannot hold this value"
                                    : "a shared value can start only from numbers and constants";
  });
}

void Linker::check_initial_value(const Expression& expression, std::size_t variable) {
  for (const Expression& operand : expression.operands) check_initial_value(operand, variable);

  const std::int32_t read = definition_.variable_names().find(expression.name).id;
  const bool reads_later = expression.op == Op::variable && read >= 0 && index_of(read) >= variable;
  const bool needs_running = expression.op >= Op::call && expression.op <= Op::event_field;
  const VariableDef& declared = definition_.variables()[variable];
  if (expression.op == Op::variable && read >= 0 &&
      definition_.variables()[index_of(read)].is_shared) {
    return expressions_.report({root, declared.line, &declared.name}, [&] {
      return fmt::format("{} is shared, so read it in an entry action", quote(expression.name));
    });
  }
  if (!reads_later && !needs_running) return;
  findings_.add(declared.line, [&] {
    return fmt::format("the initial value of {} can use only numbers, Math and earlier variables",
                       quote(declared.name));
  });
}

Command Linker::link(const Statement& statement, Node owner) {
  using What = decltype(Command::what);
  const Site site{owner, statement.line};
  const Overloaded translate{
      [&](const Assign& assign) -> What {
        const bool is_local =
            assign.declares || expressions_.find_local(assign.variable) != nullptr;
        return is_local ? What(link_local(assign, site)) : What(link(assign, site));
      },
      [&](const Call& call) -> What { return link(call, site); },
      [&](const Send& send) -> What {
        return send.to_host ? What(link_to_host(send, site)) : What(link(send, owner));
      },
      [&](const Cancel& cancel) -> What { return Command::Cancel{cancel.id}; },
      [&](const Log& log) -> What {
        Command::Log linked;
        for (const auto& part : log.parts) {
          if (const auto* formula = std::get_if<Formula>(&part)) {
            linked.parts.emplace_back(link_data(*formula, owner));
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

Command::Assign Linker::link(const Assign& assign, Site site) {
  const std::uint32_t variable = expressions_.find_variable(assign.variable, site);
  if (variable >= definition_.variables().size()) return {};
  const VariableType type = definition_.variables()[variable].type;
  if (definition_.variables()[variable].is_shared) {
    expressions_.report(
        site, [&] { return quote(assign.variable) + " is shared, so only the host can set it"; });
  }
  site.line = assign.value.line;
  const Expr value = type == VariableType::symbol
                         ? expressions_.link_symbol(assign.value.tree, site)
                         : expressions_.link_number(assign.value.tree, site);
  return {id_at<VariableId>(variable), type, value,
          type == VariableType::int32 || may_be_missing(chart_, value)};
}

Command::Keep Linker::link_local(const Assign& assign, Site site) {
  site.line = assign.value.line;
  const Expression& tree = assign.value.tree;
  ExpressionLinker::Local* local = expressions_.find_local(assign.variable);
  const Expr value = local == nullptr   ? expressions_.link(tree, site)
                     : local->is_symbol ? expressions_.link_symbol(tree, site)
                                        : expressions_.link_number(tree, site);
  if (local == nullptr) {
    declare(assign.variable, value, site);
    local = expressions_.find_local(assign.variable);
    if (local == nullptr) return {};
  }
  local->is_boolean &= chart_.operations[value].is_boolean;
  return {{expressions_.id_of(*local), VariableType::number, value, may_be_missing(chart_, value)}};
}

void Linker::declare(const std::string& name, Expr value, Site site) {
  std::vector<ExpressionLinker::Local>& locals = expressions_.locals;
  if (locals.size() == limits::locals) {
    return expressions_.report(
        site, [] { return fmt::format("there are more than {} locals", limits::locals); });
  }
  if (definition_.variable_names().find(name).id >= 0 ||
      definition_.find_constant(name) != nullptr) {
    expressions_.report(
        site, [&] { return quote(name) + " is declared already, so it cannot be a local"; });
  }
  locals.push_back({name, chart_.operations[value].is_symbol, chart_.operations[value].is_boolean});
  chart_.local_count = std::max(chart_.local_count, static_cast<std::uint32_t>(locals.size()));
}

Command::Call Linker::link(const Call& call, Site site) {
  Command::Call linked{id_at<ActionId>(expressions_.find_call(call.name, false, site))};
  for (std::uint32_t place = 0; const Formula& argument : call.arguments)
    linked.arguments.push_back({link_data(argument, site.owner), place++});
  chart_.most_arguments = std::max(chart_.most_arguments, call.arguments.size());
  return linked;
}

Command::HostEvent Linker::link_to_host(const Send& send, Site site) {
  Command::HostEvent linked{EventName(definition_.event_names().find(send.event)), {}};
  std::vector<std::string>& names = chart_.host_fields;
  const auto add = [&](const std::string& name, const Formula& value) {
    const auto place = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
    if (place == limits::host_fields) {
      return expressions_.report(site, [] {
        return fmt::format("events can carry at most {} different names to the host",
                           limits::host_fields);
      });
    }
    if (place == names.size()) names.push_back(name);
    linked.data.push_back({link_data(value, site.owner), place});
  };
  if (send.value) add("", *send.value);
  for (const Send::Param& param : send.params) add(param.name, param.value);
  return linked;
}

Command::Send Linker::link(const Send& send, Node owner) {
  chart_.sends_delayed |= send.delay.has_value();
  Command::Send linked{.event = EventName(definition_.event_names().find(send.event)),
                       .internal = send.internal,
                       .delay = link(send.delay, owner),
                       .id = send.id,
                       .value = send.value ? link_data(*send.value, owner) : no_expr,
                       .params = {}};
  for (const Send::Param& param : send.params) {
    linked.params.push_back({param.name, link_data(param.value, owner)});
  }
  return linked;
}

}  // namespace fsm::detail
