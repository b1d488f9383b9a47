#include "exec/filter/bit_filter.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "compile/effects.hpp"
#include "compile/logic.hpp"
#include "exec/filter/bounds.hpp"
#include "exec/filter/shared_tests.hpp"
#include "expression/arithmetic.hpp"

namespace fsm::detail {
namespace {

using Plane = BitFilter::Plane;

constexpr std::size_t max_planes = 900;
static_assert(max_planes * BitFilter::plane_words <= std::numeric_limits<Plane>::max());
constexpr Plane never_set = BitFilter::never_set;

/// An atom of a number is open at one end, or is one value. Of a bound and its neighbour this takes
/// the one nearer to 0, which is subnormal only if the chart's own constant is.
BitFilter::Comparison comparison_for(const Atom& atom, Plane plane) {
  if (atom.low == atom.high) return {plane, Op::equal, number_of(atom.low)};
  if (atom.high == infinity_key) {
    if (atom.low > 0) return {plane, Op::greater, number_of(atom.low - 1)};
    return {plane, Op::greater_equal, number_of(atom.low)};
  }
  if (atom.high < 0) return {plane, Op::less, number_of(atom.high + 1)};
  return {plane, Op::less_equal, number_of(atom.high)};
}

class BitPlanner {
 public:
  BitPlanner(const CompiledChart& chart, const Columns& columns)
      : chart_(chart), programs_(chart.programs), columns_(columns) {}

  std::optional<BitFilter> run(const std::vector<Check>& checks, std::size_t budget) {
    std::map<std::pair<Node, Node>, std::vector<Clause>> by_leaves;
    std::vector<Check> own;
    for (const Check& check : checks) {
      if (check.is_shared()) {
        by_leaves[{check.first, check.last}].push_back(check.clause);
      } else {
        own.push_back(check);
      }
    }
    for (Node leaf = root; std::vector<Clause> & clauses : by_leaf(chart_, own)) {
      if (!clauses.empty()) by_leaves[{leaf, leaf}] = std::move(clauses);
      ++leaf;
    }
    for (const auto& [leaves, clauses] : by_leaves) {
      add_leaves(leaves, clauses);
      if (plane_count_ > max_planes || cost() > budget) return std::nullopt;
    }
    filter_.cost = cost();
    for (auto& entry : numbers_) filter_.numbers.push_back(std::move(entry.second));
    for (auto& entry : reals_) filter_.reals.push_back(std::move(entry.second));
    for (auto& entry : integers_) filter_.integers.push_back(std::move(entry.second));
    find_moving_tests(filter_);
    filter_.planes = Column<std::uint64_t>(plane_count_ * BitFilter::plane_words);
    return std::move(filter_);
  }

 private:
  using Leaves = std::pair<Node, Node>;

  void add_leaves(Leaves leaves, const std::vector<Clause>& all) {
    std::map<Source, std::vector<Clause>> doubts;
    for (const Clause& clause : all) {
      Clause certain = clause;
      std::erase_if(certain, [&](const Literal& literal) { return is_worked_out(literal.atom); });
      for (const Literal& literal : clause) {
        if (is_worked_out(literal.atom))
          doubts[programs_.sources[literal.atom.source]].push_back(certain);
      }
    }
    add_factors(leaves, all, filter_.factors);
    for (const auto& [source, clauses] : doubts)
      add_factors(leaves, clauses, numbers_.at(source).needed_by);
  }

  void add_factors(Leaves leaves, const std::vector<Clause>& clauses,
                   std::vector<BitFilter::Factor>& factors) {
    using Ends = BitFilter::Factor::Ends;
    const std::size_t before = factors.size();
    for (const Clause& clause : clauses) {
      if (clause.empty()) factors.push_back({never_set, true});
      for (const auto& [atom, negated] : clause) {
        const std::optional<BitFilter::Moving> moving = moving_test(atom);
        factors.push_back({plane_of(atom), negated != (moving && moving->op == Op::not_equal)});
      }
      factors.back().ends = Ends::clause;
    }
    const auto [leaf, last] = leaves;
    const std::uint32_t lane = chart_.states[leaf].lane;
    if (leaf != last) factors.push_back({add_range({Source::Kind::lane, lane}, leaf, last), false});
    // A plane for each bit of a node is less work than one for each leaf.
    for (std::uint64_t bit = 1; leaf == last && bit < chart_.states.size(); bit *= 2) {
      Plane& plane = lane_bits_[{lane, bit}];
      if (plane == never_set) plane = add_range({Source::Kind::lane, lane}, bit, bit, bit);
      factors.push_back({plane, (leaf & bit) == 0});
    }
    factors.back().ends = Ends::leaf;
    factor_count_ += factors.size() - before;
  }

