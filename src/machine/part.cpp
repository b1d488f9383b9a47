// Parts in machines that are built in code.
#include <fsm/part.hpp>

#include "definition/lookup.hpp"
#include "machine/machine.hpp"

namespace fsm {

FSMSystem& Part::system() const noexcept { return *machine_->hooks.system; }

Name Part::value_name(Name own) const {
  const detail::Definition& definition = machine_->definition();
  const detail::NameInPart name(definition.state(name_.id()).locations, name_.text(), own.text());
  const ConstantName constant(definition.constant_names().find(name.text()));
  return constant ? Name(constant) : Name(variable_name(own));
}

Part FSMSystem::mount(Name name, const Chart& chart, const std::vector<Param>& params,
                      const StateOptions& options) {
  return {*machine_, machine_->editor().mount(name, *chart.compiled_, params, options)};
}

Part FSMSystem::part(const StateRef& state) { return {*machine_, state_name(state)}; }

}  // namespace fsm
