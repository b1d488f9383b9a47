// Updates that a binding runs by itself.
#include "calm_list.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>

#include "callbacks.hpp"
#include "convert.hpp"
#include "handles.hpp"

namespace fsm::capi {
namespace {

using calm::Step;

static_assert(sizeof(Step) == sizeof(fsm_calm_step) &&
              offsetof(Step, from) == offsetof(fsm_calm_step, from) &&
              offsetof(Step, to) == offsetof(fsm_calm_step, to) &&
              offsetof(Step, kind) == offsetof(fsm_calm_step, kind) &&
              offsetof(Step, if_false) == offsetof(fsm_calm_step, if_false) &&
              offsetof(Step, if_true) == offsetof(fsm_calm_step, if_true));
static_assert(int{Step::hand_over} == FSM_CALM_HAND_OVER &&
              static_cast<int>(Step::Kind::update_hook) == FSM_CALM_ON_UPDATE &&
              static_cast<int>(Step::Kind::update_listener) == FSM_CALM_LISTENER &&
              static_cast<int>(Step::Kind::reason_hook) == FSM_CALM_REASON &&
              static_cast<int>(Step::Kind::guard) == FSM_CALM_GUARD);

/// Not every standard library has std::atomic_ref.
std::atomic<std::int32_t>& as_atomic(std::int32_t& number) noexcept {
  static_assert(sizeof(std::atomic<std::int32_t>) == sizeof number);
  return reinterpret_cast<std::atomic<std::int32_t>&>(number);
}

HookFailed failure_of(FSMSystem& system, const Step& step, std::int32_t result) {
  if (step.kind == Step::Kind::guard)
    return hook_failure(Role::guard, calm::guard_of(system, step).text(), result);
  const Role role = step.kind == Step::Kind::update_hook   ? Role::on_update
                    : step.kind == Step::Kind::reason_hook ? Role::reason
                                                           : Role::update_listener;
  return hook_failure(role, system.mentioned_state(StateId{step.from}).text(), result);
}

}  // namespace

double CalmList::dt() const noexcept {
  // No list lasts for so many seconds.
  return shared_.dt >= 0 && shared_.dt < 4e9 ? shared_.dt : 0;
}

void CalmList::catch_up(Machine& machine) noexcept {
  if (phase_ == Phase::lent) {
    const std::int64_t left = std::clamp<std::int64_t>(shared_.ticks_left, 1, ticks_left_);
    calm::advance(machine.system, std::exchange(ticks_left_, left) - left);
  }
  // An event ends the list, so every update that was walked came before the first.
  if (has_events_ && events_->catch_up(machine)) enter(Phase::stale, FSM_CALM_STALE);
}

CalmEvents& CalmList::events() {
  if (!has_events_) events_ = std::make_unique<CalmEvents>();
  has_events_ = true;
  return *events_;
}

void CalmList::lend_any_events(Machine& machine) noexcept { events_->lend(machine.system); }

void CalmList::take_back(Machine& machine) noexcept {
  if (phase_ == Phase::joined) return;
  catch_up(machine);
  if (has_events_) events_->take_back();
  if (!is_walked()) return enter(Phase::stale, FSM_CALM_STALE);
  calm::join(machine.system, dt());
  machine.event_data = &walk_data;
  enter(Phase::joined, FSM_CALM_JOINED);
}

void CalmList::note_post() noexcept {
  as_atomic(shared_.has_posts).store(1, std::memory_order_release);
}

std::int32_t CalmList::refresh(Machine& machine) noexcept {
  is_used_ = true;
  if (has_events_) catch_up(machine);
  if (phase_ != Phase::stale || machine.system.is_stepping()) return shared_.status;
  // A post that this does not see sets it again.
  std::atomic<std::int32_t>& has_posts = as_atomic(shared_.has_posts);
  if (has_posts.load(std::memory_order_relaxed) != 0) has_posts.exchange(0);
  try {
    ticks_left_ = calm::list(machine.system, callback_users, steps_);
  } catch (const std::bad_alloc&) {
    ticks_left_ = 0;
  }
  const bool is_ready = ticks_left_ > 0;
  shared_.ticks_left = ticks_left_;
  shared_.steps = reinterpret_cast<const fsm_calm_step*>(steps_.data());
  shared_.count = is_ready ? static_cast<std::int32_t>(steps_.size()) : 0;
  enter(is_ready ? Phase::lent : Phase::none, is_ready ? FSM_CALM_READY : FSM_CALM_NONE);
  lend_events(machine);
  return shared_.status;
}

void CalmList::finish(Machine& machine, std::int32_t step, std::int32_t result) {
  catch_up(machine);
  if (!is_walked() || (machine.event_data != nullptr && machine.event_data != &walk_data))
    throw Error(ErrorCode::wrong_moment, "fsm_calm_finish can only end a walk of the calm list");
  if (step < 0 || static_cast<std::size_t>(step) >= steps_.size())
    reject("step", "is not in the calm list");

  const Step last = steps_[step];
  std::exception_ptr failure;
  try {
    if (result < 0) throw failure_of(machine.system, last, result);
  } catch (...) {
    failure = std::current_exception();
  }
  if (has_events_) events_->take_back();
  machine.event_data = nullptr;
  enter(Phase::stale, FSM_CALM_STALE);
  calm::finish(machine.system, dt(), last, result > 0, failure);
  refresh(machine);
}

}  // namespace fsm::capi

using namespace fsm;
using namespace fsm::capi;

int32_t fsm_calm_get(fsm_machine machine, fsm_calm** calm) {
  return with_calm(machine, [=](Machine& self) { output(calm, "calm") = &self.calm.shared(); });
}

int32_t fsm_calm_ticks(double dt, int64_t* ticks) {
  return guarded([=] {
    std::int64_t& result = output(ticks, "ticks");
    result = std::numeric_limits<std::int64_t>::max();
    result = calm::ticks_of(dt);
  });
}

int32_t fsm_calm_refresh(fsm_machine machine) {
  return with_calm(machine, [](Machine& self) { return self.calm.refresh(self); });
}

int32_t fsm_calm_finish(fsm_machine machine, int32_t step, int32_t result) {
  return with_calm(machine, [=](Machine& self) { self.calm.finish(self, step, result); });
}
