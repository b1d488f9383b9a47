#include "convert.hpp"

#include <utility>

#include "utf8.hpp"

namespace fsm::capi {

static_assert(FSM_NONE == static_cast<int>(StateId::none));

static_assert(FSM_STATE_NORMAL == static_cast<int>(StateKind::normal));
static_assert(FSM_STATE_PARALLEL == static_cast<int>(StateKind::parallel));
static_assert(FSM_STATE_FINAL == static_cast<int>(StateKind::final));
static_assert(FSM_STATE_SHALLOW_HISTORY == static_cast<int>(StateKind::shallow_history));
static_assert(FSM_STATE_DEEP_HISTORY == static_cast<int>(StateKind::deep_history));

static_assert(FSM_TYPE_NUMBER == static_cast<int>(VariableType::number));
static_assert(FSM_TYPE_BOOL == static_cast<int>(VariableType::boolean));
static_assert(FSM_TYPE_FLOAT == static_cast<int>(VariableType::float32));
static_assert(FSM_TYPE_INT == static_cast<int>(VariableType::int32));

static_assert(FSM_HANDLED == static_cast<int>(Outcome::handled));
static_assert(FSM_IGNORED == static_cast<int>(Outcome::ignored));
static_assert(FSM_QUEUED == static_cast<int>(Outcome::queued));
static_assert(FSM_WAITING == static_cast<int>(Outcome::waiting));
static_assert(FSM_REFUSED == static_cast<int>(Outcome::refused));
static_assert(FSM_DEFERRED == static_cast<int>(Outcome::deferred));
static_assert(FSM_CHOOSE_WEIGHTED == static_cast<int>(Choose::weighted));

void reject(const char* name, std::string_view problem) {
  throw Error(ErrorCode::invalid_argument, "`" + std::string(name) + "` " + std::string(problem));
}

void reject_id(std::int32_t id, const char* noun) {
  std::string message = "the " + std::string(noun) + " id " + std::to_string(id);
  if (id < FSM_ERROR_INTERNAL) {
    message += " is out of range";
  } else {
    message += " is the status of a call that failed";
    if (id == FSM_ERROR_UNKNOWN_NAME && fsm_last_status() == id) {
      message.append(": ").append(fsm_last_error());
    }
  }
  throw Error(ErrorCode::invalid_argument, message);
}

std::uint32_t to_count(std::int32_t count, const char* name) {
  if (count < 0) reject(name, "is negative");
  return static_cast<std::uint32_t>(count);
}

StateKind to_state_kind(std::int32_t kind) {
  if (kind < FSM_STATE_NORMAL || kind > FSM_STATE_DEEP_HISTORY) {
    reject("kind", "is no FSM_STATE_ constant");
  }
  return static_cast<StateKind>(kind);
}

VariableType to_variable_type(std::int32_t type) {
  if (type < FSM_TYPE_NUMBER || type > FSM_TYPE_SYMBOL) reject("type", "is no FSM_TYPE_ constant");
  return static_cast<VariableType>(type);
}

Agents to_agents(const fsm_agent* agents, std::int32_t count) {
  if (count != FSM_ALL_AGENTS) return to_span(agents, count, "agents");
  if (agents != nullptr) reject("agents", "must be null with FSM_ALL_AGENTS");
  return {};
}

std::vector<std::string> to_names(const char* const* names) {
  std::vector<std::string> texts;
  for (; names != nullptr && *names != nullptr; ++names) texts.emplace_back(*names);
  return texts;
}

std::size_t checked_size(const void* sized, std::size_t alignment, const char* name) {
  constexpr std::size_t largest_plausible = 1024;
  std::uint32_t size = 0;
  std::memcpy(&size, sized, sizeof size);
  if (size == 0 || size % alignment != 0 || size > largest_plausible) {
    reject(name, "has the `size` " + std::to_string(size) + "; set it to sizeof the struct");
  }
  return size;
}

void EventArgument::read(const fsm_event_data& given) {
  const fsm_event_data data = read_sized(&given, "data");
  const std::span fields = to_span(data.fields, data.field_count, "fields");
  std::span<Field> named;
  if (!fields.empty()) named = few_fields_.emplace();
  if (fields.size() > named.size()) {
    many_fields_.resize(fields.size());
    named = many_fields_;
  }
  std::size_t count = 0;
  for (const fsm_field& field : fields) {
    if (field.name == nullptr) {
      data_.value = field.value;
    } else {
      named[count++] = {field.name, field.value};
    }
  }
  data_.fields = named.first(count);
  if (data.object != nullptr) data_.object = data.object;
  if (data.byte_count == 0) return;
  if (data.object != nullptr) reject("data", "has both an object and bytes");
  if (data.byte_count > limits::event_bytes) {
    throw Error(ErrorCode::limit,
                "an event can carry at most " + std::to_string(limits::event_bytes) + " bytes");
  }
  bytes_.view = {static_cast<const std::byte*>(required(data.bytes, "bytes")),
                 static_cast<std::size_t>(data.byte_count)};
  data_.object = &std::as_const(bytes_);
}

std::size_t write_waiting(const std::vector<WaitingChange>& waiting, fsm_waiting_change* buffer,
                          std::int32_t capacity) {
  return write_list(waiting, buffer, capacity, [](const WaitingChange& change) {
    return fsm_waiting_change{static_cast<std::int32_t>(change.transition), id_of(change.from),
                              id_of(change.to), id_of(change.event)};
  });
}

std::size_t write_text(std::string_view text, char* buffer, std::int32_t capacity) {
  const std::span<char> room = to_span(buffer, capacity, "buffer");
  if (!room.empty()) {
    const std::string_view start = utf8_prefix(text, room.size() - 1);
    room[start.copy(room.data(), start.size())] = '\0';
  }
  return text.size();
}

}  // namespace fsm::capi
