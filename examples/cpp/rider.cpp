// Callbacks in place of subclasses, and buttons that change the state directly.
#include <fsm/fsm.hpp>

#include <iostream>

int main() {
  fsm::FSMSystem rider;
  rider.add_state("Idle");
  rider.add_state("Move");
  rider.add_state("Attack", {.allow = fsm::Labels{"Idle", "Move"}});
  rider.add_state("Ride", {.allow = fsm::Labels{"Idle", "Move"}});

  for (const fsm::StateName state : rider.states()) {
    rider.on_enter(state, [](const fsm::Change& change) {
      std::cout << "  enter " << change.to;
      if (change.from) std::cout << " from " << change.from;
      std::cout << '\n';
    });
    rider.on_exit(state, [](const fsm::Change& change) {
      std::cout << "  exit " << change.from << " for " << change.to << '\n';
    });
    rider.on_update(state, [state](double /*dt*/) { std::cout << "  update " << state << '\n'; });
  }
  const fsm::ListenerId sound = rider.on_enter("Ride", [] { std::cout << "  neigh\n"; });

  const auto press = [&](const char* button) {
    std::cout << '[' << button << "]\n";
    if (rider.change_state(button) == fsm::Outcome::refused) std::cout << "  refused\n";
    rider.update(1.0 / 60);
  };

  rider.start();
  press("Idle");
  press("Attack");
  press("Ride");
  press("Move");
  press("Ride");
  press("Attack");
  rider.remove_listener(sound);
  press("Idle");
  press("Ride");
  std::cout << "Before " << rider.current() << " came " << rider.previous() << '\n';
}
