// The loops that use vector instructions, compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "crowd/batch.hpp"
#include "crowd/screen.hpp"
#include "crowd/sieve.hpp"

namespace fsm::detail {

struct Kernels {
  std::string instruction_set;

  // These take a range that begins a group and lies within one chunk. They write the indices that
  // they find in ascending order, and up to group_size more, and return how many they found.

  /// The agents that the screen wakes at `clock`, and those whose alarm is due. `alarms` may be
  /// null.
  std::size_t (*wake)(const Screen& screen, const Ticks* alarms, Ticks clock, Batch range,
                      std::uint32_t* found);
  /// The same for a sieve whose comparisons of numbers are made.
  std::size_t (*sift)(const Sieve& sieve, const Ticks* alarms, Ticks clock, Batch range,
                      std::uint32_t* found);
  /// The agents whose node in this lane is in [low, end).
  std::size_t (*find_in)(const Node* lane, Node low, Node end, Batch range, std::uint32_t* found);

  // These do for each agent of a batch what `evaluate` does for one. `out` may be an operand.
  // The operators may go on to the end of a group.

  void (*load)(const VariableColumn& column, Batch batch, double* out);
  /// The values must be ones that the type can hold, before rounding to it.
  void (*store)(const VariableColumn& column, Batch batch, Values values);
  void (*draw)(std::uint64_t* streams, std::size_t size, double* out);
  void (*unary)(Op op, const double* x, std::size_t size, double* out);
  /// At least one operand has a number for each agent.
  void (*binary)(Op op, Values a, Values b, std::size_t size, double* out);
  /// Likewise, with a bit for each result.
  void (*compare)(Op op, Values a, Values b, std::size_t size, std::uint64_t* plane);
  void (*choose)(const double* condition, const double* if_true, const double* if_false,
                 std::size_t size, double* out);
};

/// The best if the name is empty. Throws Error for a set that this processor lacks.
[[nodiscard]] Kernels kernels_for(std::string_view instruction_set);

}  // namespace fsm::detail
