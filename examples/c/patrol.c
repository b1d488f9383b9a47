/* A guard that is steered by keys. Each state has its own hooks and its own transitions: every
 * frame the current one acts, and then decides whether to leave. */
#include <fsm/fsm.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct Guard {
  fsm_machine machine;
  char key; /* The one pressed in this frame. */
} Guard;

typedef struct Exit {
  char key;
  const char* event;
  const char* target;
} Exit;

typedef struct State {
  Guard* guard;
  const char* name;
  const char* activity;
  Exit exits[3]; /* Up to the first without a key. */
} State;

static int32_t check(int32_t result) {
  if (result < FSM_NONE) {
    fprintf(stderr, "%s\n", fsm_last_error());
    exit(EXIT_FAILURE);
  }
  return result;
}

static int32_t enter(void* user, int32_t from, int32_t to, int32_t event) {
  (void)from, (void)to, (void)event;
  printf("  enter %s\n", ((const State*)user)->name);
  return FSM_OK;
}

static int32_t leave(void* user, int32_t from, int32_t to, int32_t event) {
  const State* state = user;
  (void)from, (void)to;
  printf("  exit %s on %s\n", state->name, fsm_event_name(state->guard->machine, event));
  return FSM_OK;
}

static int32_t act(void* user, double dt) {
  (void)dt;
  printf("  %s\n", ((const State*)user)->activity);
  return FSM_OK;
}

static int32_t reason(void* user) {
  const State* state = user;
  const fsm_machine machine = state->guard->machine;
  if (state->guard->key == 'O') return fsm_fire(machine, fsm_event_id(machine, "reset"));
  for (const Exit* way = state->exits; way->key != 0; ++way) {
    if (way->key == state->guard->key) return fsm_fire(machine, fsm_event_id(machine, way->event));
  }
  return FSM_OK;
}

static void add_state(State* state) {
  const fsm_machine machine = state->guard->machine;
  const fsm_hooks hooks = {.size = sizeof hooks,
                           .user = state,
                           .on_enter = enter,
                           .on_update = act,
                           .reason = reason,
                           .on_exit = leave};
  const fsm_state_options options = {.size = sizeof options, .hooks = &hooks};
  check(fsm_add_state(machine, state->name, &options));
  for (const Exit* way = state->exits; way->key != 0; ++way) {
    check(fsm_add_transition(machine, state->name, way->event, way->target, NULL));
  }
}

static void play(Guard* guard, const char* keys) {
  for (; *keys != 0; ++keys) {
    printf("key %c\n", *keys);
    guard->key = *keys;
    check(fsm_update(guard->machine, 1.0 / 60));
  }
}

int main(void) {
  Guard guard = {0};
  State states[] = {
      {&guard, "Idle", "standing", {{'A', "start", "Patrol"}}},
      {&guard, "Patrol", "walking", {{'B', "see", "Chase"}, {'D', "rest", "Idle"}}},
      {&guard, "Chase", "running", {{'C', "lose", "Patrol"}}},
  };
  const fsm_transition_options from_anywhere = {.size = sizeof from_anywhere,
                                                .flags = FSM_TRANSITION_ANY};
  check(fsm_create(NULL, &guard.machine));
  const fsm_machine machine = guard.machine;
  for (size_t i = 0; i < sizeof states / sizeof *states; ++i) add_state(&states[i]);
  check(fsm_add_transition(machine, NULL, "reset", "Idle", &from_anywhere));

  puts("start");
  check(fsm_start(machine));
  play(&guard, "ABCDABO");

  const int32_t patrol = check(fsm_state_id(machine, "Patrol"));
  printf("see leads to %s\n", fsm_state_name(machine, fsm_target_of(machine, patrol, "see")));
  check(fsm_remove_state(machine, fsm_state_id(machine, "Chase")));
  if (fsm_target_of(machine, patrol, "see") == FSM_NONE) puts("without Chase, see leads nowhere");
  play(&guard, "AB");
  return fsm_destroy(machine);
}
