// A crowd's shared values, and symbols by name.
#include <fsm/crowd.hpp>

#include "crowd/population.hpp"
#include "definition/lookup.hpp"
#include "rules/evaluate.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm {
namespace {

VariableId shared_id(const Catalog& crowd, const VariableRef& variable) {
  const VariableInfo info = crowd.variable_info(variable);
  if (!info.is_shared) {
    detail::fail(ErrorCode::invalid_argument,
                 "variable {} is not shared: name an agent, or use its column",
                 detail::quote(info.name.text()));
  }
  return info.name.id();
}

}  // namespace

double Crowd::get(const VariableRef& shared) const {
  if (const detail::Constant* constant = single_constant(definition(), shared))
    return constant->number;
  const detail::FloatScope standard;
  return population_->state.columns.variable(detail::index_of(shared_id(*this, shared))).get(0);
}

void Crowd::set(const VariableRef& shared, double value) {
  population_->errors.attempt([&] {
    const detail::FloatScope standard;
    const VariableId id = shared_id(*this, shared);
    population_->state.columns.set_shared(id, detail::checked_value(definition(), id, value));
  });
}

void Crowd::set(const VariableRef& shared, const SymbolRef& symbol) {
  population_->errors.attempt([&] { set(shared, symbol_for(definition(), shared, symbol)); });
}

void Crowd::set(AgentId agent, const VariableRef& variable, const SymbolRef& symbol) {
  population_->errors.attempt(
      [&] { set(agent, variable, symbol_for(definition(), variable, symbol)); });
}

SymbolName Crowd::get_symbol(const VariableRef& shared) const {
  return symbol_held(definition(), shared, get(shared));
}

SymbolName Crowd::get_symbol(AgentId agent, const VariableRef& variable) const {
  return symbol_held(definition(), variable, get(agent, variable));
}

}  // namespace fsm
