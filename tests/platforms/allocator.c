/* Checks that a stand-alone library takes its memory from the host. With glibc it also replaces
 * malloc, to see that nothing comes from there. Run it from the root of the repository. */
#include <fsm/fsm.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct heap {
  size_t blocks;
  size_t bytes;
  int is_full;
} heap;

/* In front of each block. */
typedef union header {
  struct {
    const heap* owner;
    size_t size;
  } of;
  char keeps_alignment[16];
} header;

static size_t other_allocations;

#ifdef __GLIBC__
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

void* malloc(size_t size) { return ++other_allocations, __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return ++other_allocations, __libc_calloc(count, size); }
void* realloc(void* old, size_t size) { return ++other_allocations, __libc_realloc(old, size); }
void* aligned_alloc(size_t to, size_t size) {
  return ++other_allocations, __libc_memalign(to, size);
}
int posix_memalign(void** memory, size_t to, size_t size) {
  return (*memory = aligned_alloc(to, size)) == NULL;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
#define own_malloc __libc_malloc
#else
#define own_malloc malloc
#endif

static void require(int holds, const char* problem) {
  if (holds) return;
  fprintf(stderr, "allocator: %s\n", problem);
  exit(EXIT_FAILURE);
}

static int32_t check(int32_t result) {
  if (result < FSM_NONE) require(0, fsm_last_error());
  return result;
}

static void* allocate(void* user, uint64_t size) {
  heap* own = user;
  header* block = own->is_full ? NULL : own_malloc(sizeof(header) + (size_t)size);
  if (block == NULL) return NULL;
  block->of.owner = own;
  block->of.size = (size_t)size;
  own->blocks += 1;
  own->bytes += block->of.size;
  return memset(block + 1, 0xAB, block->of.size);
}

static void release(void* user, void* memory) {
  heap* own = user;
  header* block = (header*)memory - 1;
  require(block->of.owner == own, "a block came back that was never given");
  own->bytes -= block->of.size;
  free(block);
}

/* Returns the bytes in use while the crowd lives. */
static size_t play(const heap* own, const char* scxml, int32_t length, int32_t agents) {
  static char buffer[1 << 22];
  fsm_chart chart = 0;
  check(fsm_chart_parse(scxml, length, NULL, NULL, &chart));
  check(fsm_chart_check(chart, buffer, sizeof buffer));

  const fsm_machine_options one = {.size = sizeof one, .chart = chart};
  const fsm_crowd_options many = {.size = sizeof many, .count = agents};
  fsm_handle handles[2];
  check(fsm_create(&one, &handles[0]));
  check(fsm_add_state(handles[0], "Added", NULL));
  check(fsm_start_trace(handles[0], 0));
  check(fsm_crowd_create(chart, &many, &handles[1]));
  for (int tick = 0; tick < 20; ++tick) {
    check(fsm_update(handles[0], 1));
    check(fsm_crowd_update(handles[1], 1, NULL));
  }
  check(fsm_trace_text(handles[0], buffer, sizeof buffer));
  for (int i = 0; i < 2; ++i) {
    uint64_t size = 0;
    require(check(fsm_save(handles[i], buffer, sizeof buffer, &size)), "the buffer is too small");
    check(fsm_restore(handles[i], buffer, size, NULL));
    check(fsm_draw(handles[i], FSM_DIAGRAM_DOT, buffer, sizeof buffer));
  }

  const size_t bytes = own->bytes;
  check(fsm_destroy(handles[0]));
  check(fsm_crowd_destroy(handles[1]));
  check(fsm_chart_destroy(chart));
  return bytes;
}

int main(void) {
  static heap own;
  static char scxml[1 << 16];
  FILE* file = fopen("examples/charts/chick.scxml", "rb");
  require(file != NULL, "cannot open the chart");
  const int32_t length = (int32_t)fread(scxml, 1, sizeof scxml, file);
  fclose(file);

  require(fsm_set_allocator(allocate, NULL, &own) == FSM_ERROR_INVALID_ARGUMENT, "it took a null");
  check(fsm_set_allocator(allocate, release, &own));
  require(fsm_set_allocator(allocate, release, &own) == FSM_ERROR_WRONG_MOMENT, "it took two");

  other_allocations = 0;
  const size_t small = play(&own, scxml, length, 1);
  const size_t large = play(&own, scxml, length, 10000);
  require(other_allocations == 0, "the library called malloc");
  require(large > small + 10000 * sizeof(double), "the crowd's columns came from elsewhere");
  /* The table of handles and the shared shapes stay, but do not grow. */
  const size_t kept = own.bytes;
  play(&own, scxml, length, 10000);
  require(own.bytes <= kept, "memory was not given back");

  fsm_chart chart = 0;
  own.is_full = 1;
  require(fsm_chart_parse(scxml, length, NULL, NULL, &chart) == FSM_ERROR_OUT_OF_MEMORY,
          "a full heap is not reported");
  own.is_full = 0;
  printf("%lu blocks came from the host's allocator\n", (unsigned long)own.blocks);
  return EXIT_SUCCESS;
}
