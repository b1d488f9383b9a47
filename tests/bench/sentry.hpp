// The sentry workload: many agents on examples/charts/sentry.scxml, polled once a frame.
#pragma once

#include "harness.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

inline constexpr const char* sentry_chart = FSM_SOURCE_DIR "/examples/charts/sentry.scxml";

// Seconds per frame. Of a hundred agents, about one changes state in a calm frame, and twelve do
// under churn.
inline constexpr float calm_dt = 1.0F / 64;
inline constexpr float churn_dt = 1.0F / 4;
inline constexpr std::size_t sentry_frames = 640;

/// What the game would compute: each agent's distance to the player, and its health.
class SentryInputs {
 public:
  /// Passes over `first` agents.
  explicit SentryInputs(std::size_t agents, std::size_t first = 0);

  /// Writes a value for every agent into each array.
  void write(float time, float* distance, float* health) const;

 private:
  std::vector<float> phase_;
  std::vector<float> speed_;
  std::vector<float> health_phase_;
  std::vector<float> drain_;
};

/// For each frame, calls `prepare(inputs, time)` and then times `update`, which steps all agents
/// and returns the number of leaves that they entered. The total of those is the checksum.
template <class Prepare, class Update>
Sample time_sentries(std::size_t agents, float dt, Prepare prepare, Update update,
                     std::size_t frames = sentry_frames) {
  const SentryInputs inputs(agents);
  std::uint64_t entered = 0;
  Stopwatch stopwatch;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    prepare(inputs, static_cast<float>(frame) * dt);
    stopwatch.time([&] { entered += update(); });
  }
  const std::size_t steps = agents * frames;
  return {stopwatch.nanoseconds_per(steps), entered,
          static_cast<double>(entered) / static_cast<double>(steps)};
}

/// The `prepare` of agents whose variables are arrays.
inline auto write_to(float* distance, float* health) {
  return [=](const SentryInputs& inputs, float time) { inputs.write(time, distance, health); };
}

enum class SentryState : std::uint8_t { Idle, Patrol, Chase, Attack, Flee, Dead };

/// The baseline: the chart written by hand, over arrays.
struct SentrySwitch {
  explicit SentrySwitch(std::size_t agents)
      : states(agents), seconds(agents), distance(agents), health(agents) {}

  /// Returns the number of leaves entered.
  std::uint64_t update(float dt);

  std::vector<SentryState> states;
  std::vector<float> seconds;
  std::vector<float> distance;
  std::vector<float> health;
};

Sample sentry_switch(std::size_t agents, float dt);

}  // namespace bench
