// From a Definition to a CompiledChart.
#pragma once

#include <fsm/error.hpp>

#include <memory>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "definition/definition.hpp"

namespace fsm::detail {

/// Throws ChartError with `earlier_errors` and all else that is wrong.
[[nodiscard]] std::shared_ptr<const CompiledChart> compile(
    Definition definition, std::vector<Diagnostic> earlier_errors = {});

/// The same chart, for a crowd that is to keep every timer and not only those that the chart reads.
[[nodiscard]] std::shared_ptr<const CompiledChart> with_all_timers_observed(
    const CompiledChart& chart);

/// What a machine has before its first state is added.
[[nodiscard]] std::shared_ptr<const CompiledChart> empty_chart();

}  // namespace fsm::detail
