#pragma once

#include <fsm/export.h>
#include <fsm/args.hpp>
#include <fsm/callback.hpp>
#include <fsm/catalog.hpp>
#include <fsm/chart.hpp>
#include <fsm/error.hpp>
#include <fsm/snapshot.hpp>
#include <fsm/state.hpp>
#include <fsm/type_key.hpp>

#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace fsm {

class Part;

enum class ListenerId : std::int32_t { none = -1 };

struct SystemOptions {
  /// For `Math.random()`. If omitted it is a fresh one, which FSMSystem::seed() gives back.
  std::optional<std::uint64_t> seed{};
  /// The machine draws the same numbers as the agent with this id in a crowd with the same seed.
  AgentId agent = 0;
  /// Searches the chart for every step, and uses nothing that was worked out in advance. It is
  /// slower and must give the same results, so tests hold the rest of the library to it.
  bool plain_step = false;
};

/// One state machine: the registry of its states, and where it stands.
///
/// It belongs to one thread at a time; only `post` is safe from any. A call that throws has changed
/// nothing, unless the exception arose in a step, which then ran to its end first.
class FSM_API FSMSystem final : public Catalog {
 public:
  explicit FSMSystem(const SystemOptions& options = {});
  /// Shares the chart until the first edit.
  explicit FSMSystem(const Chart& chart, const SystemOptions& options = {});
  /// A machine that was moved from can only be assigned to or destroyed.
  FSMSystem(FSMSystem&& other) noexcept;
  FSMSystem& operator=(FSMSystem&& other) noexcept;
  /// Runs no hook. From inside a hook, the machine goes when the call that is stepping it returns.
  ~FSMSystem() override;

  // Building. All of it also works while the machine runs. Each edit is checked at once, except for
  // the names that it refers to, which may be added later: the next step checks those.

  FSMState& add_state(Name name, const StateOptions& options = {});
  /// Constructs a `State` from `args`.
  template <std::derived_from<FSMState> State, class... Args>
  requires std::constructible_from<State, Args...> State& add_state(Name name, Args&&... args) {
    return add_state<State>(name, StateOptions{}, std::forward<Args>(args)...);
  }
  template <std::derived_from<FSMState> State, class... Args>
  State& add_state(Name name, const StateOptions& options, Args&&... args) {
    return of_class<State>(add_object(name, options,
                                      std::make_unique<State>(std::forward<Args>(args)...),
                                      detail::overridden_hooks<State>()));
  }
  FSMState& add_state(Name name, std::unique_ptr<FSMState> state,
                      const StateOptions& options = {}) {
    return add_object(name, options, std::move(state), FSMState::all_hooks);
  }
  /// Adds a state with a copy of the chart in it, as `fsm:src` does. The variables and constants
  /// that `params` name must be added first. Part is in <fsm/part.hpp>.
  Part mount(Name name, const Chart& chart, const std::vector<Param>& params = {},
             const StateOptions& options = {});
  /// For a state that holds a part, also one from a file.
  [[nodiscard]] Part part(const StateRef& state);
  /// Also removes its descendants and the transitions to and from them. Refused while it is active;
  /// from a hook, that is decided when the step is over.
  void remove_state(const StateRef& state);
  /// Where the machine starts, by default the first state added.
  void set_initial(const Labels& states);

  TransitionId add_transition(const Transition& transition);
  TransitionId add_transition(Name from, Name event, Name to);
  void remove_transition(TransitionId transition);

  /// Declares an event that no transition names, so that firing it is no error.
  EventId add_event(Name event);
  VariableId add_variable(Name name, double initial = 0, VariableType type = VariableType::number);
  /// A variable that holds a symbol.
  VariableId add_variable(Name name, Name symbol);
  /// A variable that only the host sets, and of which a crowd has one for all. `stop` keeps it.
  VariableId add_shared(Name name, double initial = 0, VariableType type = VariableType::number);
  VariableId add_shared(Name name, Name symbol);
  void add_constant(Name name, double value);
  /// Such as `2 * SIGHT`, `'grunt'` or the table `{grunt: 2, archer: 20}`.
  void add_constant(Name name, std::string_view expression);
  /// Declares a symbol that no expression names, so that the host can set it.
  SymbolId add_symbol(Name symbol);

  /// The machine as it is built now, for other machines and for crowds. State objects, callables
  /// and listeners stay here. Throws ChartError if it does not compile.
  [[nodiscard]] Chart chart();

  // Behaviour. None of this is an edit: the chart stays shared.

