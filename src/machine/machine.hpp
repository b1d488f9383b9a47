#pragma once

#include <fsm/system.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "exec/scalar/stepper.hpp"
#include "machine/editor.hpp"
#include "machine/hook_caller.hpp"
#include "machine/host_ties.hpp"
#include "machine/lazy_inbox.hpp"
#include "machine/machine_tables.hpp"

namespace fsm::detail {

/// What fast_path.hpp and fast_update.hpp keep from one call to the next.
struct FastPathCache {
  /// Which of the host's code an update runs before the guards.
  enum CalmHooks : std::uint8_t { listener = 1, on_update = 2, reason = 4, had_listeners = 8 };

  std::shared_ptr<const MachineTables> tables;  ///< It keeps their chart alive.
  involves::Bits bars_jump = 0;  ///< A move that involves any of these is more than a jump.
  involves::Bits bars_hop = 0;   ///< Or more than a hop, and the Stepper may have to take it.
  /// While the machine is at rest with one leaf, the tables' slots have its moves for `events`
  /// events from `row` on.
  std::uint32_t row = 0;
  std::uint16_t events = 0;

  // An update that ends before `calm_until`, in the same leaf, only calls `calm_hooks` of
  // `calm_target` and asks the tables' tests from `calm_tests` on. A jump need not end that, since
  // it can only put delays off.
  std::uint16_t calm_tests = 0;
  Ticks calm_until = 0;
  union {
    FSMState* object;
    const Callable* listener;
  } calm_target{};
  std::uint8_t calm_hooks = 0;

  bool is_at_rest = false;     ///< Started and linked, with nothing queued.
  bool can_update = false;     ///< At rest, and with nothing waiting.
  bool has_table = false;      ///< The HookTable has a place for each state.
  bool shows_ignored = false;  ///< The FSMSystem is told which events it can ignore by itself.
};

/// What stands behind an FSMSystem: its parts, and the calls that take it through the Stepper.
class Machine {
 public:
  Machine(FSMSystem& system, const std::shared_ptr<const CompiledChart>& chart,
          const SystemOptions& options);

  [[nodiscard]] static Machine& of(const FSMSystem& system) noexcept { return *system.machine_; }
  [[nodiscard]] FSMSystem& system() const noexcept { return *hooks.system; }
  void move_to(FSMSystem& system) noexcept {
    system.ignored_events_ = std::exchange(ignored_events(), 0);
    hooks.system = &system;
    forget_enum();
  }
  /// Keeps the machine of a system that a hook destroys, until the call that is stepping returns.
  void outlive(FSMSystem&& system);
  [[nodiscard]] std::uint64_t& ignored_events() const noexcept { return system().ignored_events_; }
  /// Until the end of the next call through the Stepper.
  void suspend_fast_path() noexcept {
    fast.is_at_rest = fast.can_update = false;
    fast.events = 0;
    ignored_events() = 0;
    end_calm();
  }
  /// A calm update leaves it to this to note the moment.
  void end_calm() noexcept {
    if (std::exchange(fast.calm_until, 0) > 0) stepper.state.progress.moment = agent().clock;
  }
  [[nodiscard]] Agent& agent() noexcept { return stepper.agent(); }
  [[nodiscard]] HostTies& own_ties() { return extras().ties; }
  [[nodiscard]] const HostTies& ties() const noexcept { return extras_ ? extras_->ties : no_ties; }
  [[nodiscard]] const ErrorOutlet& errors() const noexcept { return ties().errors; }
  [[nodiscard]] AgentId agent_id() const noexcept { return extras_ ? extras_->agent_id : 0; }
  /// After this, `set_agent_id` cannot fail.
  void make_room_for(AgentId id) {
    if (id != 0) extras();
  }
  void set_agent_id(AgentId id) {
    if (id != agent_id()) extras().agent_id = id;
  }
  [[nodiscard]] Inbox& open_inbox() { return inbox.get(making_inbox); }
  [[nodiscard]] LazyInbox::Hold hold_inbox() { return {inbox, making_inbox}; }
  /// Null ends the trace.
  void set_recorder(std::unique_ptr<Recorder> recorder);
  /// Kept between saves, for its memory.
  [[nodiscard]] Snapshot& object_bytes() { return extras().object_bytes; }

