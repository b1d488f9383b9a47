/* One leg of a relay between platforms: relay machine|crowd OUTPUT [INPUT].
 * Takes over the snapshot in INPUT, or starts afresh, plays some ticks and saves to OUTPUT. */
#include <fsm/fsm.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 4, AGENTS = 1000 };

static unsigned char snapshot[1 << 20];

static void require(int holds, const char* problem) {
  if (holds) return;
  fprintf(stderr, "relay: %s\n", problem);
  exit(EXIT_FAILURE);
}

static int32_t check(int32_t result) {
  require(result >= FSM_NONE, fsm_last_error());
  return result;
}

static fsm_handle create(int is_crowd) {
  const uint64_t seed = 7;
  fsm_chart chart = 0;
  fsm_handle handle = 0;
  check(fsm_chart_load("examples/charts/chick.scxml", NULL, &chart));
  if (is_crowd) {
    const fsm_crowd_options options = {.size = sizeof options, .count = AGENTS, .seed = &seed};
    check(fsm_crowd_create(chart, &options, &handle));
  } else {
    const fsm_machine_options options = {.size = sizeof options, .seed = &seed, .chart = chart};
    check(fsm_create(&options, &handle));
  }
  check(fsm_chart_destroy(chart));
  return handle;
}

static void restore(fsm_handle handle, const char* path) {
  FILE* file = fopen(path, "rb");
  require(file != NULL, "cannot open the input");
  const size_t size = fread(snapshot, 1, sizeof snapshot, file);
  fclose(file);
  require(check(fsm_restore(handle, snapshot, size, NULL)) == 0, "something was not carried over");
}

static void save(fsm_handle handle, const char* path) {
  uint64_t size = 0;
  require(check(fsm_save(handle, snapshot, sizeof snapshot, &size)), "the snapshot is too large");
  FILE* file = fopen(path, "wb");
  require(file != NULL, "cannot open the output");
  require(fwrite(snapshot, 1, size, file) == size && fclose(file) == 0, "cannot write the output");
}

int main(int argc, char** argv) {
  require(argc == 3 || argc == 4, "usage: relay machine|crowd OUTPUT [INPUT]");
  const int is_crowd = strcmp(argv[1], "crowd") == 0;
  const fsm_handle handle = create(is_crowd);
  if (argc == 4) restore(handle, argv[3]);
  for (int tick = 0; tick < TICKS; ++tick) {
    check(is_crowd ? fsm_crowd_update(handle, 1, NULL) : fsm_update(handle, 1));
  }
  save(handle, argv[2]);
  if (is_crowd) printf("%s\n", fsm_crowd_instruction_set(handle));
  return check(is_crowd ? fsm_crowd_destroy(handle) : fsm_destroy(handle));
}
