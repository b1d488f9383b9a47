#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "crowd/key_range.hpp"
#include "crowd/screen.hpp"

namespace fsm::detail {
namespace {

// Past these the screen would cost more than it saves, so it leaves out terms and wakes more
// agents.
constexpr std::size_t max_inputs = 48;
constexpr std::size_t max_clauses = 16;
/// Up to this many inputs get a probe each, which then has no input to select.
constexpr std::size_t own_probe_inputs = 4;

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
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) plan_lane(lane, lanes[lane]);
    for (ProbeTable& table : screen_.tables) copy_by_word(table);
    screen_.keys =
        Column<std::int32_t>(std::max<std::size_t>(screen_.inputs.size(), 1) * Screen::block_size);
    return std::move(screen_);
  }

 private:
  LeafProbes read_leaf(Node leaf) {
    LeafProbes probes{leaf, {}, {}};
    for (const Clause& clause : chart_.shortcuts.wake_clauses[leaf]) {
      const std::optional<std::vector<Probe>> terms = read_clause(clause);
      if (!terms) continue;
      if (terms->empty()) return {leaf, {Probe{}}, {}};
      if (terms->size() == 1) {
        add_single(probes.singles, terms->front());
      } else {
        probes.pairs.push_back({(*terms)[0], (*terms)[1]});
      }
      if (probes.singles.size() + probes.pairs.size() > max_clauses) return {leaf, {Probe{}}, {}};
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
    if (inputs_.size() == max_inputs) return no_input;
    screen_.inputs.push_back(describe(chart_.shortcuts.sources[source]));
    return inputs_[source] = static_cast<std::int32_t>(screen_.inputs.size() - 1);
  }

  [[nodiscard]] ScreenInput describe(Source source) const {
    using Kind = ScreenInput::Kind;
    if (source.kind == Source::Kind::timer) return {Kind::timer, columns_.timer(source.index)};
    if (source.kind == Source::Kind::lane) return {Kind::lane, columns_.lane(source.index)};
    if (source.kind == Source::Kind::derived)
      return {Kind::number, columns_.derived(source.index), true};
    const VariableColumn& column = columns_.variable(source.index);
    static_assert(static_cast<int>(Kind::int32) == static_cast<int>(VariableType::int32));
    return {static_cast<Kind>(column.type), column.data};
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

    const std::size_t first = screen_.passes.size();
    for (std::size_t i = 0; i < pair_passes + (single_probes + 1) / 2; ++i) {
      screen_.passes.push_back({columns_.lane(lane), i, i < pair_passes, {}});
      if (i == screen_.tables.size()) add_table();
    }
    const std::span<ScreenPass> passes = std::span(screen_.passes).subspan(first);
    for (const LeafProbes& leaf : leaves) place(leaf, passes);
    for (ScreenPass& pass : passes) {
      for (std::vector<std::int32_t>& inputs : pass.inputs) {
        if (inputs.empty()) inputs.push_back(0);
      }
    }
  }

  void place(const LeafProbes& leaf, std::span<ScreenPass> passes) {
    std::vector<std::pair<ScreenPass*, std::size_t>> free_places;
    for (std::size_t i = 0; i < passes.size(); ++i) {
      if (i < leaf.pairs.size()) {
        write(leaf.leaf, passes[i], 0, leaf.pairs[i][0]);
        write(leaf.leaf, passes[i], 1, leaf.pairs[i][1]);
        continue;
      }
      free_places.emplace_back(&passes[i], 0);
      if (!passes[i].needs_both) free_places.emplace_back(&passes[i], 1);
    }
    for (const Probe& probe : leaf.singles) {
      // Best is a probe that reads this input already, then the one that reads the fewest.
      const auto best = std::ranges::min_element(free_places, {}, [&](const auto& place) {
        const std::vector<std::int32_t>& inputs = place.first->inputs.at(place.second);
        return std::ranges::count(inputs, probe.input) > 0 ? 0 : inputs.size() + 1;
      });
      write(leaf.leaf, *best->first, best->second, probe);
      if (best->first->needs_both) write(leaf.leaf, *best->first, 1, {});
      free_places.erase(best);
    }
  }

  void write(Node leaf, ScreenPass& pass, std::size_t side, const Probe& probe) {
    ProbeTable& table = screen_.tables[pass.table];
    table.rows[leaf].at(2 * side) = probe.range.shift();
    table.rows[leaf].at(2 * side + 1) = probe.range.limit();
    if (probe.input == no_input) return;
    table.inputs[leaf] |= probe.input << (16 * side);
    std::vector<std::int32_t>& inputs = pass.inputs.at(side);
    if (std::ranges::count(inputs, probe.input) == 0) inputs.push_back(probe.input);
  }

  void add_table() {
    const KeyRange never = KeyRange::never();
    const ProbeTable::Row quiet{{never.shift(), never.limit(), never.shift(), never.limit()}};
    ProbeTable& table = screen_.tables.emplace_back();
    table.rows.assign(chart_.states.size(), quiet);
    table.inputs.assign(chart_.states.size(), 0);
  }

  static void copy_by_word(ProbeTable& table) {
    for (std::size_t node = 0; node < std::min(table.rows.size(), ProbeTable::register_nodes);
         ++node) {
      for (std::size_t word = 0; word < 4; ++word)
        table.by_word.at(word).at(node) = table.rows[node].at(word);
      table.by_word.back().at(node) = table.inputs[node];
    }
  }

  const CompiledChart& chart_;
  const Columns& columns_;
  Screen screen_;
  std::map<std::uint32_t, std::int32_t> inputs_;  // By source.
};

}  // namespace

Screen plan_screen(const CompiledChart& chart, const Columns& columns) {
  return ScreenPlanner(chart, columns).run();
}

}  // namespace fsm::detail
