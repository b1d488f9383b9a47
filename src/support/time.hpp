// Time as a whole number of ticks, so that it never drifts.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace fsm::detail {

using Ticks = std::int64_t;

/// Milliseconds and the usual frame rates divide this evenly.
inline constexpr double ticks_per_second = 705'600'000;
/// About 200 years. A clock plus a delay cannot overflow.
inline constexpr Ticks clock_limit = (Ticks{1} << 62) - 1;
inline constexpr Ticks never = std::numeric_limits<Ticks>::max();

// A moment may be `never`, stale, or from a snapshot, so these two wrap rather than overflow.

constexpr Ticks elapsed(Ticks since, Ticks clock) noexcept {
  return static_cast<Ticks>(static_cast<std::uint64_t>(clock) - static_cast<std::uint64_t>(since));
}

constexpr Ticks later(Ticks moment, Ticks delay) noexcept {
  return static_cast<Ticks>(static_cast<std::uint64_t>(moment) + static_cast<std::uint64_t>(delay));
}

constexpr double to_seconds(Ticks ticks) noexcept {
  return static_cast<double>(ticks) / ticks_per_second;
}

/// Rounded to the nearest tick; nothing if it is negative, not finite or beyond the clock.
[[nodiscard]] inline std::optional<Ticks> to_delay(double seconds) noexcept {
  const double exact = seconds * ticks_per_second;
  if (!(seconds >= 0 && exact < static_cast<double>(clock_limit))) return std::nullopt;
  const auto whole = static_cast<Ticks>(exact);
  return whole + static_cast<Ticks>(exact - static_cast<double>(whole) >= 0.5);
}
/// Why `to_delay` gave nothing.
[[nodiscard]] std::string bad_delay(double seconds);
/// `to_delay`, or an Error.
[[nodiscard]] Ticks checked_delay(double seconds);

[[noreturn]] void throw_bad_dt(double dt);

/// The clock after `dt` seconds, rounded up so that 50 updates of 0.02f make a second.
[[nodiscard]] inline Ticks advanced(Ticks clock, double dt) {
  // A product that only its own rounding took past a whole tick must not gain another.
  constexpr double just_under_one = 1 - 0x1p-51;
  const double exact = dt * (ticks_per_second * just_under_one);
  if (!(exact >= 0 && exact < static_cast<double>(clock_limit))) throw_bad_dt(dt);
  const auto whole = static_cast<Ticks>(exact);
  const Ticks until = clock + whole + static_cast<Ticks>(static_cast<double>(whole) < exact);
  if (until > clock_limit) throw_bad_dt(dt);
  return until;
}

}  // namespace fsm::detail
