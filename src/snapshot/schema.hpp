// A snapshot describes the chart that saved it, so that an edited chart can read it by name.
#pragma once

#include <fsm/snapshot.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "snapshot/bytes.hpp"
#include "snapshot/fingerprint.hpp"

namespace fsm::detail {

/// Where a transition leads from and to, which survives edits as its id would not. Fingerprints
/// tell apart those that have the same key.
struct EdgeKey {
  enum class Kind : std::uint8_t { direct_change, ordinary, any_state };

  Node source = root;
  Node target = root;  ///< The first, or root.
  Kind kind = Kind::ordinary;
  /// How many earlier ones of the same use have the same key so far. For a direct change, its
  /// Manner.
  std::uint32_t ordinal = 0;

  void write(Writer& out) const;
  /// Throws Error for a node that is not below `node_count`.
  [[nodiscard]] static EdgeKey read(Reader& in, std::size_t node_count);
  [[nodiscard]] static EdgeKey without_ordinal(const Edge& edge) noexcept;

  friend auto operator<=>(const EdgeKey&, const EdgeKey&) = default;
};

/// What is needed to find the columns of a snapshot.
struct Dimensions {
  std::uint32_t states = 0;  ///< With the root.
  std::uint32_t lanes = 0;
  std::uint32_t record_nodes = 0;
  std::uint32_t variables = 0;
};

/// The byte that describes a variable has its type, and this bit if it is shared.
inline constexpr std::byte shared_bit{0x80};
constexpr VariableType type_in(std::byte described) noexcept {
  return static_cast<VariableType>(described & ~shared_bit);
}
constexpr bool is_shared_in(std::byte described) noexcept {
  return (described & shared_bit) != std::byte{};
}

/// Views the snapshot's bytes.
struct Schema {
  struct State {
    std::string_view name;
    Node parent = root;
    Timer timer = no_timer;
    std::uint32_t record = 0;  ///< Where its history record begins.
    std::uint16_t record_size = 0;
    std::uint32_t fingerprint = 0;  ///< Only of one without an id.
  };
  struct Variable {
    std::string_view name;
    VariableType type = VariableType::number;
    bool is_shared = false;
  };
  /// The timer of an `after_expr`.
  struct Deadline {
    EdgeKey edge;
    Timer timer = no_timer;
    Fingerprint fingerprint{};
  };

  bool has_fingerprints = true;  ///< If not, all are zero.
  std::vector<State> states;     ///< By node.
  std::vector<Variable> variables;
  std::vector<std::string_view> symbols;  ///< By id; empty unless a variable holds one.
  std::vector<Deadline> deadlines;
};

[[nodiscard]] std::vector<std::byte> write_schema(const CompiledChart& chart);

// These throw Error for bytes that make no sense.

/// Also gives the types of the variables, a byte each.
[[nodiscard]] Dimensions read_dimensions(SnapshotView schema, SnapshotView& types);
[[nodiscard]] Schema read_schema(SnapshotView schema, bool has_fingerprints);

}  // namespace fsm::detail
