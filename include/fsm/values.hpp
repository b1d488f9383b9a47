// Constants, tables and symbols, as the host sees them.
#pragma once

#include <fsm/name.hpp>
#include <fsm/options.hpp>

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace fsm {

enum class ConstantKind : std::uint8_t {
  single,
  table,  ///< `{grunt: 2, archer: 20}`
  list,   ///< `[2, 20]`
};

/// Where `type` is `symbol`, a value is the id of one.
struct ConstantInfo {
  struct Entry {
    std::int32_t key = 0;  ///< The id of a symbol or, in a list, a position.
    double value = 0;
  };

  ConstantName name;
  VariableType type = VariableType::number;
  ConstantKind kind = ConstantKind::single;
  double value = 0;              ///< Of a single one.
  std::vector<Entry> entries{};  ///< Of the others, in the order written.
  std::string text{};            ///< What it comes to, as a chart would write it.
};

/// The number as which an event carries a symbol: `fire("become", fsm::symbol("archer"))`. It
/// depends on the name alone, so it holds in every chart, and Catalog::symbol_in tells it from
/// ordinary numbers.
[[nodiscard]] constexpr double symbol(Name name) noexcept {
  std::uint64_t hash = 14695981039346656037U;  // FNV-1a
  for (const char c : name.text()) hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
  return std::bit_cast<double>(std::uint64_t{0x7FD5} << 48 | ((hash ^ hash >> 48) << 16) >> 16);
}

}  // namespace fsm
