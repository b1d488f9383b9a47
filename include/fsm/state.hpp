#pragma once

#include <fsm/export.h>
#include <fsm/event.hpp>
#include <fsm/options.hpp>
#include <fsm/snapshot.hpp>
#include <fsm/type_key.hpp>

#include <concepts>
#include <cstdint>
#include <vector>

namespace fsm {

class FSMSystem;
namespace detail {
class Machine;
}

/// The behaviour of one state. Derive from it, override the hooks that you need, and give it to
/// FSMSystem::add_state or FSMSystem::attach, which owns it from then on.
///
/// Hooks run inside the step. What they fire is queued, and what they edit takes effect when the
/// step is over. If one throws, the step still runs to its end before the caller gets the
/// exception.
class FSM_API FSMState {
 public:
  FSMState() = default;
  FSMState(const FSMState&) = delete;
  FSMState& operator=(const FSMState&) = delete;
  virtual ~FSMState() {
    if (!name_) delete unregistered_;
  }

  virtual void on_enter(const Change& /*change*/) {}
  /// Acts, once per update while the state is active. `dt` is in seconds.
  virtual void on_update(double /*dt*/) {}
  /// Decides whether to leave, after every active state has acted.
  virtual void reason() {}
  /// While this is false, transitions out of the state wait, unless they are forced.
  [[nodiscard]] virtual bool can_exit() const { return true; }
  virtual void on_exit(const Change& /*change*/) {}
  /// In place of `on_exit` and `on_enter`, when a push interrupts the state and a pop ends that.
  virtual void on_suspend(const Change& /*change*/) {}
  virtual void on_resume(const Change& /*change*/) {}

  /// Appends the object's own part of a snapshot to `bytes`, which is empty.
  virtual void save(Snapshot& /*bytes*/) const {}
  /// Takes back what `save` gave. If it throws, the machine and its other objects stay as they
  /// were.
  virtual void restore(SnapshotView /*bytes*/) {}

  // The state's own transitions. These also work before it is registered, as in a constructor.

  FSMState& add_transition(Name event, Name target);
  /// `transition.from` is this state.
  FSMState& add_transition(Transition transition);
  /// Removes those that name `event`, and says whether there was one.
  bool remove_transitions_on(Name event);
  bool remove_transitions_to(Name target);
  /// The target of the first transition that names `event`; empty if there is none.
  /// Needs the state to be registered.
  [[nodiscard]] StateName target_of(Name event) const;

  /// Throws Error until the state is registered.
  [[nodiscard]] FSMSystem& system() const;
  /// Empty until the state is registered.
  [[nodiscard]] StateName name() const noexcept { return name_; }
  /// Seconds since the state was entered; 0 while it is not active.
  [[nodiscard]] double time_in_state() const;
  /// The object given to FSMSystem::set_owner. Defined in <fsm/system.hpp>.
  template <class Owner>
  [[nodiscard]] Owner& owner() const;

  /// Null unless the object is an `Interface`. Without RTTI, only those named in Implements count.
  template <class Interface>
  [[nodiscard]] Interface* as() noexcept {
    if constexpr (std::derived_from<FSMState, Interface>) {
      return this;
    } else {
      void* const named = find_interface(detail::key_of_type<const Interface>);
#ifdef __cpp_rtti
      if (named == nullptr) return dynamic_cast<Interface*>(this);
#endif
      return static_cast<Interface*>(named);
    }
  }

  /// Hooks, as bits. Those that a subclass does not override are never called.
  enum Hooks : std::uint8_t {
    enter_hook = 1,
    update_hook = 2,
    reason_hook = 4,
    can_exit_hook = 8,
    exit_hook = 16,
    snapshot_hooks = 32,
    suspend_hook = 64,
    resume_hook = 128,
    all_hooks = 255,
  };

 protected:
  /// For a subclass that knows only at run time which of its hooks do anything.
  explicit FSMState(unsigned used_hooks) : unregistered_(new Unregistered{used_hooks, {}}) {}

 private:
  friend class detail::Machine;

  virtual void* find_interface(detail::TypeKey /*type*/) noexcept { return nullptr; }

  /// What it has to hand to its machine.
  struct Unregistered {
    unsigned hooks = all_hooks;
    std::vector<Transition> transitions;
  };

  // Every state of every machine that is built in code has an object, so these share a place.
  union {
    Unregistered* unregistered_ = nullptr;  // Until it has a name. It is owned, and may be null.
    detail::Machine* machine_;
  };
  StateName name_;
};

/// A state that has these interfaces. FSMSystem::each_active finds them quickly, and without RTTI.
template <class... Interfaces>
class Implements : public FSMState, public Interfaces... {
  void* find_interface(detail::TypeKey type) noexcept final {
    void* found = nullptr;
    const auto offer = [&](detail::TypeKey own, void* self) { found = own == type ? self : found; };
    (offer(detail::key_of_type<const Interfaces>, static_cast<Interfaces*>(this)), ...);
    return found;
  }
};

namespace detail {

/// The hooks that an object of exactly this type overrides.
template <class State>
constexpr unsigned overridden_hooks() {
  using OnChange = void (FSMState::*)(const Change&);
  unsigned hooks = FSMState::all_hooks;
  // clang-format off
  if (requires { { &State::on_enter } -> std::same_as<OnChange>; }) hooks ^= FSMState::enter_hook;
  if (requires { { &State::on_exit } -> std::same_as<OnChange>; }) hooks ^= FSMState::exit_hook;
  if (requires { { &State::on_suspend } -> std::same_as<OnChange>; }) {
    hooks ^= FSMState::suspend_hook;
  }
  if (requires { { &State::on_resume } -> std::same_as<OnChange>; }) hooks ^= FSMState::resume_hook;
  if (requires { { &State::on_update } -> std::same_as<void (FSMState::*)(double)>; }) {
    hooks ^= FSMState::update_hook;
  }
  if (requires { { &State::reason } -> std::same_as<void (FSMState::*)()>; }) {
    hooks ^= FSMState::reason_hook;
  }
  if (requires { { &State::can_exit } -> std::same_as<bool (FSMState::*)() const>; }) {
    hooks ^= FSMState::can_exit_hook;
  }
  if (requires { { &State::save } -> std::same_as<void (FSMState::*)(Snapshot&) const>; }) {
    hooks ^= FSMState::snapshot_hooks;
  }
  // clang-format on
  return hooks;
}

}  // namespace detail
}  // namespace fsm
