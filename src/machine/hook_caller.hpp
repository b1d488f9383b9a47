#pragma once

#include <string_view>

#include "machine/call_table.hpp"
#include "machine/hook_table.hpp"
#include "machine/machine_tables.hpp"
#include "rules/host.hpp"
#include "rules/selection.hpp"

namespace fsm::detail {

/// Calls a machine's state objects, listeners and bound callables, and knows which kinds there are.
class HookCaller final : public Host {
 public:
  explicit HookCaller(FSMSystem& own) noexcept : system(&own) {}

  /// The state's place in the table, which then has one for every state.
  [[nodiscard]] StateHooks& place_of(StateId state);
  /// Notes what a state has gained in the table or, for none, the machine.
  void note(StateId state) noexcept;
  /// Notes all that is in the table, and forgets what no longer is.
  void note_all() noexcept;
  /// Null unless one of the host's callables may be running. What it gets is freed after the call.
  [[nodiscard]] Discards* if_running() noexcept;
  ListenerId listen(StateId state, Topic topic, Callable call);
  void sweep(Discards& discards) noexcept;

  /// The listeners to changes hear of the state if it is `leaf`.
  FSM_NOINLINE void tell_entered(StateId state, StateName leaf, const Change& change) noexcept;
  FSM_NOINLINE void tell_exited(StateId state, const Change& change) noexcept;
  void tell_changed(StateName leaf, const Change& change) noexcept;

  void updated(const Vertex& state, double dt) override {
    const StateId id = state.name.id();
    if (call_object(id, FSMState::update_hook, [&](FSMState& object) { object.on_update(dt); }))
      notify(table[id].on_update, Topic::update, id, dt, table.next_id());
  }
  /// Calls the listeners to a topic, from `first` on, whose ids are below `end`.
  void notify(ListenerLink first, Topic topic, StateId state, Callable::Argument argument,
              ListenerId end) noexcept {
    table.each(first, topic, end, [&](ListenerLink link) {
      guarded([&] { table.listener(link).call(argument, site(state)); });
    });
  }
  template <class Id>
  [[nodiscard]] CallSite site(Id subject) const noexcept {
    return {context, static_cast<std::int32_t>(subject)};
  }
  void reason(const Vertex& state) override {
    call_object(state.name.id(), FSMState::reason_hook, [](FSMState& object) { object.reason(); });
  }
  [[nodiscard]] bool has_can_exit(StateId state) noexcept override {
    return table.object_with(state, FSMState::can_exit_hook) != nullptr;
  }

  /// Asks a guard that is bound. What it throws becomes the step's failure.
  [[nodiscard]] FSM_INLINE Answer ask(ActionId guard, const Change& change) noexcept {
    Answer answer = Answer::failed;
    guarded([&] { answer = calls.guard(guard)(change, site(guard)) ? Answer::yes : Answer::no; });
    return answer;
  }

  /// As StepState::guarded, but it reaches for the machine only if the hook throws.
  template <class Hook>
  void guarded(const Hook& hook) noexcept {
    try {
      hook();
    } catch (...) {
      keep_failure();
    }
  }

  bool hears_changes = false;  ///< The machine has a listener to them.
  bool has_saving_objects = false;
  bool updates_parents = false;  ///< A state with children has a hook or a listener for updates.
  bool reasons = false;
  involves::Bits heard = 0;     ///< A move that involves none of these calls nothing.
  involves::Bits refusing = 0;  ///< The states that have a `can_exit`.
  FSMSystem* system;
  HookTable table;
  CallTable calls;
  void* context = nullptr;

 private:
  double test(ActionId guard, const Change& change) override;
  void act(ActionId action, Args args, const Change& change) override;
  void receive(const Command::HostEvent& event, Args values, const Change& change) override;
  void log(std::string_view text) override;
  void entered(const Entry& entry, const Change& change) noexcept override;
  void exited(const Exit& exit, const Change& change) noexcept override;
  void suspended(const Exit& exit, const Change& change) noexcept override;
  void resumed(const Entry& entry, const Change& change) noexcept override;
  bool can_exit(const Vertex& state) override;
  void ignored(const Change& change) override;
  void stopped() override;
  void between_steps() override;

  void add_to_flags(StateId state) noexcept;
  void conclude_notes() noexcept;
  void keep_failure() noexcept;

  void notify_machine(Topic topic, Callable::Argument argument) noexcept {
    notify(table.listeners(), topic, StateId::none, argument, table.next_id());
  }
  FSM_NOINLINE void notify_state(StateId state, Topic topic, const Change& change) noexcept;
  /// Calls the state's object if it uses the hook, and says whether the state had listeners.
  template <class Call>
  bool call_object(StateId state, FSMState::Hooks hook, const Call& call) noexcept {
    const StateHooks* hooks = table.find(state);
    if (hooks == nullptr) return false;
    const bool had_listeners = hooks->has_listeners();
    if ((hooks->used & hook) != 0) guarded([&] { call(*hooks->object); });
    return had_listeners;
  }
  [[nodiscard]] Machine& machine() const noexcept;
};

}  // namespace fsm::detail
