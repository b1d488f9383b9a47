// `Math.random()`: a SplitMix64 stream for each agent, in one word.
#pragma once

#include <cstdint>
#include <optional>

namespace fsm::detail {

constexpr std::uint64_t mix_bits(std::uint64_t bits) noexcept {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

constexpr std::uint64_t random_stream(std::uint64_t seed, std::uint64_t agent) noexcept {
  return mix_bits(mix_bits(seed) + agent);
}

/// In [0, 1).
constexpr double draw(std::uint64_t& stream) noexcept {
  stream += 0x9E3779B97F4A7C15U;
  return static_cast<double>(static_cast<std::int64_t>(mix_bits(stream) >> 11)) * 0x1p-53;
}

/// The seed given, or else one that no other machine has.
[[nodiscard]] std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed);

}  // namespace fsm::detail
