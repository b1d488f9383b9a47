// Parts in machines that are built in code.
#include <fsm/part.hpp>

#include "machine/machine.hpp"

namespace fsm {

FSMSystem& Part::system() const noexcept { return *machine_->hooks.system; }

Part FSMSystem::mount(Name name, const Chart& chart, const std::vector<Param>& params,
                      const StateOptions& options) {
  return {*machine_, machine_->editor().mount(name, *chart.compiled_, params, options)};
}

Part FSMSystem::part(const StateRef& state) { return {*machine_, state_name(state)}; }

}  // namespace fsm
