#pragma once

#include "chart/compiled_chart.hpp"
#include "snapshot/parts.hpp"

namespace fsm::detail {

/// For a snapshot with the chart's own schema. Throws Error unless each agent's active states are a
/// legal set, and its history records could be resumed.
void check_legal(const SnapshotParts& parts, const CompiledChart& chart);

}  // namespace fsm::detail
