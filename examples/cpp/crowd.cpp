// 100,000 sentries on one chart: write the inputs in place, step once, read what changed.
#include <fsm/fsm.hpp>

#include <iostream>

int main() {
  const fsm::Chart chart = fsm::Chart::load("examples/charts/sentry.scxml");
  fsm::Crowd sentries(chart, {.size = 100'000});
  const std::span<float> distance = sentries.column<float>("distance");
  const fsm::StateId attack = chart.state_id("Attack");

  // The sentries stand in a row, 1 cm apart, and the player walks towards them.
  int attacks = 0;
  for (int frame = 0; frame < 180; ++frame) {
    for (std::size_t i = 0; i < distance.size(); ++i) {
      distance[i] = static_cast<float>(static_cast<int>(i) + 10 * (179 - frame)) / 100;
    }
    for (const fsm::AgentChange& change : sentries.update(1.0 / 60)) {
      if (change.to == attack) ++attacks;
    }
  }

  std::cout << attacks << " attacks began\n";
  for (const fsm::StateName state : chart.states()) {
    std::cout << state << ": " << sentries.count_in(state) << '\n';
  }

  sentries.despawn(sentries.agents_in(attack));
  std::cout << sentries.size() << " are left when the attackers have fallen\n";
}
