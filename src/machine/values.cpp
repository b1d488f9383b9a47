// A machine's constants, shared values and symbols.
#include <fsm/system.hpp>

#include "definition/lookup.hpp"
#include "machine/editor.hpp"
#include "machine/machine.hpp"
#include "support/text.hpp"

namespace fsm {

VariableId FSMSystem::add_variable(Name name, Name symbol) {
  return machine_->editor().add_symbol_variable(name, symbol, false);
}

VariableId FSMSystem::add_shared(Name name, double initial, VariableType type) {
  return machine_->editor().add_variable(name, initial, type, true);
}

VariableId FSMSystem::add_shared(Name name, Name symbol) {
  return machine_->editor().add_symbol_variable(name, symbol, true);
}

void FSMSystem::add_constant(Name name, double value) {
  add_constant(name, detail::format_number(value));
}

void FSMSystem::add_constant(Name name, std::string_view expression) {
  machine_->editor().add_constant(name, expression);
}

SymbolId FSMSystem::add_symbol(Name symbol) { return machine_->editor().add_symbol(symbol); }

void FSMSystem::set(const VariableRef& variable, const SymbolRef& symbol) {
  machine_->errors().attempt([&] { set(variable, symbol_for(definition(), variable, symbol)); });
}

SymbolName FSMSystem::get_symbol(const VariableRef& variable) const {
  return symbol_held(definition(), variable, get(variable));
}

}  // namespace fsm
