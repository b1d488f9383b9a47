// The workloads, which docs/benchmarks.md describes.
#pragma once

#include "harness.hpp"

namespace bench {

Rows fire_rows();
Rows bystander_rows();
Rows enemy_rows();
Rows limit_rows();
Rows sentry_crowd_rows();
Rows sentry_system_rows();
Rows sentry_size_rows();
Rows sentry_chore_rows();
Rows polled_crowd_rows();
Rows mixed_crowd_rows();
Rows cliff_rows();
Rows chick_rows();
Rows rts_rows();
Rows boss_rows();
Rows event_crowd_rows();
Rows seeded_machine_rows();
Rows reasoning_rows();
Rows snapshot_rows();

}  // namespace bench
