#include "system/machine.hpp"

#include <utility>

#include "support/fail.hpp"
#include "support/random.hpp"

namespace fsm::detail {

Machine::Machine(FSMSystem& system, std::shared_ptr<const CompiledChart> chart,
                 const SystemOptions& options)
    : chart_(std::move(chart)), stepper_(*chart_, *this), system_(&system) {
  set_identity(seed_or_fresh(options.seed), options.agent);
  stepper_.reset();
}

void Machine::set_identity(std::uint64_t new_seed, AgentId agent) noexcept {
  seed = new_seed;
  agent_id_ = agent;
  stepper_.first_random = random_stream(seed, agent);
}

Machine::~Machine() { delete inbox_.load(); }

void Machine::outlive(FSMSystem&& system) {
  workshop().heir.emplace(std::move(system));
  is_untidy_ = true;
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
  const bool has_one_leaf = leaf != root && !chart_->states[leaf].scope.parallel;
  if (!is_linked_ || wants_turn || !has_one_leaf || !stepper_.is_at_rest()) return;
  const Shortcuts& shortcuts = chart_->shortcuts;
  routed_events_ = shortcuts.event_columns;
  silent_events_ = is_heard_ ? 0 : routed_events_;
  moves_ = shortcuts.on_event.data();
  row_ = moves_ + std::size_t{leaf} * routed_events_;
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
  is_untidy_ = stepper_.is_stepping();
  if (is_untidy_) return;
  if (workshop_) workshop_->bindings.drop_replaced();
  hooks_.sweep();
}

Outcome Machine::fire_aloud(EventId event) {
  if (index_of(event) < routed_events_) {
    const Move& move = row_[index_of(event)];
    if (move.kind == Move::Kind::stay && !hears_ignored_) return Outcome::ignored;
    if (move.kind == Move::Kind::route && !can_refuse) {
      const EventName name(chart_->definition.event_names()[index_of(event)]);
      step_as_is([&] { stepper_.follow(chart_->shortcuts.routes[move.route], name); });
      return Outcome::handled;
    }
  }
  return fire(Event{event_name(event)});
}

Outcome Machine::fire(const Event& event) {
  Outcome outcome = Outcome::queued;
  if (stepper_.is_stepping()) {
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
  if (stepper_.is_stepping()) {
    stepper_.queue_change(target, force);
  } else {
    step([&] { outcome = stepper_.change_state(target, force); });
  }
  return outcome;
}

void Machine::send(const Event& event, Ticks delay, std::string_view id) {
  if (stepper_.is_stepping()) {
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
  if (stepper_.is_stepping()) {
    fail(ErrorCode::wrong_moment, "update cannot be called from one of the machine's own hooks");
  }
  if (is_paused) return;
  step([&] {
    begin();
    const Inbox* box = inbox_.load(std::memory_order_acquire);
    if (box != nullptr && box->has_posts()) deliver_posts();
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
  if (stepper_.is_stepping()) {
    stepper_.queue_stop();
  } else {
    // Edits that do not compile must not prevent it, and a restored machine may never have stepped.
    if (!is_linked_ && agent().first_leaf() != root) link(*chart_);
    step_as_is([&] { stepper_.stop(); });
  }
}

bool Machine::can_fire(const Event& event) {
  if (stepper_.is_stepping()) return stepper_.can_fire(event);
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
  is_heard_ |= topic != Topic::update && topic != Topic::log;
  silent_events_ = 0;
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

/// Calls the state's object if it uses the hook, and returns the state's listeners, if any.
template <class Call>
const Listeners* Machine::call_object(const Vertex& state, FSMState::Hooks hook, const Call& call) {
  const StateId id = state.name.id();
  const StateHooks* hooks = hooks_.find(id);
  if (hooks == nullptr) return nullptr;
  if ((hooks->used & hook) != 0) {
    stepper_.guarded([&] { call(*hooks->object); });
    hooks = hooks_.find(id);
  }
  return hooks->listeners.empty() ? nullptr : &hooks->listeners;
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

void Machine::entered(const Vertex& state, const Change& change) {
  const auto call = [&](FSMState& object) { object.on_enter(change); };
  if (const Listeners* listeners = call_object(state, FSMState::enter_hook, call)) {
    notify<Callback<void>>(*listeners, Topic::enter, change);
  }
  if (!hooks_.listeners().empty() && state.is_leaf()) {
    notify<Callback<void>>(hooks_.listeners(), Topic::change,
                           Change{change.from, state.name, change.event, change.data});
  }
}

void Machine::exited(const Vertex& state, const Change& change) {
  const auto call = [&](FSMState& object) { object.on_exit(change); };
  if (const Listeners* listeners = call_object(state, FSMState::exit_hook, call)) {
    notify<Callback<void>>(*listeners, Topic::exit, change);
  }
}

void Machine::updated(const Vertex& state, double dt) {
  const auto call = [&](FSMState& object) { object.on_update(dt); };
  if (const Listeners* listeners = call_object(state, FSMState::update_hook, call)) {
    notify<UpdateListener>(*listeners, Topic::update, dt);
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
