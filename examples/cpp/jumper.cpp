// States that share an owner, death from anywhere in one line, and mistakes that are caught.
#include <fsm/fsm.hpp>

#include <iostream>

struct Body {
  double height = 0;
  double speed = 0;
  int health = 3;
};

struct Jump : fsm::FSMState {
  void on_enter(const fsm::Change& /*change*/) override { owner<Body>().speed = 5; }

  void on_update(double dt) override {
    Body& body = owner<Body>();
    body.height += body.speed * dt;
    body.speed -= 10 * dt;
    std::cout << "  height " << body.height << '\n';
  }

  void reason() override {
    if (owner<Body>().height <= 0) system().fire("land");
  }
};

int main() {
  Body body;
  fsm::FSMSystem jumper;
  jumper.set_owner(&body);
  jumper.add_state("Idle").add_transition("space", "Jump");
  jumper.add_state<Jump>("Jump").add_transition("land", "Idle");
  jumper.add_state("Death");
  jumper.add_transition({.to = "Death", .when = [&] { return body.health <= 0; }, .any = true});

  for (const fsm::StateName state : jumper.states()) {
    jumper.on_enter(state, [state] { std::cout << "enter " << state << '\n'; });
    jumper.on_exit(state, [state] { std::cout << "exit " << state << '\n'; });
  }

  const auto attempt = [](const auto& edit) {
    try {
      edit();
    } catch (const fsm::Error& error) {
      std::cout << "refused: " << error.what() << '\n';
    }
  };
  attempt([&] { jumper.add_state("Idle"); });
  attempt([&] { jumper.add_transition("Idle", "space", "Death"); });

  const auto press_space = [&] {
    if (jumper.fire("space") == fsm::Outcome::ignored) {
      std::cout << "space does nothing in " << jumper.current() << '\n';
    }
  };
  press_space();
  press_space();
  while (jumper.is_in("Jump")) jumper.update(0.5);

  jumper.state("Idle").remove_transitions_to("Jump");  // A broken leg.
  press_space();

  body.health = 0;
  jumper.update(0.5);
}
