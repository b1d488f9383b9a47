#include "crowd/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

#include "expression/arithmetic.hpp"

namespace fsm::detail {
namespace {

using Plane = Sieve::Plane;

constexpr std::size_t max_planes = 256;
static_assert(max_planes * Sieve::plane_words <= std::numeric_limits<Plane>::max());
constexpr Plane never_set = 0;

/// An atom of a number is open at one end, or is one value. Of a bound and its neighbour this takes
/// the one nearer to 0, which is subnormal only if the chart's own constant is.
Sieve::Comparison comparison_for(const Atom& atom, Plane plane) {
  if (atom.low == atom.high) return {plane, Op::equal, number_of(atom.low)};
  if (atom.high == infinity_key) {
    if (atom.low > 0) return {plane, Op::greater, number_of(atom.low - 1)};
    return {plane, Op::greater_equal, number_of(atom.low)};
  }
  if (atom.high < 0) return {plane, Op::less, number_of(atom.high + 1)};
  return {plane, Op::less_equal, number_of(atom.high)};
}

/// The first whole number in [least, end] whose key is no lower; `end` if there is none.
std::int64_t first_whole(std::int64_t key, double least, double end) {
  const double whole = std::floor(std::clamp(number_of(std::min(key, infinity_key)), least, end));
  return static_cast<std::int64_t>(std::min(key_of(whole) < key ? whole + 1 : whole, end));
}

class SievePlanner {
 public:
  SievePlanner(const CompiledChart& chart, const Columns& columns)
      : chart_(chart), shortcuts_(chart.shortcuts), columns_(columns) {}

  std::optional<Sieve> run(std::size_t budget) {
    const auto is_too_much = [&] { return plane_count_ > max_planes || cost() > budget; };
    for (std::size_t node = 1; node < chart_.states.size(); ++node) {
      if (chart_.states[node].is_leaf()) add_leaf(static_cast<Node>(node));
      if (is_too_much()) return std::nullopt;
    }
    for (const Term& term : shortcuts_.polled.terms) {
      const Atom atom{term.source, static_cast<std::int64_t>(term.low),
                      static_cast<std::int64_t>(term.low + term.width)};
      sieve_.term_planes.push_back(term.is_padding() ? never_set : plane_of(atom));
    }
    if (is_too_much()) return std::nullopt;
    for (auto& entry : numbers_) sieve_.numbers.push_back(std::move(entry.second));
    for (auto& entry : integers_) sieve_.integers.push_back(std::move(entry.second));
    sieve_.planes = Column<std::uint64_t>(plane_count_ * Sieve::plane_words);
    return std::move(sieve_);
  }

 private:
  void add_leaf(Node leaf) {
    using Ends = Sieve::Factor::Ends;
    std::vector<Sieve::Factor>& factors = sieve_.factors;
    if (shortcuts_.wake_clauses[leaf].empty()) return;
    for (const Clause& clause : shortcuts_.wake_clauses[leaf]) {
      if (clause.empty()) factors.push_back({never_set, true});
      for (const auto& [atom, negated] : clause) factors.push_back({plane_of(atom), negated});
      factors.back().ends = Ends::clause;
    }
    // A plane for each bit of a node is less work than one for each leaf.
    const std::uint32_t lane = chart_.states[leaf].lane;
    for (std::uint64_t bit = 1; bit < chart_.states.size(); bit *= 2) {
      Plane& plane = lane_bits_[{lane, bit}];
      if (plane == never_set) plane = add_range({Source::Kind::lane, lane}, bit, bit, bit);
      factors.push_back({plane, (leaf & bit) == 0});
    }
    factors.back().ends = Ends::leaf;
  }

  Plane plane_of(const Atom& atom) {
    const auto [known, is_new] = atoms_.try_emplace({atom.source, atom.low, atom.high});
    if (is_new) known->second = add_test(shortcuts_.sources[atom.source], atom);
    return known->second;
  }

  Plane add_test(Source source, const Atom& atom) {
    if (source.kind == Source::Kind::lane) return add_range(source, atom.low, atom.high);
    if (source.kind == Source::Kind::timer) return add_range(source, -atom.high, -atom.low);
    const VariableType type = source.kind == Source::Kind::variable
                                  ? columns_.variable(source.index).type
                                  : VariableType::number;
    if (type != VariableType::int32 && type != VariableType::boolean)
      return add_comparison(source, atom);

    const bool is_flag = type == VariableType::boolean;
    const double least = is_flag ? 0 : -0x1p31;
    const double end = is_flag ? 2 : 0x1p31;
    const std::int64_t low = first_whole(atom.low, least, end);
    const std::int64_t high = first_whole(atom.high + 1, least, end) - 1;
    if (low > high) return never_set;
    // The count of all values would not fit.
    if (static_cast<double>(high - low + 1) == end - least) return add_range(source, 0, 0, 0);
    // Any byte but 0 is true.
    return add_range(source, low, is_flag && high == 1 ? 255 : high);
  }

  Plane add_comparison(Source source, const Atom& atom) {
    Sieve::Number& number = numbers_.try_emplace(source, Sieve::Number{source, {}}).first->second;
    const auto [plane, op, constant] =
        number.comparisons.emplace_back(comparison_for(atom, add_plane(sizeof(double))));
    number.is_comparison =
        source.kind == Source::Kind::derived && number.comparisons.size() == 1 &&
        is_comparison(chart_.operations[shortcuts_.derivations[source.index].expression].op) &&
        truthy(apply(op, 1, constant)) && !truthy(apply(op, 0, constant));
    return plane;
  }

  Plane add_range(Source source, std::uint64_t low, std::uint64_t high,
                  std::uint64_t mask = Sieve::Range{}.mask) {
    Sieve::Integers& column = integers_.try_emplace(source, column_of(source)).first->second;
    column.ranges.push_back({add_plane(column.value_size), low, high - low + 1, mask});
    return column.ranges.back().plane;
  }

  [[nodiscard]] Sieve::Integers column_of(Source source) const {
    if (source.kind == Source::Kind::lane)
      return {columns_.lane(source.index), sizeof(Node), false, {}};
    if (source.kind == Source::Kind::timer)
      return {columns_.timer(source.index), sizeof(Ticks), true, {}};
    const VariableColumn& column = columns_.variable(source.index);
    return {column.data, size_of(column.type), false, {}};
  }

  Plane add_plane(std::size_t value_size) {
    bytes_read_ += value_size;
    return static_cast<Plane>(plane_count_++ * Sieve::plane_words);
  }

  [[nodiscard]] std::size_t cost() const {
    return bytes_read_ / 4 + 2 * numbers_.size() + sieve_.factors.size() / 16;
  }

  const CompiledChart& chart_;
  const Shortcuts& shortcuts_;
  const Columns& columns_;
  Sieve sieve_;
  std::map<Source, Sieve::Number> numbers_;
  std::map<Source, Sieve::Integers> integers_;
  std::map<std::tuple<std::uint32_t, std::int64_t, std::int64_t>, Plane> atoms_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, Plane> lane_bits_;
  std::size_t plane_count_ = 1;
  std::size_t bytes_read_ = 0;  // For each agent, by all tests.
};

}  // namespace

std::optional<Sieve> plan_sieve(const CompiledChart& chart, const Columns& columns,
                                std::size_t budget) {
  const auto is_for_all = [](const Derivation& derivation) { return derivation.state == root; };
  if (!std::ranges::all_of(chart.shortcuts.derivations, is_for_all)) return std::nullopt;
  return SievePlanner(chart, columns).run(budget);
}

}  // namespace fsm::detail
