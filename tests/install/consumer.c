#include <fsm/fsm.h>

int main(void) {
  fsm_machine door;
  fsm_create(0, &door);
  fsm_add_state(door, "Shut", 0);
  const int32_t open = fsm_add_state(door, "Open", 0);
  fsm_add_transition(door, "Shut", "push", "Open", 0);
  fsm_fire(door, fsm_event_id(door, "push"));
  const int is_open = fsm_is_in(door, open) == 1;
  fsm_destroy(door);
  return is_open ? 0 : 1;
}
