#include "snapshot/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <new>

namespace fsm::detail {
namespace {

template <std::size_t Size>
XXH3_state_t* as_state(std::array<std::byte, Size>& storage) noexcept {
  static_assert(sizeof(XXH3_state_t) <= Size);
  return reinterpret_cast<XXH3_state_t*>(storage.data());
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> bytes) noexcept {
  return XXH3_64bits(bytes.data(), bytes.size());
}

void RunningChecksum::begin() noexcept { XXH3_64bits_reset(new (as_state(state_)) XXH3_state_t{}); }

void RunningChecksum::add(std::span<const std::byte> bytes) noexcept {
  XXH3_64bits_update(as_state(state_), bytes.data(), bytes.size());
}

std::uint64_t RunningChecksum::finish() noexcept { return XXH3_64bits_digest(as_state(state_)); }

}  // namespace fsm::detail
