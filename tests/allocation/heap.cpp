#include "heap.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

constinit Heap heap;

namespace {

/// Kept in front of each block, so that one free serves any alignment.
struct Header {
  void* from_malloc;
  std::size_t size;
};

void* try_to_allocate(std::size_t size, std::align_val_t alignment) noexcept {
  const std::size_t number = heap.allocations++;
  if (number >= heap.first_failure && number <= heap.last_failure) return nullptr;
  heap.largest_allocation = std::max(heap.largest_allocation, size);
  heap.bytes_in_use += size;
  std::size_t space = size + static_cast<std::size_t>(alignment);
  void* const raw = std::malloc(sizeof(Header) + space);
  if (raw == nullptr) std::abort();
  void* block = static_cast<Header*>(raw) + 1;
  std::align(static_cast<std::size_t>(alignment), size, block, space);
  static_cast<Header*>(block)[-1] = {raw, size};
  return block;
}

void* allocate(std::size_t size, std::align_val_t alignment) {
  void* const block = try_to_allocate(size, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void release(void* block) noexcept {
  if (block == nullptr) return;
  const Header header = static_cast<Header*>(block)[-1];
  heap.bytes_in_use -= header.size;
  std::free(header.from_malloc);
}

constexpr std::align_val_t usual{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

// The XML reader would call malloc.
const bool follows_xml = [] {
  pugi::set_memory_management_functions(
      [](std::size_t size) { return try_to_allocate(size, usual); }, release);
  return true;
}();

}  // namespace

#ifdef __GLIBC__
// A crowd's columns come from here. It is called before a sanitizer is ready to check anything.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((no_sanitize("address", "undefined"))) void* calloc(
    std::size_t count, std::size_t size) noexcept {
  const std::size_t number = heap.allocations++;
  if (number >= heap.first_failure && number <= heap.last_failure) return nullptr;
  void* const block = std::malloc(count * size);
  return block == nullptr ? nullptr : std::memset(block, 0, count * size);
}
#endif

// Every form is replaced, because a sanitizer's own forms do not forward to one another.
// clang-format off
void* operator new(std::size_t size) { return allocate(size, usual); }
void* operator new[](std::size_t size) { return allocate(size, usual); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, to); }
void* operator new[](std::size_t size, std::align_val_t to) { return allocate(size, to); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return try_to_allocate(size, usual); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return try_to_allocate(size, usual); }
void* operator new(std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept { return try_to_allocate(size, to); }
void* operator new[](std::size_t size, std::align_val_t to, const std::nothrow_t&) noexcept { return try_to_allocate(size, to); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { release(block); }
void operator delete[](void* block, const std::nothrow_t&) noexcept { release(block); }
void operator delete(void* block, std::align_val_t, const std::nothrow_t&) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t, const std::nothrow_t&) noexcept { release(block); }
// clang-format on