  // The chart that it runs, and the edits to it.

  [[nodiscard]] const CompiledChart& chart() const noexcept { return stepper.chart(); }
  [[nodiscard]] const MachineTables& tables() const noexcept { return *fast.tables; }
  [[nodiscard]] Editor& editor() {
    return find_editor() != nullptr ? *extras_->editor : make_editor();
  }
  /// These three include the edits.
  [[nodiscard]] const Definition& definition() const noexcept {
    const Definition* edited = edits();
    return edited != nullptr ? *edited : chart().definition;
  }
  [[nodiscard]] const NameTable& event_names() const noexcept {
    const Editor* own = find_editor();
    return own != nullptr ? own->event_names(definition()) : chart().definition.event_names();
  }
  [[nodiscard]] std::shared_ptr<const CompiledChart> compiled();
  [[nodiscard]] EventName event_name(const EventRef& event);
  EventName add_late_event(const Name& event) { return editor().add_late_event(event); }
  void adopt_draft();
  /// The same, after looking up the calls of the machine as it is built now.
  void commit();

  // State objects.

  FSMState& add_state(Name name, const StateOptions& options, std::unique_ptr<FSMState> object,
                      unsigned overridden);
  FSMState& attach(StateName state, std::unique_ptr<FSMState> object, unsigned overridden);

  // Calls that step.

  Outcome fire(const Event& event);
  Outcome change_state(StateId target, Force force, Manner manner = Manner::plain);
  void send(const Event& event, Ticks delay, std::string_view id);
  void update(double dt, Ticks until);
  void start();
  void stop();
  [[nodiscard]] bool can_fire(const Event& event);
  /// Runs `steps` as one call of the Stepper, without compiling edits first.
  template <class Steps>
  void step_as_is(const Steps& steps) {
    suspend_fast_path();
    stepper.call(steps);
    end_call();
  }
  /// Resets what the Stepper does not know of.
  void finish_stop();
  /// Whether the call comes from a hook. What it leaves to be done is then more than the fast path
  /// expects.
  [[nodiscard]] bool is_reentered() noexcept {
    if (stepper.state.is_stepping) suspend_fast_path();
    return stepper.state.is_stepping;
  }
  /// Frees what was removed or replaced, unless a hook is running. It must be the last use of the
  /// machine in its call.
  void tidy_up() noexcept;

  // What a calm update reads lies together, from the end of the first to the start of the last.
  HookCaller hooks;
  LazyInbox inbox;
  [[no_unique_address]] FastPathCache fast;
  bool is_paused = false;
  SpinLock making_inbox;       ///< Here, where it takes no room.
  bool is_linked : 1 = false;  ///< No edit is waiting, and the chart's calls are bound.
  bool is_untidy : 1 = false;  ///< A hook left something to be freed after the call.
  bool was_started : 1 = false;
  Stepper stepper;

  std::uint64_t seed;

 private:
  /// What most machines never need.
  struct Extras {
    HostTies ties;
    std::unique_ptr<Editor> editor;
    AgentId agent_id = 0;
    std::optional<FSMSystem> destroyed_system;
    std::unique_ptr<Recorder> recorder;
    Snapshot object_bytes;
  };

  Extras& extras() { return extras_ ? *extras_ : make_extras(); }
  Extras& make_extras();
  [[nodiscard]] Editor* find_editor() const noexcept {
    return extras_ ? extras_->editor.get() : nullptr;
  }
  Editor& make_editor();
  /// Null while there are none to compile.
  [[nodiscard]] const Definition* edits() const noexcept {
    return find_editor() != nullptr ? extras_->editor->edited() : nullptr;
  }
  void forget_enum() noexcept { system().enum_ids_ = &FSMSystem::no_enum; }
  void drop_idle_editor() noexcept;
  void link(const CompiledChart& chart);
  static std::span<const Transition> own_transitions(const FSMState& object) noexcept;
  FSMState& install(StateName state, std::unique_ptr<FSMState> object, unsigned overridden);
  template <class Steps>
  void step(const Steps& steps);
  void begin();
  void deliver_posts();
  void zero_clock_if_stopped() noexcept;
  void end_call();

  std::unique_ptr<Extras> extras_;
};

}  // namespace fsm::detail
