// Enemy kinds are tuned from tables, and a reload retunes them in mid-run.
#include <fsm/fsm.hpp>

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

enum class Kind { grunt, archer };
FSM_ENUM(Kind, grunt, archer);

namespace {

void play(fsm::Crowd& crowd, int frames) {
  for (int frame = 0; frame < frames; ++frame) {
    crowd.update(0.5);
    for (const fsm::AgentMessage& line : crowd.logs())
      std::cout << crowd.clock() << " s: " << line.text << '\n';
  }
}

}  // namespace

int main() {
  std::ifstream file("examples/charts/kinds.scxml");
  std::string text(std::istreambuf_iterator<char>(file), {});

  fsm::Crowd crowd(fsm::Chart::parse(text), {.size = 2});
  crowd.set(1, "kind", Kind::archer);
  play(crowd, 12);
  crowd.set("night", true);

  // A designer edits the file: a new kind comes first, and the others reach farther.
  const std::string before = "{grunt: 2, archer: 20}";
  text.replace(text.find(before), before.size(), "{mage: 9, grunt: 6, archer: 50}");

  fsm::Crowd retuned(fsm::Chart::parse(text), {.capacity = 2});
  retuned.restore(crowd.save());
  std::cout << "reloaded; agent 1 is still an " << retuned.get_symbol(1, "kind") << '\n';
  play(retuned, 7);
}
