#pragma once

#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/system.hpp>

namespace fsm::detail {

/// What stands behind the public classes, for the functions that inspect them.
struct Access {
  static const CompiledChart& to(const Chart& chart) noexcept { return *chart.compiled_; }
  static Machine& to(const FSMSystem& system) noexcept { return *system.machine_; }
  static Population& to(const Crowd& crowd) noexcept { return *crowd.population_; }
};

}  // namespace fsm::detail
