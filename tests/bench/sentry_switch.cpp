#include "sentry.hpp"

namespace bench {
namespace {

enum class State : std::uint8_t { Idle, Patrol, Chase, Attack, Flee, Dead };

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

Sample sentry_switch(std::size_t agents, float dt) {
  std::vector<State> states(agents, State::Idle);
  std::vector<float> seconds(agents);
  std::vector<float> distance(agents);
  std::vector<float> health(agents);
  return time_sentries(agents, dt, write_to(distance.data(), health.data()), [&] {
    std::uint64_t entered = 0;
    for (std::size_t agent = 0; agent < agents; ++agent) {
      seconds[agent] += dt;
      const State next = next_state(states[agent], seconds[agent], distance[agent], health[agent]);
      if (next != states[agent]) {
        states[agent] = next;
        seconds[agent] = 0;
        ++entered;
      }
    }
    return entered;
  });
}

}  // namespace bench
