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
  bool may_lapse = false;         ///< The passing of time alone can make the atom false.
  bool may_ripen = false;         ///< Or true.
  std::vector<Logic> operands{};  ///< Evaluated in order, until one decides.
};

[[nodiscard]] bool contains_effect(const Logic& logic);
/// In nodes.
[[nodiscard]] std::size_t size_of(const Logic& logic);

/// Reads guards, and lists in the chart's shortcuts the sources that they compare.
class LogicReader {
 public:
  LogicReader(CompiledChart& chart, const Derivations& derived)
      : chart_(chart), derived_(derived) {}

  /// Its delay, then its guard.
  [[nodiscard]] Logic read(const Edge& edge);
  /// no_expr is true. `owner` is the state that it belongs to.
  [[nodiscard]] Logic read(Expr expression, Node owner);

  /// With every `In()` that the leaf decides made a constant, and the others atoms.
  [[nodiscard]] Logic at_leaf(const Logic& logic, Node leaf) const;
  /// Clauses of which one is true whenever evaluating `logic` gives true or has an effect.
  /// `is_evaluated_early`: it is also evaluated at an earlier time than the clauses are.
  [[nodiscard]] std::vector<Clause> wake_clauses(const Logic& logic, bool is_evaluated_early) const;

 private:
  [[nodiscard]] Logic read_comparison(Op op, Expr subject, double constant, Node owner);

  [[nodiscard]] std::uint32_t source_index(Source source);
  [[nodiscard]] std::vector<Clause> cover(const Logic& logic, bool negated, bool is_early) const;

  CompiledChart& chart_;
  const Derivations& derived_;
  std::map<Source, std::uint32_t> source_indices_;
};

}  // namespace fsm::detail
