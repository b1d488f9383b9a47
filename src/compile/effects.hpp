// What evaluating an expression or running a routine can do, beyond giving a value.
#pragma once

#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Its result can depend on how far a transition has got, or on that transition's moment.
[[nodiscard]] bool depends_on_place(const CompiledChart& chart, Expr expression);
[[nodiscard]] bool depends_on_place(const CompiledChart& chart, const Routine& routine);
/// Sets the flags that sum up an operation and its operands, which have theirs.
void summarise(const CompiledChart& chart, Operation& operation);

/// What can enable an immediate transition of an agent that has settled.
class Unsettlers {
 public:
  explicit Unsettlers(const CompiledChart& chart);

  /// Anything can, since some depend on more than variables or do something when they are tried.
  [[nodiscard]] bool is_volatile() const noexcept { return is_volatile_; }
  /// It assigns a variable that one of them reads.
  [[nodiscard]] bool includes(const Routine& routine) const;

 private:
  std::vector<bool> is_read_;  // By variable.
  bool is_volatile_ = false;
};

}  // namespace fsm::detail
