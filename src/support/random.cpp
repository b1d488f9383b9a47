#include "support/random.hpp"

#include <atomic>
#include <chrono>
#include <random>

namespace fsm::detail {

std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed) {
  if (seed) return *seed;
  // The device is too slow to ask for every machine. The time tells forked processes apart.
  static std::atomic<std::uint64_t> next = [] {
    std::random_device device;
    return std::uint64_t{device()} << 32 | device();
  }();
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  return random_stream(next.fetch_add(1, std::memory_order_relaxed),
                       static_cast<std::uint64_t>(now));
}

}  // namespace fsm::detail
