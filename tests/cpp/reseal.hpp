#pragma once

#include <fsm/snapshot.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <cstring>

inline constexpr std::size_t envelope_size = 32;

/// Makes the size and the checksum of a snapshot agree with its altered contents.
inline void reseal(fsm::Snapshot& bytes) {
  const std::uint64_t size = bytes.size();
  const std::uint64_t checksum = XXH3_64bits(bytes.data() + envelope_size, size - envelope_size);
  std::memcpy(&bytes[16], &size, sizeof size);
  std::memcpy(&bytes[24], &checksum, sizeof checksum);
}
