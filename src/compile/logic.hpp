// Guards seen as comparisons of sources with constants, joined by and, or and not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/derivations.hpp"

namespace fsm::detail {

struct Logic {
  enum class Kind : std::uint8_t {
    constant,
    atom,
    in_state,  ///< An atom, unless the leaf alone decides it.
    unknown,   ///< Only evaluating tells.
    effect,    ///< Unknown, and evaluating it may draw a number, call the host or fail.
    negation,
    both,
    either,
  };

  Kind kind = Kind::constant;
  bool value = true;  ///< Of a constant.
  Atom atom{};
  bool draws = false;             ///< The atom foresees random numbers, which evaluating it draws.
  std::vector<Logic> operands{};  ///< Evaluated in order, until one decides.
};

/// The keys for which `value op constant` holds; `op` is no `!=`. If there are none, `low` is one
/// past `high`. Times count as equal within the tolerance. The source is left to the caller.
[[nodiscard]] Atom keys_where(Op op, double constant_operand, bool is_time, double tolerance);

[[nodiscard]] bool contains_effect(const Logic& logic);
/// In nodes.
[[nodiscard]] std::size_t size_of(const Logic& logic);

/// Reads guards, and lists in the chart's programs the sources that they compare.
class LogicReader {
 public:
  LogicReader(CompiledChart& chart, const Derivations& derived)
      : chart_(chart), derived_(derived) {}

  [[nodiscard]] Atom is_due(const Edge& edge);
  /// Its delay, then its guard.
  [[nodiscard]] Logic read(const Edge& edge);
  /// no_expr is true.
  [[nodiscard]] Logic read(Expr expression);

  /// With every `In()` that the leaf decides made a constant, and the others atoms.
  [[nodiscard]] Logic at_leaf(const Logic& logic, Node leaf) const;
  /// Clauses of which one is true whenever evaluating `logic` gives true, or has an effect other
  /// than the draws that its atoms foresee for when it is false.
  [[nodiscard]] std::vector<Clause> wake_clauses(const Logic& logic) const;

 private:
  [[nodiscard]] Logic read_comparison(Op op, Expr subject, double constant);

  [[nodiscard]] std::uint32_t source_index(Source source);
  [[nodiscard]] std::vector<Clause> cover(const Logic& logic, bool negated) const;

  CompiledChart& chart_;
  const Derivations& derived_;
  std::map<Source, std::uint32_t> source_indices_;
};

}  // namespace fsm::detail
