#pragma once

#include <fsm/event.hpp>

#include <algorithm>
#include <exception>
#include <string_view>
#include <utility>

#include "exec/scalar/deciding.hpp"
#include "exec/scalar/step_state.hpp"
#include "rules/deferral.hpp"
#include "rules/update_order.hpp"

namespace fsm::detail {

/// The scalar executor: runs the calls on one agent, a macrostep at a time, and tells a host.
class Stepper {
 public:
  Stepper(Agent agent, Host& host) : state(std::move(agent), host) {}

  [[nodiscard]] Agent& agent() noexcept { return state.agent; }
  [[nodiscard]] const CompiledChart& chart() const noexcept { return state.chart(); }

  /// Makes the agent that of a new machine, apart from its clock and its random numbers. Throws
  /// Error if an initial value fails.
  void reset();

  /// Runs `steps`, which may use the functions below. A failure does not escape, but is kept in the
  /// state; only the first one is.
  template <class Steps>
  void call(const Steps& steps) noexcept {
    state.is_stepping = true;
    state.was_stopped = false;
    state.progress.chained_events = state.progress.settling_steps = 0;
    state.set_moment(state.agent.clock);
    if (!state.guarded(steps)) abort_call();
    if (state.recorder != nullptr) state.recorder->end_call(state.agent, state.failure);
    state.dt = 0;
    state.is_stepping = false;
  }

  // Within `call`. Each runs to completion.

  /// Unless the agent is started, or was stopped in this call.
  void start() {
    if (state.agent.first_leaf() != root || state.was_stopped) return;
    begin_life();
    drain();
  }
  void stop();
  /// Makes a finished or stopped agent ready for `start`.
  void renew();
  /// These three first `settle`. StateId::none stands for the previous state.
  Outcome fire(const Event& event);
  Outcome change_state(StateId target, Force force, Manner manner);
  void send(const Event& event, Ticks delay, std::string_view id);
  /// The same for an agent that has settled.
  Outcome handle(const Event& event);
  Outcome handle(StateId target, Force force, Manner manner = Manner::plain);
  /// The rest of `handle`, for an agent that is not traced.
  Outcome finish_event(const Event& event, const AskedRule& position);
  /// Finishes what an edit or a hook has left to do, and takes no transition of its own.
  void catch_up();
  /// Goes on from a microstep for which the state's Progress is ready.
  void resume(Trigger trigger, Decided decided);

  // The phases of rules/update_order.hpp. The first also starts the agent.
  void settle();
  void pass_time(const Frame& frame);
  void act(const Frame& frame);
  void settle_after_acting(const Frame& frame);
  void poll(const Frame& frame);
  /// The rest of `poll`, from a position in it that `find_position()` gives.
  template <class FindPosition>
  void finish_poll(const Frame& frame, const FindPosition& find_position) {
    begin_poll(frame);
    finish_poll_from(find_position());
  }

  // From hooks: to be done in order after the current step.

  void queue_event(const Event& event);
  void queue_change(StateId target, Force force, Manner manner);
  /// These two come before the next queued event.
  void queue_stop();
  void queue_start();
  void schedule(const Event& event, Ticks delay, std::string_view id);

  // At any time.

  void cancel(std::string_view id) noexcept {
    if (state.kept_work) cancel_delayed(state.agent, id, state.outbox());
  }
  /// Forgets all that is pending, for an agent that is about to be overwritten.
  void forget() noexcept;
  /// Whether `catch_up` has anything to do.
  [[nodiscard]] bool is_behind() const noexcept {
    return state.kept_work && (has_requests() || state.kept_work->is_incomplete);
  }

  StepState state;

 private:
  [[nodiscard]] bool has_requests() const noexcept {
    const Work* work = state.kept_work.get();
    return work != nullptr &&
           (!state.progress.external.empty() || work->wants_stop || work->wants_start ||
            (state.agent.deferred != nullptr && first_released(state.agent) != nullptr));
  }
  void drain() {
    if (state.host.wants_turn || has_requests()) drain_queue();
  }
  void drain_queue();
  [[nodiscard]] PendingEvent& take_next_request() noexcept;
  void begin_poll(const Frame& frame) noexcept;
  void finish_poll_from(const AskedRule& position);
  void begin_life();
  void stop_or_start();
  void abort_call() noexcept;
};

}  // namespace fsm::detail
