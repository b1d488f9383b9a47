/* The least that shows a static library to be linked well: it steps, and an error comes back as a
 * status, for which C++ exceptions must work. */
#include <fsm/fsm.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  fsm_machine guard = 0;
  fsm_create(NULL, &guard);
  fsm_add_state(guard, "Idle", NULL);
  const int32_t chase = fsm_add_state(guard, "Chase", NULL);
  fsm_add_transition(guard, "Idle", "see", "Chase", NULL);
  const int is_right = fsm_event_id(guard, "typo") == FSM_ERROR_UNKNOWN_NAME &&
                       fsm_fire(guard, fsm_event_id(guard, "see")) == FSM_HANDLED &&
                       fsm_current(guard) == chase && fsm_destroy(guard) == FSM_OK;
  puts(is_right ? "The library steps, and reports errors" : fsm_last_error());
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
