#include "exec/column/decider.hpp"

#include <algorithm>
#include <set>

#include "support/small_count.hpp"

namespace fsm::detail {
namespace {

/// With more sources, reading only those that an agent's leaf needs is quicker than reading all.
constexpr std::size_t max_gathered_sources = 24;

/// Programs::immediate as a table, which needs no branch and only the terms that these have.
Decisions immediates_by_leaf(const Programs& programs) {
  const Decisions& guarded = programs.guarded;
  const auto terms_of = [&](const Move* move) -> std::span<const Term> {
    if (move == nullptr || move->kind != Move::Kind::compare) return {};
    const std::span all(&guarded.terms[move->operand * guarded.width], guarded.width);
    return {all.begin(), std::ranges::find_if(all, &Term::is_padding)};
  };
  Decisions table;
  for (const Move* move : programs.immediate)
    table.width = std::max(table.width, terms_of(move).size());
  for (const Move* move : programs.immediate) {
    const std::span<const Term> terms = terms_of(move);
    table.terms.insert(table.terms.end(), terms.begin(), terms.end());
    table.terms.resize(table.terms.size() + table.width - terms.size());
    table.first_choice.push_back(static_cast<std::uint32_t>(table.choices.size()));
    const Move* const* const choices =
        terms.empty() ? &move : &guarded.choices[guarded.first_choice[move->operand]];
    table.choices.insert(table.choices.end(), choices, choices + (std::size_t{1} << terms.size()));
  }
  return table;
}

}  // namespace

ColumnDecider::ColumnDecider(CrowdState& crowd, SingleStepper& single, Wave& wave,
                             ColumnActions& actions)
    : crowd_(crowd),
      programs_(crowd.chart.programs),
      single_(single),
      wave_(wave),
      actions_(actions),
      immediates_(crowd.chart.has_immediates ? immediates_by_leaf(programs_) : Decisions()) {
  prepare(polling_);
  prepare(settling_);
}

void ColumnDecider::prepare(Table& table) {
  std::set<std::uint32_t> sources;
  for (const Term& term : table.decisions.terms) {
    if (!term.is_padding()) sources.insert(term.source);
  }
  if (sources.empty() || *sources.rbegin() >= 4 * max_gathered_sources ||
      sources.size() > max_gathered_sources)
    return;
  table.sources.assign(sources.begin(), sources.end());
  const std::size_t agents = std::min(batch_size, crowd_.slots.capacity());
  keys_.resize(std::max(keys_.size(), (*sources.rbegin() + 1) * agents));
}

/// Calls `visit` with a function from an index to the source's key.
template <class Visit>
void ColumnDecider::read_source(Source source, Ticks clock, const Visit& visit) const {
  if (source.kind == Source::Kind::timer) {
    return visit([=, moments = crowd_.columns.timer(source.index)](std::uint32_t i) {
      return elapsed(moments[i], clock);
    });
  }
  const VariableColumn& column = crowd_.columns.variable(source.index);
  if (column.is_shared())
    return visit([key = key_of(column.get(0))](std::uint32_t) { return key; });
  column.visit([&]<class Value>(const Value* values) {
    visit([=](std::uint32_t i) {
      // Converting a flag would take a branch.
      if constexpr (sizeof(Value) == 1)
        return key_of(1) & -static_cast<std::int64_t>(values[i] != 0);
      return key_of(VariableColumn::as_number(values[i]));
    });
  });
}

void ColumnDecider::poll(Indices agents, Ticks clock, const Move** moves) noexcept {
  decide(polling_, agents, clock, moves);
}

void ColumnDecider::settle(Indices agents, Ticks clock, const Move** moves) noexcept {
  decide(settling_, agents, clock, moves);
}

void ColumnDecider::decide(const Table& table, Indices agents, Ticks clock,
                           const Move** moves) noexcept {
  const Decisions& decisions = table.decisions;
  const std::size_t lanes = crowd_.chart.lane_count;
  if (table.sources.empty()) {
    for (std::size_t i = 0; i < agents.size(); ++i)
      look_up(agents[i], clock, {table.trigger}, moves + i * lanes);
    return;
  }
  const std::size_t row = table.sources.back() + 1;
  for (const std::uint32_t source : table.sources) {
    read_source(programs_.sources[source], clock, [&, keys = &keys_[source]](const auto& key_at) {
      for (std::size_t i = 0; i < agents.size(); ++i) keys[i * row] = key_at(agents[i]);
    });
  }
  with_small_count<Decisions::max_terms>(decisions.width, [&](auto count) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Node* const leaves = crowd_.columns.lane(lane);
      const std::int64_t* own = keys_.data();
      for (std::size_t i = 0; i < agents.size(); ++i, own += row) {
        moves[i * lanes + lane] = &decisions.choose(
            leaves[agents[i]], count, [own](const Term& term) { return own[term.source]; });
      }
    }
  });
}

