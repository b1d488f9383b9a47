// The bit filter's tests that involve shared values. They are tests with constants, which are
// worked out afresh before each use.
#pragma once

#include <optional>

#include "exec/column/evaluator.hpp"
#include "exec/filter/bit_filter.hpp"

namespace fsm::detail {

/// Nothing unless the operation compares a variable or a time with what is the same for all agents.
[[nodiscard]] std::optional<BitFilter::Moving> as_moving(const CompiledChart& chart,
                                                         const Operation& operation);

/// Points each moving test at its place, once the filter has all of its columns.
void find_moving_tests(BitFilter& filter);

/// Brings the filter up to date. `agents` are any.
void follow_shared(BitFilter& filter, const CompiledChart& chart, const Columns& columns,
                   ColumnEvaluator& evaluator, Batch agents);

}  // namespace fsm::detail
