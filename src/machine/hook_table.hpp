#pragma once

#include <fsm/state.hpp>
#include <fsm/system.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "machine/compact_array.hpp"
#include "machine/discards.hpp"
#include "support/ids.hpp"

namespace fsm::detail {

enum class Topic : std::uint8_t {
  enter,
  exit,
  suspend,
  resume,
  update,
  change,
  ignored,
  log,
  host_event,
  removed
};

/// Listeners are chained in the order added. A link is a place in their array plus one, or 0.
using ListenerLink = std::uint32_t;
inline constexpr int link_bits = 24;

struct Listener {
  Callable call;
  ListenerId id = ListenerId::none;
  ListenerLink next : link_bits = 0;
  std::uint32_t topic : 8 = 0;

  [[nodiscard]] bool is(Topic wanted) const noexcept { return topic == std::uint32_t(wanted); }
};

struct StateHooks {
  std::unique_ptr<FSMState> object;
  ListenerLink on_update = 0;
  std::uint32_t used : 8 = 0;              ///< The object's FSMState::Hooks.
  ListenerLink on_change : link_bits = 0;  ///< To entering, exiting, suspending and resuming.

  [[nodiscard]] bool has_listeners() const noexcept { return on_update != 0 || on_change != 0; }
};

/// A machine's state objects and listeners. What is removed is only freed by `sweep`, since it may
/// be running.
class HookTable {
 public:
  /// Null if the state has none. Valid until the next `at`.
  [[nodiscard]] const StateHooks* find(StateId state) const noexcept {
    return index_of(state) < states_.size() ? &states_[index_of(state)] : nullptr;
  }
  [[nodiscard]] StateHooks& at(StateId state);
  /// Has a place for each of so many states.
  void cover(std::size_t states) { states_.grow_to(states, 0); }
  /// Null unless the state has an object that uses the hook.
  [[nodiscard]] FSMState* object_with(StateId state, FSMState::Hooks hook) const noexcept {
    const StateHooks* hooks = find(state);
    return hooks != nullptr && (hooks->used & hook) != 0 ? hooks->object.get() : nullptr;
  }
  /// For an id below `size`.
  [[nodiscard]] const StateHooks& operator[](StateId state) const noexcept {
    return states_[index_of(state)];
  }
  [[nodiscard]] std::size_t size() const noexcept { return states_.size(); }
  /// The listeners to the machine as a whole.
  [[nodiscard]] ListenerLink listeners() const noexcept { return on_machine_; }
  /// That of the next listener to be added.
  [[nodiscard]] ListenerId next_id() const noexcept { return next_id_; }
  /// Valid until the next `listen`.
  [[nodiscard]] const Listener& listener(ListenerLink link) const noexcept {
    return listeners_[link - 1];
  }

  /// For the machine if `state` is none. `running` is as for a CompactArray.
  ListenerId listen(StateId state, Topic topic, Callable call, Discards* running);
  bool unlisten(ListenerId id) noexcept;
  /// Takes the state's object away.
  void retire(StateId state);
  /// Runs `remove`, and then takes away the states' objects and listeners. It changes nothing if it
  /// throws.
  void retire_after(std::span<const StateId> states, const std::function<void()>& remove);
  /// Says whether there was anything.
  bool sweep(Discards& discards) noexcept;
  /// What `sweep` is to hand over.
  [[nodiscard]] Discards& retired() noexcept { return retired_; }
  /// Gives back the room for growth. No listener may be running.
  void fit() {
    states_.fit();
    listeners_.fit();
  }

  /// Visits the listeners to a topic, from `first` on, whose ids are below `end`.
  template <class Visit>
  void each(ListenerLink first, Topic topic, ListenerId end, const Visit& visit) const {
    for (ListenerLink link = first; link != 0; link = listener(link).next) {
      if (listener(link).is(topic) && listener(link).id < end) visit(link);
    }
  }

 private:
  ListenerLink free_place(std::size_t room, Discards* running);
  /// These two return the chain's new first link.
  ListenerLink append(ListenerLink first, ListenerLink added) noexcept;
  ListenerLink sweep_chain(ListenerLink first, Discards& discards) noexcept;

  CompactArray<StateHooks> states_;  // By id.
  CompactArray<Listener> listeners_;
  Discards retired_;
  ListenerId next_id_{0};
  ListenerLink on_machine_ : link_bits = 0;
  std::uint32_t has_removed_ : 1 = 0;
  std::uint32_t has_free_ : 1 = 0;  // Some listener's place may be empty.
};

}  // namespace fsm::detail
