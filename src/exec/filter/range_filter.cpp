#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "exec/filter/key_range.hpp"
#include "exec/filter/range_filter.hpp"

namespace fsm::detail {
namespace {

/// Up to this many inputs get a probe each, which then has no input to select.
constexpr std::size_t own_probe_inputs = 4;

constexpr std::size_t max_pairs = 4;
constexpr std::size_t max_singles = 2 * (RangeFilter::max_passes - max_pairs);

constexpr std::int32_t no_input = -1;

struct Probe {
  std::int32_t input = no_input;
  KeyRange range{};
};

/// A leaf's wake clauses, each cut to two terms at most.
struct LeafProbes {
  Node leaf = root;
  std::vector<Probe> singles;
  std::vector<std::array<Probe, 2>> pairs;
};

/// A ProbePass that is being filled.
struct Draft {
  std::size_t position = 0;
  bool needs_both = false;
  bool uses_second = false;
  std::array<std::set<std::int32_t>, 2> inputs;
};

class RangePlanner {
 public:
  RangePlanner(const CompiledChart& chart, const WakeClauses& clauses, const Columns& columns)
      : chart_(chart), clauses_(clauses), columns_(columns) {}

  RangeFilter run() {
    std::vector<std::vector<LeafProbes>> lanes(chart_.lane_count);
    for (std::size_t node = 1; node < chart_.states.size(); ++node) {
      const Vertex& state = chart_.states[node];
      if (state.is_leaf()) lanes[state.lane].push_back(read_leaf(static_cast<Node>(node)));
    }
    if (std::ranges::all_of(clauses_, &std::vector<Clause>::empty)) return {};
    filter_.selectors.rows.resize(chart_.states.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) plan_lane(lane, lanes[lane]);
    number_slots();
    for (NodeTable& table : filter_.tables) copy_by_word(table);
    copy_by_word(filter_.selectors);
    filter_.keys =
        Column<std::int32_t>((filter_.inputs.size() / 4 + 1) * 4 * RangeFilter::block_size);
    if (std::ranges::any_of(filter_.lanes, &ProbeLane::selects))
      filter_.selected = Column<std::int32_t>(4 * RangeFilter::block_size);
    return std::move(filter_);
  }

 private:
  LeafProbes read_leaf(Node leaf) {
    LeafProbes probes{leaf, {}, {}};
    for (const Clause& clause : clauses_[leaf]) {
      const std::optional<std::vector<Probe>> terms = read_clause(clause);
      if (!terms) continue;
      if (terms->empty()) return {leaf, {Probe{}}, {}};
      if (terms->size() == 1 || probes.pairs.size() == max_pairs) {
        filter_.has_left_out |= terms->size() > 1;
        add_single(probes.singles, terms->front());
      } else {
        probes.pairs.push_back({(*terms)[0], (*terms)[1]});
      }
      if (probes.singles.size() > max_singles) {
        filter_.has_left_out = true;
        return {leaf, {Probe{}}, {}};
      }
    }
    return probes;
  }

  /// Nothing if the clause cannot be true.
  std::optional<std::vector<Probe>> read_clause(const Clause& clause) {
    std::vector<Probe> terms;
    for (const Literal& literal : clause) {
      const std::int32_t input = input_for(literal.atom.source);
      filter_.has_left_out |= input == no_input;
      if (input == no_input) continue;
      const KeyRange range = key_range(literal, filter_.inputs[index_of(input)].kind);
      if (range.wakes_never()) return std::nullopt;
      if (!range.wakes_always()) terms.push_back({input, range});
    }
    return terms;
  }

  static void add_single(std::vector<Probe>& singles, const Probe& probe) {
    for (Probe& other : singles) {
      if (other.input == probe.input && other.range.wakes_outside && probe.range.wakes_outside) {
        other.range.low = std::max(other.range.low, probe.range.low);
        other.range.high = std::min(other.range.high, probe.range.high);
        return;
      }
    }
    singles.push_back(probe);
  }

  std::int32_t input_for(std::uint32_t source) {
    if (const auto known = inputs_.find(source); known != inputs_.end()) return known->second;
    const bool is_derived = chart_.programs.sources[source].kind == Source::Kind::derived;
    if (is_derived || inputs_.size() == RangeFilter::max_inputs) return no_input;
    filter_.inputs.push_back(describe(chart_.programs.sources[source]));
    return inputs_[source] = static_cast<std::int32_t>(filter_.inputs.size() - 1);
  }

  [[nodiscard]] ProbeInput describe(Source source) const {
    using Kind = ProbeInput::Kind;
    if (source.kind == Source::Kind::timer) return {Kind::timer, columns_.timer(source.index)};
    if (source.kind == Source::Kind::lane) return {Kind::lane, columns_.lane(source.index)};
    const VariableColumn& column = columns_.variable(source.index);
    static_assert(static_cast<int>(Kind::int32) == static_cast<int>(VariableType::int32));
    const bool is_symbol = column.type == VariableType::symbol;
    return {is_symbol ? Kind::int32 : static_cast<Kind>(column.type), column.data, column.is_hosted,
            column.is_shared()};
  }

