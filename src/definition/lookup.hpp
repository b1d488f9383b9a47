// From what a caller names to what the definition holds. Each function throws Error if there is
// none.
#pragma once

#include <fmt/format.h>
#include <fsm/name.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "definition/definition.hpp"
#include "definition/name_table.hpp"
#include "support/ids.hpp"

namespace fsm::detail {

/// `unknown variable "helth"; did you mean "health"?`
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name,
                                       const NameTable& known);
/// The same for a variable, with a word about a constant of that name or a similar one.
[[nodiscard]] std::string unknown_variable(const Definition& definition, std::string_view name);
/// `unknown symbol "archr" for the table "RANGE"; did you mean "archer"?`
[[nodiscard]] std::string no_entry(const Definition& definition, const ConstantDef& table,
                                   double key);
[[noreturn]] void throw_no_variable(const Definition& definition, std::string_view name);
[[noreturn]] void throw_bad_id(std::string_view kind, std::int32_t id, const NameTable& known);

[[noreturn]] void throw_unknown_name(std::string_view kind, std::string_view name,
                                     const NameTable& known);

/// `kind` says what the table names, such as "event".
template <class Id>
[[nodiscard]] Named<Id> look_up(const NameTable& table, std::string_view kind, const Ref<Id>& ref) {
  if (ref.is_id()) {
    const Named<Id> named(table[index_of(ref.id())]);
    if (!named) throw_bad_id(kind, static_cast<std::int32_t>(ref.id()), table);
    return named;
  }
  const Named<Id> found(table.find(ref.name()));
  if (!found) throw_unknown_name(kind, ref.name().text(), table);
  return found;
}

template <class Id>
[[nodiscard]] std::vector<Named<Id>> all_of(const NameTable& table) {
  std::vector<Named<Id>> names;
  names.reserve(table.size());
  for (const auto& entry : table.entries()) names.emplace_back(*entry);
  return names;
}

[[nodiscard]] inline VariableName look_up_variable(const Definition& definition,
                                                   const VariableRef& variable) {
  if (variable.is_id()) return look_up(definition.variable_names(), "variable", variable);
  const VariableName found(definition.variable_names().find(variable.name()));
  if (!found) throw_no_variable(definition, variable.name().text());
  return found;
}
/// Null unless it is the name of a constant, which must be no table.
[[nodiscard]] const Constant* single_constant(const Definition& definition,
                                              const VariableRef& name);
/// The symbol that a variable or a constant holds, if it has this value.
[[nodiscard]] SymbolName symbol_held(const Definition& definition, const VariableRef& name,
                                     double value);
/// The value that gives the variable this symbol.
[[nodiscard]] double symbol_for(const Definition& definition, const VariableRef& variable,
                                const SymbolRef& symbol);

[[noreturn]] void throw_no_state(const Definition& definition, const StateRef& state);

[[nodiscard]] inline StateId look_up_state(const Definition& definition, const StateRef& state) {
  const StateId id = state.is_id() ? state.id() : definition.find_state(state.name());
  if (index_of(id) >= definition.state_names().size() || !definition.state(id).exists)
    throw_no_state(definition, state);
  return id;
}

/// The user's name for one of a part's. It does not allocate, since hosts ask in every frame.
class NameInPart {
 public:
  NameInPart(const Locations& locations, std::string_view holder, std::string_view name) {
    if (const auto location = locations.find(name); location != locations.end()) {
      text_.append(location->second);
      return;
    }
    for (const std::string_view piece : {holder, std::string_view("/"), name}) text_.append(piece);
  }
  [[nodiscard]] std::string_view text() const noexcept { return {text_.data(), text_.size()}; }

 private:
  fmt::memory_buffer text_;
};

/// Whether the event is not in `known` but may be fired all the same: it is an enum member, or a
/// prefix or a wildcard matches it.
[[nodiscard]] bool is_new_event(const Definition& definition, const NameTable& known,
                                const EventRef& event);

/// The events of one machine or crowd: its chart's, and the late ones that were first fired at it.
/// Which names it knows is its own affair, but their ids hold for the whole chart.
class EventNames {
 public:
  [[nodiscard]] const NameTable& table(const Definition& definition) const noexcept {
    return grown_ ? *grown_ : definition.event_names();
  }
  [[nodiscard]] bool is_own() const noexcept { return grown_ != nullptr; }
  /// Gives it ids of its own from now on, unless it has a table of its own already.
  void fork(const Definition& definition);
  EventName add(const Definition& definition, const Name& name);
  /// Hands the late events over to a definition that can be edited.
  void move_to(Definition& definition) noexcept;

 private:
  std::unique_ptr<NameTable> grown_;
};

}  // namespace fsm::detail
