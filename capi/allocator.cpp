// The host's allocator. A library with a C++ run-time library of its own replaces operator new,
// which nothing outside it can see.
#include <fsm/fsm.h>

#include "errors.hpp"

#ifdef FSM_OWNS_OPERATOR_NEW

#include <pugixml.hpp>

#include <memory>
#include <new>

#include "support/memory.hpp"

// The other forms call these.

void* operator new(std::size_t size) {
  void* const memory = fsm::detail::allocate(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { fsm::detail::deallocate(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

/// The address of the whole block lies just before the aligned part.
void* operator new(std::size_t size, std::align_val_t alignment) {
  std::size_t room = size + static_cast<std::size_t>(alignment);
  if (room + sizeof(void*) < size) throw std::bad_alloc();
  void* const block = operator new(room + sizeof(void*));
  void* memory = static_cast<void**>(block) + 1;
  std::align(static_cast<std::size_t>(alignment), size, memory, room);
  static_cast<void**>(memory)[-1] = block;
  return memory;
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  if (memory != nullptr) operator delete(static_cast<void**>(memory)[-1]);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t alignment) noexcept {
  operator delete(memory, alignment);
}

int32_t fsm_set_allocator(fsm_allocate_hook allocate, fsm_release_hook release, void* user) {
  using fsm::capi::fail;
  if (allocate == nullptr || release == nullptr)
    return fail(FSM_ERROR_INVALID_ARGUMENT, "an allocator needs both of its functions");
  if (!fsm::detail::use_allocator({allocate, release, user}))
    return fail(FSM_ERROR_WRONG_MOMENT, "fsm_set_allocator must come first, and only once");
  pugi::set_memory_management_functions(fsm::detail::allocate, fsm::detail::deallocate);
  return FSM_OK;
}

#else

int32_t fsm_set_allocator(fsm_allocate_hook /*allocate*/, fsm_release_hook /*release*/,
                          void* /*user*/) {
  return fsm::capi::fail(FSM_ERROR_WRONG_MOMENT,
                         "this build of libfsm uses its host's operator new; only the stand-alone "
                         "shared library takes an allocator");
}

#endif
