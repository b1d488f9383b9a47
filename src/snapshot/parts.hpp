// The contents of a snapshot: a header, the schema, a column for each part of an Agent, and then
// records for what only some agents have. A machine is laid out like a crowd of one.
#pragma once

#include <fsm/name.hpp>
#include <fsm/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "snapshot/bytes.hpp"
#include "snapshot/schema.hpp"

namespace fsm::detail {

struct Header {
  enum class Kind : std::uint8_t { machine, agent, crowd };

  Kind kind = Kind::machine;
  std::uint8_t is_paused = 0;
  std::uint8_t has_random = 0;
  std::uint8_t unused = 0;
  std::uint32_t count = 1;  ///< Entries in each column.
  std::uint64_t seed = 0;
  AgentId agent = 0;  ///< For a crowd, the first number.
  Ticks clock = 0;
  std::uint32_t timers = 0;  ///< A crowd keeps only the first few.
  std::uint32_t schema_size = 0;
};
static_assert(sizeof(Header) == 40);

enum class RecordTag : std::uint8_t {
  delayed,
  waiting,
  posted,
  object,
  posted_values,
  deferred,
  suspended
};

/// The flags of a saved event.
inline constexpr std::uint8_t event_was_heard = 1;
inline constexpr std::uint8_t event_has_bytes = 2;

/// Finds the parts of a snapshot, and checks only that they lie within it.
class SnapshotParts {
 public:
  /// Throws Error.
  explicit SnapshotParts(SnapshotView snapshot);

  [[nodiscard]] bool is_alive(std::uint32_t index) const noexcept {
    return living == nullptr || (load<std::uint64_t>(living, index / 64) >> index % 64 & 1) != 0;
  }
  [[nodiscard]] AgentId agent(std::uint32_t index) const noexcept {
    if (living == nullptr) return header.agent;
    return AgentId{load<std::uint32_t>(generations, index)} << 32 | (header.agent + index);
  }
  /// The lanes, then the history records, then `previous`.
  [[nodiscard]] const std::byte* node_column(std::size_t column) const noexcept {
    return nodes_ + column * header.count * sizeof(Node);
  }
  [[nodiscard]] const std::byte* previous_column() const noexcept {
    return node_column(size.lanes + size.record_nodes);
  }
  [[nodiscard]] const std::byte* timer_column(Timer timer) const noexcept {
    return timers_ + std::size_t{timer} * header.count * sizeof(Ticks);
  }
  [[nodiscard]] Node node(std::size_t column, std::uint32_t index) const noexcept {
    return load<Node>(node_column(column), index);
  }

  /// Calls `visit(variable, type, column)` for each.
  template <class Visit>
  void each_variable(const Visit& visit) const {
    const std::byte* column = variables_;
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const VariableType type = type_in(types_[i]);
      visit(i, type, column);
      column += entries_of(types_[i]) * size_of(type);
    }
  }
  /// Its column has one entry, however many agents there are.
  [[nodiscard]] bool is_shared(std::size_t variable) const noexcept {
    return is_shared_in(types_[variable]);
  }
  [[nodiscard]] static double value(VariableType type, const std::byte* column,
                                    std::uint32_t index) noexcept;

  bool has_fingerprints = true;
  Header header;
  Dimensions size;
  SnapshotView schema;
  /// A bit for each index. Null, like `generations`, except for a crowd.
  const std::byte* living = nullptr;
  const std::byte* generations = nullptr;
  const std::byte* random = nullptr;  ///< Null if the chart drew no numbers.
  SnapshotView records;

 private:
  [[nodiscard]] std::uint64_t entries_of(std::byte type) const noexcept {
    return is_shared_in(type) ? 1 : header.count;
  }

  SnapshotView types_;
  const std::byte* nodes_ = nullptr;
  const std::byte* timers_ = nullptr;
  const std::byte* variables_ = nullptr;
};

}  // namespace fsm::detail
