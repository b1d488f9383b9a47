#include "crowd/mover.hpp"

#include <algorithm>
#include <array>

#include "step/stepper.hpp"
#include "support/constants.hpp"

namespace fsm::detail {
namespace {

/// With more sources, reading only those that an agent's leaf needs is quicker than reading all.
constexpr std::size_t max_gathered_sources = 24;

}  // namespace

Mover::Mover(const CompiledChart& chart, const Roster& roster, Columns& columns,
             Rows<AgentChange>& rows)
    : chart_(chart),
      roster_(roster),
      columns_(columns),
      rows_(rows),
      moves_(std::size_t{chart.lane_count} * batch_size),
      events_(batch_size) {
  if (chart.shortcuts.sources.size() <= max_gathered_sources)
    keys_.resize(chart.shortcuts.sources.size() * batch_size);
  constexpr std::array in_one_lane{&Mover::move_with<false, 0>, &Mover::move_with<false, 1>,
                                   &Mover::move_with<false, 2>};
  move_ = chart.lane_count > 1 ? &Mover::move_with<true, 2>
                               : in_one_lane.at(std::min<std::size_t>(chart.observed_timers, 2));
}

void Mover::begin(Indices agents, Ticks start, Ticks clock, Ticks alarm_limit,
                  EventId event) noexcept {
  agents_ = agents;
  start_ = start;
  clock_ = clock;
  alarm_limit_ = alarm_limit;
  std::fill_n(events_.begin(), agents.size(), event);
}

void Mover::choose_changes(Indices agents, Ticks clock, StateId target) {
  begin(agents, never, clock, Columns::ringing);
  hops_.resize(batch_size);
  const std::size_t lane_count = chart_.lane_count;
  const Move* const idle = chart_.shortcuts.idle;
  const Node given = chart_.node_of(target);
  std::fill_n(moves_.begin(), agents.size() * lane_count, idle);
  for (std::size_t i = 0; i < agents.size(); ++i) {
    const Node from = columns_.lane(0)[agents[i]];
    const Node to = target != StateId::none ? given : columns_.previous()[agents[i]];
    if (!chart_.can_hop(from, to)) {
      moves_[i * lane_count] = &ask_the_step;
      continue;
    }
    Move& hop = hops_[i];
    if (from == to) {
      hop = *idle;
      hop.leaf = to;
    } else {
      hop = *chart_.shortcuts.round_trips[to];
      hop.from = chart_.shortcuts.round_trips[from]->from;
      hop.departed = from;
      hop.previous_mask = 0;
    }
    moves_[i * lane_count] = &hop;
  }
}

void Mover::choose_starts(Indices agents, Ticks clock) noexcept {
  const Shortcuts& shortcuts = chart_.shortcuts;
  begin(agents, never, clock, Columns::ringing);
  // A silent start fills only the first lane.
  std::fill_n(moves_.begin(), agents.size() * chart_.lane_count, shortcuts.idle);
  for (std::size_t i = 0; i < agents.size(); ++i) moves_[i * chart_.lane_count] = &shortcuts.start;
}

std::size_t Mover::find_answering(Batch range, EventId event, const EventId* events,
                                  std::uint32_t* found) const noexcept {
  const std::uint8_t* const table = chart_.shortcuts.answers.data();
  const std::size_t columns = chart_.shortcuts.event_columns;
  const std::size_t nodes = chart_.states.size();
  const Node* const lanes = columns_.lane(0);
  const std::size_t stride = columns_.stride();
  const auto find = [&](const auto& answers) {
    return with_small_constant<1>(chart_.lane_count, [&](auto lane_count) {
      std::uint32_t* out = found;
      for (std::size_t index = range.first, end = index + range.size; index < end; ++index) {
        std::size_t may_change = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane)
          may_change |= answers(lanes[lane * stride + index], index);
        *out = static_cast<std::uint32_t>(index);
        out += may_change;
      }
      return static_cast<std::size_t>(out - found);
    });
  };
  if (events == nullptr && index_of(event) < columns) {
    return find([column = table + index_of(event) * nodes](Node leaf, std::size_t) {
      return column[leaf];
    });
  }
  return find([=](Node leaf, std::size_t index) -> std::uint8_t {
    const EventId fired = events != nullptr ? events[index] : event;
    if (index_of(fired) < columns) [[likely]]
      return table[index_of(fired) * nodes + leaf];
    return leaf != root && fired != EventId::none ? 1 : 0;
  });
}

