#include "system/machine.hpp"

#include <utility>

#include "support/fail.hpp"
#include "support/random.hpp"

namespace fsm::detail {

Machine::Machine(FSMSystem& system, std::shared_ptr<const CompiledChart> chart,
                 const SystemOptions& options)
    : system_(&system), stepper_(*chart, *this), chart_(std::move(chart)) {
  set_identity(seed_or_fresh(options.seed), options.agent);
  stepper_.reset();
}

void Machine::set_identity(std::uint64_t new_seed, AgentId agent) noexcept {
  seed_ = new_seed;
  agent_id_ = agent;
  stepper_.first_random = random_stream(seed_, agent);
}

Machine::~Machine() { delete inbox_.load(); }

void Machine::outlive(FSMSystem&& system) {
  workshop().heir.emplace(std::move(system));
  is_untidy_ = is_reentered();
}

Machine::Workshop& Machine::workshop() {
  if (!workshop_) {
    auto made = std::make_unique<Workshop>();
    const auto lock = inbox().lock();
    workshop_ = std::move(made);
  }
  return *workshop_;
}

Inbox& Machine::inbox() {
  Inbox* inbox = inbox_.load();
  if (inbox != nullptr) return *inbox;
  auto made = std::make_unique<Inbox>();
  return inbox_.compare_exchange_strong(inbox, made.get()) ? *made.release() : *inbox;
}

EventName Machine::event_name(const EventRef& event) {
  if (!event.is_id()) {
    if (const EventName known{event_names().find(event.name())}) return known;
    if (is_newcomer(definition(), event_names(), event)) return add_newcomer(event.name());
  }
  return look_up(event_names(), "event", event);
}

EventName Machine::add_newcomer(const Name& event) {
  Workshop& shop = workshop();
  const auto lock = inbox().lock();
  return shop.events.add(definition(), event);
}

template <class Steps>
void Machine::step(const Steps& steps) {
  if (!is_linked_) commit();
  step_as_is(steps);
}

void Machine::refresh_shortcuts() noexcept {
  const Node leaf = agent().first_leaf();
  is_at_rest_ = is_linked_ && !wants_turn && leaf != root && stepper_.is_at_rest();
  if (!is_at_rest_ || can_refuse || hears_ignored_ || chart_->states[leaf].scope.parallel) return;
  quick_events_ = chart_->shortcuts.event_columns;
  row_ = chart_->shortcuts.row(leaf);
  has_only_objects_ = !has_listeners_ && hooks_.size() >= chart_->nodes.size();
  // Without hooks, ignoring an event is no branch at all.
  if (is_heard_) system_->ignored_events_ = chart_->shortcuts.ignored_events[leaf];
}

void Machine::finish_unusual_call() {
  const std::exception_ptr failure = stepper_.take_failure();
  if (is_untidy_) tidy_up();
  // If a hook destroyed the system, this object ends with `heir`.
  std::optional<FSMSystem> heir;
  if (workshop_) heir.swap(workshop_->heir);
  if (failure) std::rethrow_exception(failure);
}

void Machine::tidy_up() noexcept {
  is_untidy_ = is_reentered();
  if (is_untidy_) return;
  if (workshop_) workshop_->bindings.drop_replaced();
  hooks_.sweep();
}

/// Whether the call comes from a hook. What it leaves to be done is then more than a shortcut
/// expects.
bool Machine::is_reentered() noexcept {
  if (stepper_.is_stepping()) suspend_shortcuts();
  return stepper_.is_stepping();
}

template <class Take>
void Machine::take_quickly(const Move& move, const Take& take) {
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
    catch_up();
  }
}

Outcome Machine::fire_aloud(const Move& move, EventId event) {
  if (!move.is_hop || !has_only_objects_) [[unlikely]]
    return fire_plain(move, event);
  const auto tell = [this](FSMState::Hooks hook, void (FSMState::*call)(const Change&)) {
    return [=, this](StateId state, const Change& change) {
      // The exit hook may have added a listener.
      if (hook == FSMState::enter_hook && !is_at_rest_) [[unlikely]] {
        return entered_in_full(state, change);
      }
      const StateHooks& hooks = hooks_[state];
      if ((hooks.used & hook) != 0) [[likely]]
        stepper_.guarded([&] { (*hooks.object.*call)(change); });
    };
  };
  take_quickly(move, [&] {
    stepper_.take_hop(move, tell(FSMState::exit_hook, &FSMState::on_exit),
                      tell(FSMState::enter_hook, &FSMState::on_enter));
  });
  return Outcome::handled;
}

