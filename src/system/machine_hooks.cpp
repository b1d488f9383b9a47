// Calling hooks: for the step, and straight from the shortcuts.
#include <array>
#include <utility>

#include "step/plain_moves.hpp"
#include "system/machine.hpp"

namespace fsm::detail {

template <class Callable, class... Args>
void Machine::notify(const Listeners& listeners, Topic topic, const Args&... args) {
  hooks_.each<Callable>(listeners, topic, [&](const Callable& listener) {
    stepper_.guarded([&] { listener(args...); });
  });
}

void Machine::notify_state(StateId state, Topic topic, const Change& change) noexcept {
  notify<Callback<void>>(hooks_.find(state)->listeners, topic, change);
}

void Machine::notify_change(StateName leaf, const Change& change) noexcept {
  notify<Callback<void>>(hooks_.listeners(), Topic::change,
                         Change{change.from, leaf, change.event, change.data});
}

/// Calls the state's object if it uses the hook, and says whether the state had listeners.
template <class Call>
bool Machine::call_object(const Vertex& state, FSMState::Hooks hook, const Call& call) noexcept {
  const StateHooks* hooks = hooks_.find(state.name.id());
  if (hooks == nullptr) return false;
  const bool has_listeners = !hooks->listeners.empty();
  if ((hooks->used & hook) != 0) stepper_.guarded([&] { call(*hooks->object); });
  return has_listeners;
}

bool Machine::test(ActionId guard, const Change& change) {
  return workshop_->bindings.guard(guard)(change);
}

void Machine::act(ActionId action, const Change& change) {
  workshop_->bindings.action(action)(change);
}

void Machine::log(std::string_view text) {
  notify<LogListener>(hooks_.listeners(), Topic::log, text);
}

inline void Machine::entered(const Vertex& state, const Change& change) noexcept {
  if (call_object(state, FSMState::enter_hook, [&](FSMState& object) { object.on_enter(change); }))
      [[unlikely]] {
    notify_state(state.name.id(), Topic::enter, change);
  }
  if (!hooks_.listeners().empty() && state.is_leaf()) [[unlikely]]
    notify_change(state.name, change);
}

inline void Machine::exited(const Vertex& state, const Change& change) noexcept {
  if (call_object(state, FSMState::exit_hook, [&](FSMState& object) { object.on_exit(change); }))
      [[unlikely]] {
    notify_state(state.name.id(), Topic::exit, change);
  }
}

inline void Machine::updated(const Vertex& state, double dt) {
  if (call_object(state, FSMState::update_hook, [&](FSMState& object) { object.on_update(dt); })) {
    notify<UpdateListener>(hooks_.find(state.name.id())->listeners, Topic::update, dt);
  }
}

inline void Machine::reason(const Vertex& state) {
  call_object(state, FSMState::reason_hook, [](FSMState& object) { object.reason(); });
}

bool Machine::can_exit(const Vertex& state) {
  const StateHooks* hooks = hooks_.find(state.name.id());
  return hooks == nullptr || (hooks->used & FSMState::can_exit_hook) == 0 ||
         hooks->object->can_exit();
}

void Machine::ignored(const Change& change) {
  notify<Callback<void>>(hooks_.listeners(), Topic::ignored, change);
}

template <class Take>
void Machine::take_quickly(const Move& move, double dt, const Take& take) {
  const std::uint32_t quick_events = std::exchange(quick_events_, 0);
  row_ = move.next_row;
  // Read ahead, since the next event's branch waits for it.
  const std::uint64_t ignored =
      is_heard_ && quick_events != 0 ? stepper_.chart().shortcuts.ignored_events[move.leaf] : 0;
  system_->ignored_events_ = 0;
  take();
  if (is_at_rest_ && !stepper_.has_failed()) [[likely]] {
    quick_events_ = quick_events;
    system_->ignored_events_ = ignored;
  } else {
    catch_up(dt);
  }
}

Outcome Machine::fire_aloud(const Move& move, EventId event) {
  if (!move.is_hop || !has_only_objects_) [[unlikely]]
    return fire_plain(move, event);
  const auto tell = [this](StateId state, FSMState::Hooks hook, const auto& call) {
    const StateHooks& hooks = hooks_[state];
    if ((hooks.used & hook) != 0) [[likely]]
      stepper_.guarded([&] { call(*hooks.object); });
  };
  const auto leave = [&](StateId state, const Change& change) {
    tell(state, FSMState::exit_hook, [&](FSMState& object) { object.on_exit(change); });
  };
  // A hook that adds a listener ends the rest.
  const auto enter = [&](StateId state, const Change& change) {
    if (!is_at_rest_) [[unlikely]]
      return entered_in_full(state, change);
    tell(state, FSMState::enter_hook, [&](FSMState& object) { object.on_enter(change); });
    if (!is_at_rest_) [[unlikely]]
      notify_change(change.to, change);
  };
  take_quickly(move, 0, [&] { stepper_.take_hop(move, leave, enter); });
  return Outcome::handled;
}

Outcome Machine::fire_plain(const Move& listed, EventId event) {
  const Move& move = agent().recalled(agent().decided(listed));
  if (move.is_silent && !is_heard_) return fire_silently(move);
  if (!move.is_plain) return fire_otherwise(event);
  if (move.kind == Move::Kind::stay) return Outcome::ignored;
  // A hook may end the chart's life, and the move's with it.
  take_plain(move, agent().clock, 0);
  return Outcome::handled;
}

template <std::size_t Count>
void Machine::tell_plain(std::span<const Move* const, Count> moves, Ticks since,
                         double dt) noexcept {
  stepper_.take_plain(
      moves, since, dt,
      [this](const Vertex& state, const Change& change) { exited(state, change); },
      [this](const Vertex& state, const Change& change) { entered(state, change); });
}

void Machine::take_plain(const Move& move, Ticks since, double dt) {
  const std::array moves{&move};
  take_quickly(move, dt, [&] { tell_plain(std::span(moves), since, dt); });
}

void Machine::entered_in_full(StateId state, const Change& change) noexcept {
  entered(chart_->states[chart_->node_of(state)], change);
}

void Machine::catch_up(double dt) {
  step_as_is([&] { stepper_.catch_up(dt); });
}

Outcome Machine::fire_otherwise(EventId event) {
  const bool may_have_regions = is_at_rest_ && quick_events_ == 0 && !can_refuse && !hears_ignored_;
  if (may_have_regions && !stepper_.is_stepping()) {
    if (const std::optional<Outcome> outcome = fire_in_regions(event)) return *outcome;
  }
  return fire(Event{event_name(event)});
}

/// Nothing, and no change, unless the move of every lane is plain.
std::optional<Outcome> Machine::fire_in_regions(EventId event) {
  constexpr std::size_t max_lanes = 32;
  Agent& own = agent();
  const std::span<Node> lanes = own.lanes();
  if (lanes.size() > max_lanes) return std::nullopt;

  std::array<const Move*, max_lanes> moves;  // NOLINT(*-member-init)
  std::array<const Move*, max_lanes> taken;  // NOLINT(*-member-init)
  std::size_t count = 0;
  bool are_plain = true;
  bool are_silent = !is_heard_;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const Move& move = own.recalled(own.decided(own.chart().shortcuts.on(lanes[lane], event)));
    moves[lane] = taken[count] = &move;
    count += static_cast<std::size_t>(move.kind == Move::Kind::route);
    are_plain &= move.is_plain;
    are_silent &= move.is_silent;
  }
  if (!are_plain) return std::nullopt;

