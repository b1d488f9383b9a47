#include "compile/effects.hpp"

#include <algorithm>

#include "support/overloaded.hpp"

namespace fsm::detail {

bool depends_on_place(const CompiledChart& chart, Expr expression) {
  return any_operation(chart, expression, [](const Operation& operation) {
    return operation.op == Op::in_state || operation.op == Op::time;
  });
}

bool depends_on_place(const CompiledChart& chart, const Routine& routine) {
  const auto reads = [&](const Command::Output& each) {
    return depends_on_place(chart, each.value);
  };
  const Overloaded depends{
      [&](const Command::Assign& assign) { return depends_on_place(chart, assign.value); },
      [&](const Command::Call& call) { return std::ranges::any_of(call.arguments, reads); },
      [&](const Command::HostEvent& event) { return std::ranges::any_of(event.data, reads); },
      [&](const Command::If& choice) {
        return std::ranges::any_of(choice.branches, [&](const Command::If::Branch& branch) {
          return depends_on_place(chart, branch.condition) || depends_on_place(chart, branch.body);
        });
      },
      [](const Command::Cancel&) { return false; },
      [](const Command::Send&) { return true; },
      [](const Command::Log&) { return true; }};  // It may not, but is slow either way.
  return std::ranges::any_of(
      routine, [&](const Command& command) { return std::visit(depends, command.what); });
}

void summarise(const CompiledChart& chart, Operation& operation) {
  const auto [first, second, third] = operation.operands;
  operation.calls_host = operation.op == Op::call;
  operation.reads_event = operation.op == Op::event_value || operation.op == Op::event_field;
  operation.is_uniform |= operation.op == Op::number || (first != no_expr && !operation.calls_host);
  const bool skips_operands = operation.op >= Op::logical_and;
  operation.is_eager = !operation.calls_host &&
                       !(skips_operands && (has_effect(chart, second) || has_effect(chart, third)));
  for (const Expr operand : operation.operands) {
    if (operand == no_expr) continue;
    operation.calls_host |= chart.operations[operand].calls_host;
    operation.reads_event |= chart.operations[operand].reads_event;
    operation.is_eager &= chart.operations[operand].is_eager;
    operation.is_uniform &= chart.operations[operand].is_uniform;
  }
}

Unsettlers::Unsettlers(const CompiledChart& chart) : is_read_(chart.initial_values.size()) {
  for (const Edge& edge : chart.edges) {
    if (!edge.immediate) continue;
    // Leaving a state can end a hold or a refusal.
    is_volatile_ |= edge.any || chart.has_exit_conditions;
    any_operation(chart, edge.guard, [&](const Operation& operation) {
      if (operation.op == Op::variable) is_read_[operation.subject] = true;
      is_volatile_ |=
          operation.calls_host || (operation.op > Op::variable && operation.op <= Op::random);
      return false;
    });
  }
}

bool Unsettlers::includes(const Routine& routine) const {
  return std::ranges::any_of(routine, [&](const Command& command) {
    if (const auto* assign = std::get_if<Command::Assign>(&command.what))
      return static_cast<bool>(is_read_[index_of(assign->variable)]);
    const auto* choice = std::get_if<Command::If>(&command.what);
    return choice != nullptr &&
           std::ranges::any_of(choice->branches, [&](const Command::If::Branch& branch) {
             return includes(branch.body);
           });
  });
}

}  // namespace fsm::detail
