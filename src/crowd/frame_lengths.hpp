#pragma once

#include <span>

#include "columns/column.hpp"
#include "exec/column/crowd_state.hpp"

namespace fsm::detail {

/// The `dt` of each agent, checked and in ticks. It is a copy, since the host's array may be a
/// column that the update writes.
class FrameLengths {
 public:
  /// Returns the frame of the longest. Throws Error if that of a living agent is bad.
  [[nodiscard]] Frame take(std::span<const double> dts, const CrowdState& crowd);
  [[nodiscard]] OwnTimes times() const noexcept { return {dts_.data(), lengths_.data()}; }

 private:
  Column<double> dts_;
  Column<Ticks> lengths_;
};

}  // namespace fsm::detail