  /// Gives a state that exists an object constructed from `args`, in place of any that it had.
  template <std::derived_from<FSMState> State, class... Args>
  State& attach(const StateRef& state, Args&&... args) {
    return of_class<State>(attach_object(state,
                                         std::make_unique<State>(std::forward<Args>(args)...),
                                         detail::overridden_hooks<State>()));
  }
  FSMState& attach(const StateRef& state, std::unique_ptr<FSMState> object) {
    return attach_object(state, std::move(object), FSMState::all_hooks);
  }
  /// The object of a state. Throws Error if it is no `State`. Without RTTI, that must be FSMState
  /// or the very class that was given to `add_state<State>` or `attach<State>`.
  template <std::derived_from<FSMState> State = FSMState>
  [[nodiscard]] State& state(const StateRef& state) {
    FSMState& object = object_of(state);
#ifdef __cpp_rtti
    if (auto* found = dynamic_cast<State*>(&object)) return *found;
#else
    if (std::same_as<const State, const FSMState> ||
        has_class(object, detail::key_of_type<const State>))
      return static_cast<State&>(object);
#endif
    throw_wrong_class(state);
  }

  /// What `name()` means in the chart's guards. An unbound call is an error at start.
  void bind_guard(Name name, Callback<bool> guard);
  /// The same for a call that gives a number.
  void bind_number(Name name, Callback<double> number);
  void bind_action(Name name, Callback<void> action);
  /// For a call with arguments, such as `shoot(range, 3)`.
  template <class Action>
  requires(!Hook<Action> && std::invocable<Action&, Args>) void bind_action(Name name,
                                                                            Action action) {
    bind_action(name, [machine = machine_.get(), call = std::move(action)]() mutable {
      call(args_of(*machine));
    });
  }
  /// Those of the action that is running, until it returns. Otherwise there are none.
  [[nodiscard]] Args args() const noexcept { return args_of(*machine_); }

  // Listeners run in the order added, after the state's actions and its object's hook.

  ListenerId on_enter(const StateRef& state, Callback<void> listener);
  ListenerId on_exit(const StateRef& state, Callback<void> listener);
  ListenerId on_suspend(const StateRef& state, Callback<void> listener);
  ListenerId on_resume(const StateRef& state, Callback<void> listener);
  ListenerId on_update(const StateRef& state, UpdateListener listener);
  /// Hears of every leaf entered or resumed, at any depth, as `change.to`.
  ListenerId on_change(Callback<void> listener);
  /// Hears of every event that nothing took, with the current leaf as `change.from`.
  ListenerId on_ignored(Callback<void> listener);
  /// Hears what the chart logs, which is otherwise dropped.
  ListenerId on_log(LogListener listener);
  /// Hears at once of each event that the chart sends to the host, as `change.event` and
  /// `change.data`.
  ListenerId on_host_event(Callback<void> listener);
  /// Says whether there was such a listener.
  bool remove_listener(ListenerId listener);
  /// From now on the calls that step, `post`, `set`, `restore` and `add_transition` give their
  /// Error to this listener and return. It replaces any earlier one, and may be empty.
  void on_error(ErrorListener listener);

  /// The object that every state can reach, such as the character. It is not owned.
  template <class Owner>
  void set_owner(Owner* owner) {
    set_owner_of_type(const_cast<std::remove_cv_t<Owner>*>(owner), detail::key_of_type<Owner>);
  }
  /// `Owner` must be the type given to set_owner.
  template <class Owner>
  [[nodiscard]] Owner& owner() const {
    return *static_cast<Owner*>(owner_of_type(detail::key_of_type<Owner>));
  }

  // Running. A call that steps starts a machine that is not started.

  /// Enters the initial states. A finished machine begins afresh; a running one is left alone.
  void start();
  /// Starts a new or stopped machine in these states, as kept in a database, and runs no action or
  /// hook. Their timers begin now.
  void start_in(const Labels& states);
  /// Runs the exit hooks, then resets variables, history, timers and events to those of a new
  /// machine. The random numbers go on. From a hook, it happens when the step is over.
  void stop();
  /// Makes `update` do nothing until `resume`. `fire` still works.
  void pause() noexcept;
  void resume() noexcept;

