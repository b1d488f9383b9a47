// One guard, grown from two states to a crowd. docs/tutorial.md explains each step.
#include <fsm/fsm.hpp>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

using namespace std::chrono_literals;

namespace {

fsm::FSMSystem two_states() {
  fsm::FSMSystem guard;
  guard.add_state("Patrol");
  guard.add_state("Chase");
  guard.on_enter("Chase", [] { std::cout << "Halt!\n"; });
  guard.add_transition("Patrol", "noise", "Chase");
  guard.add_transition({.from = "Chase", .to = "Patrol", .after = 3s});

  guard.fire("noise");
  std::cout << "after a noise: " << guard.current() << '\n';
  guard.update(3);
  std::cout << "3 s later: " << guard.current() << '\n';
  return guard;
}

void senses(fsm::FSMSystem guard) {
  guard.add_variable("distance", 50);
  guard.add_state("Attack");
  guard.add_transition({.from = "Patrol", .to = "Chase", .when = "distance < 10"});
  guard.add_transition({.from = "Chase", .to = "Attack", .when = "distance < 2"});
  guard.add_transition({.from = "Attack", .to = "Chase", .when = "distance > 3"});

  for (const int distance : {20, 8, 1}) {
    guard.set("distance", distance);
    guard.update(0.1);
    std::cout << "at " << distance << " m: " << guard.current() << '\n';
  }
}

void add_mind(fsm::FSMSystem& guard) {
  guard.add_variable("distance", 50);

  guard.add_state("Calm", {.parent = "Mind"});
  guard.add_state("Patrol", {.parent = "Calm"});
  guard.add_state("Rest", {.parent = "Calm"});
  guard.add_state("Resume", {.parent = "Calm", .kind = fsm::StateKind::shallow_history});
  guard.add_transition({.from = "Patrol", .to = "Rest", .after = 5s});
  guard.add_transition({.from = "Rest", .to = "Patrol", .after = 2s});

  guard.add_state("Combat", {.parent = "Mind"});
  guard.add_state("Chase", {.parent = "Combat"});
  guard.add_state("Attack", {.parent = "Combat"});
  guard.add_transition({.from = "Chase", .to = "Attack", .when = "distance < 2"});
  guard.add_transition({.from = "Attack", .to = "Chase", .when = "distance > 3"});

  guard.add_transition("Calm", "noise", "Combat");
  guard.add_transition({.from = "Calm", .to = "Combat", .when = "distance < 10"});
  guard.add_transition({.from = "Combat", .to = "Resume", .when = "distance > 20", .after = 3s});
}

void nested() {
  fsm::FSMSystem guard;
  guard.add_state("Mind");
  add_mind(guard);

  guard.update(5);
  std::cout << "tired: " << guard.current() << '\n';
  guard.fire("noise");
  std::cout << "disturbed: " << guard.current() << '\n';
  guard.update(3);
  std::cout << "nobody there: " << guard.current() << '\n';
}

fsm::FSMSystem parallel() {
  fsm::FSMSystem guard;
  guard.add_state("Alive", {.kind = fsm::StateKind::parallel});
  guard.add_state("Mind", {.parent = "Alive"});
  add_mind(guard);

  guard.add_shared("night", 0, fsm::VariableType::boolean);
  guard.add_state("Torch", {.parent = "Alive"});
  guard.add_state("Unlit", {.parent = "Torch"});
  guard.add_state("Lit", {.parent = "Torch"});
  guard.add_transition({.from = "Unlit", .to = "Lit", .when = "night && In('Calm')"});
  guard.add_transition({.from = "Lit", .to = "Unlit", .when = "!night || In('Combat')"});

  guard.set("night", 1);
  guard.update(0.1);
  std::cout << "at night: " << guard.active()[0] << ' ' << guard.active()[1] << '\n';
  return guard;
}

void fight(fsm::FSMSystem& guard) {
  guard.add_variable("health", 100);
  guard.add_state("Dead", {.kind = fsm::StateKind::final});
  guard.add_transition({.from = "Alive", .on = "hit", .action = "health -= _event.data.amount"});
  guard.add_transition({.from = "Alive", .to = "Dead", .when = "health <= 0", .always = true});
  guard.add_transition({.from = "Attack", .every = 500ms, .action = "strike(health / 10)"});
  guard.bind_action("strike",
                    [](fsm::Args args) { std::cout << "strikes for " << args[0] << '\n'; });

  guard.set("distance", 1);
  for (int i = 0; i < 3; ++i) guard.update(0.5);
  guard.fire("hit", {{"amount", 40}});
  guard.update(0.5);
}

void save(fsm::FSMSystem& guard) {
  const fsm::Snapshot saved = guard.save();
  guard.fire("hit", {{"amount", 75}});
  std::cout << "hit again: " << guard.current() << '\n';

  guard.restore(saved);
  std::cout << "restored: " << guard.current() << " with health " << guard.get("health") << '\n';
}

void debug(fsm::FSMSystem& guard, const std::filesystem::path& folder) {
  fsm::start_trace(guard);
  guard.set("distance", 15);
  for (int i = 0; i < 50; ++i) guard.update(0.1);
  for (const fsm::Explanation& line : fsm::explain(guard)) std::cout << line.text << '\n';
  std::ofstream(folder / "guard.html") << fsm::Trace::parse(fsm::trace_text(guard)).page();
}

void crowd(const fsm::Chart& chart) {
  fsm::Crowd guards(chart, {.size = 10'000});
  const std::span<double> distance = guards.column<double>("distance");
  for (std::size_t i = 0; i < distance.size(); ++i) distance[i] = static_cast<double>(i % 100);
  guards.set("night", 1);

  const fsm::StateId attack = guards.state_id("Attack");
  const fsm::ActionId strike = guards.action_id("strike");
  int attackers = 0;
  double damage = 0;
  for (int frame = 0; frame < 60; ++frame) {
    for (const fsm::AgentChange& change : guards.update(1.0 / 60)) {
      if (change.to == attack) ++attackers;
    }
    const auto actions = guards.host_actions();
    const auto args = guards.host_action_args();
    for (std::size_t row = 0; row < actions.size(); ++row) {
      if (actions[row].action == strike) damage += args[row][0];
    }
  }
  std::cout << attackers << " attacked, for " << damage << " in all\n";
  std::cout << guards.count_in("Lit") << " torches burn\n";
}

}  // namespace

int main() {
  senses(two_states());
  nested();
  fsm::FSMSystem guard = parallel();
  fight(guard);
  save(guard);
  debug(guard, std::filesystem::temp_directory_path());
  crowd(guard.chart());
}
