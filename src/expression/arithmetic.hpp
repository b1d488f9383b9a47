// What the operators compute: ECMAScript's results, the same on every platform.
#pragma once

#include <fsm/options.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "expression/syntax.hpp"

namespace fsm::detail {

constexpr bool is_unary(Op op) noexcept { return op >= Op::negate && op <= Op::sqrt; }
constexpr bool is_binary(Op op) noexcept { return op >= Op::add && op <= Op::not_equal; }
constexpr bool is_comparison(Op op) noexcept { return op >= Op::less && op <= Op::not_equal; }

/// False for zero and NaN.
inline bool truthy(double x) noexcept { return std::fabs(x) > 0; }
inline bool is_whole(double x) noexcept { return std::fabs(x) <= 0x1p53 && std::floor(x) == x; }

/// By squaring, since the C library's `pow` differs between platforms.
inline double whole_power(double base, double exponent) noexcept {
  double result = 1;
  for (auto rest = static_cast<std::uint64_t>(std::fabs(exponent)); rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) result *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

/// Halves go up, and the sign of a zero is kept.
inline double round_half_up(double x) noexcept {
  const double below = std::floor(x);
  return std::copysign(x - below >= 0.5 ? below + 1 : below, x);
}

/// NaN if either is; -0 is less than 0.
inline double minimum(double a, double b) noexcept {
  if (a == b) return std::copysign(1.0, a) < 0 ? a : b;
  return a < b || a != a ? a : b;
}

inline double apply(Op op, double x) noexcept {
  switch (op) {
    case Op::negate: return -x;
    case Op::logical_not: return truthy(x) ? 0 : 1;
    case Op::abs: return std::fabs(x);
    case Op::floor: return std::floor(x);
    case Op::ceil: return std::ceil(x);
    case Op::round: return round_half_up(x);
    default: return std::sqrt(x);
  }
}

/// For Op::pow, `b` must be whole.
inline double apply(Op op, double a, double b) noexcept {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::remainder: return std::fmod(a, b);
    case Op::min: return minimum(a, b);
    case Op::max: return -minimum(-a, -b);
    case Op::pow: return whole_power(a, b);
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::greater: return a > b ? 1 : 0;
    case Op::greater_equal: return a >= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    default: return a != b ? 1 : 0;
  }
}

/// `b`, or `a` if the two are so close that a comparison of times takes them as equal.
inline double leveled(double a, double b, double tolerance) noexcept {
  return std::fabs(a - b) < tolerance ? a : b;
}

/// What a variable of this type holds after `value` is stored; nothing if it cannot hold it.
inline std::optional<double> stored_as(VariableType type, double value) noexcept {
  using Int = std::numeric_limits<std::int32_t>;
  switch (type) {
    case VariableType::boolean: return truthy(value) ? 1 : 0;
    case VariableType::float32: return static_cast<float>(value);
    case VariableType::int32:
    case VariableType::symbol:
      if (value >= Int::min() && value <= Int::max()) {
        const auto whole = static_cast<std::int32_t>(value);
        if (whole == value) return whole;
      }
      return std::nullopt;
    default: return value;
  }
}

}  // namespace fsm::detail
