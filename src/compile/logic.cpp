#include "compile/logic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "expression/arithmetic.hpp"

namespace fsm::detail {
namespace {

using Kind = Logic::Kind;

Logic constant(bool value) { return {.value = value}; }
Logic negation(Logic operand) { return {.kind = Kind::negation, .operands = {std::move(operand)}}; }
Logic join(Kind kind, Logic a, Logic b) {
  Logic joined{.kind = kind};
  joined.operands.push_back(std::move(a));
  joined.operands.push_back(std::move(b));
  return joined;
}

/// `a op b` is `b mirrored(op) a`.
Op mirrored(Op op) {
  switch (op) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    case Op::greater_equal: return Op::less_equal;
    default: return op;
  }
}

/// The first key in [low, end) that passes a test which stays true from there on; else `end`.
template <class Test>
std::int64_t first_key(std::int64_t low, std::int64_t end, const Test& passes) {
  while (low < end) {
    const std::int64_t middle = std::midpoint(low, end);
    if (passes(middle)) {
      end = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Clauses that are true whenever one of `a` and one of `b` are.
std::vector<Clause> cover_both(std::vector<Clause> a, std::vector<Clause> b) {
  // Either side alone is a cover too, only a looser one.
  constexpr std::size_t max_clauses = 8;
  if (a.size() * b.size() > max_clauses) return a.size() <= b.size() ? std::move(a) : std::move(b);
  std::vector<Clause> product;
  for (const Clause& left : a) {
    for (const Clause& right : b) {
      Clause& clause = product.emplace_back(left);
      clause.insert(clause.end(), right.begin(), right.end());
    }
  }
  return product;
}

}  // namespace

bool contains_effect(const Logic& logic) {
  return logic.kind == Kind::effect || std::ranges::any_of(logic.operands, contains_effect);
}

std::size_t size_of(const Logic& logic) {
  std::size_t size = 1;
  for (const Logic& operand : logic.operands) size += size_of(operand);
  return size;
}

Logic LogicReader::read(const Edge& edge) {
  if (edge.timer == no_timer) return read(edge.guard);
  const Atom is_due{source_index({Source::Kind::timer, edge.timer}), edge.delay, clock_limit};
  return join(Kind::both, {.kind = Kind::atom, .atom = is_due}, read(edge.guard));
}

Logic LogicReader::read(Expr expression) {
  if (expression == no_expr) return constant(true);
  const Operation& operation = chart_.operations[expression];
  const auto [first, second, third] = operation.operands;
  switch (operation.op) {
    case Op::number: return constant(truthy(operation.number));
    case Op::logical_not: return negation(read(first));
    case Op::logical_and: return join(Kind::both, read(first), read(second));
    case Op::logical_or: return join(Kind::either, read(first), read(second));
    case Op::in_state: {
      const Vertex& state = chart_.states[operation.subject];
      const std::uint32_t lane = source_index({Source::Kind::lane, state.lane});
      return {.kind = Kind::in_state, .atom = {lane, operation.subject, state.end - 1}};
    }
    case Op::variable:
      if (operation.is_boolean) return read_comparison(Op::greater, expression, 0);
      return join(Kind::either, read_comparison(Op::greater, expression, 0),
                  read_comparison(Op::less, expression, 0));
    default: break;
  }
  if (is_comparison(operation.op)) {
    if (const Operation& right = chart_.operations[second]; right.op == Op::number) {
      return read_comparison(operation.op, first, right.number);
    }
    if (const Operation& left = chart_.operations[first]; left.op == Op::number) {
      return read_comparison(mirrored(operation.op), second, left.number);
    }
  }
  return unreadable(expression);
}

Logic LogicReader::read_comparison(Op op, Expr subject, double constant_operand) {
  const Operation& operation = chart_.operations[subject];
  const bool is_time = operation.op == Op::time || operation.op == Op::clock;
  if (!is_time && operation.op != Op::variable) return unreadable(subject);
  if (op == Op::not_equal) return negation(read_comparison(Op::equal, subject, constant_operand));
  if (std::isnan(constant_operand)) return constant(false);

  const std::int64_t infinity = key_of(std::numeric_limits<double>::infinity());
  const std::int64_t lowest = is_time ? 0 : -infinity;
  const std::int64_t end = (is_time ? clock_limit : infinity) + 1;
  const auto first_reaching = [&](std::int64_t bound) {
    return first_key(lowest, end, [&](std::int64_t key) {
      return (is_time ? key_of(to_seconds(key)) : key) >= bound;
    });
  };
  const std::int64_t first_equal = first_reaching(key_of(constant_operand));
  const std::int64_t first_greater = first_reaching(key_of(constant_operand) + 1);

  const bool takes_less = truthy(apply(op, 0, 1));
  const bool takes_equal = truthy(apply(op, 0, 0));
  const bool takes_greater = truthy(apply(op, 1, 0));
  const std::int64_t low = takes_equal ? first_equal : first_greater;
  const std::int64_t past_high = takes_equal ? first_greater : first_equal;
  const Atom atom{
      source_index({is_time ? Source::Kind::timer : Source::Kind::variable, operation.subject}),
      takes_less ? lowest : low, (takes_greater ? end : past_high) - 1};
  return atom.low <= atom.high ? Logic{.kind = Kind::atom, .atom = atom} : constant(false);
}

Logic LogicReader::unreadable(Expr expression) const {
  return {.kind = has_effect(expression) ? Kind::effect : Kind::unknown};
}

bool LogicReader::has_effect(Expr expression) const {
  if (expression == no_expr) return false;
  const Operation& operation = chart_.operations[expression];
  if (operation.op == Op::pow) {
    const Operation& exponent = chart_.operations[operation.operands[1]];
    if (exponent.op != Op::number || !is_whole(exponent.number)) return true;
  }
  return operation.op == Op::call || operation.op == Op::random ||
         std::ranges::any_of(operation.operands, [&](Expr operand) { return has_effect(operand); });
}

std::uint32_t LogicReader::source_index(Source source) {
  std::vector<Source>& sources = chart_.shortcuts.sources;
  const auto [entry, is_new] = source_indices_.emplace(source, sources.size());
  if (is_new) sources.push_back(source);
  return entry->second;
}

Logic LogicReader::at_leaf(const Logic& logic, Node leaf) const {
  if (logic.kind == Kind::in_state) {
    const auto state = static_cast<Node>(logic.atom.low);
    if (chart_.are_side_by_side(leaf, state)) return {.kind = Kind::atom, .atom = logic.atom};
    return constant(chart_.contains(state, leaf));
  }
  Logic known{logic.kind, logic.value, logic.atom};
  for (const Logic& operand : logic.operands) known.operands.push_back(at_leaf(operand, leaf));
  return known;
}

std::vector<Clause> LogicReader::wake_clauses(const Logic& logic, bool is_evaluated_early) const {
  return cover(logic, false, is_evaluated_early);
}

std::vector<Clause> LogicReader::cover(const Logic& logic, bool negated, bool is_early) const {
  std::vector<Clause> always{Clause{}};
  switch (logic.kind) {
    case Kind::constant: return logic.value != negated ? always : std::vector<Clause>{};
    case Kind::negation: return cover(logic.operands[0], !negated, is_early);
    case Kind::atom: {
      // What held earlier holds now only if time cannot undo it.
      const bool is_time = chart_.shortcuts.sources[logic.atom.source].kind == Source::Kind::timer;
      if (is_early && is_time && (negated || logic.atom.high < clock_limit)) return always;
      return {Clause{{logic.atom, negated}}};
    }
    case Kind::both:
    case Kind::either: break;
    default: return always;
  }

  std::vector<Clause> first = cover(logic.operands[0], negated, is_early);
  std::vector<Clause> second = cover(logic.operands[1], negated, is_early);
  if ((logic.kind == Kind::either) != negated) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }
  // The first operand has its effect even where the second is false.
  if (contains_effect(logic.operands[0])) return first;
  return cover_both(std::move(first), std::move(second));
}

}  // namespace fsm::detail
