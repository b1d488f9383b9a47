// A class per state, named by the game's own enums. Each frame a state acts, then decides.
#include <fsm/fsm.hpp>

#include <iostream>
#include <string_view>

enum class State { Idle, Patrol, Chase };
FSM_ENUM(State, Idle, Patrol, Chase);

enum class Event { Start, See, Lose, Rest, Reset };
FSM_ENUM(Event, Start, See, Lose, Rest, Reset);

struct Keyboard {
  char key = 0;
};

struct GuardState : fsm::FSMState {
  void on_enter(const fsm::Change& /*change*/) override { std::cout << " enter:" << name(); }
  void on_update(double /*dt*/) override { std::cout << " act:" << name(); }
  void on_exit(const fsm::Change& /*change*/) override { std::cout << " exit:" << name(); }

  [[nodiscard]] bool pressed(char key) const { return owner<Keyboard>().key == key; }
};

struct Idle : GuardState {
  Idle() { add_transition(Event::Start, State::Patrol); }

  void reason() override {
    if (pressed('A')) system().fire(Event::Start);
  }
};

struct Patrol : GuardState {
  Patrol() { add_transition(Event::See, State::Chase).add_transition(Event::Rest, State::Idle); }

  void reason() override {
    if (pressed('B')) system().fire(Event::See);
    if (pressed('D')) system().fire(Event::Rest);
  }
};

struct Chase : GuardState {
  Chase() { add_transition(Event::Lose, State::Patrol); }

  void reason() override {
    if (pressed('C')) system().fire(Event::Lose);
  }
};

int main() {
  Keyboard keyboard;
  fsm::FSMSystem guard;
  guard.set_owner(&keyboard);
  guard.add_state<Idle>(State::Idle);
  auto& patrol = guard.add_state<Patrol>(State::Patrol);
  guard.add_state<Chase>(State::Chase);
  guard.add_transition({.to = State::Idle, .on = Event::Reset, .any = true});

  const auto play = [&](std::string_view keys) {
    for (const char key : keys) {
      std::cout << key << ':';
      keyboard.key = key;
      if (key == 'O') guard.fire(Event::Reset);
      guard.update(1.0 / 60);
      std::cout << '\n';
    }
  };
  play("ABACDABO");

  std::cout << "See leads from Patrol to " << patrol.target_of(Event::See) << '\n';
  guard.remove_state(State::Chase);
  patrol.remove_transitions_on(Event::Rest);
  std::cout << "Without Chase and Rest, Patrol has " << guard.transitions(State::Patrol).size()
            << " transitions\n";
  play("ABDO");
}
