#include "crowd/frame_lengths.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/fail.hpp"

namespace fsm::detail {

Frame FrameLengths::take(std::span<const double> dts, const AgentSlots& slots, Ticks clock) {
  if (dts.size() != slots.capacity()) {
    fail(ErrorCode::invalid_argument, "there are {} values of dt, but {} is the crowd's capacity",
         dts.size(), slots.capacity());
  }
  if (!lengths_) {
    dts_ = Column<double>(dts.size());
    lengths_ = Column<Ticks>(dts.size());
  }
  const FloatScope standard;
  // Most crowds have few different ones, and looking one up takes no branch that depends on it.
  struct Known {
    std::uint64_t bits = 0;
    Ticks length = 0;
  };
  constexpr unsigned hash_bits = 8;
  std::array<Known, 1U << hash_bits> known{};
  Ticks longest = 0;
  double* const copies = dts_.data();
  Ticks* const lengths = lengths_.data();
  for (std::uint32_t index = 0, end = slots.end(); index < end; ++index) {
    const double dt = copies[index] = dts[index];
    const auto bits = std::bit_cast<std::uint64_t>(dt);
    Known& same = known[bits * 0x9E3779B97F4A7C15U >> (64 - hash_bits)];
    if (same.bits != bits && slots.living().contains(index)) {
      const Ticks until = for_element("dts", index, [&] { return advanced(clock, dt); });
      same = {bits, until - clock};
      longest = std::max(longest, same.length);
    }
    lengths[index] = same.length;
  }
  // So the moments of a free index stay as they are.
  slots.living().each_missing(0, slots.end(), [&](std::uint32_t index) {
    copies[index] = 0;
    lengths[index] = longest;
  });
  return {to_seconds(longest), clock, clock + longest};
}

}  // namespace fsm::detail
