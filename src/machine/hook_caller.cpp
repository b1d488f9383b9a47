#include "machine/hook_caller.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "machine/machine.hpp"

namespace fsm::detail {

Machine& HookCaller::machine() const noexcept { return Machine::of(*system); }

StateHooks& HookCaller::place_of(StateId state) {
  table.cover(machine().definition().state_names().size());
  return table.at(state);
}

void HookCaller::note(StateId state) noexcept {
  add_to_flags(state);
  conclude_notes();
}

void HookCaller::conclude_notes() noexcept {
  // Among jumps, ignoring an event is no branch at all. Among hops, the FSMSystem's own branch is
  // the quickest, but only a hop keeps that up to date. So a machine has mostly one or only the
  // other.
  if (const involves::Bits leaves = machine().tables().leaf_bits;
      (leaves & heard) != 0 && 2 * std::popcount(leaves & heard) > std::popcount(leaves)) {
    heard |= involves::any_route;
  }
  machine().suspend_fast_path();
}

void HookCaller::add_to_flags(StateId state) noexcept {
  if (state == StateId::none) {
    const auto hears = [&](Topic topic) {
      bool found = false;
      table.each(table.listeners(), topic, table.next_id(), [&](ListenerLink) { found = true; });
      return found;
    };
    hears_changes = hears(Topic::change);
    heard |= (hears_changes ? involves::any_route : 0) |
             (hears(Topic::ignored) ? involves::ignoring : 0);
    return;
  }
  const StateHooks& hooks = table[state];
  const auto uses = [&](unsigned some) { return (hooks.used & some) != 0; };
  if (uses(FSMState::update_hook | FSMState::reason_hook) || hooks.on_update != 0) {
    wants_updates = true;
    updates_parents |= !machine().definition().state(state).children.empty();
  }
  reasons |= uses(FSMState::reason_hook);
  has_saving_objects |= uses(FSMState::snapshot_hooks);
  can_refuse |= uses(FSMState::can_exit_hook);
  if (uses(FSMState::can_exit_hook)) refusing |= involves::state(state);
  if (uses(FSMState::enter_hook | FSMState::exit_hook) || hooks.on_change != 0)
    heard |= involves::state(state);
}

void HookCaller::note_all() noexcept {
  wants_updates = can_refuse = has_saving_objects = updates_parents = reasons = false;
  heard = refusing = 0;
  add_to_flags(StateId::none);
  // An edit that failed may have left a place behind.
  const std::size_t states = std::min(table.size(), machine().definition().state_names().size());
  for (std::size_t state = 0; state < states; ++state) add_to_flags(id_at<StateId>(state));
  conclude_notes();
}

Discards* HookCaller::if_running() noexcept {
  if (!machine().is_reentered()) return nullptr;
  machine().is_untidy = true;
  return &table.retired();
}

ListenerId HookCaller::listen(StateId state, Topic topic, Callable call) {
  if (state != StateId::none) static_cast<void>(place_of(state));
  const ListenerId id = table.listen(state, topic, std::move(call), if_running());
  note(state);
  return id;
}

void HookCaller::sweep(Discards& discards) noexcept {
  if (table.sweep(discards)) note_all();
}

void HookCaller::keep_failure() noexcept {
  machine().stepper.state.guarded([] { throw; });
  machine().suspend_fast_path();
}

void HookCaller::notify_state(StateId state, Topic topic, const Change& change) noexcept {
  notify(table[state].on_change, topic, state, change, table.next_id());
}

void HookCaller::tell_changed(StateName leaf, const Change& change) noexcept {
  notify_machine(Topic::change, Change{change.from, leaf, change.event, change.data});
}

void HookCaller::tell_entered(StateId state, StateName leaf, const Change& change) noexcept {
  const auto call = [&](FSMState& object) { object.on_enter(change); };
  if (call_object(state, FSMState::enter_hook, call)) [[unlikely]]
    notify_state(state, Topic::enter, change);
  if (hears_changes && leaf.id() == state) [[unlikely]]
    tell_changed(leaf, change);
}

void HookCaller::tell_exited(StateId state, const Change& change) noexcept {
  const auto call = [&](FSMState& object) { object.on_exit(change); };
  if (call_object(state, FSMState::exit_hook, call)) [[unlikely]]
    notify_state(state, Topic::exit, change);
}

void HookCaller::entered(const Entry& entry, const Change& change) noexcept {
  const CompiledChart& chart = machine().agent().chart();
  tell_entered(entry.id, entry.is_leaf ? chart.states[entry.state].name : StateName(), change);
}

void HookCaller::exited(const Exit& exit, const Change& change) noexcept {
  tell_exited(exit.id, change);
}

void HookCaller::suspended(const Exit& exit, const Change& change) noexcept {
  const auto call = [&](FSMState& object) { object.on_suspend(change); };
  if (call_object(exit.id, FSMState::suspend_hook, call))
    notify_state(exit.id, Topic::suspend, change);
}

void HookCaller::resumed(const Entry& entry, const Change& change) noexcept {
  const auto call = [&](FSMState& object) { object.on_resume(change); };
  if (call_object(entry.id, FSMState::resume_hook, call))
    notify_state(entry.id, Topic::resume, change);
  if (hears_changes && entry.is_leaf)
    tell_changed(machine().chart().states[entry.state].name, change);
}

double HookCaller::test(ActionId guard, const Change& change) {
  return calls.guard(guard).number(change, site(guard));
}

void HookCaller::act(ActionId action, Args args, const Change& change) {
  if (args.empty()) return static_cast<void>(calls.action(action)(change, site(action)));
  struct Showing {
    Args& shown;
    ~Showing() { shown = {}; }
  };
  const Showing showing{machine().stepper.state.work().args = args};
  calls.action(action)(change, site(action));
}

void HookCaller::receive(const Command::HostEvent& event, Args values, const Change& change) {
  EventStore& store = machine().stepper.state.work().store;
  const Lease record(store, store.acquire(PendingEvent::Kind::sent_by_chart, {event.event}));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& name = machine().agent().chart().host_fields[event.data[i].place];
    if (name.empty()) {
      record->data.assign(values[i]);
    } else {
      record->data.add_field(name, values[i]);
    }
  }
  notify_machine(Topic::host_event,
                 Change{change.from, change.to, event.event, record->data.view()});
}

bool HookCaller::can_exit(const Vertex& state) {
  FSMState* object = table.object_with(state.name.id(), FSMState::can_exit_hook);
  return object == nullptr || object->can_exit();
}

void HookCaller::log(std::string_view text) { notify_machine(Topic::log, text); }

void HookCaller::ignored(const Change& change) { notify_machine(Topic::ignored, change); }

void HookCaller::stopped() { machine().finish_stop(); }
void HookCaller::between_steps() { machine().editor().apply_deferred(); }

}  // namespace fsm::detail
