// The heap beneath all that the library allocates: the host's, if it gave one, or else malloc's.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fsm::detail {

struct HostAllocator {
  void* (*allocate)(void* user, std::uint64_t size) = nullptr;
  void (*release)(void* user, void* memory) = nullptr;
  void* user = nullptr;
};

/// Fails if anything has been allocated, which could then not be given back.
[[nodiscard]] bool use_allocator(const HostAllocator& allocator) noexcept;

// Each gives null if there is no memory.
[[nodiscard]] void* allocate(std::size_t size) noexcept;
/// Unlike `new`, this leaves the pages of malloc's heap untouched until they are used.
[[nodiscard]] void* allocate_zeroed(std::size_t size) noexcept;
void deallocate(void* memory) noexcept;

}  // namespace fsm::detail
