// Things that games ask of a state machine. docs/recipes.md explains them.
#include <fsm/fsm.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string_view>
#include <vector>

using namespace std::chrono_literals;

namespace {

/// Plays a frame for each character, firing `event` first where there is an `x`.
/// Prints the first letter of the state that each frame is spent in.
void play(fsm::FSMSystem& machine, const char* event, std::string_view presses, double dt = 0.1) {
  std::cout << "  " << std::left << std::setw(7) << event << presses << "\n  state  ";
  machine.start();
  for (const char press : presses) {
    if (press == 'x') machine.fire(event);
    std::cout << machine.current().text().front();
    machine.update(dt);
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

void frame_windows() {
  fsm::FSMSystem hero;
  hero.add_constant("FRAME", 1.0 / 60);
  hero.add_state("Idle").add_transition("punch", "Startup");
  hero.add_state("Startup");
  hero.add_state("Active", {.tags = "hitbox"});
  hero.add_state("Recovery");
  hero.add_transition(
      {.from = "Startup", .to = "Active", .after_expr = "3 * FRAME", .always = true});
  hero.add_transition(
      {.from = "Active", .to = "Recovery", .after_expr = "2 * FRAME", .always = true});
  hero.add_transition(
      {.from = "Recovery", .to = "Idle", .after_expr = "5 * FRAME", .always = true});
  hero.add_transition(
      {.from = "Recovery", .to = "Startup", .on = "punch", .when = "_time >= 3 * FRAME"});

  std::cout << "Frame windows: only the last two frames of the recovery can be cancelled\n";
  play(hero, "punch", "x......xx...........", 1.0 / 60);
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

void damage() {
  fsm::FSMSystem unit;
  unit.add_constant("ARMOUR", 5);
  unit.add_variable("health", 100);
  unit.add_state("Alive");
  unit.add_state("Dead");
  unit.add_transition({.from = "Alive",
                       .on = "hit",
                       .action = "health -= Math.max(_event.data.amount - ARMOUR, 0)"});
  unit.add_transition({.from = "Alive", .to = "Dead", .when = "health <= 0", .always = true});

  unit.fire("hit", {{"amount", 30}});

  fsm::Crowd units(unit.chart(), {.size = 3});
  const std::vector victims{units.agent_at(0), units.agent_at(2), units.agent_at(2)};
  const std::vector<double> amounts{15, 60, 60};
  units.fire("hit", victims, {}, {{"amount", amounts}});

  std::cout << "Damage: each hit has its own amount\n";
  std::cout << "  the machine has " << unit.get("health") << '\n';
  for (const fsm::AgentId agent : {victims[0], victims[1]}) {
    std::cout << "  " << units.current(agent) << " with " << units.get(agent, "health") << '\n';
  }
}

void world_values() {
  fsm::FSMSystem unit;
  unit.add_shared("visibility", 1);
  unit.add_constant("SIGHT", "{grunt: 10, archer: 30}");
  unit.add_variable("kind", "grunt");
  unit.add_variable("distance", 8);
  unit.add_state("Watch");
  unit.add_state("Alert");
  unit.add_transition(
      {.from = "Watch", .to = "Alert", .when = "distance < SIGHT[kind] * visibility"});

  fsm::Crowd units(unit.chart(), {.size = 2});
  const fsm::AgentId grunt = units.agent_at(0);
  const fsm::AgentId archer = units.agent_at(1);
  units.set(archer, "kind", "archer");
  units.set("visibility", 0.5);
  units.update(0.1);

  std::cout << "World values: fog halves the sight of all\n";
  std::cout << "  " << units.current(grunt) << ' ' << units.current(archer) << '\n';
}

fsm::Chart mine_chart() {
  fsm::FSMSystem mine;
  mine.add_variable("charge", 100);
  mine.add_state("Arming").add_transition({.to = "Armed", .after = 1s});
  mine.add_state("Armed");
  return mine.chart();
}

void pooling() {
  std::cout << "Pooling: a second life begins like the first\n";
  fsm::FSMSystem mine(mine_chart());
  mine.update(1);
  mine.set("charge", 0);
  mine.stop();   // Into the pool.
  mine.start();  // Out again.
  std::cout << "  " << mine.current() << " with " << mine.get("charge") << '\n';

  fsm::Crowd mines(mine.chart(), {.size = 100});
  const fsm::AgentId spent = mines.agent_at(7);
  mines.despawn(spent);
  const fsm::AgentId fresh = mines.spawn();
  mines.set(fresh, "charge", 50);
  std::cout << "  index " << mines.index_of(fresh) << " is reused, and the old id is "
            << (mines.contains(spent) ? "alive" : "stale") << '\n';
}

void level_of_detail() {
  fsm::Crowd units(mine_chart(), {.size = 1000});
  const auto all = units.agents();
  const std::vector close(all.begin(), all.begin() + 100);
  const std::vector distant(all.begin() + 100, all.end());
  const double dt = 1.0 / 60;
  for (int frame = 0; frame < 60; ++frame) {
    units.update(dt, close);
    if (frame % 10 == 9) units.update(10 * dt, distant);
  }

  std::cout << "Level of detail: far agents keep time with a tenth of the updates\n";
  std::cout << "  " << units.count_in("Armed") << " are armed after a second\n";
}

void episodes() {
  fsm::FSMSystem game;
  game.add_variable("steps");
  game.add_state("Play", {.update_action = "steps++"});
  game.add_state("Over", {.kind = fsm::StateKind::final});
  game.add_transition({.from = "Play", .to = "Over", .when = "steps >= 4"});

  fsm::Crowd worlds(game.chart(), {.size = 64, .seed = 7});
  unsigned finished = 0;
  for (int step = 0; step < 10; ++step) {
    worlds.update(1);
    finished += worlds.count_in("Over");  // Read the rewards here.
    worlds.start();
  }

  std::cout << "Episodes: each world begins again when it ends\n";
  std::cout << "  " << finished << " ended, and the first is at step "
            << worlds.get(worlds.agent_at(0), "steps") << '\n';
}

}  // namespace

int main() {
  cooldown();
  input_buffer();
  coyote_time();
  combo();
  frame_windows();
  physics_tick();
  damage();
  world_values();
  pooling();
  level_of_detail();
  episodes();
}