  [[nodiscard]] static bool is_real(VariableType type) {
    return type == VariableType::float32 || type == VariableType::number;
  }

  /// Null unless the atom says that a derived value, which may be a comparison, is true.
  [[nodiscard]] const Operation* as_truth(const Atom& atom) const {
    const Source source = programs_.sources[atom.source];
    if (source.kind != Source::Kind::derived || atom.low <= 0 || atom.low > key_of(1) ||
        atom.high < key_of(1))
      return nullptr;
    return &chart_.operations[programs_.derivations[source.index]];
  }

  [[nodiscard]] std::optional<BitFilter::Moving> moving_test(const Atom& atom) const {
    const Operation* operation = as_truth(atom);
    return operation != nullptr ? as_moving(chart_, *operation) : std::nullopt;
  }

  [[nodiscard]] bool is_uniform(Source source) const {
    if (source.kind == Source::Kind::variable) return columns_.variable(source.index).is_shared();
    return source.kind == Source::Kind::derived &&
           chart_.operations[programs_.derivations[source.index]].is_uniform;
  }

  /// Null unless the atom says that two variables of one such type are in some order.
  [[nodiscard]] const Operation* as_order(const Atom& atom) const {
    if (as_truth(atom) == nullptr) return nullptr;
    const Operation& operation = *as_truth(atom);
    if (operation.op < Op::less || operation.op > Op::greater_equal) return nullptr;
    const Operation& left = chart_.operations[operation.operands[0]];
    const Operation& right = chart_.operations[operation.operands[1]];
    if (left.op != Op::variable || right.op != Op::variable) return nullptr;
    const VariableType type = columns_.variable(left.subject).type;
    return is_real(type) && type == columns_.variable(right.subject).type ? &operation : nullptr;
  }

  [[nodiscard]] bool is_worked_out(const Atom& atom) const {
    const Source source = programs_.sources[atom.source];
    return source.kind == Source::Kind::derived && !is_uniform(source) && !moving_test(atom) &&
           as_order(atom) == nullptr;
  }

  BitFilter::Reals& reals_of(std::uint32_t variable) {
    const VariableColumn& column = columns_.variable(variable);
    return reals_
        .try_emplace(variable, BitFilter::Reals{column.data, column.type == VariableType::float32})
        .first->second;
  }

  Plane add_bounds(BitFilter::Reals& column, const Atom& atom) {
    auto& tests = atom.high == infinity_key   ? column.at_least
                  : atom.low == -infinity_key ? column.at_most
                                              : column.between;
    const Plane plane = add_plane(column.are_floats ? sizeof(float) : sizeof(double));
    tests.push_back(real_bounds(plane, atom, column.are_floats));
    return plane;
  }

  Plane add_order(const Operation& order) {
    std::uint32_t lesser = chart_.operations[order.operands[0]].subject;
    std::uint32_t greater = chart_.operations[order.operands[1]].subject;
    if (order.op == Op::greater || order.op == Op::greater_equal) std::swap(lesser, greater);
    BitFilter::Reals& column = reals_of(lesser);
    column.orders.push_back({add_plane(column.are_floats ? sizeof(float) : sizeof(double)),
                             order.op == Op::less || order.op == Op::greater,
                             columns_.variable(greater).data});
    return column.orders.back().plane;
  }

  Plane plane_of(const Atom& atom) {
    const auto [known, is_new] = filter_.atoms.try_emplace({atom.source, atom.low, atom.high});
    if (is_new) known->second = add_test(programs_.sources[atom.source], atom);
    return known->second;
  }

  Plane add_test(Source source, const Atom& atom) {
    if (source.kind == Source::Kind::lane) return add_range(source, atom.low, atom.high);
    if (is_uniform(source))
      return filter_.uniform.emplace_back(BitFilter::Uniform{add_plane(0), atom}).plane;
    if (const std::optional<BitFilter::Moving> moving = moving_test(atom))
      return add_moving(*moving);
    if (const Operation* order = as_order(atom)) return add_order(*order);
    if (source.kind == Source::Kind::derived) return add_comparison(source, atom);
    if (source.kind == Source::Kind::timer) return add_range(source, moment_range(never_set, atom));
    const VariableType type = columns_.variable(source.index).type;
    if (is_real(type)) return add_bounds(reals_of(source.index), atom);
    const BitFilter::Range range = whole_range(never_set, atom, type);
    return range.count > 0 ? add_range(source, range) : never_set;
  }

