// Telling the host's types apart without RTTI.
#pragma once

#include <cstdint>
#include <string_view>

namespace fsm::detail {

/// A hash of a type's name. Unlike an address, it is the same in each of a game's modules.
enum class TypeKey : std::uint64_t { none = 0 };

template <class Type>
constexpr TypeKey hash_type() noexcept {
#if defined(_MSC_VER) && !defined(__clang__)
  constexpr std::string_view name = __FUNCSIG__;
#else
  constexpr std::string_view name = static_cast<const char*>(__PRETTY_FUNCTION__);
#endif
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
  return TypeKey{hash | 1U};
}

template <class Type>
inline constexpr TypeKey key_of_type = hash_type<Type>();

}  // namespace fsm::detail
