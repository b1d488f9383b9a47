#include "machine/mounted_values.hpp"

#include <optional>
#include <set>
#include <utility>

#include "compile/compiler.hpp"
#include "compile/constants.hpp"
#include "expression/arithmetic.hpp"
#include "rules/evaluate.hpp"

namespace fsm::detail {
namespace {

/// Empty unless all are plain numbers, as they mostly are.
std::optional<std::vector<FirstValue>> as_written(const std::vector<VariableDef>& variables) {
  std::vector<FirstValue> values;
  for (const VariableDef& variable : variables) {
    if (variable.type == VariableType::symbol) return std::nullopt;
    if (variable.initial && variable.initial->tree.op != Op::number) return std::nullopt;
    const std::optional<double> stored =
        stored_as(variable.type, variable.initial ? variable.initial->tree.number : 0);
    if (!stored) return std::nullopt;
    values.push_back({variable.name, *stored});
  }
  return values;
}

/// Copies those of the user's constants and variables that the part's values depend on.
class Borrower {
 public:
  Borrower(const Definition& user, const PartValues& own) : user_(user) {
    for (const ConstantDef& constant : own.constants) seen_.insert(constant.name);
    for (const VariableDef& variable : own.variables) seen_.insert(variable.name);
    for (const ConstantDef& constant : own.constants) pending_.push_back(&constant.value.tree);
    for (const VariableDef& variable : own.variables) {
      if (variable.initial) pending_.push_back(&variable.initial->tree);
    }
  }

  void copy_to(Definition& trial) {
    std::set<std::size_t> variables;
    while (!pending_.empty()) {
      const Expression& next = *pending_.back();
      pending_.pop_back();
      for (const Expression& operand : next.operands) pending_.push_back(&operand);
      if (next.op != Op::variable || !seen_.insert(next.name).second) continue;
      if (const ConstantDef* constant = user_.find_constant(next.name)) {
        trial.add_constant(*constant);
        pending_.push_back(&constant->value.tree);
      } else if (const std::int32_t id = user_.variable_names().find(next.name).id; id >= 0) {
        variables.insert(index_of(id));
        const std::optional<Formula>& initial = user_.variables()[index_of(id)].initial;
        if (initial) pending_.push_back(&initial->tree);
      }
    }
    for (const std::size_t id : variables) trial.add_variable(user_.variables()[id]);
  }

 private:
  const Definition& user_;
  std::set<std::string> seen_;
  std::vector<const Expression*> pending_;
};

}  // namespace

std::vector<FirstValue> first_values(const Definition& user, const std::string& holder,
                                     const Definition& part, const PartArguments& arguments,
                                     std::uint64_t& random) {
  Definition trial;
  PartValues own = values_of_use(trial, holder, part, arguments);
  if (auto plain = as_written(own.variables)) return std::move(*plain);

  Borrower(user, own).copy_to(trial);
  const std::size_t borrowed = trial.variables().size();
  for (ConstantDef& constant : own.constants) trial.add_constant(std::move(constant));
  for (VariableDef& variable : own.variables) trial.add_variable(std::move(variable));
  trial.add_state({.name = holder});
  const std::shared_ptr<const CompiledChart> chart = compile(std::move(trial));
  Agent agent(*chart, chart->initial_values.size());
  agent.random = random;
  initialise_variables(agent);
  random = agent.random;

  std::vector<FirstValue> values;
  const Definition& settled = chart->definition;
  for (std::size_t i = borrowed; i < settled.variables().size(); ++i) {
    const VariableDef& variable = settled.variables()[i];
    const double number = agent.value(id_at<VariableId>(i));
    const bool is_symbol = variable.type == VariableType::symbol;
    values.push_back({variable.name, number, is_symbol ? settled.symbols().text_of(number) : ""});
  }
  return values;
}

void add_mounted_values(Definition& user, PartValues values, const std::vector<FirstValue>& first) {
  std::size_t first_unsettled = user.constants().size();
  for (ConstantDef& constant : values.constants) {
    if (user.set_constant(constant.name, constant.value)) {
      first_unsettled = 0;
    } else {
      user.add_constant(std::move(constant));
    }
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    VariableDef& variable = values.variables[i];
    if (!first[i].symbol.empty()) variable.type = VariableType::symbol;
    if (!user.renew_variable(variable)) user.add_variable(std::move(variable));
  }
  Findings findings(user.sources(), {});
  settle_constants(user, findings, first_unsettled);
  findings.throw_if_any();
}

}  // namespace fsm::detail
