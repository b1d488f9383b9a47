/* A machine with three states. */
#include <fsm/fsm.h>

#include <stdio.h>

int main(void) {
  fsm_machine guard;
  fsm_create(NULL, &guard);
  fsm_add_state(guard, "Idle", NULL);
  fsm_add_state(guard, "Chase", NULL);
  fsm_add_state(guard, "Search", NULL);
  fsm_add_transition(guard, "Idle", "see", "Chase", NULL);
  fsm_add_transition(guard, "Chase", "lose", "Search", NULL);
  fsm_add_transition(guard, "Search", "see", "Chase", NULL);

  fsm_fire(guard, fsm_event_id(guard, "see"));
  printf("%s\n", fsm_state_name(guard, fsm_current(guard))); /* Chase */
  return fsm_destroy(guard);
}