Outcome Machine::fire_plain(const Move& listed, EventId event) {
  const Move& move = agent().recalled(agent().decided(listed));
 if (move.is_silent && !is_heard_) return fire_silently(move);
  if (!move.is_plain) return fire_otherwise(event);
  if (move.kind == Move::Kind::stay) return Outcome::ignored;
 // A hook may end the chart's life, and the move's with it.
 take_plain(move, agent().clock);
 return Outcome::handled;
}

void Machine::take_plain(const Move& move, Ticks since) {
  take_quickly(move, [&] {
    stepper_.take_plain(
        move, since, [this](const Vertex& state, const Change& change) { exited(state, change); },
        [this](const Vertex& state, const Change& change) { entered(state, change); });
  });
}

void Machine::entered_in_full(StateId state, const Change& change) noexcept {
 entered(chart_->states[chart_->node_of(state)], change);
}

void Machine::catch_up() {
  step_as_is([&] { stepper_.catch_up(); });
}

Outcome Machine::fire_otherwise(EventId event) {
  if (is_at_rest_ && !is_heard_ && !stepper_.is_stepping() && quick_events_ == 0) {
    if (const std::optional<Outcome> outcome = fire_silently_in_regions(event)) return *outcome;
  }
  return fire(Event{event_name(event)});
}

/// Nothing, and no change, unless the move of every lane is silent.
std::optional<Outcome> Machine::fire_silently_in_regions(EventId event) noexcept {
  const Shortcuts& shortcuts = stepper_.chart().shortcuts;
  const std::span<Node> lanes = agent().lanes();
  bool are_silent = true;
  for (const Node leaf : lanes) are_silent &= shortcuts.on(leaf, event).is_silent;
  if (!are_silent) return std::nullopt;

  bool is_handled = false;
  // Backwards, so that `previous` ends as the first leaf that departed.
  for (std::size_t lane = lanes.size(); lane-- > 0;) {
    const Move& move = shortcuts.row(lanes[lane])[index_of(event)];
    apply_silently(move, lanes[lane]);
    is_handled |= move.kind == Move::Kind::route;
  }
  return is_handled ? Outcome::handled : Outcome::ignored;
}

Outcome Machine::fire(const Event& event) {
  Outcome outcome = Outcome::queued;
  if (is_reentered()) {
    stepper_.queue_event(event);
  } else {
    step([&] {
      begin();
      outcome = stepper_.fire(event);
    });
  }
  return outcome;
}

Outcome Machine::change_state(StateId target, Force force) {
  Outcome outcome = Outcome::queued;
  if (is_reentered()) {
    stepper_.queue_change(target, force);
  } else {
    step([&] { outcome = stepper_.change_state(target, force); });
  }
  return outcome;
}

void Machine::send(const Event& event, Ticks delay, std::string_view id) {
  if (is_reentered()) {
    stepper_.schedule(event, delay, id);
  } else {
    step([&] { stepper_.send(event, delay, id); });
  }
}

void Machine::post(const EventRef& event, const EventData& data) {
  Inbox& box = inbox();
  const auto lock = box.lock();
  box.add(definition(), event_names(), event, data);
}

void Machine::update(double dt) {
  const Ticks until = advanced(agent().clock, dt);
  if (!update_by_shortcut(until)) [[unlikely]]
    update_in_full(dt, until);
}

/// Says whether the shortcuts had the whole answer. If not, nothing has changed.
inline bool Machine::update_by_shortcut(Ticks until) {
  Agent& own = agent();
  if (!is_at_rest_ || wants_updates || is_paused || stepper_.is_stepping() || has_posts() ||
      (own.delayed != nullptr && own.delayed->due <= until)) [[unlikely]] {
    return false;
  }
  for (const Node leaf : own.lanes()) {
    const Move& listed = own.decide(own.chart().shortcuts.polled, leaf, until);
    if (listed.is_plain && listed.kind == Move::Kind::stay) [[likely]]
      continue;
    const Move& move = own.recalled(listed);
    if (!move.is_plain || can_refuse || own.chart().states[leaf].scope.parallel) return false;
    const Ticks start = std::exchange(own.clock, until);
    take_plain(move, stepper_.polled_entry_moment(*move.route->edge, start));
    return true;
  }
  own.clock = until;
  return true;
}

