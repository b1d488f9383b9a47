// Checks and converts the arguments and results of C calls. A bad argument throws Error.
#pragma once

#include <fsm/fsm.h>
#include <fsm/fsm.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fsm::capi {

/// Throws "`name` problem".
[[noreturn]] void reject(const char* name, std::string_view problem);
[[noreturn]] void reject_id(std::int32_t id, const char* noun);

// Arguments. `name` is the parameter's, for the message.

template <class Pointer>
Pointer required(Pointer pointer, const char* name) {
  if (pointer == nullptr) reject(name, "is null");
  return pointer;
}

/// The place for a result. Take it before doing anything that changes the object.
template <class Value>
Value& output(Value* pointer, const char* name) {
  return *required(pointer, name);
}

inline std::string_view optional_text(const char* text) { return text != nullptr ? text : ""; }

std::uint32_t to_count(std::int32_t count, const char* name);

template <class Element>
std::span<Element> to_span(Element* data, std::int32_t count, const char* name) {
  if (count < 0) reject(name, "has a negative length");
  return {count == 0 ? data : required(data, name), static_cast<std::size_t>(count)};
}

/// Catches the status of a failed look-up. The range of ids is the C++ interface's to check.
template <class Id>
Id to_id(std::int32_t id, const char* noun) {
  if (id < FSM_NONE) [[unlikely]] {
    reject_id(id, noun);
  }
  return Id{id};
}
inline StateId to_state(std::int32_t id) { return to_id<StateId>(id, "state"); }
inline EventId to_event(std::int32_t id) { return to_id<EventId>(id, "event"); }
inline VariableId to_variable(std::int32_t id) { return to_id<VariableId>(id, "variable"); }
inline TransitionId to_transition(std::int32_t id) { return to_id<TransitionId>(id, "transition"); }

inline Name to_event_name(const char* event, std::int32_t is_enum_member) {
  required(event, "event");
  return is_enum_member != 0 ? Name::enum_member(event) : Name(event);
}

inline Force to_force(std::int32_t force) { return force != 0 ? Force::yes : Force::no; }
StateKind to_state_kind(std::int32_t kind);
VariableType to_variable_type(std::int32_t type);

Agents to_agents(const fsm_agent* agents, std::int32_t count);

/// From a list that ends with a null pointer, or is null.
std::vector<std::string> to_names(const char* const* names);

/// The caller's `size` of a struct that can grow.
std::size_t checked_size(const void* sized, std::size_t alignment, const char* name);

/// Reads the struct of a caller whose header may be older or newer than ours. What it lacks is
/// zero, and what it has beyond ours must be.
template <class Sized>
Sized read_sized(const Sized* given, const char* name) {
  Sized known{};
  if (given == nullptr) return known;
  const std::span bytes(reinterpret_cast<const unsigned char*>(given),
                        checked_size(given, alignof(Sized), name));
  const std::size_t shared = std::min(bytes.size(), sizeof known);
  if (std::ranges::any_of(bytes.subspan(shared), [](unsigned char byte) { return byte != 0; })) {
    reject(name, "sets a field that this version of the library lacks, or has a wrong `size`");
  }
  std::memcpy(&known, bytes.data(), shared);
  return known;
}

/// An fsm_event_data as the C++ interface takes it. It allocates only for unusually many fields.
class EventArgument {
 public:
  explicit EventArgument(const fsm_event_data* given) {
    if (given != nullptr) read(*given);
  }
  EventArgument(const EventArgument&) = delete;
  EventArgument& operator=(const EventArgument&) = delete;
  ~EventArgument() = default;

  [[nodiscard]] const EventData& data() const noexcept { return data_; }

 private:
  void read(const fsm_event_data& given);

  std::optional<std::array<Field, 16>> few_fields_;
  std::vector<Field> many_fields_;
  EventBytes bytes_;
  EventData data_;
};

// Results.

/// The first act of a call that makes a handle, so that it is null after any failure.
inline void clear_handle(fsm_handle* handle) noexcept {
  if (handle != nullptr) *handle = 0;
}

template <class Id>
std::int32_t id_of(Named<Id> name) noexcept {
  return static_cast<std::int32_t>(name.id());
}

/// Writes as many converted items as fit, and returns how many there are.
template <class Items, class Element, class Convert>
std::size_t write_list(const Items& items, Element* buffer, std::int32_t capacity,
                       const Convert& convert) {
  const std::span<Element> room = to_span(buffer, capacity, "buffer");
  const std::size_t count = std::min(items.size(), room.size());
  for (std::size_t i = 0; i < count; ++i) room[i] = convert(items[i]);
  return items.size();
}

template <class Id>
std::size_t write_ids(const std::vector<Named<Id>>& names, std::int32_t* ids,
                      std::int32_t capacity) {
  return write_list(names, ids, capacity, id_of<Id>);
}

std::size_t write_waiting(const std::vector<WaitingChange>& waiting, fsm_waiting_change* buffer,
                          std::int32_t capacity);

/// Writes the whole characters that fit, and a null. Returns the full length.
std::size_t write_text(std::string_view text, char* buffer, std::int32_t capacity);

}  // namespace fsm::capi
