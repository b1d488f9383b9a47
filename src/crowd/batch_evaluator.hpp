#pragma once

#include <cstddef>

#include "chart/compiled_chart.hpp"
#include "crowd/batch.hpp"
#include "crowd/column.hpp"
#include "crowd/columns.hpp"
#include "crowd/kernels.hpp"

namespace fsm::detail {

/// Evaluates an expression for many agents, an operator at a time, so that interpreting it costs
/// next to nothing for each. It evaluates every operand, so the expression must be one that the
/// compiler found safe for that.
class BatchEvaluator {
 public:
  BatchEvaluator(const CompiledChart& chart, Columns& columns, const Kernels& kernels);

  /// What `_time` and `_dt` read.
  void set_time(Ticks clock, double dt) noexcept {
    clock_ = clock;
    dt_ = dt;
  }

  /// For at most Batch::max_size agents. The values are valid until the next call, and may be the
  /// column of a variable.
  [[nodiscard]] Values evaluate(Expr expression, Batch batch) {
    return evaluate(expression, batch, 0);
  }

 private:
  /// It may use the registers from `level` on, and leaves its result in the first.
  Values evaluate(Expr expression, Batch batch, std::size_t level);
  Values read(const Operation& operation, Batch batch, double* out);
  Values choose(const Operation& operation, Batch batch, std::size_t level);
  /// With a number for each agent.
  const double* spread(Values values, Batch batch, std::size_t level);
  [[nodiscard]] double* register_at(std::size_t level) const noexcept {
    return &registers_[level * Batch::max_size];
  }

  const CompiledChart& chart_;
  Columns& columns_;
  const Kernels& kernels_;
  Column<double> registers_;
  Ticks clock_ = 0;
  double dt_ = 0;
};

}  // namespace fsm::detail