  /// Handles the event and all that follows from it.
  Outcome fire(const EventRef& event) {
    return event.is_id() ? fire_known(event.id()) : fire_name(event.name());
  }
  /// These two only spare the look-up most of its work.
  template <NamedEnum Enum>
  Outcome fire(Enum event) {
    constexpr std::uint64_t key = detail::names_of_enum<Enum>.key;
    const std::size_t position = detail::position_of(event);
    if (enum_ids_[0] == key && position < detail::members_of<Enum>.size()) [[likely]] {
      const auto id = static_cast<EventId>(enum_ids_[1 + position]);
      if (id != EventId::none) [[likely]]
        return fire_known(id);
    }
    return fire_member(detail::names_of_enum<Enum>, position);
  }
  template <std::same_as<const char> Char, std::size_t Size>
  requires(Size <= detail::PackedName::max_size) Outcome
      fire(Char (&event)[Size]) {  // NOLINT(*-avoid-c-arrays): a string literal.
    const detail::PackedName packed(event, Size);
    return fire_packed(packed.words[0], packed.words[1], packed.words[2], event);
  }
  Outcome fire(const EventRef& event, const EventData& data);
  /// Queues the event for the next update. Safe from any thread.
  void post(const EventRef& event, const EventData& data = {});
  /// Fires the event once the machine's clock has advanced by `delay`. `id` is for `cancel`.
  void send(const EventRef& event, Seconds delay, std::string_view id = {},
            const EventData& data = {});
  /// Withdraws the delayed events that were sent with this id, by the host or by the chart.
  void cancel(std::string_view id);
  /// Advances the clock by `dt` seconds, runs the active states and takes the polled transitions.
  FSM_HOT void update(double dt);
  void update(Seconds dt) { update(dt.count()); }

  /// Calls `visit(Interface&)` for each active state whose object is one, the outermost first, and
  /// for none while paused. It is no step: what `visit` fires is handled at once, and a state that
  /// this exits is passed over. `visit` must not destroy the machine or the object that it is
  /// given.
  template <class Interface, std::invocable<Interface&> Visit>
  void each_active(Visit visit) {
    const auto offer = [](FSMState& state, void* given) {
      if (auto* found = state.as<Interface>()) std::invoke(*static_cast<Visit*>(given), *found);
    };
    each_active_object(offer, &visit);
  }

  /// Goes to a state without a declared transition.
  Outcome change_state(const StateRef& target, Force force = Force::no);
  Outcome change_state(const StateRef& target, Reenter reenter, Force force = Force::no);
  /// As `change_state`, but it suspends the states that it would exit.
  Outcome push(const StateRef& target, Force force = Force::no);
  /// Exits the state that was pushed last, and resumes what that suspended. Throws Error if nothing
  /// is pushed.
  Outcome pop(Force force = Force::no);
  /// Changes back to `previous()`.
  Outcome revert(Force force = Force::no);
  void clear_waiting() noexcept;

  /// Also reads a constant. A symbol reads as its id.
  [[nodiscard]] double get(const VariableRef& variable) const;
  [[nodiscard]] SymbolName get_symbol(const VariableRef& variable) const;
  /// Never steps the machine.
  void set(const VariableRef& variable, double value);
  void set(const VariableRef& variable, const SymbolRef& symbol);
  /// Draws the next number of `Math.random()`, in [0, 1).
  double random() noexcept;
  /// Begins the random numbers of a new machine with this seed. Before the start, that includes
  /// the initial values that are random.
  void reseed(std::uint64_t seed);

  // Snapshots. None can be made or restored from inside a hook.

  /// Throws Error if an event that the machine keeps has a host object. Edits take effect first.
  [[nodiscard]] Snapshot save();
  /// Returns the size of the snapshot, which is in `buffer` only if it fits. Allocates nothing.
  [[nodiscard]] std::size_t save(std::span<std::byte> buffer);
  /// Takes the snapshot of a machine or of one agent, seed included. Runs no hook but
  /// FSMState::restore. In an edited chart, states, variables and events are matched by name.
  RestoreReport restore(SnapshotView snapshot, const RestoreOptions& options = {});
  /// Equal for two machines whose snapshots would be, host objects aside.
  [[nodiscard]] std::uint64_t hash();

  // Queries.

  /// The first active leaf; empty before the start. A finished machine stays in its final state.
  [[nodiscard]] StateName current() const noexcept;
  /// The active leaves, in document order.
  [[nodiscard]] std::vector<StateName> active() const;
  /// The same with their parents, but none while paused or finished. It writes those that fit, and
  /// returns how many there are.
  std::size_t running_states(std::span<StateId> states) const noexcept;
  /// The leaf that was active before the last change.
  [[nodiscard]] StateName previous() const noexcept;
  /// Whether the state, a leaf or a parent, is active.
  [[nodiscard]] bool is_in(const StateRef& state) const;
  /// Whether an active state has the tag.
  [[nodiscard]] bool has_tag(Name tag) const;
  /// The leaves that pushes have suspended, those of the newest push first.
  [[nodiscard]] std::vector<StateName> suspended() const;
  /// Seconds until the transition's delay runs out; 0 if there is nothing to wait for.
  [[nodiscard]] double time_left(TransitionId transition) const;
  /// Seconds since the state, by default the current one, was entered; 0 if it is not active.
  [[nodiscard]] double time_in_state(const StateRef& state) const;
  [[nodiscard]] double time_in_state() const noexcept;
  /// Seconds since the start.
  [[nodiscard]] double clock() const noexcept;
  /// Whether a transition would take the event now. It calls guards, and changes nothing.
  [[nodiscard]] bool can_fire(const EventRef& event, const EventData& data = {});
  /// The known events that `can_fire`, apart from those that only the chart raises.
  [[nodiscard]] std::vector<EventName> available_events();
  [[nodiscard]] std::vector<WaitingChange> waiting() const;

