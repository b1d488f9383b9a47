#include <fsm/system.hpp>

#include <utility>

#include "machine/fast_path.hpp"
#include "machine/fast_update.hpp"
#include "machine/snapshots.hpp"
#include "rules/queries.hpp"
#include "rules/suspension.hpp"
#include "support/fail.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm {

namespace fast_path = detail::fast_path;
using detail::Node;
using detail::root;
using detail::Topic;

namespace {

FSM_NOINLINE Outcome fire_text(FSMSystem& system, const char* text) { return system.fire(text); }

}  // namespace

FSMSystem::FSMSystem(const SystemOptions& options)
    : machine_(
          std::make_unique<detail::Machine>(*this, detail::MachineShape::empty_chart(), options)) {}

FSMSystem::FSMSystem(const Chart& chart, const SystemOptions& options)
    : machine_(std::make_unique<detail::Machine>(*this, chart.compiled_, options)) {}

FSMSystem::FSMSystem(FSMSystem&& other) noexcept : machine_(std::move(other.machine_)) {
  if (machine_) machine_->move_to(*this);
}

FSMSystem& FSMSystem::operator=(FSMSystem&& other) noexcept {
  if (this == &other) return *this;
  const FSMSystem replaced(std::move(*this));
  machine_ = std::move(other.machine_);
  if (machine_) machine_->move_to(*this);
  return *this;
}

FSMSystem::~FSMSystem() {
  if (!machine_) return;
  if (is_stepping()) {
    machine_->outlive(std::move(*this));
  } else {
    // The state objects go while their destructors can still use the system.
    detail::HookTable table = std::exchange(machine_->hooks.table, {});
    machine_->hooks.note_all();
    table = {};
    machine_->is_linked = false;
    machine_->suspend_fast_path();
    std::exchange(machine_->hooks.calls, {});
  }
}

const detail::Definition& FSMSystem::definition() const noexcept { return machine_->definition(); }
const detail::NameTable& FSMSystem::event_names() const noexcept { return machine_->event_names(); }
EventName FSMSystem::event_name(const EventRef& event) const { return machine_->event_name(event); }

// Building.

FSMState& FSMSystem::add_state(Name name, const StateOptions& options) {
  return add_object(name, options, std::make_unique<FSMState>(), 0);
}

StateId FSMSystem::add_state_without_object(Name name, const StateOptions& options) {
  return machine_->editor().add_state(name, options, {}).id();
}

FSMState& FSMSystem::add_object(Name name, const StateOptions& options,
                                std::unique_ptr<FSMState> object, unsigned hooks) {
  return machine_->add_state(name, options, std::move(object), hooks);
}

void FSMSystem::remove_state(const StateRef& state) {
  machine_->editor().remove_state(state_id(state));
}
void FSMSystem::set_initial(const Labels& states) { machine_->editor().set_initial(states); }

TransitionId FSMSystem::add_transition(const Transition& transition) {
  return machine_->errors().attempt(TransitionId::none,
                                    [&] { return machine_->editor().add_transition(transition); });
}

TransitionId FSMSystem::add_transition(Name from, Name event, Name to) {
  return add_transition({.from = from, .to = to, .on = event});
}

void FSMSystem::remove_transition(TransitionId transition) {
  machine_->editor().remove_transition(transition_info(transition).id);
}

EventId FSMSystem::add_event(Name event) {
  const EventName known(event_names().find(event));
  return known ? known.id() : machine_->editor().add_event(event);
}

VariableId FSMSystem::add_variable(Name name, double initial, VariableType type) {
  return machine_->editor().add_variable(name, initial, type, false);
}

Chart FSMSystem::chart() { return Chart(machine_->compiled()); }

// Behaviour.

FSMState& FSMSystem::attach_object(const StateRef& state, std::unique_ptr<FSMState> object,
                                   unsigned hooks) {
  return machine_->attach(state_name(state), std::move(object), hooks);
}