void ColumnDecider::answer(Indices agents, Ticks clock, EventId event, const EventId* events,
                           const Move** moves) noexcept {
  const std::size_t lanes = crowd_.chart.lane_count;
  const EventTable& table = programs_.on_event;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const Node* const leaves = crowd_.columns.lane(lane);
    for (std::size_t i = 0; i < agents.size(); ++i) {
      const std::uint32_t index = agents[i];
      moves[i * lanes + lane] =
          &table.find(leaves[index], events != nullptr ? events[index] : event);
    }
  }
  if (programs_.guarded.width == 0) return;
  for (std::size_t i = 0; i < agents.size(); ++i) {
    for (const Move*& move : std::span(moves + i * lanes, lanes)) {
      if (move->kind == Move::Kind::compare) move = &single_.view(agents[i], clock).resolved(*move);
    }
  }
}

void ColumnDecider::look_up(std::uint32_t index, Ticks clock, Trigger trigger,
                            const Move** moves) noexcept {
  const Agent& agent = single_.view(index, clock);
  for (std::size_t lane = 0; lane < crowd_.chart.lane_count; ++lane)
    moves[lane] = &first_move(agent, agent.node(lane), trigger);
}

void ColumnDecider::follow_rules(Indices agents) {
  if (programs_.rules.empty()) return;
  ++round_;
  for (std::size_t lane = 0; lane < crowd_.chart.lane_count; ++lane) {
    groups_.begin(agents.size());
    wave_.group(agents, lane, Move::Kind::rules, groups_);
    for (const auto& [move, members] : groups_.groups()) follow_from(*move, members, lane);
  }
}

void ColumnDecider::follow_rules(const Move& move, List agents, std::size_t lane) {
  ++round_;
  follow_from(move, agents, lane);
}

void ColumnDecider::follow_from(const Move& move, List agents, std::size_t lane) {
  const Move* const stay = programs_.stays[crowd_.columns.lane(lane)[agents.front()]];
  for (const std::uint32_t index : agents) wave_.moves_of(index)[lane] = stay;
  follow(move.rule, agents, lane);
}

/// The agents share a leaf, and their move is what it comes to if no rule is taken.
void ColumnDecider::follow(const Rule* rule, List agents, std::size_t lane) {
  const auto move_of = [&](std::uint32_t index) -> const Move*& {
    return wave_.moves_of(index)[lane];
  };
  for (; rule != nullptr && !agents.empty(); rule = rule->next) {
    const std::size_t enabled = test(*rule, agents);
    std::size_t gone = enabled;
    if (rule->move == nullptr) {
      follow(rule->after_holding, agents.first(gone), lane);
    } else {
      for (const Node state : rule->asked)
        gone = actions_.test(crowd_.chart.states[state].exit_when, agents.first(gone));
      for (const std::uint32_t index : agents.first(gone)) move_of(index) = rule->move;
      for (const std::uint32_t index : agents.subspan(gone, enabled - gone)) {
        if (rule->wait != nullptr && move_of(index)->kind == Move::Kind::stay)
          move_of(index) = rule->wait;
      }
    }
    agents = agents.subspan(gone);
  }
}

std::size_t ColumnDecider::test(const Rule& rule, List agents) {
  const Edge& edge = *rule.edge;
  std::size_t due = agents.size();
  if (edge.timer != no_timer) {
    due = keep_first(agents, [&, moments = crowd_.columns.timer(edge.timer)](std::uint32_t index) {
      return elapsed(moments[index], wave_[index].clock) >= edge.delay;
    });
  }
  const List ripe = agents.first(due);
  return rule.is_shared ? test_once(edge, ripe) : actions_.test(edge.guard, ripe);
}

std::size_t ColumnDecider::test_once(const Edge& edge, List agents) {
  std::vector<std::uint64_t>& answers = answers_[&edge];
  if (answers.size() < wave_.members().size()) answers.resize(2 * wave_.members().size());
  const auto memo = [&](std::uint32_t index) -> std::uint64_t& {
    return answers[wave_.place_of(index)];
  };
  const List unasked = agents.first(
      keep_first(agents, [&](std::uint32_t index) { return memo(index) / 2 != round_; }));
  const std::size_t yes = actions_.test(edge.guard, unasked);
  for (std::size_t i = 0; i < unasked.size(); ++i)
    memo(unasked[i]) = 2 * round_ + static_cast<std::uint64_t>(i < yes);
  return keep_first(agents, [&](std::uint32_t index) { return memo(index) % 2 != 0; });
}

}  // namespace fsm::detail
