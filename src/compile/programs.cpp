#include "compile/programs.hpp"

#include <algorithm>
#include <bit>

#include "compile/decisions.hpp"
#include "support/random.hpp"

namespace fsm::detail {
namespace {

Term term_of(const CompiledChart& chart, const Atom& atom) {
  const Source source = chart.programs.sources[atom.source];
  const bool is_timer = source.kind == Source::Kind::timer;
  const auto low = static_cast<std::uint64_t>(atom.low);
  return {low, static_cast<std::uint64_t>(atom.high) - low, atom.source,
          is_timer ? source.index : Agent::word_of(chart, id_at<VariableId>(source.index)),
          is_timer ? -1 : 0};
}

Decisions pack(const CompiledChart& chart, const std::vector<Decision>& decisions) {
  Decisions packed;
  for (const Decision& decision : decisions)
    packed.width = std::max(packed.width, decision.atoms.size());
  for (const Decision& decision : decisions) {
    for (const Atom& atom : decision.atoms) packed.terms.push_back(term_of(chart, atom));
    packed.terms.resize(packed.terms.size() + packed.width - decision.atoms.size());
    packed.first_choice.push_back(static_cast<std::uint32_t>(packed.choices.size()));
    packed.choices.insert(packed.choices.end(), decision.choices.begin(), decision.choices.end());
  }
  return packed;
}

class ProgramCompiler {
 public:
  explicit ProgramCompiler(CompiledChart& chart)
      : chart_(chart), programs_(chart.programs), compiler_(chart), nodes_(chart.states.size()) {}

  void run() {
    programs_.stays.resize(nodes_);
    each_leaf([&](Node leaf) { programs_.stays[leaf] = compiler_.moves().stay(); });
    if (nodes_ > 1) programs_.start = compiler_.moves().start();
    compile_updates();
    compile_events();
    programs_.guarded = pack(chart_, guarded_);
    programs_.drawing_lane = compiler_.drawing_lane();
    programs_.is_complete = compiler_.has_budget();
    programs_.has_searches =
        !programs_.is_complete ||
        std::ranges::count(programs_.moves, Move::Kind::search, &Move::kind) > 0;
    for (Move& move : programs_.moves) move.next_ignored = programs_.ignored_events[move.jump.leaf];
  }

 private:
  /// Also the root, which stands for a lane without a leaf.
  template <class Visit>
  void each_leaf(const Visit& visit) {
    for (std::size_t node = 0; node < nodes_; ++node) {
      if (node != root && !chart_.states[node].is_leaf()) continue;
      compiler_.stand_at(static_cast<Node>(node));
      visit(static_cast<Node>(node));
    }
  }

  const Move* decide(Trigger trigger) {
    Decision decision = compiler_.decide(trigger);
    if (decision.atoms.empty()) return decision.choices.front();
    guarded_.push_back(std::move(decision));
    return compiler_.moves().keep(
        {.kind = Move::Kind::compare, .operand = static_cast<std::uint32_t>(guarded_.size() - 1)});
  }

  void compile_updates() {
    std::vector<Decision> polled(nodes_);
    programs_.immediate.resize(nodes_);
    programs_.wakes_to_poll.resize(nodes_);
    if (chart_.has_immediates) programs_.wakes_to_settle.resize(nodes_);
    if (chart_.has_timeouts) programs_.wakes_to_time_out.resize(nodes_);
    each_leaf([&](Node leaf) {
      std::vector<Clause>& wakes = programs_.wakes_to_poll[leaf];
      programs_.immediate[leaf] = programs_.stays[leaf];
      if (leaf != root && chart_.states[leaf].scope.immediate) {
        programs_.immediate[leaf] = decide({Trigger::Kind::immediate});
        programs_.wakes_to_settle[leaf] = compiler_.wake_clauses();
        // The polled round ends with settling, even if it took nothing.
        wakes = compiler_.effect_clauses();
      }
      if (leaf != root && chart_.has_timeouts)
        programs_.wakes_to_time_out[leaf] = compiler_.timeout_clauses();
      if (leaf != root && chart_.states[leaf].scope.repeating) compile_ticks(leaf);
      polled[leaf] = compiler_.decide({Trigger::Kind::polled});
      std::ranges::move(compiler_.wake_clauses(), std::back_inserter(wakes));
      if (const std::size_t draws = compiler_.quiet_draws()) {
        programs_.quiet_draws.resize(nodes_);
        programs_.quiet_draws[leaf] = skipped(0, draws);
      }
    });
    programs_.polled = pack(chart_, polled);
  }

  void compile_ticks(Node leaf) {
    programs_.ticks.resize(nodes_);
    for (Node node = leaf; compiler_.has_budget(); node = chart_.states[node].parent) {
      for (const Edge* edge : chart_.states[node].timeouts) {
        if (edge->repeats && compiler_.has_budget())
          programs_.ticks[leaf].emplace_back(edge->index, decide(Trigger::tick_of(*edge)));
      }
      if (node == root) break;
    }
  }