FSMState& FSMSystem::object_of(const StateRef& state) {
  const StateName name = state_name(state);
  if (const auto& object = machine_->hooks.place_of(name.id()).object) return *object;
  return machine_->attach(name, std::make_unique<FSMState>(), 0);
}

void FSMSystem::throw_wrong_class(const StateRef& state) const {
  detail::fail(ErrorCode::invalid_argument, "the object of state {} is of another class",
               detail::quote(state_name(state).text()));
}

void FSMSystem::bind_guard(Name name, Callback<bool> guard) {
  machine_->editor().bindings.bind(name.text(), detail::CallKind::guard,
                                   std::move(guard).callable());
  machine_->tidy_up();
}

void FSMSystem::bind_number(Name name, Callback<double> number) {
  machine_->editor().bindings.bind(name.text(), detail::CallKind::guard,
                                   std::move(number).callable());
  machine_->tidy_up();
}

void FSMSystem::bind_action(Name name, Callback<void> action) {
  machine_->editor().bindings.bind(name.text(), detail::CallKind::action,
                                   std::move(action).callable());
  machine_->tidy_up();
}

Args FSMSystem::args_of(const detail::Machine& machine) noexcept {
  const detail::Work* const work = machine.stepper.state.kept_work.get();
  return work != nullptr ? work->args : Args();
}

bool FSMSystem::passes_args() const noexcept { return definition().passes_arguments(); }

ListenerId FSMSystem::on_host_event(Callback<void> listener) {
  return machine_->hooks.listen(StateId::none, Topic::host_event, std::move(listener).callable());
}

ListenerId FSMSystem::on_enter(const StateRef& state, Callback<void> listener) {
  return machine_->hooks.listen(state_id(state), Topic::enter, std::move(listener).callable());
}

ListenerId FSMSystem::on_exit(const StateRef& state, Callback<void> listener) {
  return machine_->hooks.listen(state_id(state), Topic::exit, std::move(listener).callable());
}

ListenerId FSMSystem::on_suspend(const StateRef& state, Callback<void> listener) {
  return machine_->hooks.listen(state_id(state), Topic::suspend, std::move(listener).callable());
}

ListenerId FSMSystem::on_resume(const StateRef& state, Callback<void> listener) {
  return machine_->hooks.listen(state_id(state), Topic::resume, std::move(listener).callable());
}

ListenerId FSMSystem::on_update(const StateRef& state, UpdateListener listener) {
  return machine_->hooks.listen(state_id(state), Topic::update, std::move(listener).callable());
}

ListenerId FSMSystem::on_change(Callback<void> listener) {
  return machine_->hooks.listen(StateId::none, Topic::change, std::move(listener).callable());
}

ListenerId FSMSystem::on_ignored(Callback<void> listener) {
  return machine_->hooks.listen(StateId::none, Topic::ignored, std::move(listener).callable());
}

ListenerId FSMSystem::on_log(LogListener listener) {
  return machine_->hooks.listen(StateId::none, Topic::log, std::move(listener).callable());
}

bool FSMSystem::remove_listener(ListenerId listener) {
  const bool was_there = machine_->hooks.table.unlisten(listener);
  machine_->tidy_up();
  return was_there;
}

void FSMSystem::set_call_context(void* context) noexcept { machine_->hooks.context = context; }

// Running.

void FSMSystem::start() { machine_->start(); }
void FSMSystem::stop() { machine_->stop(); }

void FSMSystem::pause() noexcept {
  machine_->is_paused = true;
  machine_->end_calm();
}

void FSMSystem::resume() noexcept { machine_->is_paused = false; }
void FSMSystem::update(double dt) { fast_path::update(*machine_, dt, ignored_events_); }

Outcome FSMSystem::fire_id(EventId event) { return fast_path::fire(*machine_, event); }

std::optional<Outcome> FSMSystem::try_fire(EventId event) noexcept {
  if (surely_ignores(event)) return Outcome::ignored;
  const auto* slot = fast_path::find_jump(*machine_, event);
  if (slot == nullptr) return std::nullopt;
  return fast_path::take_jump(*machine_, *slot);
}