void Mover::choose_answers(Indices agents, Ticks clock, EventId event,
                           const EventId* events) noexcept {
  begin(agents, never, clock, Columns::ringing, event);
  EventId* const fired = events_.data();
  if (events != nullptr) {
    for (std::size_t i = 0; i < agents.size(); ++i) fired[i] = events[agents[i]];
  }

  const std::size_t lane_count = chart_.lane_count;
  const Move* const table = chart_.shortcuts.on_event.data();
  const std::size_t columns = chart_.shortcuts.event_columns;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Node* const leaves = columns_.lane(lane);
    const Move** const moves = &moves_[lane];
    for (std::size_t i = 0; i < agents.size(); ++i) {
      const std::size_t column = index_of(fired[i]);
      moves[i * lane_count] =
          column < columns ? &table[leaves[agents[i]] * columns + column] : &ask_the_step;
    }
  }
  if (chart_.shortcuts.guarded.width > 0) decide_answers();
}

/// Calls `visit` with a function from an index to the source's key.
template <class Visit>
void Mover::read_source(Source source, const Visit& visit) const {
  switch (source.kind) {
    case Source::Kind::timer:
      return visit([clock = clock_, moments = columns_.timer(source.index)](std::uint32_t i) {
        return elapsed(moments[i], clock);
      });
    case Source::Kind::lane:
      return visit([nodes = columns_.lane(source.index)](std::uint32_t i) {
        return std::int64_t{nodes[i]};
      });
    case Source::Kind::derived:
      return visit([values = columns_.derived(source.index)](std::uint32_t i) {
        return key_of(values[i % chunk_size]);
      });
    case Source::Kind::variable:
      return columns_.variable(source.index).visit([&](const auto* values) {
        visit([=](std::uint32_t i) { return key_of(VariableColumn::as_number(values[i])); });
      });
  }
}

std::int64_t Mover::read_key(const Term& term, std::uint32_t index) const noexcept {
  std::int64_t key = 0;
  read_source(chart_.shortcuts.sources[term.source],
              [&](const auto& key_at) { key = key_at(index); });
  return key;
}

void Mover::decide_answers() noexcept {
  const Decisions& guarded = chart_.shortcuts.guarded;
  const std::size_t lane_count = chart_.lane_count;
  for (std::size_t i = 0; i < agents_.size(); ++i) {
    for (const Move*& move : std::span(moves_).subspan(i * lane_count, lane_count)) {
      if (move->decision == 0) continue;
      move = &guarded.choose(move->decision, guarded.width,
                             [&](const Term& term) { return read_key(term, agents_[i]); });
    }
  }
}

/// `choose(leaf, position)` gives the move of one lane.
template <class Choose>
void Mover::choose_each(const Choose& choose) noexcept {
  const Indices agents = agents_;
  const std::size_t lane_count = chart_.lane_count;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Node* const leaves = columns_.lane(lane);
    const Move** const moves = &moves_[lane];
    for (std::size_t i = 0; i < agents.size(); ++i)
      moves[i * lane_count] = choose(leaves[agents[i]], i);
  }
}

void Mover::choose_polled(Indices agents, Ticks start, Ticks until,
                          const std::optional<Sieve>& sieve) noexcept {
  const Shortcuts& shortcuts = chart_.shortcuts;
  const Decisions& polled = shortcuts.polled;
  begin(agents, start, until, until);
  if (sieve) {
    return with_small_constant<Decisions::max_terms>(polled.width, [&](auto count) {
      choose_each([&](Node leaf, std::size_t position) {
        return &polled.pick(leaf, count, sieve->results_of(agents[position]));
      });
    });
  }
  if (keys_.empty()) {
    return choose_each([&](Node leaf, std::size_t position) {
      return &polled.choose(leaf, polled.width,
                            [&](const Term& term) { return read_key(term, agents[position]); });
    });
  }
  const std::size_t source_count = shortcuts.sources.size();
  for (std::size_t source = 0; source < source_count; ++source) {
    read_source(shortcuts.sources[source], [&, keys = &keys_[source]](const auto& key_at) {
      for (std::size_t i = 0; i < agents.size(); ++i) keys[i * source_count] = key_at(agents[i]);
    });
  }
  with_small_constant<Decisions::max_terms>(polled.width, [&](auto count) {
    choose_each([&polled, count, source_count, keys = keys_.data()](Node leaf,
                                                                    std::size_t position) {
      return &polled.choose(leaf, count, [own = keys + position * source_count](const Term& term) {
        return own[term.source];
      });
    });
  });
}

