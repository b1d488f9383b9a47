#include "machine/fast_update.hpp"

#include <algorithm>
#include <utility>

#include "exec/scalar/one_agent.hpp"
#include "machine/fast_path.hpp"
#include "machine/frame_cache.hpp"
#include "rules/statements.hpp"

namespace fsm::detail::fast_path {
namespace {

/// Makes the machine one in the middle of an update, in which the host's code can run.
class Updating {
 public:
  FSM_INLINE Updating(Machine& machine, double dt, Ticks until) noexcept
      : machine_(machine),
        ignored_(std::exchange(machine.ignored_events(), 0)),
        events_(std::exchange(machine.fast.events, 0)) {
    StepState& state = machine.stepper.state;
    state.progress.moment = state.agent.clock = until;
    state.is_stepping = true;
    state.dt = dt;
  }

  /// If the machine is still at rest. Otherwise a call of the Stepper must end the update.
  FSM_INLINE void end() const noexcept {
    machine_.stepper.state.dt = 0;
    machine_.stepper.state.is_stepping = false;
    machine_.fast.events = events_;
    machine_.ignored_events() = ignored_;
  }

 private:
  Machine& machine_;
  std::uint64_t ignored_;
  std::uint16_t events_;
};

FSM_NOINLINE void finish_in_stepper(Machine& machine, double dt, Ticks start) {
  machine.step_as_is([&] { finish_update(machine.stepper, {dt, start, machine.agent().clock}); });
}

/// Says whether the programs had the answer without the host. If not, nothing has changed.
FSM_NOINLINE bool poll(Machine& machine, double dt, Ticks start, Ticks until) {
  Agent& own = machine.agent();
  const CompiledChart& chart = own.chart();
  for (const Node leaf : own.lanes()) {
    if (chart.states[leaf].scope.update_actions) return false;
    const Move& move = own.decide_at(chart.programs.polled, leaf, until);
    if (!move.is_bare || move.kind != Move::Kind::stay)
      return take_polled(machine, move, dt, start, until);
  }
  own.clock = until;
  return true;
}

FSM_NOINLINE void tell_active_states(Machine& machine, double dt) noexcept {
  const Agent& own = machine.agent();
  own.each_active([&](Node, const Vertex& active) { machine.hooks.updated(active, dt); });
  if (machine.hooks.reasons)
    own.each_active([&](Node, const Vertex& active) { machine.hooks.reason(active); });
}

FSM_NOINLINE void update_regions(Machine& machine, double dt, Ticks until) {
  Agent& own = machine.agent();
  const Ticks start = own.clock;
  const CompiledChart& chart = own.chart();
  if (chart.has_update_actions || chart.has_immediates || own.is_finished())
    return machine.update(dt, until);
  const Updating updating(machine, dt, until);
  tell_active_states(machine, dt);
  if (machine.fast.is_at_rest) [[likely]] {
    updating.end();
    if (!chart.has_polled_edges || poll(machine, dt, start, until)) return;
  }
  finish_in_stepper(machine, dt, start);
}

/// The `reason` hooks, after one of the others may have attached any.
FSM_NOINLINE void let_all_reason(Machine& machine) noexcept {
  machine.agent().each_active([&](Node, const Vertex& active) { machine.hooks.reason(active); });
}

/// As `tell_active_states`, if only the leaf has hooks for an update.
FSM_INLINE void tell_leaf(Machine& machine, StateId leaf, double dt) noexcept {
  HookCaller& hooks = machine.hooks;
  const StateHooks& own = hooks.table[leaf];
  const unsigned used = own.used;
  FSMState* const object = own.object.get();
  ListenerLink link = own.on_update;
  if ((used & FSMState::update_hook) != 0) {
    const bool had_listeners = own.has_listeners();
    hooks.guarded([&] { object->on_update(dt); });
    if (had_listeners) link = hooks.table[leaf].on_update;
  }
  if (link != 0) {
    const Listener& first = hooks.table.listener(link);
    if (first.next == 0 && first.is(Topic::update)) [[likely]] {
      hooks.guarded([&] { first.call(dt, hooks.site(leaf)); });
    } else {
      hooks.notify(link, Topic::update, leaf, dt, hooks.table.next_id());
    }
  }
  if (!machine.fast.is_at_rest) [[unlikely]]
    return let_all_reason(machine);
  if ((used & FSMState::reason_hook) != 0) hooks.guarded([&] { object->reason(); });
}

FSM_NOINLINE Answer ask_expression(Machine& machine, const PolledTest& test) noexcept {
  const Edge& edge = *test.rule->edge;
  return OneAgent(machine.stepper.state, test.change).test(edge.guard, edge.source);
}

FSM_INLINE Answer ask_host(HookCaller& hooks, const PolledTest& test) noexcept {
  Answer answer = Answer::failed;
  hooks.guarded([&] {
    const bool result = hooks.calls.guard(test.guard)(test.change, hooks.site(test.guard));
    answer = result != (test.kind == PolledTest::Kind::negated_call) ? Answer::yes : Answer::no;
  });
  return answer;
}

FSM_INLINE Answer ask(Machine& machine, const PolledTest& test) noexcept {
  if (test.kind <= PolledTest::Kind::negated_call) [[likely]]
    return ask_host(machine.hooks, test);
  return test.kind == PolledTest::Kind::always ? Answer::yes : ask_expression(machine, test);
}

/// For a simple leaf. `tests` is where its polled decision leads, or null if that is not known yet.
template <bool HasHooks>
FSM_NOINLINE void update_leaf(Machine& machine, double dt, Ticks until, StateId leaf,
                              const PolledTest* tests) {
  Agent& own = machine.agent();
  const Ticks start = own.clock;
  const Updating updating(machine, dt, until);
  if constexpr (HasHooks) {
    if (machine.hooks.updates_parents) [[unlikely]] {
      tell_active_states(machine, dt);
    } else {
      tell_leaf(machine, leaf, dt);
    }
    if (!machine.fast.is_at_rest) [[unlikely]]
      return finish_in_stepper(machine, dt, start);
    if (tests == nullptr) [[unlikely]] {
      const Move& move = own.decide_at(own.chart().programs.polled, own.first_leaf(), until);
      if (move.kind != Move::Kind::rules) {
        updating.end();
        if (move.kind != Move::Kind::stay && !take_polled(machine, move, dt, start, until))
          finish_in_stepper(machine, dt, start);
        return;
      }
      tests = machine.tables().tests_of(move);
    }
  }

  for (const PolledTest* test = tests; test->kind != PolledTest::Kind::end; ++test) {
    if (test->timer != no_timer && elapsed(own.own_timer(test->timer), until) < test->delay)
      continue;
    const Answer answer = ask(machine, *test);
    if (machine.fast.is_at_rest) [[likely]] {
      if (answer == Answer::no) [[likely]]
        continue;
      if (answer == Answer::yes && test->skip_if_true != 0) {
        test += test->skip_if_true - 1;
        continue;
      }
      updating.end();
    }
    return finish_poll(machine, {dt, start, until}, own.first_leaf(), *test->rule, answer);
  }
  updating.end();
}

/// Makes the updates of a simple leaf calm from now on, unless they involve more than
/// FastPathCache can say. Says whether this one is.
bool begin_calm(Machine& machine, const LeafUpdate& leaf, Ticks until) noexcept {
  FastPathCache& fast = machine.fast;
  const HookCaller& hooks = machine.hooks;
  const Agent& own = machine.agent();
  fast.calm_until = 0;
  if (!leaf.can_be_calm || hooks.updates_parents) return false;

  fast.calm_hooks = 0;
  if (hooks.wants_updates) {
    const StateHooks& state = hooks.table[leaf.state];
    const auto if_used = [&](unsigned hook, unsigned bit) {
      return (state.used & hook) != 0 ? bit : 0;
    };
    const unsigned of_object = if_used(FSMState::update_hook, FastPathCache::on_update) |
                               if_used(FSMState::reason_hook, FastPathCache::reason);
    if (state.on_update == 0) {
      fast.calm_target.object = state.object.get();
      fast.calm_hooks = static_cast<std::uint8_t>(
          of_object | (state.has_listeners() ? FastPathCache::had_listeners : 0));
    } else {
      const Listener& listener = hooks.table.listener(state.on_update);
      if (of_object != 0 || listener.next != 0 || !listener.is(Topic::update)) return false;
      fast.calm_target.listener = &listener.call;
      fast.calm_hooks = FastPathCache::listener;
    }
  }

  Ticks deadline = next_halt(own).moment;
  for (const PolledTest* test = leaf.tests; test->kind != PolledTest::Kind::end; ++test) {
    if (test->timer == no_timer) continue;
    if (elapsed(own.own_timer(test->timer), until) >= test->delay) return false;
    deadline = std::min(deadline, later(own.own_timer(test->timer), test->delay));
  }
  if (until >= deadline) return false;
  fast.calm_until = deadline;
  fast.calm_tests = leaf.calm_tests;
  return true;
}

/// The frame that a calm update is in the middle of.
Frame frame_of(Machine& machine) {
  const StepState& state = machine.stepper.state;
  return {state.dt, state.agent.clock - advanced(0, state.dt), state.agent.clock};
}

/// After the hook `last` of a calm update has left more to do.
FSM_NOINLINE void finish_calm_hooks(Machine& machine, FastPathCache::CalmHooks last) {
  HookCaller& hooks = machine.hooks;
  const Frame frame = frame_of(machine);
  if (last == FastPathCache::on_update &&
      (machine.fast.calm_hooks & FastPathCache::had_listeners) != 0) {
    const StateId leaf = machine.tables().leaves[machine.agent().first_leaf()].state;
    hooks.notify(hooks.table[leaf].on_update, Topic::update, leaf, frame.dt, hooks.table.next_id());
  }
  if (last != FastPathCache::reason) let_all_reason(machine);
  finish_in_stepper(machine, frame.dt, frame.start);
}

/// After a guard of a calm update has said yes, failed or left more to do. `events` and `ignored`
/// are what the update has put aside.
FSM_NOINLINE void finish_calm_poll(Machine& machine, const PolledTest& test, Answer answer,
                                   std::uint16_t events, std::uint64_t ignored) {
  const Frame frame = frame_of(machine);
  if (machine.fast.is_at_rest) {
    machine.stepper.state.dt = 0;
    machine.stepper.state.is_stepping = false;
    machine.fast.events = events;
    machine.ignored_events() = ignored;
  }
  finish_poll(machine, frame, machine.agent().first_leaf(), *test.rule, answer);
}

/// As `update_leaf`. With a machine for each of thousands, the time goes into fetching them, so
/// this reads nothing of the machine but its FastPathCache, what lies beside that and the
/// callables.
FSM_INLINE void update_calmly(Machine& machine, double dt, std::uint64_t& ignored_events,
                              Ticks until, const PolledTest* test) {
  FastPathCache& fast = machine.fast;
  HookCaller& hooks = machine.hooks;
  StepState& state = machine.stepper.state;
  const std::uint64_t ignored = std::exchange(ignored_events, 0);
  const std::uint16_t events = std::exchange(fast.events, 0);
  state.agent.clock = until;
  state.is_stepping = true;
  state.dt = dt;

  if (fast.calm_hooks == FastPathCache::listener) [[likely]] {
    hooks.guarded([&] { (*fast.calm_target.listener)(dt, hooks.site(test->leaf)); });
    if (!fast.is_at_rest) [[unlikely]]
      return finish_calm_hooks(machine, FastPathCache::listener);
  } else {
    if ((fast.calm_hooks & FastPathCache::on_update) != 0) {
      hooks.guarded([&] { fast.calm_target.object->on_update(dt); });
      if (!fast.is_at_rest) [[unlikely]]
        return finish_calm_hooks(machine, FastPathCache::on_update);
    }
    if ((fast.calm_hooks & FastPathCache::reason) != 0) {
      hooks.guarded([&] { fast.calm_target.object->reason(); });
      if (!fast.is_at_rest) [[unlikely]]
        return finish_calm_hooks(machine, FastPathCache::reason);
    }
  }

  for (; test->kind != PolledTest::Kind::end; ++test) {
    const Answer answer = ask_host(hooks, *test);
    if (answer != Answer::no || !fast.is_at_rest) [[unlikely]]
      return finish_calm_poll(machine, *test, answer, events, ignored);
  }
  state.dt = 0;
  state.is_stepping = false;
  fast.events = events;
  // A hook may have moved the FSMSystem.
  if (ignored != 0) machine.ignored_events() = ignored;
}

/// For a simple leaf, outside a calm.
template <bool HasHooks>
FSM_NOINLINE void update_anew(Machine& machine, double dt, Ticks until, const LeafUpdate& leaf,
                              const PolledTest* tests) {
  if (begin_calm(machine, leaf, until))
    return update_calmly(machine, dt, machine.ignored_events(), until,
                         machine.tables().tests_at(leaf.calm_tests));
  update_leaf<HasHooks>(machine, dt, until, leaf.state, tests);
}

/// For the only leaf, whose decision did not simply stay.
FSM_NOINLINE void update_by(Machine& machine, const Move& move, double dt, Ticks until) {
  const Agent& own = machine.agent();
  const LeafUpdate& leaf = machine.tables().leaves[own.first_leaf()];
  if (move.kind == Move::Kind::rules && leaf.is_simple)
    return update_anew<false>(machine, dt, until, leaf, machine.tables().tests_of(move));
  if (!take_polled(machine, move, dt, own.clock, until)) machine.update(dt, until);
}

FSM_NOINLINE void update_without_hooks(Machine& machine, double dt, Ticks until) {
  Agent& own = machine.agent();
  const Node leaf = own.first_leaf();
  if (machine.tables().leaves[leaf].is_simple) {
    const Move& move = own.decide_at(own.chart().programs.polled, leaf, until);
    if (move.kind != Move::Kind::stay) return update_by(machine, move, dt, until);
    own.clock = until;
  } else if (!poll(machine, dt, own.clock, until)) {
    machine.update(dt, until);
  }
}

FSM_NOINLINE void update_otherwise(Machine& machine, double dt, Ticks until) {
  Agent& own = machine.agent();
  if (!machine.fast.can_update || machine.is_paused || next_halt(own).moment <= until)
      [[unlikely]] {
    return machine.update(dt, until);
  }
  if (machine.hooks.wants_updates) {
    const LeafUpdate& leaf = machine.tables().leaves[own.first_leaf()];
    if (!leaf.is_simple) [[unlikely]]
      return update_regions(machine, dt, until);
    return update_anew<true>(machine, dt, until, leaf, leaf.tests);
  }
  const CompiledChart& chart = own.chart();
  if (chart.lane_count > 1 || chart.has_update_actions) [[unlikely]]
    return update_without_hooks(machine, dt, until);
  const Move& move = own.decide_at<4>(chart.programs.polled, own.first_leaf(), until);
  if (!move.is_bare || move.kind != Move::Kind::stay) [[unlikely]]
    return update_by(machine, move, dt, until);
  own.clock = until;
}

FSM_INLINE void update_until(Machine& machine, double dt, std::uint64_t& ignored_events,
                             Ticks until) {
  if (machine.stepper.state.is_stepping || machine.inbox.has_posts()) [[unlikely]]
    return machine.update(dt, until);
  if (until < machine.fast.calm_until) [[likely]] {
    const PolledTest* const tests = machine.tables().tests_at(machine.fast.calm_tests);
    if (tests->row == machine.fast.row) [[likely]]
      return update_calmly(machine, dt, ignored_events, until, tests);
  }
  update_otherwise(machine, dt, until);
}

FSM_NOINLINE void update_by_new_dt(Machine& machine, double dt) {
  const Ticks clock = machine.agent().clock;
  Ticks until = 0;
  try {
    until = advanced(clock, dt);
  } catch (const Error&) {
    machine.errors().attempt([] { throw; });
    return;
  }
  // One time in 16. If each machine has a `dt` of its own, threads must not fight over the cache.
  const auto mixed = static_cast<std::uint64_t>(until) ^ reinterpret_cast<std::uintptr_t>(&machine);
  if (mixed * 0x9E3779B97F4A7C15U >> 60U == 0) FrameCache::remember(dt, until - clock);
  update_until(machine, dt, machine.ignored_events(), until);
}

}  // namespace

void finish_poll(Machine& machine, const Frame& frame, Node leaf, const Rule& rule, Answer answer) {
  if (answer == Answer::yes && machine.fast.is_at_rest && rule.move != nullptr &&
      rule.asked.empty() && take_polled(machine, *rule.move, frame.dt, frame.start, frame.until)) {
    return;
  }
  machine.step_as_is([&] {
    machine.stepper.finish_poll(frame, [&] {
      return AskedRule{machine.chart().states[leaf].lane, &rule, answer};
    });
  });
}

void update(Machine& machine, double dt, std::uint64_t& ignored_events) {
  const Ticks length = FrameCache::find(dt);
  const Ticks until = machine.agent().clock + length;
  if (length < 0 || until > clock_limit) [[unlikely]]
    return update_by_new_dt(machine, dt);
  update_until(machine, dt, ignored_events, until);
}

}  // namespace fsm::detail::fast_path
