// Calm sentries in crowds of one agent to a million.
#include "crowd.hpp"
#include "sentry.hpp"
#include "workloads.hpp"

#include <algorithm>

namespace bench {
namespace {

class SentryCrowd : public Crowd {
 public:
  explicit SentryCrowd(std::size_t agents) : Crowd(chart(), agents) {}

  float* distance = column<float>("distance");
  float* health = column<float>("health");

 private:
  static const LoadedChart& chart() {
    static const LoadedChart loaded(sentry_chart);
    return loaded;
  }
};

/// A frame of a small crowd is too short to time alone, so whole runs are timed, with copying the
/// inputs into the columns. Crowds of different agents follow each other, or else the processor
/// would learn their branches.
template <class Agents, std::size_t agents, std::size_t crowds>
Sample small_crowds() {
  std::vector<float> inputs(2 * agents * sentry_frames);
  std::uint64_t entered = 0;
  Stopwatch stopwatch;
  for (std::size_t run = 0; run < crowds; ++run) {
    const SentryInputs source(agents, run * agents);
    for (std::size_t frame = 0; frame < sentry_frames; ++frame) {
      float* values = &inputs[2 * agents * frame];
      source.write(static_cast<float>(frame) * calm_dt, values, values + agents);
    }
    Agents crowd(agents);
    stopwatch.time([&] {
      for (std::size_t frame = 0; frame < sentry_frames; ++frame) {
        const float* values = &inputs[2 * agents * frame];
        std::copy_n(values, agents, &crowd.distance[0]);
        std::copy_n(values + agents, agents, &crowd.health[0]);
        entered += crowd.update(calm_dt);
      }
    });
  }
  constexpr std::size_t steps = agents * crowds * sentry_frames;
  return {stopwatch.nanoseconds_per(steps), entered, static_cast<double>(entered) / steps};
}

template <class Agents, std::size_t agents, std::size_t frames>
Sample large_crowd() {
  Agents crowd(agents);
  return time_sentries(
      agents, calm_dt, write_to(&crowd.distance[0], &crowd.health[0]),
      [&] { return crowd.update(calm_dt); }, frames);
}

Row size_row(const std::string& size, Sample (*crowd)(), Sample (*plain)(), int rounds,
             std::optional<double> target = {}) {
  return {.name = "sentry/size/" + size,
          .unit = "ns/agent",
          .rounds = rounds,
          .libfsm = crowd,
          .baselines = {{"switch", plain, target}}};
}

}  // namespace

Rows sentry_size_rows() {
  return {size_row("1", small_crowds<SentryCrowd, 1, 1000>, small_crowds<SentrySwitch, 1, 1000>, 9),
          size_row("100", small_crowds<SentryCrowd, 100, 100>, small_crowds<SentrySwitch, 100, 100>,
                   9, 1),
          size_row("10000", large_crowd<SentryCrowd, 10'000, sentry_frames>,
                   large_crowd<SentrySwitch, 10'000, sentry_frames>, 9),
          size_row("1000000", large_crowd<SentryCrowd, 1'000'000, 48>,
                   large_crowd<SentrySwitch, 1'000'000, 48>, 3)};
}

}  // namespace bench
