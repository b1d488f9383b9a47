// The loops that use vector instructions, compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "columns/batch.hpp"
#include "exec/filter/bit_filter.hpp"
#include "exec/filter/range_filter.hpp"

namespace fsm::detail {

/// An agent wakes if any of these says so.
struct Wakers {
  const RangeFilter* ranges = nullptr;
  const BitFilter* bits = nullptr;  ///< Its planes are filled.
  std::span<const BitFilter::Factor> factors{};
  Alarms alarms{};
  Ticks clock = 0;
  const std::uint64_t* only = nullptr;  ///< Unless null: a bit for each index that may wake.
};

/// Neighbouring leaves in which a polled round that takes nothing draws equally often.
struct DrawingLeaves {
  Node first;
  Node size;
  std::uint16_t draws;
};

struct Kernels {
  std::string instruction_set;

  // These take a range that begins a group and lies within one chunk. They write the indices that
  // they find in ascending order, and up to group_size more, and return how many they found.

  std::size_t (*wake)(const Wakers& wakers, Batch range, std::uint32_t* found);
  /// The agents whose node in this lane is in [low, end). `only` is as for Wakers.
  std::size_t (*find_in)(const Node* lane, Node low, Node end, Batch range,
                         const std::uint64_t* only, std::uint32_t* found);

  /// For any number of agents from the first on.
  std::uint32_t (*count_in)(const Node* lane, Node low, Node end, std::size_t size);
  /// Writes each node less one.
  void (*number_leaves)(const Node* lane, std::size_t size, StateId* out);

  /// Fills the planes of all but the numbers.
  void (*test_columns)(const BitFilter& filter, Ticks clock, Batch chunk);

  // These do for each agent of a batch what `evaluate` does for one. `out` may be an operand.
  // The operators may go on to the end of a group.

  void (*load)(const VariableColumn& column, Batch batch, double* out);
  /// The values must be ones that the type can hold, before rounding to it.
  void (*store)(const VariableColumn& column, Batch batch, Values values);
  void (*draw)(std::uint64_t* streams, std::size_t size, double* out);
  /// The number that each will draw after `earlier` others.
  void (*foresee)(const std::uint64_t* streams, std::uint32_t earlier, Batch batch, double* out);
  /// Moves each stream on by the draws of its leaf, to the end of the range's last group.
  void (*skip_draws)(std::uint64_t* streams, const Node* leaves,
                     std::span<const DrawingLeaves> runs, Batch range);
  void (*load_times)(const Ticks* moments, Ticks clock, Batch batch, double* out);
  /// False if one is NaN, or is not a value of the type.
  bool (*are_storable)(VariableType type, Values values, std::size_t size);
  void (*level)(const double* a, const double* b, Values tolerance, std::size_t size, double* out);
  void (*unary)(Op op, const double* x, std::size_t size, double* out);
  /// At least one operand has a number for each agent.
  void (*binary)(Op op, Values a, Values b, std::size_t size, double* out);
  /// Likewise, with a bit for each result.
  void (*compare)(Op op, Values a, Values b, std::size_t size, std::uint64_t* plane);
  void (*choose)(const double* condition, const double* if_true, const double* if_false,
                 std::size_t size, double* out);
  void (*look_up)(const TableUse& table, const VariableColumn& keys, Batch batch, double* out);

  /// For any number of agents. Returns the longest, or `never` unless each is a short duration.
  Ticks (*measure_frames)(const double* dts, std::size_t size, Ticks* lengths);
  /// Postpones each agent's moment by as much as its length is less than `frame`.
  void (*hold_back)(Ticks* moments, const Ticks* lengths, Ticks frame, Batch range);
};

/// The best if the name is empty. Throws Error for a set that this processor lacks.
[[nodiscard]] Kernels kernels_for(std::string_view instruction_set);

}  // namespace fsm::detail
