#include "sentry.hpp"

namespace bench {
namespace {

using State = SentryState;

/// Returns `state` if no transition is enabled. The chart has none from a leaf to itself.
State next_state(State state, float seconds, float distance, float health) {
  if (health <= 0) return State::Dead;
  switch (state) {
    case State::Idle:
      if (distance < 10) return State::Chase;
      if (seconds >= 2) return State::Patrol;
      break;
    case State::Patrol:
      if (distance < 10) return State::Chase;
      if (seconds >= 5) return State::Idle;
      break;
    case State::Chase:
      if (health < 20) return State::Flee;
      if (distance > 15) return State::Patrol;
      if (distance < 2) return State::Attack;
      break;
    case State::Attack:
      if (health < 20) return State::Flee;
      if (distance > 15) return State::Patrol;
      if (distance > 3) return State::Chase;
      break;
    case State::Flee:
      if (distance > 25) return State::Idle;
      break;
    case State::Dead: return State::Idle;
  }
  return state;
}

}  // namespace

std::uint64_t SentrySwitch::update(float dt) {
  std::uint64_t entered = 0;
  for (std::size_t agent = 0; agent < states.size(); ++agent) {
    seconds[agent] += dt;
    const State next = next_state(states[agent], seconds[agent], distance[agent], health[agent]);
    if (next != states[agent]) {
      states[agent] = next;
      seconds[agent] = 0;
      ++entered;
    }
  }
  return entered;
}

Sample sentry_switch(std::size_t agents, float dt) {
  SentrySwitch crowd(agents);
  return time_sentries(agents, dt, write_to(crowd.distance.data(), crowd.health.data()),
                       [&] { return crowd.update(dt); });
}

}  // namespace bench