  [[nodiscard]] bool is_started() const noexcept;
  [[nodiscard]] bool is_finished() const noexcept;
  [[nodiscard]] bool is_paused() const noexcept;
  /// Whether this is being asked from inside one of the machine's hooks.
  [[nodiscard]] bool is_stepping() const noexcept;
  [[nodiscard]] std::uint64_t seed() const noexcept;

  [[nodiscard]] EventName event_name(const EventRef& event) const override;

  // For bindings.

  /// As `add_state`, but the state gets an object only if one is asked for or attached.
  StateId add_state_without_object(Name name, const StateOptions& options = {});
  /// What each CallSite is to carry.
  void set_call_context(void* context) noexcept;
  /// Fires the event only if it is known that no hook will run and nothing will be thrown.
  /// Otherwise it gives nothing, and has done nothing.
  [[nodiscard]] std::optional<Outcome> try_fire(EventId event) noexcept;
  /// The host objects of the events that the machine still keeps: queued, posted, delayed,
  /// deferred or waiting.
  [[nodiscard]] std::vector<std::any> held_objects() const;
  /// False if hooks can only meet the event data that the host gave, since no statement of the
  /// chart raises or sends any, other than to the host.
  [[nodiscard]] bool sends_data() const noexcept;
  /// False if no call of the chart has arguments.
  [[nodiscard]] bool passes_args() const noexcept;

 private:
  friend class detail::Machine;
  friend struct detail::Access;

  [[nodiscard]] const detail::Definition& definition() const noexcept override;
  [[nodiscard]] const detail::NameTable& event_names() const noexcept override;

  FSMState& add_object(Name name, const StateOptions& options, std::unique_ptr<FSMState> object,
                       unsigned hooks);
  FSMState& attach_object(const StateRef& state, std::unique_ptr<FSMState> object, unsigned hooks);
  [[nodiscard]] static Args args_of(const detail::Machine& machine) noexcept;
  FSMState& object_of(const StateRef& state);
  void each_active_object(void (*visit)(FSMState&, void*), void* context);
  [[noreturn]] void throw_wrong_class(const StateRef& state) const;
  template <class State>
  State& of_class(FSMState& object) {
#ifndef __cpp_rtti
    note_class(object, detail::key_of_type<const State>);
#endif
    return static_cast<State&>(object);
  }
  void note_class(const FSMState& object, detail::TypeKey type);
  [[nodiscard]] bool has_class(const FSMState& object, detail::TypeKey type) const noexcept;
  void set_owner_of_type(void* owner, detail::TypeKey type);
  [[nodiscard]] void* owner_of_type(detail::TypeKey type) const;
  [[nodiscard]] bool surely_ignores(EventId event) const noexcept {
    const auto bit = static_cast<std::uint32_t>(event);
    return bit < 64 && (ignored_events_ >> bit & 1) != 0;
  }
  Outcome fire_known(EventId event) {
    return surely_ignores(event) ? Outcome::ignored : fire_id(event);
  }
  FSM_HOT Outcome fire_id(EventId event);
  FSM_HOT Outcome fire_name(const Name& event);
  Outcome fire_member(const detail::EnumNames& names, std::size_t position);
  FSM_HOT Outcome fire_packed(std::uint64_t first, std::uint64_t second, std::uint64_t third,
                              const char* text);

  static constexpr std::uint64_t no_enum = 0;

  std::unique_ptr<detail::Machine> machine_;
  // A bit for each event that the machine would ignore now. Whether a machine with hooks takes an
  // event is a branch that no processor can predict, and a wrong guess costs less the sooner it
  // shows.
  std::uint64_t ignored_events_ = 0;
  // The key of the enum that was last fired, then the event id of each member or none.
  const std::uint64_t* enum_ids_ = &no_enum;
};

template <class Owner>
Owner& FSMState::owner() const {
  return system().owner<Owner>();
}

}  // namespace fsm
