// XXH3, 64 bits, without a seed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace fsm::detail {

[[nodiscard]] std::uint64_t checksum(std::span<const std::byte> bytes) noexcept;

/// The same of bytes that come in pieces.
class RunningChecksum {
 public:
  void begin() noexcept;
  void add(std::span<const std::byte> bytes) noexcept;
  [[nodiscard]] std::uint64_t finish() noexcept;

 private:
  alignas(64) std::array<std::byte, 640> state_;  // Keeps xxHash out of this header.
};

}  // namespace fsm::detail
