#include <fsm/fsm.hpp>
#include <iostream>

int main() {
  fsm::FSMSystem guard;
  guard.add_state("Idle").add_transition("see", "Chase");
  guard.add_state("Chase").add_transition({.to = "Idle", .after = fsm::Seconds(2)});
  guard.on_change([](const fsm::Change& change) { std::cout << change.to << '\n'; });
  guard.fire("see");  // Starts in Idle, then goes to Chase.
  guard.update(2.0);  // Two seconds later it is back in Idle.
}
