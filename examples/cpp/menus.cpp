// A stack of menus, with events that are deferred while a level loads.
#include <fsm/fsm.hpp>

#include <iostream>

int main() {
  fsm::FSMSystem menus(fsm::Chart::load("examples/charts/menus.scxml"));
  menus.on_suspend("Game", [] { std::cout << "  the music fades\n"; });
  menus.on_resume("Game", [] { std::cout << "  the music is back\n"; });
  menus.on_exit("Game", [] { std::cout << "  the level is unloaded\n"; });

  for (const char* event :
       {"play", "invite", "pause", "loaded", "back", "settings", "back", "quit"}) {
    const bool is_kept = menus.fire(event) == fsm::Outcome::deferred;
    std::cout << event << (is_kept ? " is kept: " : ": ") << menus.current();
    for (const fsm::StateName beneath : menus.suspended()) std::cout << " over " << beneath;
    std::cout << ", with buttons for";
    for (const fsm::EventName button : menus.available_events()) std::cout << ' ' << button;
    std::cout << '\n';
  }
}
