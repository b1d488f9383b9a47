// The arithmetic in guards, such as `dx*dx + dy*dy`, as values that the screen can read like
// variables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// `subject op constant`
struct Threshold {
  Op op;
  Expr subject;
  double constant;
};

/// Nothing unless the expression compares something with a number.
[[nodiscard]] std::optional<Threshold> as_threshold(const CompiledChart& chart, Expr expression);

/// Fills Shortcuts::derivations.
///
/// While a chart has little arithmetic, each distinct expression is worked out for all agents,
/// which takes whole vectors at a time. Beyond that, each is worked out only for the agents in its
/// state, so that the cost does not grow with the chart.
class Derivations {
 public:
  explicit Derivations(CompiledChart& chart);

  /// Nothing for an expression that a crowd cannot work out ahead of the step.
  [[nodiscard]] std::optional<std::uint32_t> slot_of(Expr expression, Node owner) const;

 private:
  /// The same for expressions that are written alike.
  using Form = std::uint32_t;

  void collect(Expr guard, Node owner);
  Form form_of(Expr expression);
  std::size_t find_repeats();
  void share_all();
  std::uint32_t share_by_state(Node node, std::uint32_t next);

  CompiledChart& chart_;
  std::map<std::tuple<Op, std::uint32_t, std::uint64_t, Form, Form, Form>, Form> forms_;
  std::map<Expr, Form> subjects_;
  std::vector<std::pair<Expr, Form>> operators_;  // Within the subjects.
  std::map<std::pair<Node, Form>, Derivation> uses_;
};

}  // namespace fsm::detail
