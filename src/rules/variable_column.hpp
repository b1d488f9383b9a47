#pragma once

#include <fsm/options.hpp>

#include <bit>
#include <cstdint>

namespace fsm::detail {

/// The values of one variable, in the crowd's memory or the host's.
struct VariableColumn {
  VariableType type = VariableType::number;
  void* data = nullptr;
  bool is_hosted = false;  ///< It ends with the last agent, not with a whole group.
  /// For an index. It is 0 for a shared value, which is there once for each agent of one group.
  std::uint32_t mask = ~std::uint32_t{0};

  [[nodiscard]] bool is_shared() const noexcept { return mask == 0; }

  /// Calls `visit` with a pointer of the right type.
  template <class Visit>
  decltype(auto) visit(const Visit& visit) const {
    switch (type) {
      case VariableType::boolean: return visit(static_cast<std::uint8_t*>(data));
      case VariableType::float32: return visit(static_cast<float*>(data));
      case VariableType::int32:
      case VariableType::symbol: return visit(static_cast<std::int32_t*>(data));
      default: return visit(static_cast<double*>(data));
    }
  }

  [[nodiscard]] double get(std::uint32_t index) const noexcept {
    return visit([&](const auto* values) { return as_number(values[index & mask]); });
  }
  /// `value` must be one that the type can hold. No agent can change a shared value.
  void set(std::uint32_t index, double value) const noexcept {
    if (is_shared()) return;
    visit([&]<class Value>(Value* values) { values[index] = static_cast<Value>(value); });
  }

  template <class Value>
  static double as_number(Value value) noexcept {
    return value;
  }
  /// The host may write any byte but 0 for true.
  static double as_number(std::uint8_t flag) noexcept {
    // Converting would take a branch.
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) &
                                 -static_cast<std::uint64_t>(flag != 0));
  }
};

}  // namespace fsm::detail
