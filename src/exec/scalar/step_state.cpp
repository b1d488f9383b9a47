#include "exec/scalar/step_state.hpp"

namespace fsm::detail {

void StepState::clear_waiting() noexcept {
  spend_if([](const PendingEvent&) { return true; });
  if (!is_stepping) release_spent();
}

void StepState::discard_pending() noexcept {
  clear_waiting();
  for (PendingEvent** list : {&agent.delayed, &agent.deferred, &agent.suspended}) {
    if (*list != nullptr) kept_work->store.release_all(*list);
  }
}

void StepState::drop_queues() noexcept {
  if (!kept_work) return;
  progress.internal.each([&](const PendingEvent& pending) {
    if (pending.kind == PendingEvent::Kind::error) report_untaken(pending);
  });
  progress.internal.clear(kept_work->store);
  progress.external.clear(kept_work->store);
}

void StepState::report_untaken(const PendingEvent& error) noexcept {
  progress.raises_errors = false;
  guarded([&] { throw Error(ErrorCode::step_failed, error.send_id); });
}

}  // namespace fsm::detail
