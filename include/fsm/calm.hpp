// For bindings: stepping a machine without calling the library. <fsm/fsm.h> describes how, under
// "calm updates" and "calm events"; these are the parts that it is made of.
#pragma once

#include <fsm/export.h>
#include <fsm/system.hpp>

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

namespace fsm::calm {

/// One call of the host's code.
struct Step {
  enum class Kind : std::uint8_t { update_hook, update_listener, reason_hook, guard };
  /// In place of a next step: the update is not calm after all.
  static constexpr std::uint8_t hand_over = 255;

  void* user = nullptr;
  std::uint16_t from = 0;  ///< The id of the hook's state, or those that a guard is told.
  std::uint16_t to = 0;
  Kind kind = Kind::guard;
  std::uint8_t if_false = hand_over;  ///< The next step, or the number of steps for none.
  std::uint8_t if_true = hand_over;
  // Where the library goes on.
  std::uint8_t call = 0;
  std::uint64_t place = 0;
};

/// Tells the `user` of each step.
struct Users {
  void* (*of_object)(const FSMState&) noexcept;
  void* (*of_listener)(const detail::Callable&) noexcept;
  void* (*of_guard)(const detail::Callable&) noexcept;
};

/// The ticks by which an update advances the clock. Throws Error for a bad `dt`.
[[nodiscard]] FSM_API std::int64_t ticks_of(double dt);

/// Lists what an update does until the machine is next changed. Returns the ticks until the first
/// moment at which that is no longer so, or 0 if there is no such list.
[[nodiscard]] FSM_API std::int64_t list(FSMSystem& machine, const Users& users,
                                        std::vector<Step>& steps);
/// Accounts for the updates that the host has begun since, which together are short of that moment.
FSM_API void advance(FSMSystem& machine, std::int64_t ticks) noexcept;
/// Makes the machine one that is in the middle of the last of these, before a step changes it.
FSM_API void join(FSMSystem& machine, double dt) noexcept;
/// Does the rest of that update, after a step that gave `answer` or else `failure`.
FSM_API void finish(FSMSystem& machine, double dt, const Step& step, bool answer,
                    const std::exception_ptr& failure);
/// The name of a step's guard.
[[nodiscard]] FSM_API ActionName guard_of(FSMSystem& machine, const Step& step) noexcept;

// Calm events.

/// Whose callbacks a route calls next.
struct Visit {
  enum class Kind : std::int32_t { exit, entry, change, action };

  Kind kind = Kind::exit;
  std::int32_t subject = -1;  ///< The id of a state or of an action.
};

/// What one event does in one leaf. All machines of a chart share it.
struct Route {
  const Route* next_row = nullptr;
  const Visit* visits = nullptr;
  std::uint32_t visit_count = 0;  ///< 0 if the event is ignored.
  std::uint32_t involves = 0;
  StateId from = StateId::none;
  StateId to = StateId::none;
};

/// The routes of a machine's leaf, by event. It cannot take those that involve any of `bars`.
struct Row {
  std::span<const Route> routes;
  std::uint32_t bars = 0;
};

/// How far the host has got along the route of an event.
struct Position {
  EventId event = EventId::none;
  std::uint32_t visit = 0;
  bool is_at_listener = false;  ///< The visit's only listener, or its action, has been called.
  // Set by `join`.
  const void* move = nullptr;
  bool had_listeners = false;
};

/// It holds until the machine is next changed, and is empty if the machine is not at rest.
[[nodiscard]] FSM_API Row row_of(FSMSystem& machine);
/// Accounts for the events whose routes the host has since followed to their ends.
FSM_API void take(FSMSystem& machine, std::span<const std::uint8_t> events) noexcept;
/// Makes the machine one that is at this position. False if the row has no such place.
[[nodiscard]] FSM_API bool join(FSMSystem& machine, Position& position) noexcept;
/// The visit of a position that was joined.
[[nodiscard]] FSM_API Visit visit_at(FSMSystem& machine, const Position& position) noexcept;
/// Does the rest of that event, after a callback that returned or else gave `failure`.
FSM_API void finish(FSMSystem& machine, const Position& position, const EventData& data,
                    const std::exception_ptr& failure);

}  // namespace fsm::calm
