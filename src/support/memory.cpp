#include "support/memory.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(*-no-malloc)
namespace fsm::detail {
namespace {

constinit HostAllocator host_heap;
constinit std::atomic<bool> is_heap_chosen{false};

bool uses_malloc() noexcept {
  // Only the first use writes, so that threads do not fight over the line.
  if (!is_heap_chosen.load(std::memory_order_relaxed))
    is_heap_chosen.store(true, std::memory_order_relaxed);
  return host_heap.allocate == nullptr;
}

}  // namespace

bool use_allocator(const HostAllocator& allocator) noexcept {
  if (is_heap_chosen.exchange(true)) return false;
  host_heap = allocator;
  return true;
}

void* allocate(std::size_t size) noexcept {
  size = std::max<std::size_t>(size, 1);
  return uses_malloc() ? std::malloc(size) : host_heap.allocate(host_heap.user, size);
}

void* allocate_zeroed(std::size_t size) noexcept {
  if (uses_malloc()) return std::calloc(size, 1);
  void* const memory = allocate(size);
  return memory == nullptr ? nullptr : std::memset(memory, 0, size);
}

void deallocate(void* memory) noexcept {
  if (host_heap.release == nullptr) return std::free(memory);
  if (memory != nullptr) host_heap.release(host_heap.user, memory);
}

}  // namespace fsm::detail
// NOLINTEND(*-no-malloc)
