// Time as a whole number of ticks, so that it never drifts.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include "support/float_mode.hpp"

namespace fsm::detail {

using Ticks = std::int64_t;

/// Milliseconds and the usual frame rates divide this evenly.
inline constexpr double ticks_per_second = 705'600'000;
/// About 200 years. A clock plus a delay cannot overflow.
inline constexpr Ticks clock_limit = (Ticks{1} << 62) - 1;
inline constexpr Ticks never = std::numeric_limits<Ticks>::max();
inline constexpr Ticks long_ago = std::numeric_limits<Ticks>::min();

// A moment may be `never`, stale, or from a snapshot, so these two wrap rather than overflow.

constexpr Ticks elapsed(Ticks since, Ticks clock) noexcept {
  return static_cast<Ticks>(static_cast<std::uint64_t>(clock) - static_cast<std::uint64_t>(since));
}

constexpr Ticks later(Ticks moment, Ticks delay) noexcept {
  return static_cast<Ticks>(static_cast<std::uint64_t>(moment) + static_cast<std::uint64_t>(delay));
}

/// `later`, but `never` stays so. Only that wraps round when it is counted on, which every
/// processor can find out in vectors.
constexpr Ticks postponed(Ticks moment, Ticks delay) noexcept {
  const Ticks is_never = (~moment & later(moment, 1)) >> 63;
  return later(moment, delay & ~is_never);
}

constexpr double to_seconds(Ticks ticks) noexcept {
  return static_cast<double>(ticks) / ticks_per_second;
}

/// `to_seconds` for the host, in whatever mode its thread is.
[[nodiscard]] double seconds_for_host(Ticks ticks) noexcept;

/// Milliseconds, and the frames of every usual rate, are whole numbers of this part of a second.
inline constexpr double finest_parts = 36'000;
/// Below so many seconds, no two numbers of those parts share a float.
inline constexpr double short_duration = 128;

/// Rounds a number from 0 to 2^52. Unlike a cast, every processor can do this in vectors.
[[nodiscard]] inline double nearest_whole(double x) noexcept { return (x + 0x1p52) - 0x1p52; }

/// The number of parts of a second to which `seconds` is the nearest float, or else -1.
[[nodiscard]] inline double usual_parts(double seconds, double per_second) noexcept {
  const double exact = seconds * per_second;
  const double even = nearest_whole(exact);
  const double count = exact - even == 0.5 ? even + 1 : even;
  return static_cast<float>(count * (1 / per_second)) == seconds ? count : -1;
}

/// If `seconds` is the nearest float to a usual duration, as `0.02f` and `1.0f / 60` are, that
/// duration. Otherwise a negative number.
[[nodiscard]] inline Ticks usual_duration(double seconds) noexcept {
  if (!(seconds > 0 && seconds < 1e9 && static_cast<float>(seconds) == seconds)) return -1;
  const auto in_parts = [=](double per_second) {
    return static_cast<Ticks>(usual_parts(seconds, per_second)) *
           static_cast<Ticks>(ticks_per_second / per_second);
  };
  if (seconds < short_duration) return in_parts(finest_parts);
  // The rounder ones come first.
  for (const double per_second : {1.0, 10.0, 60.0, 1000.0}) {
    if (const Ticks duration = in_parts(per_second); duration >= 0) return duration;
  }
  return -1;
}

/// Rounded to the nearest tick; nothing if it is negative, not finite or beyond the clock.
[[nodiscard]] inline std::optional<Ticks> to_delay(double seconds) noexcept {
  if (const Ticks usual = usual_duration(seconds); usual >= 0) return usual;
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

/// To be rounded up. A product that only its own rounding took past a whole tick gains no other.
[[nodiscard]] inline double ticks_in_frame(double dt) noexcept {
  constexpr double just_under_one = 1 - 0x1p-51;
  return dt * (ticks_per_second * just_under_one);
}

/// Rounded up, so that a second of frames at any rate is a second. `dt` is not tiny, or else the
/// thread is in the standard mode.
[[nodiscard]] inline Ticks frame_length(double dt) {
  if (const Ticks usual = usual_duration(dt); usual >= 0) return usual;
  const double exact = ticks_in_frame(dt);
  if (!(exact >= 0 && exact < static_cast<double>(clock_limit))) throw_bad_dt(dt);
  const auto whole = static_cast<Ticks>(exact);
  return whole + static_cast<Ticks>(static_cast<double>(whole) < exact);
}
/// The same for vector loops, without a branch, for a `dt` from 0 to `short_duration`.
[[nodiscard]] inline Ticks short_frame_length(double dt) noexcept {
  const double parts = usual_parts(dt, finest_parts);
  const double exact = parts >= 0 ? parts * (ticks_per_second / finest_parts) : ticks_in_frame(dt);
  const double whole = nearest_whole(exact);
  return std::bit_cast<Ticks>(whole + (whole < exact ? 0x1p52 + 1 : 0x1p52)) ^
         std::bit_cast<Ticks>(0x1p52);
}
[[nodiscard]] Ticks frame_length_in_any_mode(double dt);

/// The clock after `dt` seconds.
[[nodiscard]] inline Ticks advanced(Ticks clock, double dt) {
  const Ticks until =
      clock + (dt > 1e-30 && rounds_to_nearest() ? frame_length(dt) : frame_length_in_any_mode(dt));
  if (until > clock_limit) throw_bad_dt(dt);
  return until;
}

}  // namespace fsm::detail
