// The sieve finds the agents that an update changes, for a chart whose guards are elaborate but
// make few distinct comparisons in all.
//
// It makes each comparison for every agent, and keeps the results as a *plane* of bits. Joining
// them into guards then takes one instruction for hundreds of agents. So unlike that of the screen,
// its cost follows the size of the chart, and hardly the size of one guard.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "crowd/batch.hpp"
#include "crowd/columns.hpp"

namespace fsm::detail {

struct Sieve {
  /// The words of a plane, which covers a chunk.
  static constexpr std::size_t plane_words = chunk_size / group_size;
  /// Where a plane begins in `planes`. The first is never set.
  using Plane = std::uint16_t;

  /// `value op constant`
  struct Comparison {
    Plane plane;
    Op op;
    double constant;
  };

  /// A variable or a derived value that is compared as a number.
  struct Number {
    Source source;
    std::vector<Comparison> comparisons;
    /// It is itself a comparison, and the only thing asked is whether that holds.
    bool is_comparison = false;
  };

  /// `(value & mask) - low < count`, in unsigned arithmetic of the value's size.
  struct Range {
    Plane plane;
    std::uint64_t low;
    std::uint64_t count;
    std::uint64_t mask = ~std::uint64_t{0};
  };

  /// A column of whole numbers, which is tested as it is.
  struct Integers {
    const void* values;
    std::size_t value_size;
    bool are_moments;  ///< Each `low` counts from the clock.
    std::vector<Range> ranges;
  };

  /// For each leaf there are its wake clauses, and then one that is true in that leaf.
  struct Factor {
    enum class Ends : std::uint8_t { nothing, clause, leaf };

    Plane plane;
    bool negated;
    Ends ends = Ends::nothing;
  };

  std::vector<Number> numbers;
  std::vector<Integers> integers;
  std::vector<Factor> factors;
  /// For each of the terms of Shortcuts::polled.
  std::vector<Plane> term_planes;

  Column<std::uint64_t> planes;  ///< Working memory.

  /// Says by its position whether a term holds, for an agent of the chunk that was last tested.
  [[nodiscard]] auto results_of(std::uint32_t index) const noexcept {
    return
        [words = &planes[index % chunk_size / group_size], bit = index % group_size,
         places = term_planes.data()](std::size_t term) { return words[places[term]] >> bit & 1; };
  }
};

/// Nothing if it would cost more than `budget`, in passes over a 32-bit value of each agent.
[[nodiscard]] std::optional<Sieve> plan_sieve(const CompiledChart& chart, const Columns& columns,
                                              std::size_t budget);

}  // namespace fsm::detail