/// For a move that is not silent only because of history or the number of its timers.
bool Mover::move_plainly(const Move& listed, std::uint32_t index, EventId event,
                         AgentChange& row) noexcept {
  const Move& move = listed.recall != nullptr
                         ? listed.recall->move_for(columns_.lane(listed.recall->place)[index])
                         : listed;
  // A start, which has no edge, also sets the machine's own timer.
  if (!move.is_plain || move.kind != Move::Kind::route || move.route->edge == nullptr) return false;

  Node& leaf = columns_.lane(0)[index];
  for (const Visit& visit : move.exits()) columns_.lane(visit.place)[index] = visit.recorded;
  const Edge* edge = move.route->edge;
  const Ticks due = move.is_timed ? later(columns_.timer(edge->timer)[index], edge->delay) : 0;
  for (const Visit& visit : move.entries()) {
    if (visit.place < chart_.observed_timers)
      columns_.timer(visit.place)[index] = entry_moment(due, start_, clock_);
  }
  apply_silently(move, leaf, columns_.previous()[index], [](const auto&) {});
  row = {roster_.ids()(index), index, move.from, move.to, event};
  return true;
}

std::size_t Mover::move(std::size_t from) { return (this->*move_)(from); }

template <bool HasRegions, std::size_t TimerWrites>
std::size_t Mover::move_with(std::size_t from) {
  // In locals, which no store in the loop can be feared to change.
  const Indices agents = agents_;
  const Move* const* const moves = moves_.data();
  const EventId* const events = events_.data();
  const std::size_t lane_count = HasRegions ? chart_.lane_count : 1;
  const std::size_t stride = columns_.stride();
  const Timer observed_timers = chart_.observed_timers;
  Node* const lanes = columns_.lane(0);
  Node* const previous = columns_.previous();
  Ticks* const timers = columns_.timer(0);
  const Ticks* const alarms = columns_.alarms();
  const Ticks alarm_limit = alarm_limit_;
  const Ticks start = start_;
  const Ticks clock = clock_;
  const IdMaker id_of = roster_.ids();
  AgentChange* row = rows_.make_room((agents.size() - from) * lane_count);

  const auto apply = [&](const Move& move, std::uint32_t index, Node& leaf) {
    apply_silently(move, leaf, previous[index], [&](const auto& restarted) {
      if (TimerWrites == 0 || observed_timers == 0) return;
      const Ticks due = later(timers[move.due_timer * stride + index], move.delay) &
                        -static_cast<Ticks>(move.is_timed);
      const Ticks since = entry_moment(due, start, clock);
      for (std::size_t i = 0; i != TimerWrites; ++i) {
        // A timer that the crowd does not keep comes out as -1, the spare.
        const auto place = static_cast<std::ptrdiff_t>(restarted[i] * stride + index);
        timers[place | -static_cast<std::ptrdiff_t>(restarted[i] >= observed_timers)] = since;
      }
    });
  };

  std::size_t position = from;
  for (; position < agents.size(); ++position) {
    const std::uint32_t index = agents[position];
    const Move* const* const own = moves + position * lane_count;
    if (alarms != nullptr &&
        (alarms[index] <= alarm_limit || (own[0]->finishes && alarms[index] != never))) [[unlikely]]
      break;
    bool are_silent = true;
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      are_silent &= own[lane]->is_silent_in_crowd;
    if (!are_silent) [[unlikely]] {
      if (HasRegions || !move_plainly(*own[0], index, events[position], *row)) break;
      ++row;
      continue;
    }

    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      *row = {id_of(index), index, own[lane]->from, own[lane]->to, events[position]};
      row += static_cast<std::size_t>(own[lane]->kind == Move::Kind::route);
    }
    // Backwards, so that `previous` ends as the first leaf that departed.
    for (std::size_t lane = lane_count; lane-- > 0;)
      apply(*own[lane], index, lanes[lane * stride + index]);
  }
  rows_.keep_until(row);
  return position;
}

}  // namespace fsm::detail
