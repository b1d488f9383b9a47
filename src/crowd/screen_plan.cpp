#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "crowd/key_range.hpp"
#include "crowd/screen.hpp"

namespace fsm::detail {
namespace {

/// Up to this many inputs get a probe each, which then has no input to select.
constexpr std::size_t own_probe_inputs = 4;

constexpr std::size_t max_pairs = 4;
constexpr std::size_t max_singles = 2 * (Screen::max_passes - max_pairs);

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

/// A ScreenPass that is being filled.
struct Draft {
  std::size_t position = 0;
  bool needs_both = false;
  bool uses_second = false;
  std::array<std::set<std::int32_t>, 2> inputs;
};

class ScreenPlanner {
 public:
  ScreenPlanner(const CompiledChart& chart, const Columns& columns)
      : chart_(chart), columns_(columns) {}

  Screen run() {
    std::vector<std::vector<LeafProbes>> lanes(chart_.lane_count);
    for (std::size_t node = 1; node < chart_.states.size(); ++node) {
      const Vertex& state = chart_.states[node];
      if (state.is_leaf()) lanes[state.lane].push_back(read_leaf(static_cast<Node>(node)));
    }
    screen_.selectors.rows.resize(chart_.states.size());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) plan_lane(lane, lanes[lane]);
    number_slots();
    for (NodeTable& table : screen_.tables) copy_by_word(table);
    copy_by_word(screen_.selectors);
    screen_.keys = Column<std::int32_t>((screen_.inputs.size() / 4 + 1) * 4 * Screen::block_size);
    if (std::ranges::any_of(screen_.lanes, &ScreenLane::selects))
      screen_.selected = Column<std::int32_t>(4 * Screen::block_size);
    return std::move(screen_);
  }

 private:
  LeafProbes read_leaf(Node leaf) {
    LeafProbes probes{leaf, {}, {}};
    for (const Clause& clause : chart_.shortcuts.wake_clauses[leaf]) {
      const std::optional<std::vector<Probe>> terms = read_clause(clause);
      if (!terms) continue;
      if (terms->empty()) return {leaf, {Probe{}}, {}};
      if (terms->size() == 1 || probes.pairs.size() == max_pairs) {
        add_single(probes.singles, terms->front());
      } else {
        probes.pairs.push_back({(*terms)[0], (*terms)[1]});
      }
      if (probes.singles.size() > max_singles) return {leaf, {Probe{}}, {}};
    }
    return probes;
  }

  /// Nothing if the clause cannot be true.
  std::optional<std::vector<Probe>> read_clause(const Clause& clause) {
    std::vector<Probe> terms;
    for (const Literal& literal : clause) {
      const std::int32_t input = input_for(literal.atom.source);
      if (input == no_input) continue;
      const KeyRange range = key_range(literal, screen_.inputs[index_of(input)].kind);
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
    if (inputs_.size() == Screen::max_inputs) return no_input;
    screen_.inputs.push_back(describe(chart_.shortcuts.sources[source]));
    return inputs_[source] = static_cast<std::int32_t>(screen_.inputs.size() - 1);
  }

  [[nodiscard]] ScreenInput describe(Source source) const {
    using Kind = ScreenInput::Kind;
    if (source.kind == Source::Kind::timer) return {Kind::timer, columns_.timer(source.index)};
    if (source.kind == Source::Kind::lane) return {Kind::lane, columns_.lane(source.index)};
    if (source.kind == Source::Kind::derived)
      return {Kind::number, columns_.derived(source.index), false, true};
    const VariableColumn& column = columns_.variable(source.index);
    static_assert(static_cast<int>(Kind::int32) == static_cast<int>(VariableType::int32));
    return {static_cast<Kind>(column.type), column.data, column.is_hosted};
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
      if (i == screen_.tables.size()) add_table();
    }
    for (const LeafProbes& leaf : leaves) place(leaf, drafts);

    ScreenLane planned{columns_.lane(lane), {}};
    for (const Draft& draft : drafts) {
      using Join = ScreenPass::Join;
      ScreenPass& pass = planned.passes.emplace_back();
      pass.join = draft.needs_both ? Join::both : draft.uses_second ? Join::either : Join::first;
      for (const std::size_t side : {0, 1}) {
        if (!draft.inputs.at(side).empty()) pass.inputs.at(side) = *draft.inputs.at(side).begin();
        pass.selects |= draft.inputs.at(side).size() > 1;
      }
      planned.selects |= pass.selects;
    }
    if (!drafts.empty()) screen_.lanes.push_back(std::move(planned));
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
    NodeTable::Row& row = screen_.tables[draft.position].rows[leaf];
    row.at(2 * side) = probe.range.shift();
    row.at(2 * side + 1) = probe.range.limit();
    draft.uses_second |= side == 1;
    if (probe.input == no_input) return;
    const std::size_t byte = 2 * draft.position + side;
    screen_.selectors.rows[leaf].at(byte / 4) |= probe.input << (8 * (byte % 4));
    draft.inputs.at(side).insert(probe.input);
  }

  void add_table() {
    const KeyRange never = KeyRange::never();
    const NodeTable::Row quiet{{never.shift(), never.limit(), never.shift(), never.limit()}};
    screen_.tables.emplace_back().rows.assign(chart_.states.size(), quiet);
  }

  void number_slots() {
    auto& slots = screen_.slots;
    if (chart_.states.size() > slots.size()) return;
    std::uint8_t used = 0;
    for (std::size_t node = 1; node < chart_.states.size(); ++node) {
      if (chart_.states[node].is_leaf() && !chart_.shortcuts.wake_clauses[node].empty())
        slots.at(node) = ++used;
    }
    screen_.has_slots = used < screen_.selectors.by_slot.front().size();
  }

  void copy_by_word(NodeTable& table) const {
    for (std::size_t node = 0; node < std::min(table.rows.size(), NodeTable::register_nodes);
         ++node) {
      for (std::size_t word = 0; word < 4; ++word) {
        table.by_word.at(word).at(node) = table.rows[node].at(word);
        if (screen_.has_slots)
          table.by_slot.at(word).at(screen_.slots.at(node)) = table.rows[node].at(word);
      }
    }
  }

  const CompiledChart& chart_;
  const Columns& columns_;
  Screen screen_;
  std::map<std::uint32_t, std::int32_t> inputs_;  // By source.
};

}  // namespace

std::size_t Screen::cost() const noexcept {
  std::size_t total = 0;
  for (const ScreenInput& input : inputs) total += input.is_per_chunk ? 8 : 2;
  for (const ScreenLane& lane : lanes) {
    for (const ScreenPass& pass : lane.passes) total += pass.selects ? 6 + inputs.size() : 4;
  }
  return total;
}

Screen plan_screen(const CompiledChart& chart, const Columns& columns) {
  return ScreenPlanner(chart, columns).run();
}

}  // namespace fsm::detail