Outcome FSMSystem::fire_name(const Name& event) {
  const EventName known(machine_->event_names().find(event));
  if (known) [[likely]]
    return fire_known(known.id());
  return machine_->errors().attempt(Outcome::ignored, [&] { return fire_known(event_id(event)); });
}

Outcome FSMSystem::fire_member(const detail::EnumNames& names, std::size_t position) {
  if (machine_->is_linked) enum_ids_ = machine_->tables().ids_of(names);
  return fire_name(
      Name::enum_member(position < names.count ? names.text(position) : detail::unlisted_member));
}

Outcome FSMSystem::fire_packed(std::uint64_t first, std::uint64_t second, std::uint64_t third,
                               const char* text) {
  detail::PackedName name;
  name.words = {first, second, third};
  const EventId event = machine_->tables().find_event(name);
  if (event == EventId::none) [[unlikely]]
    return fire_text(*this, text);
  return surely_ignores(event) ? Outcome::ignored : fast_path::fire(*machine_, event);
}

Outcome FSMSystem::fire(const EventRef& event, const EventData& data) {
  return machine_->errors().attempt(Outcome::ignored, [&] {
    return machine_->fire({event_name(event), &data});
  });
}

void FSMSystem::post(const EventRef& event, const EventData& data) {
  detail::Inbox& inbox = machine_->open_inbox();
  auto lock = inbox.lock();
  try {
    inbox.add(machine_->definition(), machine_->event_names(), event, data);
  } catch (const Error&) {
    // Only the lock keeps another thread from moving the listener.
    const detail::ErrorOutlet errors = machine_->errors();
    lock.unlock();
    errors.attempt([] { throw; });
  }
}

void FSMSystem::send(const EventRef& event, Seconds delay, std::string_view id,
                     const EventData& data) {
  machine_->errors().attempt([&] {
    const detail::Ticks ticks = detail::checked_delay(delay.count());
    machine_->send({event_name(event), &data}, ticks, id);
  });
}

void FSMSystem::cancel(std::string_view id) { machine_->stepper.cancel(id); }

Outcome FSMSystem::change_state(const StateRef& target, Force force) {
  return machine_->errors().attempt(Outcome::refused, [&] {
    return fast_path::change_state(*machine_, detail::look_up_state(machine_->definition(), target),
                                   force);
  });
}

Outcome FSMSystem::change_state(const StateRef& target, Reenter reenter, Force force) {
  if (reenter == Reenter::no) return change_state(target, force);
  return machine_->errors().attempt(Outcome::refused, [&] {
    return machine_->change_state(state_id(target), force, detail::Manner::reenter);
  });
}

Outcome FSMSystem::push(const StateRef& target, Force force) {
  return machine_->errors().attempt(Outcome::refused, [&] {
    return machine_->change_state(state_id(target), force, detail::Manner::push);
  });
}

Outcome FSMSystem::pop(Force force) {
  return machine_->change_state(StateId::none, force, detail::Manner::pop);
}

Outcome FSMSystem::revert(Force force) {
  return fast_path::change_state(*machine_, StateId::none, force);
}

void FSMSystem::clear_waiting() noexcept {
  if (machine_->agent().waiting != nullptr) machine_->suspend_fast_path();
  machine_->stepper.state.clear_waiting();
}

double FSMSystem::get(const VariableRef& variable) const {
  const detail::Constant* constant =
      variable.is_id() ? nullptr : single_constant(machine_->definition(), variable);
  return constant != nullptr ? constant->number : machine_->agent().value(variable_id(variable));
}

void FSMSystem::set(const VariableRef& variable, double value) {
  machine_->errors().attempt([&] {
    const detail::Definition& chart = machine_->definition();
    const VariableId id = detail::look_up_variable(chart, variable).id();
    machine_->agent().set_value(id, detail::checked_value(chart, id, value));
  });
}

double FSMSystem::random() noexcept { return detail::draw(machine_->agent().random); }

