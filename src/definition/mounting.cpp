#include "definition/mounting.hpp"

#include <utility>

#include "definition/lookup.hpp"
#include "definition/renaming.hpp"
#include "expression/parser.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void check_holder(const StateDef& holder) {
  if (holder.kind != StateKind::normal) {
    fail(ErrorCode::edit_refused, "{} cannot hold a part: it is parallel, final or a history",
         quote(holder.name));
  }
  // It becomes a piece of the names of events and variables.
  if (!holder.name.empty() && (!is_event_name(done_event(holder.name)) ||
                               !is_variable_name(name_in_part(holder.name, "x")))) {
    fail(ErrorCode::invalid_argument, "{} cannot name a part: it has a space, a * or a `",
         quote(holder.name));
  }
}

/// Gives the holder what the part says about its machine, unless the holder says it itself.
void take_over(StateDef& holder, StateDef machine) {
  if (holder.initial.empty()) {
    holder.initial = std::move(machine.initial);
    holder.initial_line = machine.initial_line;
  }
  // Entering the holder is the part's start.
  if (!machine.initial_action.empty()) holder.on_enter.push_back(std::move(machine.initial_action));
}

std::vector<VariableDef> own_variables(const Definition& part, const PartArguments& arguments,
                                       const Renaming& renaming) {
  std::vector<VariableDef> variables;
  for (const VariableDef& declared : part.variables()) {
    const auto given = arguments.find(declared.name);
    if (given != arguments.end() && !given->second.value) continue;
    VariableDef& variable = variables.emplace_back(declared);
    renaming.apply(variable);
    if (given == arguments.end()) continue;
    variable.initial = given->second.value;
    variable.line = given->second.line;
  }
  return variables;
}

void add_contents(Definition& user, const Definition& part, const Renaming& renaming) {
  for (const StateId id : part.subtree(StateId::none)) {
    StateDef state = static_cast<const StateDef&>(part.state(id));
    renaming.apply(state);
    user.add_state(std::move(state));
  }
  for (const auto& [id, written] : part.transitions()) {
    TransitionDef transition = static_cast<const TransitionDef&>(written);
    renaming.apply(transition);
    user.add_transition(std::move(transition));
  }
  for (const std::string_view known : part.event_names().texts()) {
    std::string event(known);
    renaming.rename_event(event);
    if (is_event_name(event)) user.add_event(event);
  }
  for (const Diagnostic& warning : part.warnings()) user.warn_of_part(warning);
}

}  // namespace

void check_parameter(const Definition& part, const PartArguments& earlier,
                     const std::string& name) {
  if (part.variable_names().find(name).id < 0) {
    throw_unknown_name("parameter", name, part.variable_names());
  }
  if (earlier.contains(name)) {
    fail(ErrorCode::invalid_argument, "the parameter {} is given twice", quote(name));
  }
}

void check_location(const Definition& user, const std::string& location) {
  if (user.variable_names().find(location).id < 0) {
    throw_unknown_name("variable", location, user.variable_names());
  }
}

std::vector<VariableDef> mount(Definition& user, StateDef holder, const Definition& part,
                               const PartArguments& arguments, Allowance& allowance) {
  check_holder(holder);
  for (const auto& [name, argument] : arguments) {
    if (!argument.value) holder.locations.emplace(name, argument.location);
  }
  return user.atomically([&] {
    const Renaming renaming(holder.name, holder.locations,
                            user.add_use(part.sources(), holder.name, holder.line), allowance);
    StateDef machine = static_cast<const StateDef&>(part.state(StateId::none));
    renaming.apply(machine);
    take_over(holder, std::move(machine));
    user.add_state(std::move(holder));
    add_contents(user, part, renaming);
    return own_variables(part, arguments, renaming);
  });
}

}  // namespace fsm::detail
