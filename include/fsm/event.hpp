// What goes into a step and what comes out of it.
#pragma once

#include <fsm/name.hpp>

#include <any>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string_view>
#include <utility>

namespace fsm {

/// Any std::chrono duration converts to it: `2s`, `250ms`.
using Seconds = std::chrono::duration<double>;

/// What became of an event or a direct change.
enum class Outcome : std::uint8_t {
  handled,   ///< A transition took it.
  ignored,   ///< No transition takes it in the active states.
  queued,    ///< It came from a hook, and is handled after the current step.
  waiting,   ///< Its transition waits for a state that must finish.
  refused,   ///< A direct change to a state that is active or not allowed.
  deferred,  ///< Nothing took it, and an active state keeps it for later.
};

/// Whether a direct change waits for states that must finish.
enum class Force : bool { no, yes };

/// Whether a direct change restarts a state that is active.
enum class Reenter : bool { no, yes };

/// A named number: `_event.data.amount` in an expression.
struct Field {
  std::string_view name;
  double value = 0;
};

/// What an event carries. It only views its fields; the library copies them when it keeps the
/// event.
///
///     guard.fire("heal", 20);
///     guard.fire("hit", {{"amount", 5}, {"angle", 90}});
///     guard.fire("see", fsm::EventData().with(&player));
struct EventData {
  /// What a number reads as when the event does not carry it, like `undefined` in ECMAScript.
  static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

  EventData() = default;
  EventData(double number) : value(number) {}
  EventData(std::span<const Field> named) : fields(named) {}
  EventData(std::initializer_list<Field> named) : fields(named.begin(), named.size()) {}

  /// Adds a host object, for hooks to read with std::any_cast.
  [[nodiscard]] EventData with(std::any host_object) && {
    object = std::move(host_object);
    return std::move(*this);
  }

  [[nodiscard]] double operator[](std::string_view name) const noexcept {
    for (const Field& field : fields) {
      if (field.name == name) return field.value;
    }
    return missing;
  }

  double value = missing;  ///< `_event.data`
  std::span<const Field> fields;
  std::any object;
};

/// For bindings: a value as plain bytes. Where an event's object is a `const EventBytes*`, the
/// library copies the bytes to keep the event, and saves them with it.
struct EventBytes {
  std::span<const std::byte> view;

  /// Null unless the event carries any.
  [[nodiscard]] static const EventBytes* of(const EventData& data) noexcept {
    if (!data.object.has_value()) return nullptr;
    const auto* bytes = std::any_cast<const EventBytes*>(&data.object);
    return bytes != nullptr ? *bytes : nullptr;
  }
};

/// What a hook is told. `data` is valid until the hook returns.
struct Change {
  StateName from;   ///< The first leaf that the transition leaves; empty on starting.
  StateName to;     ///< The first leaf that it enters; empty on stopping.
  EventName event;  ///< Empty for polled and immediate transitions and for direct changes.
  const EventData& data;
};

/// A transition or a direct change that waits for a state to finish.
struct WaitingChange {
  TransitionId transition = TransitionId::none;  ///< None for a direct change.
  StateName from;                                ///< Empty for the machine's own transitions.
  StateName to;
  EventName event;
};

}  // namespace fsm
