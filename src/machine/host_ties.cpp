#include "machine/host_ties.hpp"

#include <fsm/system.hpp>

#include <utility>

#include "machine/machine.hpp"
#include "support/fail.hpp"

namespace fsm {

const detail::HostTies detail::no_ties{};

void FSMSystem::on_error(ErrorListener listener) {
  machine_->own_ties().errors.set(std::move(listener));
}

void FSMSystem::set_owner_of_type(void* owner, detail::TypeKey type) {
  detail::HostTies& ties = machine_->own_ties();
  ties.owner = owner;
  ties.owner_type = type;
}

void* FSMSystem::owner_of_type(detail::TypeKey type) const {
  const detail::HostTies& ties = machine_->ties();
  if (ties.owner == nullptr || ties.owner_type != type)
    detail::fail(ErrorCode::invalid_argument, "the machine has no owner of this type");
  return ties.owner;
}

void FSMSystem::note_class(const FSMState& object, detail::TypeKey type) {
  std::vector<detail::TypeKey>& classes = machine_->own_ties().classes;
  const std::size_t state = detail::index_of(object.name().id());
  if (classes.size() <= state) classes.resize(state + 1);
  classes[state] = type;
}

bool FSMSystem::has_class(const FSMState& object, detail::TypeKey type) const noexcept {
  const std::vector<detail::TypeKey>& classes = machine_->ties().classes;
  const std::size_t state = detail::index_of(object.name().id());
  return state < classes.size() && classes[state] == type;
}

}  // namespace fsm
