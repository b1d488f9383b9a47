/* One sentry meets a player, then 100,000 do. Run it from the repository root. */
#define _POSIX_C_SOURCE 199309L /* For clock_gettime. */

#include <fsm/fsm.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
#endif

enum { FRAME_RATE = 60, SENTRIES = 100000, CROWD_FRAMES = 10 * FRAME_RATE, MAX_STATES = 16 };

static const char chart_path[] = "examples/charts/sentry.scxml";

static int32_t check(int32_t result) {
  if (result < FSM_NONE) {
    fprintf(stderr, "%s\n", fsm_last_error());
    exit(EXIT_FAILURE);
  }
  return result;
}

static double seconds_now(void) {
#ifdef _WIN32
  LARGE_INTEGER now, frequency;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  return (double)now.QuadPart / (double)frequency.QuadPart;
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

/* ---- One sentry: a machine with a listener ---- */

typedef struct Sentry {
  fsm_machine machine;
  double time, distance, health;
} Sentry;

static int32_t print_change(void* user, int32_t from, int32_t to, int32_t event) {
  const Sentry* sentry = user;
  (void)event;
  printf("  %5.1f s  %8.1f  %6.1f   %-7s -> %s\n", sentry->time, sentry->distance, sentry->health,
         from == FSM_NONE ? "(start)" : fsm_state_name(sentry->machine, from),
         fsm_state_name(sentry->machine, to));
  return FSM_OK;
}

/* The player walks up, fights until the sentry runs, and is left behind. */
static void move_player(Sentry* sentry, double dt) {
  const fsm_machine machine = sentry->machine;
  if (check(fsm_is_in(machine, fsm_state_id(machine, "Flee")))) {
    sentry->distance += 8 * dt;
  } else if (check(fsm_is_in(machine, fsm_state_id(machine, "Attack")))) {
    sentry->health -= 25 * dt;
  } else if (sentry->health >= 20) {
    sentry->distance -= 4 * dt;
  }
  check(fsm_set(machine, fsm_variable_id(machine, "distance"), sentry->distance));
  check(fsm_set(machine, fsm_variable_id(machine, "health"), sentry->health));
}

static void run_one(fsm_chart chart) {
  const fsm_machine_options options = {.size = sizeof options, .chart = chart};
  Sentry sentry = {.distance = 30, .health = 100};
  check(fsm_create(&options, &sentry.machine));
  check(fsm_on_change(sentry.machine, print_change, &sentry));

  printf("One sentry, from %s\n\n     time  distance  health   change\n", chart_path);
  check(fsm_start(sentry.machine));
  for (int frame = 1; frame <= 16 * FRAME_RATE; ++frame) {
    sentry.time = (double)frame / FRAME_RATE;
    move_player(&sentry, 1.0 / FRAME_RATE);
    check(fsm_update(sentry.machine, 1.0 / FRAME_RATE));
  }
  check(fsm_destroy(sentry.machine));
}

/* ---- Many sentries: a crowd whose inputs are written in place ---- */

static float* float_column(fsm_crowd crowd, const char* variable) {
  void* column = NULL;
  check(fsm_crowd_column(crowd, fsm_variable_id(crowd, variable), FSM_TYPE_FLOAT, &column));
  return column;
}

/* Rises from 0 to 1 and starts again, with a phase and a pace of each sentry's own. */
static float cycle(int32_t sentry, float time, uint32_t salt) {
  const uint32_t mixed = (uint32_t)sentry * salt;
  const float phase = (float)(mixed >> 16) / 65536;
  const float turns = phase + time * (0.02F + (float)(mixed & 255) / 4096);
  return turns - (float)(int32_t)turns;
}

static void print_leaves(fsm_crowd crowd) {
  static const char bar[] = "##################################################";
  int32_t states[MAX_STATES];
  const int32_t state_count = check(fsm_states(crowd, states, MAX_STATES));
  for (int32_t i = 0; i < state_count && i < MAX_STATES; ++i) {
    if (check(fsm_state_children(crowd, states[i], NULL, 0)) > 0) continue;
    const int32_t count = check(fsm_crowd_count_in(crowd, states[i]));
    printf("  %-7s %6d  %.*s\n", fsm_state_name(crowd, states[i]), (int)count, (int)(count / 1000),
           bar);
  }
}

static void run_many(fsm_chart chart) {
  const fsm_crowd_options options = {.size = sizeof options, .count = SENTRIES};
  fsm_crowd crowd;
  check(fsm_crowd_create(chart, &options, &crowd));
  float* distance = float_column(crowd, "distance");
  float* health = float_column(crowd, "health");
  check(fsm_crowd_start(crowd, NULL, FSM_ALL_AGENTS, NULL));

  double spent = 0;
  long changes = 0;
  for (int frame = 0; frame < CROWD_FRAMES; ++frame) {
    const float time = (float)frame / FRAME_RATE;
    for (int32_t i = 0; i < SENTRIES; ++i) {
      distance[i] = fabsf(60 * cycle(i, time, 2654435761U) - 30);
      health[i] = 100 - 110 * cycle(i, time / 2, 2246822519U);
    }
    const double before = seconds_now();
    changes += check(fsm_crowd_update(crowd, 1.0 / FRAME_RATE, NULL));
    spent += seconds_now() - before;
  }

  printf("\n%d sentries on the same chart, after %d frames\n\n", SENTRIES, CROWD_FRAMES);
  print_leaves(crowd);
  printf("\n  %.3f ms a frame to step them all: %.2f ns each, on one core with %s\n",
         spent / CROWD_FRAMES * 1e3, spent / CROWD_FRAMES / SENTRIES * 1e9,
         fsm_crowd_instruction_set(crowd));
  printf("  %ld changes of state a frame\n", changes / CROWD_FRAMES);
  check(fsm_crowd_destroy(crowd));
}

int main(void) {
  fsm_chart chart;
  check(fsm_chart_load(chart_path, NULL, &chart));
  run_one(chart);
  run_many(chart);
  return fsm_chart_destroy(chart);
}
