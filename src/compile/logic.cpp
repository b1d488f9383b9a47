#include "compile/logic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "compile/effects.hpp"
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

Atom keys_where(Op op, double constant_operand, bool is_time, double tolerance) {
  const std::int64_t lowest = is_time ? 0 : -infinity_key;
  const std::int64_t end = (is_time ? clock_limit : infinity_key) + 1;
  if (std::isnan(constant_operand)) return {0, end, end - 1};
  const auto first_reaching = [&](std::int64_t bound) {
    return first_key(lowest, end, [&](std::int64_t key) {
      if (!is_time) return key >= bound;
      return key_of(leveled(constant_operand, to_seconds(key), tolerance)) >= bound;
    });
  };
  const std::int64_t first_equal = first_reaching(key_of(constant_operand));
  const std::int64_t first_greater = first_reaching(key_of(constant_operand) + 1);

  const bool takes_less = truthy(apply(op, 0, 1));
  const bool takes_equal = truthy(apply(op, 0, 0));
  const bool takes_greater = truthy(apply(op, 1, 0));
  const std::int64_t low = takes_equal ? first_equal : first_greater;
  const std::int64_t past_high = takes_equal ? first_greater : first_equal;
  return {0, takes_less ? lowest : low, (takes_greater ? end : past_high) - 1};
}

bool contains_effect(const Logic& logic) {
  return logic.kind == Kind::effect || logic.draws ||
         std::ranges::any_of(logic.operands, contains_effect);
}

std::size_t size_of(const Logic& logic) {
  std::size_t size = 1;
  for (const Logic& operand : logic.operands) size += size_of(operand);
  return size;
}

Atom LogicReader::is_due(const Edge& edge) {
  return {source_index({Source::Kind::timer, edge.timer}), std::max<Ticks>(edge.delay, 0),
          clock_limit};
}

Logic LogicReader::read(const Edge& edge) {
  if (edge.timer == no_timer || edge.repeats) return read(edge.guard);
  return join(Kind::both, {.kind = Kind::atom, .atom = is_due(edge)}, read(edge.guard));
}

Logic LogicReader::read(Expr expression) {
  if (expression == no_expr) return constant(true);
  const Operation& operation = chart_.operations[expression];
  const auto operand = [&](std::size_t i) { return read(operation.operands.at(i)); };
  switch (operation.op) {
    case Op::number: return constant(truthy(operation.number));
    case Op::logical_not: return negation(operand(0));
    case Op::logical_and: return join(Kind::both, operand(0), operand(1));
    case Op::logical_or: return join(Kind::either, operand(0), operand(1));
    case Op::in_state: {
      const Vertex& state = chart_.states[operation.subject];
      const std::uint32_t lane = source_index({Source::Kind::lane, state.lane});
      return {.kind = Kind::in_state, .atom = {lane, operation.subject, state.end - 1}};
    }
    default: break;
  }
  if (const std::optional<Threshold> test = as_threshold(chart_, expression)) {
    return read_comparison(test->op, test->subject, test->constant);
  }
  Logic positive = read_comparison(Op::greater, expression, 0);
  if (operation.is_boolean || positive.kind != Kind::atom) return positive;
  return join(Kind::either, std::move(positive), read_comparison(Op::less, expression, 0));
}

Logic LogicReader::read_comparison(Op op, Expr subject, double constant_operand) {
  const Operation& operation = chart_.operations[subject];
  if (operation.op == Op::abs && op <= Op::greater_equal &&
      chart_.operations[operation.operands[0]].op == Op::variable) {
    return join(op == Op::less || op == Op::less_equal ? Kind::both : Kind::either,
                read_comparison(op, operation.operands[0], constant_operand),
                read_comparison(mirrored(op), operation.operands[0], -constant_operand));
  }
  const bool is_time = operation.op == Op::time || operation.op == Op::clock;
  Source source{is_time ? Source::Kind::timer : Source::Kind::variable, operation.subject};
  if (!is_time && operation.op != Op::variable) {
    const std::optional<std::uint32_t> place = derived_.find(subject);
    if (!place) return {.kind = has_effect(chart_, subject) ? Kind::effect : Kind::unknown};
    source = {Source::Kind::derived, *place};
  }
  if (op == Op::not_equal) return negation(read_comparison(Op::equal, subject, constant_operand));
  if (std::isnan(constant_operand))
    return has_effect(chart_, subject) ? Logic{.kind = Kind::effect} : constant(false);

  Atom atom = keys_where(op, constant_operand, is_time, 0.5 / ticks_per_second);
  atom.source = source_index(source);
  const bool draws = has_effect(chart_, subject);
  if (atom.low > atom.high) return draws ? Logic{.kind = Kind::effect} : constant(false);
  return {.kind = Kind::atom, .atom = atom, .draws = draws};
}

std::uint32_t LogicReader::source_index(Source source) {
  std::vector<Source>& sources = chart_.programs.sources;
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
  Logic known{logic.kind, logic.value, logic.atom, logic.draws};
  for (const Logic& operand : logic.operands) known.operands.push_back(at_leaf(operand, leaf));
  return known;
}

std::vector<Clause> LogicReader::wake_clauses(const Logic& logic) const {
  return cover(logic, false);
}

std::vector<Clause> LogicReader::cover(const Logic& logic, bool negated) const {
  std::vector<Clause> always{Clause{}};
  switch (logic.kind) {
    case Kind::constant: return logic.value != negated ? always : std::vector<Clause>{};
    case Kind::negation: return cover(logic.operands[0], !negated);
    case Kind::atom: return {Clause{{logic.atom, negated}}};
    case Kind::both:
    case Kind::either: break;
    default: return always;
  }

  std::vector<Clause> first = cover(logic.operands[0], negated);
  std::vector<Clause> second = cover(logic.operands[1], negated);
  if ((logic.kind == Kind::either) != negated) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }
  // The first operand has its effect even where the second is false.
  if (contains_effect(logic.operands[0])) return first;
  return cover_both(std::move(first), std::move(second));
}

}  // namespace fsm::detail
