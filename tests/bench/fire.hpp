// The fire workload: one machine of three states takes a million random events.
#pragma once

#include "harness.hpp"

#include <cstdint>
#include <vector>

namespace bench {

enum class Event : std::uint8_t { Start, See, Lose, Rest };

/// With hooks, entering and exiting any state adds one to a counter, which is the checksum.
/// Without, the checksum is the number of events that a transition took.
enum class Hooks : bool { no, yes };

const std::vector<Event>& fire_events();

/// Times `fire`, which says whether a transition took the event, on all events.
/// `hook_calls` is the counter of the hooks.
template <Hooks hooks, class Fire>
Sample time_fire(const std::uint64_t& hook_calls, Fire fire) {
  const std::vector<Event>& events = fire_events();
  const std::uint64_t initial_calls = hook_calls;
  std::uint64_t taken = 0;
  Stopwatch stopwatch;
  stopwatch.time([&] {
    std::uint64_t count = 0;
    for (const Event event : events) count += fire(event) ? 1 : 0;
    taken = count;
  });
  return {stopwatch.nanoseconds_per(events.size()),
          hooks == Hooks::yes ? hook_calls - initial_calls : taken};
}

template <Hooks hooks>
Sample fire_switch();
template <Hooks hooks>
Sample fire_boost_msm();

}  // namespace bench
