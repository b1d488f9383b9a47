#include "inspect/implication.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "expression/arithmetic.hpp"

namespace fsm::detail {
namespace {

class Prover {
 public:
  explicit Prover(const CompiledChart& chart) noexcept : operations_(chart.operations) {}

  [[nodiscard]] std::size_t steps() const noexcept { return steps_; }

  bool implies(Expr premise, Expr conclusion) {
    if (conclusion == no_expr) return true;
    const Operation& wanted = operations_[conclusion];
    if (wanted.op == Op::number) return truthy(wanted.number);
    if (premise == no_expr || ++steps_ > most_steps) return false;

    const Operation& given = operations_[premise];
    const auto gives = [&](std::size_t i) { return implies(premise, wanted.operands.at(i)); };
    const auto follows = [&](std::size_t i) { return implies(given.operands.at(i), conclusion); };
    if (wanted.op == Op::logical_and) return gives(0) && gives(1);
    if (given.op == Op::logical_or) return follows(0) && follows(1);
    if (wanted.op == Op::logical_or && (gives(0) || gives(1))) return true;
    if (given.op == Op::logical_and) return follows(0) || follows(1);
    return are_equal(premise, conclusion) || is_narrower(given, wanted);
  }

 private:
  static constexpr std::size_t most_steps = 1000;

  /// Two calls, or two random numbers, need not be.
  bool are_equal(Expr a, Expr b) {
    if (a == no_expr || b == no_expr) return a == b;
    const Operation& left = operations_[a];
    const Operation& right = operations_[b];
    return ++steps_ <= most_steps && left.op == right.op && left.op != Op::call &&
           left.op != Op::random && left.subject == right.subject && left.number == right.number &&
           std::ranges::equal(left.operands, right.operands,
                              [&](Expr x, Expr y) { return are_equal(x, y); });
  }

  /// For two comparisons of one value with constants, whose results change only at those constants.
  bool is_narrower(const Operation& given, const Operation& wanted) {
    const auto has_bound = [&](const Operation& operation) {
      return is_comparison(operation.op) && operations_[operation.operands[1]].op == Op::number;
    };
    if (!has_bound(given) || !has_bound(wanted)) return false;
    if (!are_equal(given.operands[0], wanted.operands[0])) return false;

    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double a = operations_[given.operands[1]].number;
    const double b = operations_[wanted.operands[1]].number;
    const std::array samples{a, std::nextafter(a, infinity), std::nextafter(a, -infinity),
                             b, std::nextafter(b, infinity), std::nextafter(b, -infinity)};
    return std::ranges::all_of(samples, [&](double x) {
      return !truthy(apply(given.op, x, a)) || truthy(apply(wanted.op, x, b));
    });
  }

  const std::vector<Operation>& operations_;
  std::size_t steps_ = 0;
};

}  // namespace

bool implies(const CompiledChart& chart, const Edge& edge, const Edge& other, std::size_t& work) {
  const bool is_due_too = other.timer == edge.timer && other.delay <= edge.delay;
  if (other.timer != no_timer && !is_due_too) return false;
  Prover prover(chart);
  const bool holds = prover.implies(edge.guard, other.guard);
  work += 4 * prover.steps();
  return holds;
}

}  // namespace fsm::detail
