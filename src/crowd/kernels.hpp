// The loops that use vector instructions, compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "crowd/screen.hpp"

namespace fsm::detail {

/// `first` is a multiple of group_size.
struct IndexRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Each of these writes the indices that it finds in ascending order, and returns how many. It may
/// write up to group_size more than that.
struct Kernels {
  std::string instruction_set;

  /// The agents that the screen wakes at `clock`, and those whose alarm is due. `alarms` may be
  /// null.
  std::size_t (*wake)(const Screen& screen, const Ticks* alarms, Ticks clock, IndexRange range,
                      std::uint32_t* found) = nullptr;
  /// The agents whose node in this lane is in [low, end).
  std::size_t (*find_in)(const Node* lane, Node low, Node end, IndexRange range,
                         std::uint32_t* found) = nullptr;
};

/// The best if the name is empty. Throws Error for a set that this processor lacks.
[[nodiscard]] Kernels kernels_for(std::string_view instruction_set);

}  // namespace fsm::detail
