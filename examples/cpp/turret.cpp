// Posted events, conditions that combine, and the four kinds of action.
#include <fsm/fsm.hpp>

#include <iostream>

using namespace std::chrono_literals;

namespace {

fsm::Action say(const char* text) {
  return [text] { std::cout << "  " << text << '\n'; };
}

}  // namespace

int main() {
  double distance = 50;
  bool jammed = false;
  const fsm::Condition in_range = [&] { return distance < 20; };
  const fsm::Condition is_jammed = [&] { return jammed; };

  fsm::FSMSystem turret;
  turret.add_state("Scan", {.enter_action = say("radar on"), .exit_action = say("radar off")});
  turret.add_state("Fire", {.enter_action = say("spin up"), .exit_action = say("spin down")});
  turret.add_state("Cool", {.enter_action = say("vents open"), .exit_action = say("vents shut")});

  turret.add_transition(
      {.from = "Scan", .to = "Fire", .when = in_range && !is_jammed, .action = say("lock on")});
  turret.add_transition({.from = "Scan", .on = "ping", .action = say("pong")});
  turret.add_transition({.from = "Fire", .to = "Scan", .when = !in_range || is_jammed});
  turret.add_transition({.from = "Fire", .to = "Cool", .on = "overheat"});
  turret.add_transition({.from = "Cool", .to = "Scan", .after = 2s});
  turret.on_ignored(
      [](const fsm::Change& change) { std::cout << "  ignored " << change.event << '\n'; });

  const auto frame = [&](const char* caption) {
    std::cout << caption << '\n';
    turret.update(1);
  };

  turret.post("ping");
  turret.post("overheat");
  frame("Two events are posted");
  frame("They are gone");
  distance = 10;
  frame("An enemy comes near");
  jammed = true;
  frame("The gun jams");
  jammed = false;
  frame("It is cleared");
  turret.post("overheat");
  frame("It overheats");
  frame("Two seconds have passed");

  for (const fsm::StateName state : turret.states()) {
    std::cout << state << ':';
    for (const fsm::TransitionInfo& transition : turret.transitions(state)) {
      std::cout << " [" << (transition.polled ? "polled" : transition.on);
      for (const fsm::StateName target : transition.to) std::cout << " -> " << target;
      std::cout << ']';
    }
    std::cout << '\n';
  }
}
