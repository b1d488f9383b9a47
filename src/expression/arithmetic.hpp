// What the operators compute: ECMAScript's results, the same on every platform.
#pragma once

#include <fsm/options.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "expression/syntax.hpp"

namespace fsm::detail {

constexpr bool is_unary(Op op) noexcept { return op >= Op::negate && op <= Op::cos; }
constexpr bool is_distribution(Op op) noexcept {
  return op >= Op::random_range && op <= Op::random_normal;
}
constexpr bool is_binary(Op op) noexcept { return op >= Op::add && op <= Op::not_equal; }
constexpr bool is_comparison(Op op) noexcept { return op >= Op::less && op <= Op::not_equal; }

/// False for zero and NaN.
inline bool truthy(double x) noexcept { return std::fabs(x) > 0; }
inline bool is_whole(double x) noexcept { return std::fabs(x) <= 0x1p53 && std::floor(x) == x; }

/// By squaring, which is quick, and exact where it can be.
inline double whole_power(double base, double exponent) noexcept {
  double result = 1;
  for (auto rest = static_cast<std::uint64_t>(std::fabs(exponent)); rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) result *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

// The C library's functions differ between platforms, so these are SLEEF's.

/// For exp, log, sin and cos, which ignore `y`, and for atan2.
[[nodiscard]] double elementary(Op op, double x, double y = 0) noexcept;
[[nodiscard]] double power(double base, double exponent) noexcept;
/// Where C has 1, and ECMAScript has NaN.
inline bool has_no_power(double base, double exponent) noexcept {
  return std::fabs(base) == 1 && !std::isfinite(exponent);
}

/// Scaled by a power of two where the squares would overflow or vanish.
inline double hypotenuse(double a, double b) noexcept {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // This comes first. GCC 14 would conclude from `size` that neither is infinite, though it is NaN.
  if (std::fabs(a) == infinity || std::fabs(b) == infinity) return infinity;
  const double size = std::fabs(a) + std::fabs(b);
  const double down = size > 0x1p500 ? 0x1p-600 : size < 0x1p-500 ? 0x1p600 : 1;
  const double up = size > 0x1p500 ? 0x1p600 : size < 0x1p-500 ? 0x1p-600 : 1;
  return std::sqrt((a * down) * (a * down) + (b * down) * (b * down)) * up;
}

/// The lowest 32 bits of the whole part; 0 for what is not finite.
inline std::int32_t to_bits(double x) noexcept {
  if (std::fabs(x) < 0x1p31) [[likely]]
    return static_cast<std::int32_t>(x);
  const double whole = std::trunc(x);
  const double rest = whole - std::floor(whole * 0x1p-32) * 0x1p32;
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(rest >= 0 ? rest : 0));
}

/// So far along the way from `a` to `b`.
inline double between(double a, double b, double part) noexcept { return a + (b - a) * part; }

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
    case Op::trunc: return std::trunc(x);
    case Op::sign: return truthy(x) ? std::copysign(1.0, x) : x;
    case Op::bit_not: return ~to_bits(x);
    case Op::sqrt: return std::sqrt(x);
    default: return elementary(op, x);
  }
}

inline double apply(Op op, double a, double b) noexcept {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::remainder: return std::fmod(a, b);
    case Op::min: return minimum(a, b);
    case Op::max: return -minimum(-a, -b);
    case Op::pow: return power(a, b);
    case Op::atan2: return elementary(op, a, b);
    case Op::hypot: return hypotenuse(a, b);
    case Op::bit_and: return to_bits(a) & to_bits(b);
    case Op::bit_or: return to_bits(a) | to_bits(b);
    case Op::bit_xor: return to_bits(a) ^ to_bits(b);
    case Op::shift_left: return to_bits(a) << (to_bits(b) & 31);
    case Op::shift_right: return to_bits(a) >> (to_bits(b) & 31);
    case Op::shift_right_unsigned:
      return static_cast<std::uint32_t>(to_bits(a)) >> (to_bits(b) & 31);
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