void FSMSystem::reseed(std::uint64_t seed) {
  detail::reseed(machine_->agent(), detail::random_stream(seed, machine_->agent_id()));
  machine_->seed = seed;
}

// Snapshots.

Snapshot FSMSystem::save() { return detail::save(*machine_); }
std::size_t FSMSystem::save(std::span<std::byte> buffer) { return detail::save(*machine_, buffer); }
std::uint64_t FSMSystem::hash() { return detail::hash(*machine_); }

RestoreReport FSMSystem::restore(SnapshotView snapshot, const RestoreOptions& options) {
  return machine_->errors().attempt(RestoreReport(),
                                    [&] { return detail::restore(*machine_, snapshot, options); });
}

// Queries.

StateName FSMSystem::current() const noexcept {
  const detail::Agent& agent = machine_->agent();
  return agent.chart().states[agent.first_leaf()].name;
}

std::vector<StateName> FSMSystem::active() const { return machine_->agent().active_leaves(); }

StateName FSMSystem::previous() const noexcept {
  const detail::Agent& agent = machine_->agent();
  const StateName state = agent.chart().states[agent.previous].name;
  return definition().state(state.id()).exists ? state : StateName();
}

bool FSMSystem::is_in(const StateRef& state) const {
  const Node node = machine_->agent().chart().node_of(state_id(state));
  return node != root && machine_->agent().is_active(node);
}

bool FSMSystem::has_tag(Name tag) const {
  return detail::is_in_any(machine_->agent(),
                           detail::states_tagged(machine_->chart(), definition(), tag.text()));
}

std::vector<StateName> FSMSystem::suspended() const {
  return detail::suspended_leaves(machine_->agent());
}

double FSMSystem::time_left(TransitionId transition) const {
  return detail::time_left(machine_->agent(), definition().existing(transition));
}

double FSMSystem::time_in_state(const StateRef& state) const {
  const Node node = machine_->agent().chart().node_of(state_id(state));
  return node != root ? machine_->agent().time_in(node) : 0;
}

double FSMSystem::time_in_state() const noexcept {
  const Node leaf = machine_->agent().first_leaf();
  return leaf != root ? machine_->agent().time_in(leaf) : 0;
}

double FSMSystem::clock() const noexcept {
  return is_started() ? machine_->agent().time_in(root) : 0;
}

bool FSMSystem::can_fire(const EventRef& event, const EventData& data) {
  return machine_->can_fire({event_name(event), &data});
}

std::vector<EventName> FSMSystem::available_events() {
  return detail::available_among(events(),
                                 [&](EventName event) { return machine_->can_fire({event}); });
}

std::vector<WaitingChange> FSMSystem::waiting() const { return machine_->agent().waiting_list(); }

std::vector<std::any> FSMSystem::held_objects() const {
  std::vector<std::any> objects;
  const auto note = [&](const auto& holder) {
    const std::any& object = holder.data.view().object;
    if (object.has_value() && EventBytes::of(holder.data.view()) == nullptr)
      objects.push_back(object);
  };
  machine_->stepper.state.progress.internal.each(note);
  machine_->stepper.state.progress.external.each(note);
  const detail::Agent& agent = machine_->agent();
  for (const detail::PendingEvent* list : {agent.delayed, agent.deferred, agent.waiting}) {
    for (const detail::PendingEvent* pending = list; pending != nullptr; pending = pending->next)
      note(*pending);
  }
  machine_->inbox.each_post(note);
  return objects;
}

bool FSMSystem::sends_data() const noexcept { return definition().sends_data(); }

bool FSMSystem::is_started() const noexcept {
  return machine_->agent().first_leaf() != root || is_stepping();
}

bool FSMSystem::is_finished() const noexcept { return machine_->agent().is_finished(); }
bool FSMSystem::is_paused() const noexcept { return machine_->is_paused; }
bool FSMSystem::is_stepping() const noexcept { return machine_->stepper.state.is_stepping; }
std::uint64_t FSMSystem::seed() const noexcept { return machine_->seed; }

}  // namespace fsm
