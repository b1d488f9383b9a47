// The range filter finds the agents that an update might change. It may wake too many, never too
// few.
//
// Each input of the guards is turned into a 32-bit key that keeps its order. A *probe* tests one
// key against a range that it looks up by the agent's leaf. So the cost follows the number of
// probes that one leaf needs, not the size of the chart, and nothing is kept per agent.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <vector>

#include "chart/compiled_chart.hpp"
#include "columns/columns.hpp"

namespace fsm::detail {

/// Keys are never the lowest int32, so that a range can be empty.
struct ProbeInput {
  enum class Kind : std::uint8_t {
    number,   ///< ordered_bits of the upper half, whose last bit is set if any lower one is.
    boolean,  ///< 0 or 1.
    float32,  ///< ordered_bits.
    int32,    ///< Itself.
    timer,    ///< The elapsed ticks, without their last `timer_shift` bits; see `late_key`.
    lane,     ///< The node.
  };

  static constexpr int timer_shift = 16;
  /// Timers beyond this, about two days, have keys from here on, in no order.
  static constexpr std::int32_t late_key = 0x7FFF0000;

  Kind kind;
  const void* values;
  bool is_hosted = false;  ///< As in a VariableColumn.
  bool is_shared = false;
};

/// Four words for each node.
struct NodeTable {
  struct alignas(16) Row : std::array<std::int32_t, 4> {};
  std::vector<Row> rows;

  /// The same by word, if there are so few nodes that a word's values fit two vector registers.
  static constexpr std::size_t register_nodes = 32;
  std::array<std::array<std::int32_t, register_nodes>, 4> by_word{};
  /// And by RangeFilter::slots, to fit one narrow register.
  std::array<std::array<std::int32_t, 8>, 4> by_slot{};
};

/// Two probes, applied to one lane. A probe is quiet while `key + shift > limit`, with wrapping
/// arithmetic; its table has the shift and the limit of the first, then of the second.
struct ProbePass {
  /// Which probes must wake an agent.
  enum class Join : std::uint8_t { either, both, first };

  Join join = Join::either;
  /// The input of each probe, unless that depends on the leaf.
  std::array<std::int32_t, 2> inputs{};
  bool selects = false;
};

struct ProbeLane {
  const Node* leaves = nullptr;
  std::vector<ProbePass> passes;  ///< Each has the table at its position.
  bool selects = false;           ///< Some pass does.
};

struct RangeFilter {
  /// Agents whose keys are in the first-level cache at one time.
  static constexpr std::size_t block_size = 512;
  /// Past these it would cost more than it saves, so it leaves out terms and wakes more agents.
  static constexpr std::size_t max_inputs = 32;
  static constexpr std::size_t max_passes = 8;

  std::vector<ProbeInput> inputs;
  std::vector<NodeTable> tables;
  /// For each node, a byte for each of its probes: the input that it reads.
  NodeTable selectors;
  std::vector<ProbeLane> lanes;
  /// In a small chart, a number below 8 for each node: 0 unless it is a leaf that can wake.
  alignas(16) std::array<std::uint8_t, 16> slots{};
  bool has_slots = false;
  bool has_left_out = false;  ///< Some terms did not fit.

  /// In comparisons of a 32-bit value of each agent.
  [[nodiscard]] std::size_t cost() const noexcept;

  // Working memory.
  Column<std::int32_t> keys;      ///< A block for each input, rounded up to a multiple of four.
  Column<std::int32_t> selected;  ///< A block for each word of `selectors`.
};

/// Packs wake clauses into probes.
[[nodiscard]] RangeFilter plan_range_filter(const CompiledChart& chart, const WakeClauses& clauses,
                                            const Columns& columns);

}  // namespace fsm::detail
