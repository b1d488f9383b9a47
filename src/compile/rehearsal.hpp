#pragma once

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Fills the chart's shortcuts by running the step's own search and planner on each leaf, with
/// made-up answers for the guards. The work is in proportion to the size of the chart; what it does
/// not reach is left to the step.
void rehearse(CompiledChart& chart);

}  // namespace fsm::detail
