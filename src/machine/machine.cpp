#include "machine/machine.hpp"

#include <utility>

#include "compile/compiler.hpp"
#include "exec/scalar/adoption.hpp"
#include "exec/scalar/preview.hpp"
#include "machine/fast_path.hpp"
#include "support/fail.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

void check_object(const FSMState* object, std::string_view state) {
  if (object == nullptr)
    fail(ErrorCode::invalid_argument, "the object for {} is null", quote(state));
}

}  // namespace

Machine::Machine(FSMSystem& system, const std::shared_ptr<const CompiledChart>& chart,
                 const SystemOptions& options)
    : hooks(system),
      fast{.tables = {chart, &MachineTables::of(*chart)}},
      stepper(Agent(*chart, chart->initial_values.size()), hooks),
      seed(seed_or_fresh(options.seed)) {
  set_agent_id(options.agent);
  stepper.state.uses_programs = !options.plain_step;
  agent().random = random_stream(seed, options.agent);
  initialise_shared(agent());
  stepper.reset();
}

Machine::Extras& Machine::make_extras() {
  auto made = std::make_unique<Extras>();
  const auto hold = hold_inbox();
  extras_ = std::move(made);
  return *extras_;
}

Editor& Machine::make_editor() {
  std::unique_ptr<Editor>& place = extras().editor;
  auto made = std::make_unique<Editor>(*this);
  const auto hold = hold_inbox();
  place = std::move(made);
  return *place;
}

void Machine::outlive(FSMSystem&& system) {
  extras().destroyed_system.emplace(std::move(system));
  is_untidy = is_reentered();
}

void Machine::set_recorder(std::unique_ptr<Recorder> recorder) {
  if (!recorder && !extras_) return;
  extras().recorder = std::move(recorder);
  stepper.state.recorder = extras_->recorder.get();
  suspend_fast_path();
}

EventName Machine::event_name(const EventRef& event) {
  if (!event.is_id()) {
    if (const EventName known{event_names().find(event.name())}) return known;
    if (is_new_event(definition(), event_names(), event)) return add_late_event(event.name());
  }
  return look_up(event_names(), "event", event);
}

std::shared_ptr<const CompiledChart> Machine::compiled() {
  if ((find_editor() != nullptr ? editor().shape() : tables().shape) != nullptr)
    return editor().unshared_chart();
  if (edits() != nullptr) return editor().compiled_edits();
  return {fast.tables, &chart()};
}

void Machine::link(const CompiledChart& chart) {
  for (const HostCall& call : chart.host_calls) {
    if (!hooks.calls.has(call.is_guard ? CallKind::guard : CallKind::action, call.id))
      editor().bindings.throw_unbound(chart, call);
  }
}

void Machine::adopt_draft() {
  if (edits() == nullptr) return;
  const std::shared_ptr<const CompiledChart> edited = editor().compiled_edits();
  std::shared_ptr<const MachineTables> other(edited, &MachineTables::of(*edited));
  adopt(stepper.state, *edited);
  fast.tables.swap(other);
  forget_enum();
  const auto hold = hold_inbox();
  editor().forget_edits();
}

void Machine::commit() {
  if (edits() == nullptr && chart().states.size() == 1)
    static_cast<void>(compile(definition()));  // Throws.
  // Ids are stable, so the old chart's calls are still linked if adopting fails.
  link(edits() != nullptr ? *editor().compiled_edits() : chart());
  if (hooks.table.size() > 0) hooks.table.cover(definition().state_names().size());
  if (!was_started) {
    hooks.table.fit();
    hooks.calls.fit();
  }
  adopt_draft();
  hooks.note_all();  // States may have gained children.
  is_linked = true;
  if (find_editor() != nullptr) editor().bindings.drop_uncalled(chart());
}

void Machine::drop_idle_editor() noexcept {
  if (find_editor() == nullptr || !extras_->editor->is_idle()) return;
  const auto hold = hold_inbox();
  auto& [ties, editor, agent_id, destroyed_system, recorder, object_bytes] = *extras_;
  editor.reset();
  if (ties.is_empty() && agent_id == 0 && !destroyed_system && !recorder &&
      object_bytes.capacity() == 0) {
    extras_.reset();
  }
}

std::span<const Transition> Machine::own_transitions(const FSMState& object) noexcept {
  if (object.unregistered_ == nullptr) return {};
  return object.unregistered_->transitions;
}

FSMState& Machine::add_state(Name name, const StateOptions& options,
                             std::unique_ptr<FSMState> object, unsigned overridden) {
  check_object(object.get(), name.text());
  const StateName added = editor().add_state(name, options, own_transitions(*object));
  return install(added, std::move(object), overridden);
}

FSMState& Machine::attach(StateName state, std::unique_ptr<FSMState> object, unsigned overridden) {
  check_object(object.get(), state.text());
  const bool replaces = hooks.place_of(state.id()).object != nullptr;
  if (!own_transitions(*object).empty()) editor().add_transitions(state, own_transitions(*object));
  hooks.table.retire(state.id());
  FSMState& installed = install(state, std::move(object), overridden);
  if (replaces) tidy_up();
  return installed;
}

