#include "workloads.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <exception>
#include <string_view>
#include <utility>

int main(int argc, char** argv) try {
  using namespace bench;

  benchmark::Initialize(&argc, argv);
  const bool once = argc == 2 && std::string_view(argv[1]) == "--once";
  if (!once && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  Rows rows;
  for (const auto workload :
       {fire_rows, bystander_rows, enemy_rows, sentry_crowd_rows, sentry_system_rows,
        sentry_size_rows, sentry_chore_rows, polled_crowd_rows, chick_rows, rts_rows, boss_rows,
        mixed_crowd_rows, cliff_rows, event_crowd_rows, seeded_machine_rows, reasoning_rows,
        snapshot_rows, limit_rows}) {
    for (Row& row : workload()) {
      if (once) row.rounds = 1;
      rows.push_back(std::move(row));
    }
  }
  run_rows(rows);
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fsm_bench: %s\n", error.what());
  return 1;
}
