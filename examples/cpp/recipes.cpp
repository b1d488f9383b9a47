// Five things that games ask of a state machine. docs/recipes.md explains them.
#include <fsm/fsm.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string_view>

using namespace std::chrono_literals;

namespace {

/// Plays a frame of 0.1 s for each character, firing `event` first where there is an `x`.
/// Prints the first letter of the state that each frame is spent in.
void play(fsm::FSMSystem& machine, const char* event, std::string_view presses) {
  std::cout << "  " << std::left << std::setw(7) << event << presses << "\n  state  ";
  machine.start();
  for (const char press : presses) {
    if (press == 'x') machine.fire(event);
    std::cout << machine.current().text().front();
    machine.update(0.1);
  }
  std::cout << '\n';
}

void cooldown() {
  fsm::FSMSystem hero;
  hero.add_variable("ready_at");
  hero.add_state("Run");
  hero.add_state("Dash", {.enter_action = "ready_at = _clock + 1"});
  hero.add_transition({.from = "Run", .to = "Dash", .on = "dash", .when = "_clock >= ready_at"});
  hero.add_transition({.from = "Dash", .to = "Run", .after = 200ms});

  std::cout << "Cooldown: one dash a second\n";
  play(hero, "dash", "x...x....xx...");
}

void input_buffer() {
  fsm::FSMSystem hero;
  hero.add_state("Ground").add_transition("jump", "Air");
  hero.add_state("Air");
  hero.add_transition({.from = "Air", .to = "Ground", .after = 500ms});

  hero.add_variable("jump_until", -1);
  hero.add_transition({.from = "Air", .on = "jump", .action = "jump_until = _clock + 0.15"});
  hero.add_transition({.from = "Ground",
                       .to = "Air",
                       .when = "_clock <= jump_until",
                       .action = "jump_until = -1",
                       .always = true});

  std::cout << "Input buffer: a press just before landing counts, an early one does not\n";
  play(hero, "jump", "x.x....x...x.......");
}

void coyote_time() {
  fsm::FSMSystem hero;
  hero.add_variable("grounded", 1, fsm::VariableType::boolean);
  hero.add_state("Run").add_transition("jump", "Jump");
  hero.add_state("Jump").add_transition({.to = "Fall", .after = 200ms});
  hero.add_state("Fall");
  hero.add_state("Coyote").add_transition("jump", "Jump");
  hero.add_transition({.from = "Run", .to = "Coyote", .when = "!grounded"});
  hero.add_transition({.from = "Coyote", .to = "Fall", .after = 150ms});

  std::cout << "Coyote time: a jump just after the ledge works, a late or a second one does not\n";
  for (const char* presses : {"..x.x.", "...x.."}) {
    hero.stop();
    hero.set("grounded", 0);
    play(hero, "jump", presses);
  }
}

void combo() {
  fsm::FSMSystem hero;
  hero.add_state("Idle").add_transition("attack", "Jab");
  hero.add_state("Jab", {.exit_when = "_time >= 0.3"}).add_transition("attack", "Hook");
  hero.add_state("Hook", {.exit_when = "_time >= 0.3"}).add_transition("attack", "Kick");
  hero.add_state("Kick");
  for (const char* swing : {"Jab", "Hook", "Kick"}) {
    hero.add_transition({.from = swing, .to = "Idle", .after = 500ms});
  }

  std::cout << "Combo: a press during a swing waits for it to end\n";
  play(hero, "attack", "xx.....x.......x......");
}

struct Physics {
  virtual ~Physics() = default;
  virtual void tick(double& speed, double dt) = 0;
};

struct Air : fsm::Implements<Physics> {
  void tick(double& speed, double dt) override { speed += 10 * dt; }
};

struct Glide : fsm::Implements<Physics> {
  void tick(double& speed, double /*dt*/) override { speed = std::min(speed, 2.0); }
};

void physics_tick() {
  fsm::FSMSystem hero;
  hero.add_state<Air>("Air");
  hero.add_state("Fall", {.parent = "Air"}).add_transition("open", "Glide");
  hero.add_state<Glide>("Glide", {.parent = "Air"});
  hero.start();

  double speed = 0;
  const auto tick = [&] {
    hero.each_active<Physics>([&](Physics& state) { state.tick(speed, 0.02); });
  };
  std::cout << "Physics tick: gravity from the parent, drag from the child\n";
  for (int i = 0; i < 5; ++i) tick();
  std::cout << "  " << hero.current() << " at " << speed << " m/s\n";
  hero.fire("open");
  for (int i = 0; i < 50; ++i) tick();
  std::cout << "  " << hero.current() << " at " << speed << " m/s\n";
}

}  // namespace

int main() {
  cooldown();
  input_buffer();
  coyote_time();
  combo();
  physics_tick();
}