  /// Those that the leaf's states name, and the known ones that begin with these.
  [[nodiscard]] std::vector<EventId> events_heard_at(Node leaf) const {
    std::vector<EventId> heard;
    for (Node node = leaf;; node = chart_.states[node].parent) {
      for (const auto list : {&Vertex::any_state_edges, &Vertex::edges}) {
        for (const Edge* edge : chart_.states[node].*list)
          heard.insert(heard.end(), edge->events.begin(), edge->events.end());
      }
      const std::vector<EventId>& deferred = chart_.states[node].defers;
      heard.insert(heard.end(), deferred.begin(), deferred.end());
      if (node == root) break;
    }
    const auto make_distinct = [&] {
      std::ranges::sort(heard);
      heard.erase(std::unique(heard.begin(), heard.end()), heard.end());
    };
    make_distinct();
    for (std::size_t i = 0; i < heard.size(); ++i) {
      const auto [first, last] = extensions_.equal_range(heard[i]);
      for (auto longer = first; longer != last; ++longer) heard.push_back(longer->second);
    }
    make_distinct();
    return heard;
  }

  void compile_events() {
    EventTable& table = programs_.on_event;
    const auto note = [&](EventId event) {
      const EventId prefix = chart_.prefix_of(event);
      if (prefix != EventId::none) extensions_.emplace(prefix, event);
    };
    const std::size_t listed = chart_.event_prefixes.size();
    for (std::size_t event = 0; event < listed; ++event) note(id_at<EventId>(event));
    for (const auto& entry : chart_.definition.event_names().entries()) {
      if (index_of(entry->id) >= listed) note(EventId{entry->id});
    }
    std::vector<EventTable::Slot> answers;
    table.otherwise.assign(nodes_, &search_the_chart);
    table.heeds_all.assign(nodes_, 1);
    each_leaf([&](Node leaf) {
      if (leaf != root && !compiler_.has_budget()) return;
      table.otherwise[leaf] = decide({Trigger::Kind::event});
      table.heeds_all[leaf] = is_answer(*table.otherwise[leaf]) ? 1 : 0;
      if (leaf == root) return;
      for (const EventId event : events_heard_at(leaf))
        answers.push_back({decide({Trigger::Kind::event, event}), event, leaf});
    });
    fill(table, answers);

    programs_.ignored_events.resize(nodes_);
    for (std::size_t node = 0; node < nodes_; ++node) {
      for (std::size_t event = 0; event < std::min<std::size_t>(table.columns, 64); ++event) {
        const Move& move = table.find(static_cast<Node>(node), id_at<EventId>(event));
        if (move.kind == Move::Kind::stay && move.is_bare)
          programs_.ignored_events[node] |= std::uint64_t{1} << event;
      }
    }
  }

  static bool is_answer(const Move& move) {
    return move.kind != Move::Kind::stay || !move.is_settled;
  }

  void fill(EventTable& table, const std::vector<EventTable::Slot>& answers) const {
    const std::size_t events = table.known_events = chart_.event_prefixes.size();
    const auto has_column = [&](const EventTable::Slot& answer) {
      return index_of(answer.event) < events;
    };
    const bool has_columns = events > 0 && nodes_ * events <= EventTable::most_own_slots &&
                             std::ranges::all_of(answers, has_column);
    table.columns = has_columns ? static_cast<std::uint32_t>(events) : 0;
    table.row_stride = has_columns ? events : 0x9E3779B1;
    table.slots.resize(std::bit_ceil(has_columns ? nodes_ * events : 4 * answers.size() + 1));
    table.is_answered.resize(table.slots.size() * (has_columns ? 1 : 16));
    table.mask = table.slots.size() - 1;
    for (std::size_t at = 0; at < nodes_ * table.columns; ++at) {
      const auto leaf = static_cast<Node>(at / events);
      table.slots[at] = {table.otherwise[leaf], id_at<EventId>(at % events), leaf};
    }
    for (const EventTable::Slot& answer : answers) {
      const std::size_t hash = table.hash(answer.leaf, answer.event);
      std::size_t at = hash & table.mask;
      table.is_answered[hash % table.is_answered.size()] |= is_answer(*answer.move) ? 1 : 0;
      while (!has_columns && table.slots[at].move != nullptr) at = (at + 1) & table.mask;
      table.slots[at] = answer;
    }
    for (std::size_t at = 0; at < nodes_ * table.columns; ++at)
      table.is_answered[at] = is_answer(*table.slots[at].move) ? 1 : 0;
  }

  CompiledChart& chart_;
  Programs& programs_;
  DecisionCompiler compiler_;
  std::size_t nodes_;
  std::vector<Decision> guarded_;
  std::multimap<EventId, EventId> extensions_;  // From an event to those that it is the prefix of.
};

}  // namespace

void compile_programs(CompiledChart& chart) { ProgramCompiler(chart).run(); }

}  // namespace fsm::detail
