/* Checks that this build of the library is deterministic: one long run, on a machine and on a crowd
 * with each instruction set, must give the hashes that every other build gives.
 * Run it from the root of the repository. */
#include <fsm/fsm.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* const chart_path = "tests/fixtures/creature.scxml";
static const char* const run_path = "tests/fixtures/pinned_run.txt";

static int32_t check(int32_t result) {
  if (result < FSM_NONE) {
    fprintf(stderr, "%s\n", fsm_last_error());
    exit(EXIT_FAILURE);
  }
  return result;
}

static uint64_t pinned(const char* name) {
  const size_t length = strlen(name);
  char line[256];
  FILE* file = fopen(run_path, "r");
  while (file != NULL && fgets(line, sizeof line, file) != NULL) {
    if (strncmp(line, name, length) == 0 && line[length] == ' ') {
      fclose(file);
      return strtoull(line + length, NULL, 10);
    }
  }
  fprintf(stderr, "cannot read %s from %s\n", name, run_path);
  exit(EXIT_FAILURE);
}

/* Says whether the run of a machine or a crowd ends in the pinned hash. */
static int run(const char* title, fsm_handle handle, int is_crowd) {
  const uint64_t frames = pinned("frames");
  const uint64_t poke_every = pinned("poke_every");
  const double dt = 1.0 / (double)pinned("frame_rate");
  const int32_t poke = check(fsm_event_id(handle, "poke"));
  for (uint64_t frame = 0; frame < frames; ++frame) {
    if (frame % poke_every == 0) {
      check(is_crowd ? fsm_crowd_fire(handle, poke, NULL, FSM_ALL_AGENTS, NULL, NULL)
                     : fsm_fire(handle, poke));
    }
    check(is_crowd ? fsm_crowd_update(handle, dt, NULL) : fsm_update(handle, dt));
  }

  uint64_t hash = 0;
  check(fsm_hash(handle, &hash));
  const int is_right = hash == pinned(is_crowd ? "crowd_hash" : "machine_hash");
  printf("%-10s %" PRIu64 " %s\n", title, hash, is_right ? "ok" : "WRONG");
  return is_right;
}

int main(void) {
  const uint64_t seed = pinned("seed");
  fsm_chart chart = 0;
  check(fsm_chart_load(chart_path, NULL, &chart));

  const fsm_machine_options one = {.size = sizeof one, .seed = &seed, .chart = chart};
  fsm_machine machine = 0;
  check(fsm_create(&one, &machine));
  int is_right = run("machine", machine, 0);
  fsm_destroy(machine);

  char sets[128];
  check(fsm_instruction_sets(sets, sizeof sets));
  for (const char* set = strtok(sets, " "); set != NULL; set = strtok(NULL, " ")) {
    const fsm_crowd_options many = {.size = sizeof many,
                                    .count = (int32_t)pinned("agents"),
                                    .seed = &seed,
                                    .instruction_set = set};
    fsm_crowd crowd = 0;
    check(fsm_crowd_create(chart, &many, &crowd));
    is_right &= run(set, crowd, 1);
    fsm_crowd_destroy(crowd);
  }
  fsm_chart_destroy(chart);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
