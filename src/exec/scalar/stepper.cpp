#include "exec/scalar/stepper.hpp"

#include "exec/scalar/adoption.hpp"
#include "exec/scalar/macrostep.hpp"
#include "exec/scalar/one_agent.hpp"
#include "exec/scalar/taking.hpp"

namespace fsm::detail {

void Stepper::reset() {
  forget();
  state.agent.clear();
  initialise_variables(state.agent);
}

void Stepper::forget() noexcept {
  if (!state.kept_work) return;
  state.drop_queues();
  state.discard_pending();
  state.kept_work->untimed.clear();
  state.kept_work->is_incomplete = false;
}

void Stepper::abort_call() noexcept {
  state.progress.event = {};
  state.progress.raises_errors = false;
  state.drop_queues();
  state.release_spent();
}

void Stepper::begin_life() {
  state.set_moment(state.agent.clock);
  state.progress.settling_steps = 0;
  state.progress.begin_life(chart());
  enter_initial_states(state);
  detail::settle(state);
}

void Stepper::stop() {
  if (state.agent.is_running()) halt(state);
  reset();
  state.release_spent();
  state.was_stopped = true;
  state.host.stopped();
}

void Stepper::renew() {
  if (state.agent.is_finished()) stop();
  state.was_stopped = false;
}

Outcome Stepper::fire(const Event& event) {
  settle();
  return handle(event);
}

Outcome Stepper::handle(const Event& event) {
  state.progress.settling_steps = 0;
  const Outcome outcome = handle_event(state, event);
  drain();
  return outcome;
}

Outcome Stepper::finish_event(const Event& event, const AskedRule& position) {
  const Outcome outcome = handle_event(state, event, &position);
  drain();
  return outcome;
}

Outcome Stepper::change_state(StateId target, Force force, Manner manner) {
  settle();
  return handle(target, force, manner);
}

Outcome Stepper::handle(StateId target, Force force, Manner manner) {
  state.progress.settling_steps = 0;
  const Outcome outcome = handle_change(state, target, force, manner);
  drain();
  return outcome;
}

void Stepper::send(const Event& event, Ticks delay, std::string_view id) {
  settle();
  if (state.agent.first_leaf() != root) schedule(event, delay, id);
  drain();
}

void Stepper::catch_up() {
  complete_adoption(state);
  drain();
}

void Stepper::resume(Trigger trigger, Decided decided) {
  step_and_settle(state, trigger, decided);
  drain();
}

void Stepper::settle() {
  start();
  complete_adoption(state);
  if (chart().has_immediates) {
    state.progress.settling_steps = 0;
    state.progress.begin_macrostep(chart(), {});
    step_and_settle(state, {Trigger::Kind::immediate});
  }
  drain();
}

void Stepper::pass_time(const Frame& frame) {
  Agent& own = state.agent;
  state.dt = frame.dt;
  for (Halt due = next_halt(own); due.moment <= frame.until; due = next_halt(own)) {
    if (is_endless_chain(state, due.timeout != nullptr ? EventName() : own.delayed->event)) break;
    state.set_moment(due.moment);
    own.clock = std::max(own.clock, due.moment);
    if (due.timeout != nullptr) {
      state.progress.begin_macrostep(chart(), {});
      step_and_settle(state, time_out(own, *due.timeout));
    } else {
      const Lease record(state.work().store, pop_first(own.delayed));
      handle_event(state, record->as_event());
    }
    drain();
  }
  own.clock = frame.until;
}

void Stepper::act(const Frame& frame) {
  state.dt = frame.dt;
  state.set_moment(frame.until);
  state.progress.begin_macrostep(chart(), {});
  Host& host = state.host;
  if ((!chart().has_update_actions && !host.wants_updates) || !state.agent.is_running()) return;
  state.agent.each_active([&](Node node, const Vertex& active) {
    for (const Routine& routine : active.on_update)
      OneAgent(state, {active.name, active.name, {}, no_data}).run(routine, node);
    if (host.wants_updates) state.guarded([&] { host.updated(active, frame.dt); });
  });
  if (!host.wants_updates) return;
  state.agent.each_active(
      [&](Node, const Vertex& active) { state.guarded([&] { host.reason(active); }); });
}

void Stepper::settle_after_acting(const Frame& frame) {
  state.dt = frame.dt;
  state.progress.settling_steps = 0;
  state.progress.begin_macrostep(chart(), {});
  detail::settle(state);
  drain();
}

void Stepper::begin_poll(const Frame& frame) noexcept {
  state.dt = frame.dt;
  state.update_start = frame.start;
  state.set_moment(frame.until);
  state.progress.settling_steps = 0;
  state.progress.begin_macrostep(chart(), {});
}

void Stepper::poll(const Frame& frame) {
  begin_poll(frame);
  resume({Trigger::Kind::polled}, {});
}

void Stepper::finish_poll_from(const AskedRule& position) {
  const Outcome outcome = microstep_from(state, {Trigger::Kind::polled}, position);
  detail::settle(state, Trigger::Kind::polled, outcome == Outcome::handled);
  drain();
}

void Stepper::queue_event(const Event& event) {
  Lease record(state.work().store, state.work().store.acquire(PendingEvent::Kind::fired, event));
  state.progress.external.push(record);
}

void Stepper::queue_change(StateId target, Force force, Manner manner) {
  const auto kind =
      force == Force::yes ? PendingEvent::Kind::forced_change : PendingEvent::Kind::change;
  Lease record(state.work().store, state.work().store.acquire(kind));
  record->target = target;
  record->manner = manner;
  state.progress.external.push(record);
}

void Stepper::queue_stop() {
  Work& work = state.work();
  work.wants_stop = true;
  work.wants_start = false;
  state.progress.external.clear(work.store);
}

void Stepper::queue_start() {
  if (state.agent.is_finished() || state.work().wants_stop) state.work().wants_start = true;
}

void Stepper::schedule(const Event& event, Ticks delay, std::string_view id) {
  Lease record(state.work().store, state.work().store.acquire(PendingEvent::Kind::fired, event));
  send_later(state.agent, state.progress, record, delay, id);
}

void Stepper::stop_or_start() {
  // What was fired after asking for the stop is for the next life, if one follows at once.
  Work& work = state.work();
  EventQueue later = std::exchange(state.progress.external, {});
  state.guarded([&] {
    if (std::exchange(work.wants_stop, false)) stop();
    if (!std::exchange(work.wants_start, false)) return;
    renew();
    state.progress.external = std::exchange(later, {});
    begin_life();
  });
  later.clear(work.store);
}

/// Events that were deferred came before all that are queued.
PendingEvent& Stepper::take_next_request() noexcept {
  const PendingEvent* const released = first_released(state.agent);
  if (released == nullptr) return state.progress.external.pop();
  PendingEvent** link = &state.agent.deferred;
  while (*link != released) link = &(*link)->next;
  return pop_first(*link);
}

void Stepper::drain_queue() {
  while (true) {
    if (state.host.wants_turn) {
      state.guarded([&] { state.host.between_steps(); });
      complete_adoption(state);
      if (state.host.wants_turn && !is_endless_chain(state)) continue;
    }
    if (!has_requests()) return;
    Work& work = state.work();
    if (work.wants_stop || work.wants_start) {
      if (is_endless_chain(state)) {
        work.wants_stop = work.wants_start = false;
        return;
      }
      stop_or_start();
      continue;
    }

    const Lease next(work.store, take_next_request());
    // The chart's own events are part of the answer to the host's last one.
    const bool is_own = next->kind == PendingEvent::Kind::sent_by_chart;
    state.progress.settling_steps += is_own ? 1 : 0;
    if (is_own ? has_settled_too_long(state, next->event) : is_endless_chain(state, next->event))
      return;

    const bool is_forced = next->kind == PendingEvent::Kind::forced_change;
    if (is_forced || next->kind == PendingEvent::Kind::change) {
      handle_change(state, next->target, static_cast<Force>(is_forced), next->manner);
    } else {
      handle_event(state, next->as_event());
    }
  }
}

}  // namespace fsm::detail
