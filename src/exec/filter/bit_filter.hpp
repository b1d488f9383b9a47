// The bit filter makes each distinct comparison of the chart for every agent, and keeps the results
// as a *plane* of bits. Joining them into guards then takes one instruction for hundreds of agents.
// So its cost follows the size of the chart, and hardly the size of one guard. Arithmetic and
// random numbers are worked out only for the agents whom the other comparisons leave in doubt.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "columns/batch.hpp"
#include "columns/columns.hpp"
#include "exec/filter/checks.hpp"

namespace fsm::detail {

struct BitFilter {
  /// The words of a plane, which covers a chunk.
  static constexpr std::size_t plane_words = chunk_size / group_size;
  /// Where a plane begins in `planes`.
  using Plane = std::uint16_t;
  static constexpr Plane never_set = 0;

  /// For each leaf, or run of leaves, there are its wake clauses, and then one that is true there.
  struct Factor {
    enum class Ends : std::uint8_t { nothing, clause, leaf };

    Plane plane;
    bool negated;
    Ends ends = Ends::nothing;
  };

  /// `value op constant`
  struct Comparison {
    Plane plane;
    Op op;
    double constant;
  };

  /// A derived value.
  struct Number {
    Expr expression;
    std::vector<Comparison> comparisons;
    /// It is itself a comparison, and the only thing asked is whether that holds.
    bool is_comparison = false;
    std::vector<Factor> needed_by{};  ///< True of the agents that it matters to.
    /// Working it out for one listed agent costs as much as for this many in a row.
    std::size_t rows_per_gather = 0;
    int chunks_for_all = 0;  ///< Working memory.
  };

  /// A column of floats or doubles, which is tested as it is.
  struct Reals {
    /// `low <= value <= high`, for bounds of the column's type.
    struct Bounds {
      Plane plane;
      double low;
      double high;
      // So that a kernel need not convert them for each group.
      float float_low = static_cast<float>(low);
      float float_high = static_cast<float>(high);
    };
    /// `value < other`, or `<=`, for a column of the same type.
    struct Order {
      Plane plane;
      bool is_strict;
      const void* other;
    };

    const void* values;
    bool are_floats;
    std::vector<Bounds> at_least{};
    std::vector<Bounds> at_most{};
    std::vector<Bounds> between{};
    std::vector<Order> orders{};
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
    std::vector<Range> ranges{};
    /// Moments, for which each `low` counts from the clock, also have ranges without a lower end.
    bool are_moments = false;
    std::vector<Range> before{};
    bool are_small_nodes = false;  ///< A lane of a chart with fewer than 256 states.
  };

  /// An atom that holds for all agents or for none.
  struct Uniform {
    Plane plane;
    Atom atom;
  };

  /// `source op bound`, for a bound that is the same for all. The plane of `!=` has that of `==`.
  struct Moving {
    Source source;
    Op op;
    Expr bound;
    Expr tolerance;
    Plane plane = never_set;
    // One of these is its test.
    Reals::Bounds* bounds = nullptr;
    Range* range = nullptr;
  };

  std::vector<Uniform> uniform;
  std::vector<Moving> moving;
  std::vector<Number> numbers;
  std::vector<Reals> reals;
  std::vector<Integers> integers;
  std::vector<Factor> factors;
  /// By source, lowest key and highest key.
  std::map<std::tuple<std::uint32_t, std::int64_t, std::int64_t>, Plane> atoms;
  std::size_t cost = 0;

  Column<std::uint64_t> planes;  ///< Working memory.
};

/// Nothing if it would cost more than `budget`, in the units of RangeFilter::cost.
[[nodiscard]] std::optional<BitFilter> plan_bit_filter(const CompiledChart& chart,
                                                       const std::vector<Check>& checks,
                                                       const Columns& columns, std::size_t budget);

}  // namespace fsm::detail
