// Constants, tables and symbols, as the host sees them.
#pragma once

#include <fsm/name.hpp>
#include <fsm/options.hpp>

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace fsm {

/// The number as which an event carries a symbol: `fire("become", fsm::symbol("archer"))`. It
/// depends on the name alone, so it holds in every chart, and Catalog::symbol_in tells it from
/// ordinary numbers.
[[nodiscard]] constexpr double symbol(Name name) noexcept {
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a
  for (const char c : name.text()) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
  return std::bit_cast<double>(std::uint64_t{0x7FD5} << 48 | ((hash ^ hash >> 48) << 16) >> 16);
}

}  // namespace fsm
