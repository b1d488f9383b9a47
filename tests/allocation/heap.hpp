// This program replaces operator new, to count allocations and to make them fail.
#pragma once

#include <cstddef>
#include <limits>

struct Heap {
  static constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

  std::size_t allocations = 0;  ///< Those that failed too.
  std::size_t largest_allocation = 0;
  std::size_t bytes_in_use = 0;  ///< Not those from calloc, which only the sanitizer follows.
  /// An allocation fails if the number of those before it is in this range.
  std::size_t first_failure = never;
  std::size_t last_failure = never;
};

extern Heap heap;
