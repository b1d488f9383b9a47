#include "definition/mounting.hpp"

#include <utility>

#include "definition/renaming.hpp"
#include "expression/parser.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

bool has_value(const Definition& definition, const std::string& name) {
  return definition.variable_names().find(name).id >= 0 ||
         definition.find_constant(name) != nullptr;
}

std::string suggest_value(const Definition& definition, const std::string& name) {
  std::vector<std::string_view> known = definition.constant_names().texts();
  for (const VariableDef& variable : definition.variables()) known.push_back(variable.name);
  return suggest(name, known);
}

void check_holder(const StateDef& holder) {
  if (holder.kind != StateKind::normal) {
    fail(ErrorCode::edit_refused, "{} cannot hold a part: it is parallel, final or a history",
         quote(holder.name));
  }
  // It becomes a piece of the names of events and variables.
  if (holder.name.empty()) fail(ErrorCode::invalid_argument, "a state needs a name");
  if (!is_event_name(done_event(holder.name)) ||
      !is_variable_name(name_in_part(holder.name, "x"))) {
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

Locations locations_in(const PartArguments& arguments) {
  Locations locations;
  for (const auto& [name, argument] : arguments) {
    if (!argument.value) locations.emplace(name, argument.location);
  }
  return locations;
}

/// `value` is the member that an argument replaces.
template <class Def, class Value>
std::vector<Def> own_copies(const std::vector<Def>& all, Value Def::*value,
                            const PartArguments& arguments, const Renaming& renaming) {
  std::vector<Def> copies;
  for (const Def& declared : all) {
    const auto given = arguments.find(declared.name);
    if (given != arguments.end() && !given->second.value) continue;
    Def& copy = copies.emplace_back(declared);
    renaming.apply(copy);
    if (given == arguments.end()) continue;
    copy.*value = *given->second.value;
    copy.line = given->second.line;
  }
  return copies;
}

PartValues own_values(const Definition& part, const PartArguments& arguments,
                      const Renaming& renaming) {
  return {own_copies(part.constants(), &ConstantDef::value, arguments, renaming),
          own_copies(part.variables(), &VariableDef::initial, arguments, renaming)};
}

void add_symbols(Definition& user, const Definition& part, Allowance& allowance) {
  const Symbols& symbols = part.symbols();
  allowance.spend_tokens(symbols.size());
  for (std::size_t id = 0; id < symbols.size(); ++id) {
    if (symbols.is_given(id)) user.add_symbol(symbols.names()[id]);
  }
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
  if (!has_value(part, name)) {
    fail(ErrorCode::unknown_name, "unknown parameter {}{}", quote(name), suggest_value(part, name));
  }
  if (earlier.contains(name)) {
    fail(ErrorCode::invalid_argument, "the parameter {} is given twice", quote(name));
  }
}

void check_location(const Definition& user, const std::string& location) {
  if (has_value(user, location)) return;
  fail(ErrorCode::unknown_name, "unknown variable {}{}", quote(location),
       suggest_value(user, location));
}

PartValues mount(Definition& user, StateDef holder, const Definition& part,
                 const PartArguments& arguments, Allowance& allowance) {
  check_holder(holder);
  holder.locations = locations_in(arguments);
  return user.atomically([&] {
    const Renaming renaming(holder.name, holder.locations,
                            user.add_use(part.sources(), holder.name, holder.line), allowance);
    StateDef machine = static_cast<const StateDef&>(part.state(StateId::none));
    renaming.apply(machine);
    take_over(holder, std::move(machine));
    add_symbols(user, part, allowance);
    user.add_state(std::move(holder));
    add_contents(user, part, renaming);
    return own_values(part, arguments, renaming);
  });
}

PartValues values_of_use(Definition& user, const std::string& holder, const Definition& part,
                         const PartArguments& arguments) {
  check_holder({.name = holder});
  Allowance allowance;
  const Sources::Shift shift = user.add_use(part.sources(), holder, 0);
  return own_values(part, arguments, Renaming(holder, locations_in(arguments), shift, allowance));
}

}  // namespace fsm::detail
