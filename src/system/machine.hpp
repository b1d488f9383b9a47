// What stands behind an FSMSystem.
//
//   machine.cpp         calls that step, and the hooks that the step calls
//   machine_edits.cpp   edits, and moving to the chart that they make
//   machine_snapshots.cpp  saving and restoring
#pragma once

#include <fsm/crowd.hpp>
#include <fsm/system.hpp>

#include <any>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "definition/lookup.hpp"
#include "step/host.hpp"
#include "step/inbox.hpp"
#include "step/stepper.hpp"
#include "system/bindings.hpp"
#include "system/hooks.hpp"

namespace fsm::detail {

class Restoration;

class Machine final : private Host {
 public:
  Machine(FSMSystem& system, std::shared_ptr<const CompiledChart> chart,
          const SystemOptions& options);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  [[nodiscard]] FSMSystem& system() const noexcept { return *system_; }
  void move_to(FSMSystem& system) noexcept { system_ = &system; }
  /// Keeps the machine of a system that a hook destroys, until the call that is stepping returns.
  void outlive(FSMSystem&& system);
  /// Destroys the state objects, while their destructors can still use the system.
  void drop_hooks() noexcept { std::exchange(hooks_, {}); }

  [[nodiscard]] Stepper& stepper() noexcept { return stepper_; }
  [[nodiscard]] Agent& agent() noexcept { return stepper_.agent(); }
  /// With the edits that are not compiled yet.
  [[nodiscard]] const Definition& definition() const noexcept {
    return has_draft() ? *workshop_->draft : chart_->definition;
  }
  [[nodiscard]] const NameTable& event_names() const noexcept {
    return workshop_ ? workshop_->events.table(definition()) : chart_->definition.event_names();
  }
  [[nodiscard]] EventName event_name(const EventRef& event);
  EventName add_newcomer(const Name& event);

  // Running.

  Outcome fire(EventId event) {
    if (index_of(event) < silent_events_) {
      if (const Move& move = row_[index_of(event)]; move.is_silent) {
        Agent& own = agent();
        apply_silently(move, own.lanes()[0], own.previous,
                       [&, now = own.clock](Timer timer) { own.timer(timer) = now; });
        row_ = moves_ + move.next_row;
        return move.outcome;
      }
    }
    return fire_aloud(event);
  }
  Outcome fire(const Event& event);
  Outcome change_state(StateId target, Force force);
  void send(const Event& event, Ticks delay, std::string_view id);
  void post(const EventRef& event, const EventData& data);
  void update(double dt);
  void start();
  void stop();
  [[nodiscard]] bool can_fire(const Event& event);
  [[nodiscard]] std::vector<std::any> held_objects();

  // Snapshots.

  [[nodiscard]] Snapshot save();
  [[nodiscard]] std::size_t save(std::span<std::byte> buffer);
  [[nodiscard]] std::uint64_t hash();
  RestoreReport restore(SnapshotView snapshot, const RestoreOptions& options);

  // Editing.

  FSMState& add_state(Name name, const StateOptions& options, std::unique_ptr<FSMState> object,
                      unsigned hooks);
  void remove_state(StateId state);
  void set_initial(const Labels& states);
  TransitionId add_transition(const Transition& transition);
  void remove_transition(TransitionId transition);
  EventId add_event(Name event);
  VariableId add_variable(Name name, double initial, VariableType type);
  [[nodiscard]] std::shared_ptr<const CompiledChart> compiled();

  // Behaviour.

  FSMState& attach(StateName state, std::unique_ptr<FSMState> object, unsigned hooks);
  [[nodiscard]] FSMState& object_of(StateName state);
  ListenerId listen(StateId state, Topic topic, decltype(Listener::call) call);
  bool unlisten(ListenerId listener);
  template <class Result>
  void bind(Name name, Callback<Result> callable) {
    workshop().bindings.bind(name.text(), std::move(callable));
    tidy_up();
  }

  std::any owner;
  std::uint64_t seed = 0;
  bool is_paused = false;

 private:
  /// What only a machine that is edited, binds calls or meets new events needs.
  struct Workshop {
    std::unique_ptr<Definition> draft;  ///< Null while there are no edits to compile.
    std::shared_ptr<const CompiledChart> compiled_draft;
    EventNames events;
    Bindings bindings;
    std::vector<StateId> removals;  ///< Asked for by hooks.
    std::optional<FSMSystem> heir;
    Snapshot object_bytes;
  };

  [[nodiscard]] bool has_draft() const noexcept { return workshop_ && workshop_->draft; }
  Workshop& workshop();
  Inbox& inbox();

  // machine.cpp
  Outcome fire_aloud(EventId event);
  template <class Steps>
  void step(const Steps& steps);
  /// Without compiling edits first.
  template <class Steps>
  void step_as_is(const Steps& steps) {
    routed_events_ = silent_events_ = 0;
    stepper_.call(steps);
    refresh_shortcuts();
    if (is_untidy_ || stepper_.has_failed()) finish_unusual_call();
  }
  void set_identity(std::uint64_t new_seed, AgentId agent) noexcept;
  void refresh_shortcuts() noexcept;
  void finish_unusual_call();
  void tidy_up() noexcept;
  void begin();
  void deliver_posts();

  template <class Callable, class... Args>
  void notify(const Listeners& listeners, Topic topic, const Args&... args);
  template <class Call>
  const Listeners* call_object(const Vertex& state, FSMState::Hooks hook, const Call& call);

  bool test(ActionId guard, const Change& change) override;
  void act(ActionId action, const Change& change) override;
  void log(std::string_view text) override;
  void entered(const Vertex& state, const Change& change) override;
  void exited(const Vertex& state, const Change& change) override;
  void updated(const Vertex& state, double dt) override;
  void reason(const Vertex& state) override;
  bool can_exit(const Vertex& state) override;
  void ignored(const Change& change) override;
  void stopped() override;
  void between_steps() override;

  // machine_edits.cpp
  template <class Edit>
  auto edit(const Edit& change);
  void commit();
  void link(const CompiledChart& chart);
  void adopt_draft();
  void remove_now(StateId state);
  void add_own_transitions(Definition& draft, StateName state, const FSMState& object);
  FSMState& install(StateName state, std::unique_ptr<FSMState> object, unsigned hooks);

  // machine_snapshots.cpp
  void check_between_calls(std::string_view call) const;
  [[nodiscard]] FSMState* saving_object(StateName state) noexcept;
  template <class Use>
  auto with_contents(const Use& use);
  template <class Rest>
  void restore_objects(const Restoration& restoration, const Rest& rest);

  bool is_linked_ = false;  // No edit is waiting, and the chart's calls are bound.
  bool was_started_ = false;
  bool is_heard_ = false;  // Something wants to know of each transition.
  bool hears_ignored_ = false;
  bool has_saving_objects_ = false;
  bool is_untidy_ = false;  // A hook left something to be freed after the call.

  // While the machine is at rest with one leaf, `row_` has its moves for this many events.
  std::uint32_t routed_events_ = 0;
  std::uint32_t silent_events_ = 0;  // The same, or 0 if silent moves would go unheard.
  const Move* row_ = nullptr;
  const Move* moves_ = nullptr;

  std::shared_ptr<const CompiledChart> chart_;
  Stepper stepper_;
  FSMSystem* system_;
  AgentId agent_id_ = 0;
  std::atomic<Inbox*> inbox_ = nullptr;  // Owned; the first thread that needs it makes it.
  std::unique_ptr<Workshop> workshop_;
  Hooks hooks_;
};

}  // namespace fsm::detail
