#include "sentry.hpp"

#include <cmath>

namespace bench {
namespace {

/// Equals std::fmod for the small, positive values here, since double holds each step exactly
/// enough. Unlike std::fmod it vectorises, so that preparing a frame takes less than running it.
float wrap(float value, double period) {
  const auto turns = static_cast<std::int32_t>(value / period);
  return static_cast<float>(value - period * turns);
}

}  // namespace

SentryInputs::SentryInputs(std::size_t agents, std::size_t first) {
  Xorshift32 random(777);
  for (std::size_t draw = 0; draw < 4 * first; ++draw) random.next();
  for (std::size_t agent = 0; agent < agents; ++agent) {
    phase_.push_back(random.uniform() * 60);
    speed_.push_back(2 + random.uniform() * 8);
    health_phase_.push_back(random.uniform() * 110);
    drain_.push_back(1 + random.uniform() * 4);
  }
}

void SentryInputs::write(float time, float* distance, float* health) const {
  for (std::size_t agent = 0; agent < phase_.size(); ++agent) {
    distance[agent] = std::abs(wrap(phase_[agent] + speed_[agent] * time, 60) - 30);
    health[agent] = 100 - wrap(health_phase_[agent] + drain_[agent] * time, 110);
  }
}

}  // namespace bench
