#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "columns/batch.hpp"
#include "columns/column.hpp"
#include "columns/columns.hpp"
#include "exec/column/events.hpp"
#include "exec/column/wave.hpp"
#include "exec/vector/kernels.hpp"

namespace fsm::detail {

/// Evaluates an expression for many agents, an operator at a time, so that interpreting it costs
/// next to nothing for each. It evaluates every operand, so the expression must be eager.
class ColumnEvaluator {
 public:
  ColumnEvaluator(const CompiledChart& chart, Columns& columns, const Kernels& kernels);

  // One of these says what the agents to come read of time and events.

  /// They have the same clock, and no event.
  void read_columns(Ticks clock, double dt) noexcept {
    wave_ = nullptr;
    handlers_ = nullptr;
    looks_ahead_ = false;
    clock_ = clock;
    dt_ = dt;
  }
  /// Likewise, and a random number is the one that they are going to draw.
  void look_ahead(Ticks clock, double dt) noexcept {
    read_columns(clock, dt);
    looks_ahead_ = true;
  }
  /// They have the same clock, and are among these.
  void read_handlers(Handlers& handlers, Ticks clock, double dt) noexcept {
    read_columns(clock, dt);
    handlers_ = &handlers;
  }
  void read_members(Wave& wave, double dt) noexcept {
    read_columns(0, dt);
    wave_ = &wave;
  }
  [[nodiscard]] Ticks clock() const noexcept { return clock_; }
  /// For an agent that is no member.
  [[nodiscard]] const EventData* event_data(std::uint32_t index) const noexcept {
    return handlers_ != nullptr ? handlers_->data_of(index) : &no_data;
  }
  [[nodiscard]] double dt(std::uint32_t index) const noexcept {
    return own_dts_ != nullptr ? own_dts_[index] : dt_;
  }
  /// By index. Unless it is null, it stands in place of any `dt` that is given above.
  void read_own_dts(const double* dts) noexcept { own_dts_ = dts; }

  /// Turns to at most Batch::max_size agents. Each variable is gathered once for all that follows,
  /// and so are the random streams, which `finish` or the next `begin` puts back.
  void begin(Batch batch) noexcept;
  void finish() noexcept;
  /// The values are valid until the next call, and may be the column of a variable. They can be
  /// read to the end of the last group.
  [[nodiscard]] Values evaluate(Expr expression);
  /// The same with a number for each agent.
  [[nodiscard]] const double* evaluate_each(Expr expression) {
    return spread(evaluate(expression), 0);
  }
  /// Sets a bit for each agent of whom it is true, and perhaps others to the end of the group.
  void test(Expr condition, std::uint64_t* plane);
  /// After a variable's column has been written.
  void forget(VariableId variable) noexcept { variables_[index_of(variable)] = nullptr; }

 private:
  static constexpr std::size_t max_gathered = 12;
  static constexpr std::size_t kept_registers = max_gathered + Operation::max_memos;

  /// It may overwrite the registers from `level` on. The result is in no later one than the first.
  Values evaluate(Expr expression, std::size_t level);
  Values operate(const Operation& operation, std::size_t level, double* out);
  Values look_up(const Operation& operation, std::size_t level, double* out);
  Values draw_between(const Operation& operation, std::size_t level, double* out);
  Values right_of(const Operation& operation, Values left, std::size_t level);
  Values read(const Operation& operation, double* out);
  const double* gather(std::uint32_t variable, double* out);
  void draw(const Operation& operation, double* out);
  Values read_handled_event(const Operation& operation, double* out);
  void read_event(const Operation& operation, double* out);
  Values choose(const Operation& operation, std::size_t level, double* out);
  Values choose_for_all(const Operation& operation, std::size_t level, double* out);
  /// With a number for each agent.
  const double* spread(Values values, std::size_t level);
  [[nodiscard]] double* register_at(std::size_t level) const noexcept {
    return &registers_[(kept_registers + level) * Batch::max_size];
  }

  const CompiledChart& chart_;
  Columns& columns_;
  const Kernels& kernels_;
  std::vector<const double*> variables_;  // By id: the values of those that were read.
  Column<double> registers_;
  Column<std::uint64_t> streams_;
  Batch batch_;
  std::array<std::uint32_t, max_gathered> gathered_{};  // The variables in the first registers.
  std::size_t gathered_count_ = 0;
  std::array<std::optional<Values>, Operation::max_memos> memos_;
  bool has_streams_ = false;
  bool looks_ahead_ = false;
  Wave* wave_ = nullptr;
  Handlers* handlers_ = nullptr;
  Ticks clock_ = 0;
  double dt_ = 0;
  const double* own_dts_ = nullptr;
};

}  // namespace fsm::detail
