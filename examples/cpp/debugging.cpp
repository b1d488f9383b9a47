// Asks a machine built in code what is wrong with it, why it is stuck, and what it has done.
#include <fsm/fsm.hpp>

#include <iostream>

int main() {
  using namespace std::chrono_literals;

  fsm::FSMSystem guard;
  guard.add_variable("distance", 12.5);
  guard.add_state("Patrol");
  guard.add_state("Idle");
  guard.add_state("Attack", {.exit_when = "_time >= 0.4"});
  guard.add_state("Flee");
  guard.add_transition({.from = "Patrol", .to = "Attack", .when = "distance < 10"});
  guard.add_transition({.from = "Patrol", .to = "Idle", .after = 5s});
  guard.add_transition("Attack", "lose", "Patrol");

  for (const fsm::Diagnostic& warning : fsm::check(guard.chart())) {
    std::cout << warning.to_string() << '\n';
  }

  fsm::start_trace(guard);
  guard.update(1.2);
  for (const fsm::Explanation& line : fsm::explain(guard)) std::cout << line.text << '\n';

  guard.set("distance", 4);
  guard.update(0.1);
  guard.update(0.1);
  guard.fire("lose");
  for (const fsm::Explanation& line : fsm::explain(guard)) std::cout << line.text << '\n';

  std::cout << fsm::draw(guard, fsm::DiagramFormat::mermaid);
  std::cout << fsm::trace_text(guard);
}