  /// The lane's first passes take the pairs. A single goes to a probe of a later pass, or fills the
  /// place of a pair that its leaf does not have.
  void plan_lane(std::size_t lane, const std::vector<LeafProbes>& leaves) {
    std::size_t pair_passes = 0;
    std::size_t most_clauses = 0;
    std::set<std::int32_t> single_inputs;
    for (const LeafProbes& leaf : leaves) {
      pair_passes = std::max(pair_passes, leaf.pairs.size());
      most_clauses = std::max(most_clauses, leaf.pairs.size() + leaf.singles.size());
      for (const Probe& probe : leaf.singles) {
        if (probe.input != no_input) single_inputs.insert(probe.input);
      }
    }
    std::size_t single_probes = most_clauses - pair_passes;
    if (pair_passes == 0 && single_inputs.size() <= own_probe_inputs) {
      single_probes = std::max(single_probes, single_inputs.size());
    }

    std::vector<Draft> drafts(pair_passes + (single_probes + 1) / 2);
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      drafts[i].position = i;
      drafts[i].needs_both = i < pair_passes;
      if (i == filter_.tables.size()) add_table();
    }
    for (const LeafProbes& leaf : leaves) place(leaf, drafts);

    ProbeLane planned{columns_.lane(lane), {}};
    for (const Draft& draft : drafts) {
      using Join = ProbePass::Join;
      ProbePass& pass = planned.passes.emplace_back();
      pass.join = draft.needs_both ? Join::both : draft.uses_second ? Join::either : Join::first;
      for (const std::size_t side : {0, 1}) {
        if (!draft.inputs.at(side).empty()) pass.inputs.at(side) = *draft.inputs.at(side).begin();
        pass.selects |= draft.inputs.at(side).size() > 1;
      }
      planned.selects |= pass.selects;
    }
    if (!drafts.empty()) filter_.lanes.push_back(std::move(planned));
  }

  void place(const LeafProbes& leaf, std::vector<Draft>& drafts) {
    std::vector<std::pair<Draft*, std::size_t>> free_places;
    for (Draft& draft : drafts) {
      if (draft.position < leaf.pairs.size()) {
        write(leaf.leaf, draft, 0, leaf.pairs[draft.position][0]);
        write(leaf.leaf, draft, 1, leaf.pairs[draft.position][1]);
        continue;
      }
      free_places.emplace_back(&draft, 0);
      if (!draft.needs_both) free_places.emplace_back(&draft, 1);
    }
    for (const Probe& probe : leaf.singles) {
      // Best is a probe that reads this input already, then the one that reads the fewest.
      const auto best = std::ranges::min_element(free_places, {}, [&](const auto& place) {
        const std::set<std::int32_t>& inputs = place.first->inputs.at(place.second);
        return inputs.contains(probe.input) ? 0 : inputs.size() + 1;
      });
      write(leaf.leaf, *best->first, best->second, probe);
      if (best->first->needs_both) write(leaf.leaf, *best->first, 1, {});
      free_places.erase(best);
    }
  }

  void write(Node leaf, Draft& draft, std::size_t side, const Probe& probe) {
    NodeTable::Row& row = filter_.tables[draft.position].rows[leaf];
    row.at(2 * side) = probe.range.shift();
    row.at(2 * side + 1) = probe.range.limit();
    draft.uses_second |= side == 1;
    if (probe.input == no_input) return;
    const std::size_t byte = 2 * draft.position + side;
    filter_.selectors.rows[leaf].at(byte / 4) |= probe.input << (8 * (byte % 4));
    draft.inputs.at(side).insert(probe.input);
  }

  void add_table() {
    const KeyRange never = KeyRange::never();
    const NodeTable::Row quiet{{never.shift(), never.limit(), never.shift(), never.limit()}};
    filter_.tables.emplace_back().rows.assign(chart_.states.size(), quiet);
  }

  void number_slots() {
    auto& slots = filter_.slots;
    if (chart_.states.size() > slots.size()) return;
    std::uint8_t used = 0;
    for (std::size_t node = 1; node < chart_.states.size(); ++node) {
      if (chart_.states[node].is_leaf() && !clauses_[node].empty()) slots.at(node) = ++used;
    }
    filter_.has_slots = used < filter_.selectors.by_slot.front().size();
  }

  void copy_by_word(NodeTable& table) const {
    for (std::size_t node = 0; node < std::min(table.rows.size(), NodeTable::register_nodes);
         ++node) {
      for (std::size_t word = 0; word < 4; ++word) {
        table.by_word.at(word).at(node) = table.rows[node].at(word);
        if (filter_.has_slots)
          table.by_slot.at(word).at(filter_.slots.at(node)) = table.rows[node].at(word);
      }
    }
  }

  const CompiledChart& chart_;
  const WakeClauses& clauses_;
  const Columns& columns_;
  RangeFilter filter_;
  std::map<std::uint32_t, std::int32_t> inputs_;  // By source.
};

}  // namespace

std::size_t RangeFilter::cost() const noexcept {
  // Deciding for an agent that need not have woken costs about this much.
  std::size_t total = has_left_out ? 600 : 0;
  for (const ProbeInput& input : inputs) total += input.kind == ProbeInput::Kind::timer ? 4 : 2;
  const std::size_t look_up = selectors.rows.size() <= NodeTable::register_nodes ? 4 : 14;
  for (const ProbeLane& lane : lanes) {
    for (const ProbePass& pass : lane.passes)
      total += look_up + (pass.selects ? 10 + 3 * inputs.size() : 0);
  }
  return total;
}

RangeFilter plan_range_filter(const CompiledChart& chart, const WakeClauses& clauses,
                              const Columns& columns) {
  return RangePlanner(chart, clauses, columns).run();
}

}  // namespace fsm::detail
