// Events that a binding takes by itself.
#include "calm_events.hpp"

#include <algorithm>
#include <cstddef>
#include <new>

#include "callbacks.hpp"
#include "convert.hpp"
#include "handles.hpp"

namespace fsm::capi {
namespace {

using calm::Route;
using calm::Visit;

static_assert(sizeof(Route) == sizeof(fsm_calm_route) &&
              offsetof(Route, visits) == offsetof(fsm_calm_route, visits) &&
              offsetof(Route, visit_count) == offsetof(fsm_calm_route, visit_count) &&
              offsetof(Route, involves) == offsetof(fsm_calm_route, involves) &&
              offsetof(Route, from) == offsetof(fsm_calm_route, from));
static_assert(sizeof(Visit) == sizeof(fsm_calm_visit) &&
              offsetof(Visit, subject) == offsetof(fsm_calm_visit, subject) &&
              static_cast<int>(Visit::Kind::exit) == FSM_VISIT_EXIT &&
              static_cast<int>(Visit::Kind::entry) == FSM_VISIT_ENTRY &&
              static_cast<int>(Visit::Kind::change) == FSM_VISIT_CHANGE &&
              static_cast<int>(Visit::Kind::action) == FSM_VISIT_ACTION);

HookFailed failure_at(FSMSystem& system, const calm::Position& position, std::int32_t result) {
  const Visit visit = calm::visit_at(system, position);
  if (visit.kind == Visit::Kind::change) return hook_failure(Role::change_listener, {}, result);
  if (visit.kind == Visit::Kind::action)
    return hook_failure(Role::action, system.action_name(ActionId{visit.subject}).text(), result);
  const bool is_exit = visit.kind == Visit::Kind::exit;
  const Role of_hook = is_exit ? Role::on_exit : Role::on_enter;
  const Role of_listener = is_exit ? Role::exit_listener : Role::enter_listener;
  return hook_failure(position.is_at_listener ? of_listener : of_hook,
                      system.mentioned_state(StateId{visit.subject}).text(), result);
}

}  // namespace

const EventData walk_data{};

void CalmEvents::lend(FSMSystem& system) noexcept {
  if (phase_ != Phase::stale) return;
  try {
    const calm::Row row = calm::row_of(system);
    if (row.routes.empty()) return;
    shared_.row = reinterpret_cast<const fsm_calm_route*>(row.routes.data());
    shared_.event_count = static_cast<std::int32_t>(row.routes.size());
    shared_.bars = row.bars;
    shared_.taken_count = 0;
    enter(Phase::lent, FSM_CALM_READY);
  } catch (const std::bad_alloc&) {
    // Events go on coming to the library.
  }
}

bool CalmEvents::catch_up(Machine& machine) noexcept {
  if (phase_ != Phase::lent || (shared_.taken_count == 0 && !is_walked())) return false;
  const auto count = std::min<std::size_t>(std::exchange(shared_.taken_count, 0), taken_.size());
  calm::take(machine.system, std::span(taken_).first(count));
  if (!is_walked()) return true;

  const auto at = static_cast<std::uint32_t>(shared_.at);
  position_ = {.event = count < taken_.size() ? EventId{taken_[count]} : EventId::none,
               .visit = at / 2,
               .is_at_listener = at % 2 != 0};
  if (calm::join(machine.system, position_)) {
    machine.event_data = &walk_data;
    enter(Phase::joined, FSM_CALM_JOINED);
  } else {
    enter(Phase::stale, FSM_CALM_STALE);
  }
  return true;
}

void CalmEvents::finish(Machine& machine, std::int32_t result) {
  if (phase_ != Phase::joined || machine.event_data != &walk_data)
    throw Error(ErrorCode::wrong_moment, "fsm_calm_events_finish can only end a walk of a route");
  std::exception_ptr failure;
  try {
    if (result < 0) throw failure_at(machine.system, position_, result);
  } catch (...) {
    failure = std::current_exception();
  }
  machine.event_data = nullptr;
  enter(Phase::stale, FSM_CALM_STALE);
  calm::finish(machine.system, position_, EventData().with(static_cast<void*>(&shared_)), failure);
  lend(machine.system);
}

}  // namespace fsm::capi

using namespace fsm::capi;

int32_t fsm_calm_events_get(fsm_machine machine, fsm_calm_events** events) {
  return with_calm(machine, [=](Machine& self) {
    fsm_calm_events*& result = output(events, "events");
    result = &self.calm.events().shared();
    self.calm.lend_events(self);
  });
}

int32_t fsm_calm_events_finish(fsm_machine machine, int32_t result) {
  return with_calm(machine, [=](Machine& self) {
    self.calm.catch_up(self);
    self.calm.events().finish(self, result);
    return FSM_HANDLED;
  });
}
