#pragma once

#include <cstddef>
#include <cstdint>

namespace fsm::detail {

/// An id as an array index. A negative one comes out too large for any array.
template <class Id>
constexpr std::size_t index_of(Id id) noexcept {
  return static_cast<std::uint32_t>(id);
}

template <class Id>
constexpr Id id_at(std::size_t index) noexcept {
  return static_cast<Id>(static_cast<std::int32_t>(index));
}

}  // namespace fsm::detail
