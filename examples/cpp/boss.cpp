// A boss in three phases, which picks its moves and attacks, and goes on after a stun.
#include <fsm/fsm.hpp>

#include <iostream>

int main() {
  fsm::FSMSystem boss(fsm::Chart::load("examples/charts/boss.scxml"), {.seed = 7});
  int frame = 0;
  boss.on_change([&](const fsm::Change& change) {
    if (!change.to.text().ends_with("Done")) std::cout << frame << ": " << change.to << '\n';
  });
  boss.bind_action("strike", [](fsm::Args damage) { std::cout << "  for " << damage[0] << '\n'; });

  for (; !boss.is_finished(); ++frame) {
    boss.set("distance", frame % 11);
    boss.set("hp", boss.get("hp") - (boss.has_tag("open") ? 25 : 5));
    if (frame % 40 == 9) boss.fire("stun");
    boss.update(0.25);
  }
}
