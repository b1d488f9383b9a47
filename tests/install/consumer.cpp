#include <fsm/fsm.hpp>

int main() {
  fsm::FSMSystem door;
  door.add_state("Shut").add_transition("push", "Open");
  door.add_state("Open");
  door.fire("push");
  return door.is_in("Open") ? 0 : 1;
}