  /// Its test has the form that it keeps whatever the bound: that for a bound of 1.
  Plane add_moving(BitFilter::Moving moving) {
    const bool is_time = moving.source.kind == Source::Kind::timer;
    const Atom atom = keys_where(moving.op == Op::not_equal ? Op::equal : moving.op, 1, is_time, 0);
    if (is_time || !is_real(columns_.variable(moving.source.index).type)) {
      moving.plane = add_range(moving.source, moment_range(never_set, is_time ? atom : Atom{}));
    } else {
      moving.plane = add_bounds(reals_of(moving.source.index), atom);
    }
    return filter_.moving.emplace_back(moving).plane;
  }

  Plane add_comparison(Source source, const Atom& atom) {
    const Expr expression = programs_.derivations[source.index];
    BitFilter::Number& number =
        numbers_.try_emplace(source, BitFilter::Number{expression, {}}).first->second;
    const auto [plane, op, constant] =
        number.comparisons.emplace_back(comparison_for(atom, add_plane(sizeof(double))));
    const auto is_slow = [](const Operation& operation) {
      constexpr std::array slow{Op::random, Op::time, Op::clock, Op::lookup, Op::exp,  Op::log,
                                Op::sin,    Op::cos,  Op::pow,   Op::atan2,  Op::hypot};
      return std::ranges::count(slow, operation.op) > 0;
    };
    number.rows_per_gather = any_operation(chart_, expression, is_slow) ? 4 : 16;
    number.is_comparison = number.comparisons.size() == 1 &&
                           is_comparison(chart_.operations[expression].op) &&
                           truthy(apply(op, 1, constant)) && !truthy(apply(op, 0, constant));
    return plane;
  }

  Plane add_range(Source source, std::uint64_t low, std::uint64_t high,
                  std::uint64_t mask = BitFilter::Range{}.mask) {
    return add_range(source, {never_set, low, high - low + 1, mask});
  }

  Plane add_range(Source source, BitFilter::Range range) {
    BitFilter::Integers& column = integers_.try_emplace(source, column_of(source)).first->second;
    const bool is_open =
        column.are_moments && range.low == static_cast<std::uint64_t>(-clock_limit);
    range.plane = add_plane(column.are_small_nodes ? 1 : column.value_size);
    (is_open ? column.before : column.ranges).push_back(range);
    return range.plane;
  }

  [[nodiscard]] BitFilter::Integers column_of(Source source) const {
    if (source.kind == Source::Kind::lane) {
      return {.values = columns_.lane(source.index),
              .value_size = sizeof(Node),
              .are_small_nodes = chart_.states.size() < 256};
    }
    if (source.kind == Source::Kind::timer)
      return {columns_.timer(source.index), sizeof(Ticks), {}, true};
    const VariableColumn& column = columns_.variable(source.index);
    return {column.data, size_of(column.type)};
  }

  Plane add_plane(std::size_t value_size) {
    bytes_read_ += value_size;
    return static_cast<Plane>(plane_count_++ * BitFilter::plane_words);
  }

  [[nodiscard]] std::size_t cost() const {
    return 4 + bytes_read_ / 4 + 8 * numbers_.size() + factor_count_ / 24;
  }

  const CompiledChart& chart_;
  const Programs& programs_;
  const Columns& columns_;
  BitFilter filter_;
  std::map<Source, BitFilter::Number> numbers_;
  std::map<Source, BitFilter::Integers> integers_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, Plane> lane_bits_;
  std::map<std::uint32_t, BitFilter::Reals> reals_;
  std::size_t factor_count_ = 0;
  std::size_t plane_count_ = 1;
  std::size_t bytes_read_ = 0;  // For each agent, by all tests.
};

}  // namespace

std::optional<BitFilter> plan_bit_filter(const CompiledChart& chart,
                                         const std::vector<Check>& checks, const Columns& columns,
                                         std::size_t budget) {
  return BitPlanner(chart, columns).run(checks, budget);
}

}  // namespace fsm::detail