/// The state has its place in the HookTable already, and no object.
FSMState& Machine::install(StateName state, std::unique_ptr<FSMState> object, unsigned overridden) {
  const std::unique_ptr<const FSMState::Unregistered> given(object->unregistered_);
  object->machine_ = this;
  object->name_ = state;
  if (index_of(state.id()) < ties().classes.size())
    own_ties().classes[index_of(state.id())] = TypeKey::none;
  StateHooks& slot = hooks.table.at(state.id());
  slot.used = overridden & (given ? given->hooks : ~0U) & FSMState::all_hooks;
  slot.object = std::move(object);
  if (slot.used != 0) hooks.note(state.id());
  return *slot.object;
}

template <class Steps>
void Machine::step(const Steps& steps) {
  if (!is_linked) {
    if (!errors().attempt([&] { commit(); })) return;
    drop_idle_editor();
  }
  step_as_is(steps);
}

/// So that a stopped machine equals a new one.
void Machine::zero_clock_if_stopped() noexcept {
  if (agent().first_leaf() != root) return;
  const Ticks passed = std::exchange(agent().clock, 0);
  if (stepper.state.recorder != nullptr) stepper.state.recorder->note_earlier_lives(passed);
}

void Machine::end_call() {
  stepper.state.release_spent();
  zero_clock_if_stopped();
  fast_path::refresh(*this);
  if (!is_untidy && !stepper.state.failure) return;
  // Either of these may end this object's life, as it goes out of scope.
  std::optional<FSMSystem> destroyed;
  Discards discards;
  if (is_untidy) hooks.sweep(discards);
  is_untidy = false;
  if (extras_) destroyed.swap(extras_->destroyed_system);
  if (const std::exception_ptr failure = std::exchange(stepper.state.failure, {}))
    errors().attempt([&] { std::rethrow_exception(failure); });
}

void Machine::tidy_up() noexcept {
  is_untidy = is_reentered();
  Discards discards;
  if (!is_untidy) hooks.sweep(discards);
}

Outcome Machine::fire(const Event& event) {
  Outcome outcome = Outcome::queued;
  if (is_reentered()) {
    stepper.queue_event(event);
  } else {
    outcome = Outcome::ignored;
    step([&] {
      begin();
      outcome = stepper.fire(event);
    });
  }
  return outcome;
}

Outcome Machine::change_state(StateId target, Force force, Manner manner) {
  Outcome outcome = Outcome::queued;
  if (is_reentered()) {
    stepper.queue_change(target, force, manner);
  } else {
    outcome = Outcome::refused;
    step([&] { outcome = stepper.change_state(target, force, manner); });
  }
  return outcome;
}

void Machine::send(const Event& event, Ticks delay, std::string_view id) {
  if (is_reentered()) return stepper.schedule(event, delay, id);
  step([&] { stepper.send(event, delay, id); });
}

void Machine::update(double dt, Ticks until) {
  if (stepper.state.is_stepping) {
    fail(ErrorCode::wrong_moment, "update cannot be called from one of the machine's own hooks");
  }
  if (is_paused) return;
  step([&] {
    begin();
    if (inbox.has_posts()) deliver_posts();
    run_update(stepper, {dt, agent().clock, until});
  });
}

void Machine::deliver_posts() {
  open_inbox().deliver([&](const Inbox::Post& post) {
    stepper.state.guarded([&] {
      const EventName name =
          post.event != EventId::none ? event_name(post.event) : add_late_event(post.new_name);
      stepper.fire({name, &post.data.view()});
    });
  });
}

void Machine::start() {
  if (is_reentered()) return stepper.queue_start();
  step([&] {
    stepper.renew();
    zero_clock_if_stopped();
    begin();
    stepper.catch_up();
  });
}

void Machine::begin() {
  if (agent().first_leaf() != root) return;
  stepper.start();
  // A machine that is started again is pooled, and must not allocate anew each time.
  std::unique_ptr<Work>& work = stepper.state.kept_work;
  if (!was_started && work && work->store.is_unused() && !work->is_incomplete) work.reset();
  was_started = true;
}

void Machine::stop() {
  if (is_reentered()) return stepper.queue_stop();
  // Edits that do not compile must not prevent it, and a restored machine may never have stepped.
  if (!is_linked && agent().first_leaf() != root && !errors().attempt([&] { link(chart()); }))
    return;
  step_as_is([&] {
    stepper.stop();
    stepper.catch_up();
  });
}

bool Machine::can_fire(const Event& event) {
  if (is_reentered()) return detail::can_fire_in_place(stepper.state, event);
  bool can = false;
  step([&] { can = detail::can_fire(stepper.state, event); });
  return can;
}

void Machine::finish_stop() {
  is_paused = false;
  if (Inbox* box = inbox.find()) box->clear();
  // The step has reset only the variables that are compiled.
  const std::vector<VariableDef>& variables = definition().variables();
  for (std::size_t i = chart().initial_values.size(); i < variables.size(); ++i) {
    if (const auto& initial = variables[i].initial; initial && !variables[i].is_shared) {
      agent().set_value(id_at<VariableId>(i), initial->tree.number);
    }
  }
}

}  // namespace fsm::detail
