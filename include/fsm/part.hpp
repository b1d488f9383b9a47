// One chart, used inside another.
#pragma once

#include <fsm/export.h>
#include <fsm/system.hpp>

#include <concepts>
#include <utility>

namespace fsm {

/// A handle to the state that holds a part, through which names and enum members mean the part's
/// own: `Windup` is `Slam/Windup`. It is valid while its machine lives, even if that is moved.
class FSM_API Part {
 public:
  /// Of the state that holds it.
  [[nodiscard]] StateName name() const noexcept { return name_; }
  [[nodiscard]] FSMSystem& system() const noexcept;

  /// The machine's name for one of the part's, which any of its calls takes.
  [[nodiscard]] StateName state_name(Name state) const { return system().part_state(name_, state); }
  [[nodiscard]] VariableName variable_name(Name variable) const {
    return system().part_variable(name_, variable);
  }
  /// A part that this one uses.
  [[nodiscard]] Part part(Name state) const { return system().part(state_name(state)); }

  // Each of these is the FSMSystem call of the same name.

  template <std::derived_from<FSMState> State, class... Args>
  State& attach(Name state, Args&&... args) const {
    return system().attach<State>(state_name(state), std::forward<Args>(args)...);
  }
  template <std::derived_from<FSMState> State = FSMState>
  [[nodiscard]] State& state(Name state) const {
    return system().state<State>(state_name(state));
  }
  // NOLINTBEGIN(modernize-use-nodiscard): few listeners are ever removed.
  ListenerId on_enter(Name state, Callback<void> listener) const {
    return system().on_enter(state_name(state), std::move(listener));
  }
  ListenerId on_exit(Name state, Callback<void> listener) const {
    return system().on_exit(state_name(state), std::move(listener));
  }
  ListenerId on_update(Name state, UpdateListener listener) const {
    return system().on_update(state_name(state), std::move(listener));
  }
  ListenerId on_suspend(Name state, Callback<void> listener) const {
    return system().on_suspend(state_name(state), std::move(listener));
  }
  ListenerId on_resume(Name state, Callback<void> listener) const {
    return system().on_resume(state_name(state), std::move(listener));
  }
  Outcome change_state(Name target, Force force = Force::no) const {
    return system().change_state(state_name(target), force);
  }
  // NOLINTEND(modernize-use-nodiscard)
  [[nodiscard]] bool is_in(Name state) const { return system().is_in(state_name(state)); }
  [[nodiscard]] double time_in_state(Name state) const {
    return system().time_in_state(state_name(state));
  }
  [[nodiscard]] double get(Name variable) const { return system().get(value_name(variable)); }
  [[nodiscard]] SymbolName get_symbol(Name variable) const {
    return system().get_symbol(value_name(variable));
  }
  void set(Name variable, const SymbolRef& symbol) const {
    system().set(variable_name(variable), symbol);
  }
  void set(Name variable, double value) const { system().set(variable_name(variable), value); }

 private:
  friend class FSMSystem;

  Part(detail::Machine& machine, StateName name) noexcept : machine_(&machine), name_(name) {}

  /// Of a variable or a constant.
  [[nodiscard]] Name value_name(Name own) const;

  detail::Machine* machine_;
  StateName name_;
};

}  // namespace fsm
