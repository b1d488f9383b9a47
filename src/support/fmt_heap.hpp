// fmt 11 takes its buffers from malloc. A library with its own operator new includes this ahead of
// everything, so that fmt finds these first and a host's allocator gets those buffers too.
#pragma once

#include <cstddef>
#include <new>

namespace fmt {

inline void* malloc(std::size_t size) { return ::operator new(size); }
inline void free(void* memory) noexcept { ::operator delete(memory); }

}  // namespace fmt