void Machine::update_in_full(double dt, Ticks until) {
  if (stepper_.is_stepping()) {
    fail(ErrorCode::wrong_moment, "update cannot be called from one of the machine's own hooks");
  }
  if (is_paused) return;
  step([&] {
    begin();
    if (has_posts()) deliver_posts();
    stepper_.update(dt, until);
  });
}

void Machine::deliver_posts() {
  inbox().deliver([&](const Inbox::Post& post) {
    stepper_.guarded([&] {
      const EventName name =
          post.event != EventId::none ? event_name(post.event) : add_newcomer(post.newcomer);
      stepper_.fire({name, &post.data.view()});
    });
  });
}

void Machine::start() {
  if (stepper_.is_stepping()) return;
  step([&] {
    if (agent().is_finished()) stepper_.stop();
    begin();
  });
}

void Machine::begin() {
  if (agent().first_leaf() != root) return;
  stepper_.start();
  // A machine that is started again is pooled, and must not allocate anew each time.
  if (!std::exchange(was_started_, true)) stepper_.trim();
}

void Machine::stop() {
  if (is_reentered()) {
    stepper_.queue_stop();
  } else {
    // Edits that do not compile must not prevent it, and a restored machine may never have stepped.
    if (!is_linked_ && agent().first_leaf() != root) link(*chart_);
    step_as_is([&] { stepper_.stop(); });
  }
}

bool Machine::can_fire(const Event& event) {
  if (is_reentered()) return stepper_.can_fire(event);
  bool can = false;
  if (agent().first_leaf() != root) step([&] { can = stepper_.can_fire(event); });
  return can;
}

std::vector<std::any> Machine::held_objects() {
  std::vector<std::any> objects;
  const auto note = [&](const auto& holder) {
    const std::any& object = holder.data.view().object;
    if (object.has_value()) objects.push_back(object);
  };
  stepper_.each_held(note);
  if (Inbox* box = inbox_.load()) {
    const auto lock = box->lock();
    box->each_post(note);
  }
  return objects;
}

ListenerId Machine::listen(StateId state, Topic topic, decltype(Listener::call) call) {
  const ListenerId id = hooks_.listen(state, topic, std::move(call));
  wants_updates |= topic == Topic::update;
  hears_ignored_ |= topic == Topic::ignored;
  has_listeners_ |= topic == Topic::enter || topic == Topic::exit || topic == Topic::change;
  is_heard_ |= has_listeners_ || hears_ignored_;
  suspend_shortcuts();
  return id;
}

bool Machine::unlisten(ListenerId listener) {
  const bool was_there = hooks_.unlisten(listener);
  tidy_up();
  return was_there;
}

template <class Callable, class... Args>
void Machine::notify(const Listeners& listeners, Topic topic, const Args&... args) {
  hooks_.each<Callable>(listeners, topic, [&](const Callable& listener) {
    stepper_.guarded([&] { listener(args...); });
  });
}

void Machine::notify_state(StateId state, Topic topic, const Change& change) noexcept {
  notify<Callback<void>>(hooks_.find(state)->listeners, topic, change);
}

void Machine::notify_change(const Vertex& leaf, const Change& change) noexcept {
  notify<Callback<void>>(hooks_.listeners(), Topic::change,
                         Change{change.from, leaf.name, change.event, change.data});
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
    notify_change(state, change);
}

inline void Machine::exited(const Vertex& state, const Change& change) noexcept {
  if (call_object(state, FSMState::exit_hook, [&](FSMState& object) { object.on_exit(change); }))
      [[unlikely]] {
    notify_state(state.name.id(), Topic::exit, change);
  }
}

void Machine::updated(const Vertex& state, double dt) {
  if (call_object(state, FSMState::update_hook, [&](FSMState& object) { object.on_update(dt); })) {
    notify<UpdateListener>(hooks_.find(state.name.id())->listeners, Topic::update, dt);
  }
}

void Machine::reason(const Vertex& state) {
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

void Machine::stopped() {
  if (Inbox* box = inbox_.load()) box->clear();
  // The step has reset only the variables that are compiled.
  const std::vector<VariableDef>& variables = definition().variables();
  for (std::size_t i = chart_->initial_values.size(); i < variables.size(); ++i) {
    if (const auto& initial = variables[i].initial) {
      agent().set_value(id_at<VariableId>(i), initial->tree.number);
    }
  }
}

}  // namespace fsm::detail
