#pragma once

#include <cstdint>

namespace bench {

/// The generator of all inputs: simple enough to give the same numbers in every language.
class Xorshift32 {
 public:
  explicit Xorshift32(std::uint32_t seed) : state_(seed) {}

  std::uint32_t next() {
    state_ ^= state_ << 13U;
    state_ ^= state_ >> 17U;
    state_ ^= state_ << 5U;
    return state_;
  }
  /// In [0, 1).
  float uniform() { return static_cast<float>(next() >> 8U) / 16777216.0F; }
  std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>((std::uint64_t{next()} * count) >> 32U);
  }

 private:
  std::uint32_t state_;
};

}  // namespace bench
