#pragma once

#include <cstddef>
#include <type_traits>

namespace fsm::detail {

/// Calls `visit` with `count`: as a constant if it is from 1 to Most, so that loops over it are
/// unrolled.
template <std::size_t Most, class Visit>
decltype(auto) with_small_count(std::size_t count, const Visit& visit) {
  if constexpr (Most == 0) {
    return visit(count);
  } else {
    if (count == Most) return visit(std::integral_constant<std::size_t, Most>());
    return with_small_count<Most - 1>(count, visit);
  }
}

}  // namespace fsm::detail