  if (are_silent) {
    // Backwards, so that `previous` ends as the first leaf that departed.
    for (std::size_t lane = lanes.size(); lane-- > 0;) apply_silently(*moves[lane], lanes[lane]);
  } else {
    tell_plain(std::span<const Move* const>(taken).first(count), own.clock, 0);
    if (!is_at_rest_ || stepper_.has_failed()) catch_up(0);
  }
  return count > 0 ? Outcome::handled : Outcome::ignored;
}

void Machine::update(double dt) {
  Agent& own = agent();
  const Ticks until = advanced(own.clock, dt);
  if (!is_at_rest_ || is_paused || stepper_.is_stepping() || has_posts() ||
      (own.delayed != nullptr && own.delayed->due <= until)) [[unlikely]] {
    return update_in_full(dt, until);
  }
  if (wants_updates) return update_with_hooks(dt, until);
  if (own.chart().lane_count == 1) [[likely]] {
    const Move& move = own.decide<4>(own.chart().shortcuts.polled, own.first_leaf(), until);
    if (!move.is_plain || move.kind != Move::Kind::stay) [[unlikely]] {
      if (!take_polled(move, dt, own.clock, until)) update_in_full(dt, until);
      return;
    }
    own.clock = until;
  } else if (!poll_by_shortcut(dt, own.clock, until)) {
    update_in_full(dt, until);
  }
}

void Machine::update_with_hooks(double dt, Ticks until) {
  Agent& own = agent();
  const Ticks start = own.clock;
  const CompiledChart& chart = own.chart();
  if (chart.has_update_actions || chart.has_immediates || own.is_finished())
    return update_in_full(dt, until);
  own.clock = until;
  const std::uint32_t quick_events = std::exchange(quick_events_, 0);
  const std::uint64_t ignored = std::exchange(system_->ignored_events_, 0);
  stepper_.update_plainly(
      dt, [&](Node, const Vertex& state) { updated(state, dt); },
      [&](Node, const Vertex& state) { reason(state); });
  if (is_at_rest_ && !stepper_.has_failed()) [[likely]] {
    quick_events_ = quick_events;
    system_->ignored_events_ = ignored;
    if (!chart.has_polled_edges || poll_by_shortcut(dt, start, until)) return;
  }
  finish_update(dt, start);
}

void Machine::finish_update(double dt, Ticks start) {
  step_as_is([&] { stepper_.finish_update(dt, start, false); });
}

/// Says whether the shortcuts had the answer for an update without hooks. If not, nothing has
/// changed.
bool Machine::poll_by_shortcut(double dt, Ticks start, Ticks until) {
  Agent& own = agent();
  for (const Node leaf : own.lanes()) {
    const Move& move = own.decide(own.chart().shortcuts.polled, leaf, until);
    if (!move.is_plain || move.kind != Move::Kind::stay) return take_polled(move, dt, start, until);
  }
  own.clock = until;
  return true;
}

/// Likewise, for a lane that does not simply stay.
bool Machine::take_polled(const Move& listed, double dt, Ticks start, Ticks until) {
  Agent& own = agent();
  const Move& move = own.recalled(listed);
  if (!move.is_plain || can_refuse || own.chart().states[own.first_leaf()].scope.parallel)
    return false;
  own.clock = until;
  take_plain(move, stepper_.polled_entry_moment(*move.route->edge, start), dt);
  return true;
}

}  // namespace fsm::detail
