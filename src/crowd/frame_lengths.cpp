#include "crowd/frame_lengths.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace fsm::detail {

Frame FrameLengths::take(std::span<const double> dts, const CrowdState& crowd) {
  const AgentSlots& slots = crowd.slots;
  const Ticks clock = crowd.clock;
  if (dts.size() != slots.capacity()) {
    fail(ErrorCode::invalid_argument, "there are {} values of dt, but {} is the crowd's capacity",
         dts.size(), slots.capacity());
  }
  if (!lengths_) {
    dts_ = Column<double>(dts.size());
    lengths_ = Column<Ticks>(dts.size());
  }
  const FloatScope standard;
  const std::uint32_t end = slots.end();
  std::copy_n(dts.data(), end, dts_.data());
  slots.living().each_missing(0, end, [&](std::uint32_t index) { dts_[index] = 0; });
  Ticks longest = crowd.kernels.measure_frames(dts_.data(), end, lengths_.data());
  if (longest > clock_limit - clock) {
    longest = 0;
    for (std::uint32_t index = 0; index < end; ++index) {
      lengths_[index] =
          for_element("dts", index, [&] { return advanced(clock, dts_[index]); }) - clock;
      longest = std::max(longest, lengths_[index]);
    }
  }
  // So the moments of a free index stay as they are.
  slots.living().each_missing(0, end, [&](std::uint32_t index) { lengths_[index] = longest; });
  return {to_seconds(longest), clock, clock + longest};
}

}  // namespace fsm::detail
