// The screen finds the agents that an update might change. It may wake too many, never too few.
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
#include "crowd/columns.hpp"

namespace fsm::detail {

/// Keys are never the lowest int32, so that a range can be empty.
struct ScreenInput {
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
  bool is_per_chunk = false;  ///< `values` begins with the current chunk, not with index 0.
};

/// Two probes for each node.
struct ProbeTable {
  /// A probe is quiet while `key + shift > limit`, with wrapping arithmetic.
  enum Word : std::uint8_t { first_shift, first_limit, second_shift, second_limit };
  struct alignas(16) Row : std::array<std::int32_t, 4> {};

  std::vector<Row> rows;
  /// The inputs of the two probes, the second's in the upper half.
  std::vector<std::int32_t> inputs;

  /// The same by word, if there are so few nodes that a word's values fit a vector register.
  static constexpr std::size_t register_nodes = 16;
  std::array<std::array<std::int32_t, register_nodes>, 5> by_word{};
};

/// One table applied to one lane.
struct ScreenPass {
  const Node* lane = nullptr;
  std::size_t table = 0;
  bool needs_both = false;  ///< An agent wakes if both probes do; else if either does.
  /// For each probe: the inputs that it reads for any leaf of this lane.
  std::array<std::vector<std::int32_t>, 2> inputs;
};

struct Screen {
  /// Agents whose keys are in the first-level cache at one time.
  static constexpr std::size_t block_size = 512;

  std::vector<ScreenInput> inputs;
  std::vector<ProbeTable> tables;
  std::vector<ScreenPass> passes;
  Column<std::int32_t> keys;  ///< Working memory: a block for each input.
};

/// Packs the chart's wake clauses into probes.
[[nodiscard]] Screen plan_screen(const CompiledChart& chart, const Columns& columns);

}  // namespace fsm::detail
