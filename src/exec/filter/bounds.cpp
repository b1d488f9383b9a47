#include "exec/filter/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fsm::detail {
namespace {

/// The first whole number in [least, end] whose key is no lower; `end` if there is none.
std::int64_t first_whole(std::int64_t key, double least, double end) {
  const double whole = std::floor(std::clamp(number_of(std::min(key, infinity_key)), least, end));
  return static_cast<std::int64_t>(std::min(key_of(whole) < key ? whole + 1 : whole, end));
}

/// The nearest float on the side of `toward`, if the number is none.
float float_from(double number, float toward) {
  const double largest = std::numeric_limits<float>::max();
  if (std::isinf(number)) return static_cast<float>(number);
  const auto rounded = static_cast<float>(std::clamp(number, -largest, largest));
  const bool is_short = toward > 0 ? rounded < number : rounded > number;
  return is_short ? std::nextafter(rounded, toward) : rounded;
}

}  // namespace

BitFilter::Reals::Bounds real_bounds(BitFilter::Plane plane, const Atom& atom, bool are_floats) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr double nothing = std::numeric_limits<double>::quiet_NaN();
  if (atom.low > atom.high) return {plane, nothing, nothing};
  const double low = number_of(atom.low);
  const double high = number_of(atom.high);
  if (!are_floats) return {plane, low, high};
  return {plane, float_from(low, infinity), float_from(high, -infinity)};
}

BitFilter::Range whole_range(BitFilter::Plane plane, const Atom& atom, VariableType type) {
  const bool is_flag = type == VariableType::boolean;
  const double least = is_flag ? 0 : -0x1p31;
  const double end = is_flag ? 2 : 0x1p31;
  const std::int64_t low = first_whole(atom.low, least, end);
  const std::int64_t high = first_whole(atom.high + 1, least, end) - 1;
  if (low > high) return {plane, 0, 0};
  // The count of all values would not fit.
  if (static_cast<double>(high - low + 1) == end - least) return {plane, 0, 1, 0};
  // Any byte but 0 is true.
  return {plane, static_cast<std::uint64_t>(low),
          static_cast<std::uint64_t>((is_flag && high == 1 ? 255 : high) - low + 1)};
}

BitFilter::Range moment_range(BitFilter::Plane plane, const Atom& atom) {
  return {plane, static_cast<std::uint64_t>(-atom.high),
          static_cast<std::uint64_t>(atom.high - atom.low + 1)};
}

}  // namespace fsm::detail
