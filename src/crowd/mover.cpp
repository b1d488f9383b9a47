#include "crowd/mover.hpp"

#include <array>

#include "step/stepper.hpp"

namespace fsm::detail {
namespace {

/// With more sources, reading only those that an agent's leaf needs is quicker than reading all.
constexpr std::size_t max_gathered_sources = 24;
constexpr Move ask_the_step{};

}  // namespace

Mover::Mover(const CompiledChart& chart, const Roster& roster, Columns& columns,
             Rows<AgentChange>& rows)
    : chart_(chart),
      roster_(roster),
      columns_(columns),
      rows_(rows),
      lane_moves_(chart.lane_count) {
  const Shortcuts& shortcuts = chart.shortcuts;
  for (const Vertex& state : chart.states) state_ids_.push_back(state.name.id());
  for (const Move& move : shortcuts.polled_moves) {
    const Edge* edge = move.kind == Move::Kind::route ? shortcuts.routes[move.route].edge : nullptr;
    const bool is_timed = edge != nullptr && edge->timer != no_timer;
    polled_moves_.push_back(
        is_timed ? PolledMove{move, columns.timer(edge->timer), ~Ticks{0}, edge->delay}
                 : PolledMove{move, columns.timer(0), 0, 0});
  }
  if (shortcuts.sources.size() <= max_gathered_sources)
    keys_.resize(shortcuts.sources.size() * batch_size);
}

/// `choose(position, index, leaf)` gives the move, and `moment(move, index)` its moment of entry.
/// An agent whose alarm is not beyond `alarm_limit` needs the step.
template <class Choose, class Moment, class EventOf>
std::size_t Mover::move(Batch batch, std::size_t from, Ticks alarm_limit, const Choose& choose,
                        const Moment& moment, const EventOf& event_of) {
  using Chosen = std::remove_reference_t<decltype(choose(0, 0, root))>;
  const std::size_t lane_count = chart_.lane_count;
  const std::size_t stride = columns_.stride();
  const Timer observed_timers = chart_.observed_timers;
  Node* const lanes = columns_.lane(0);
  Node* const previous = columns_.previous();
  Ticks* const timers = columns_.timer(0);
  const Ticks* const alarms = columns_.alarms();
  const StateId* const state_ids = state_ids_.data();
  const IdMaker id_of = roster_.ids();
  AgentChange* row = rows_.make_room((batch.size() - from) * lane_count);
  Ticks spare_timer = 0;

  const auto report = [&](std::uint32_t index, Node leaf, const Move& move) {
    *row = {id_of(index), index, state_ids[leaf], state_ids[move.leaf], event_of(index)};
    row += static_cast<std::size_t>(move.kind == Move::Kind::route);
  };
  const auto apply = [&](std::uint32_t index, Node& leaf, Chosen& move) {
    const Ticks since = moment(move, index);
    apply_silently(move, leaf, previous[index], [&](Timer timer) {
      const std::array<Ticks*, 2> places{
          &spare_timer, timers + (timer < observed_timers ? timer * stride + index : 0)};
      *places[timer < observed_timers ? 1 : 0] = since;
    });
  };

  std::size_t position = from;
  for (; position < batch.size(); ++position) {
    const std::uint32_t index = batch[position];
    if (alarms != nullptr && alarms[index] <= alarm_limit) break;
    if (lane_count == 1) {
      Chosen& chosen = choose(position, index, lanes[index]);
      if (!chosen.is_silent_in_crowd) break;
      report(index, lanes[index], chosen);
      apply(index, lanes[index], chosen);
      continue;
    }
    bool are_silent = true;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      lane_moves_[lane] = &choose(position, index, lanes[lane * stride + index]);
      are_silent &= lane_moves_[lane]->is_silent_in_crowd;
    }
    if (!are_silent) break;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      report(index, lanes[lane * stride + index], *lane_moves_[lane]);
    }
    // Backwards, so that `previous` ends as the first leaf that departed.
    for (std::size_t lane = lane_count; lane-- > 0;) {
      apply(index, lanes[lane * stride + index], static_cast<Chosen&>(*lane_moves_[lane]));
    }
  }
  rows_.keep_until(row);
  return position;
}

std::size_t Mover::start(Batch batch, std::size_t from, Ticks clock) {
  const Move& first = chart_.shortcuts.start;
  if (chart_.lane_count > 1) return from;
  return move(
      batch, from, Columns::ringing,
      [&](std::size_t, std::uint32_t, Node) -> const Move& { return first; },
      [=](const Move&, std::uint32_t) { return clock; },
      [](std::uint32_t) { return EventId::none; });
}

template <class EventOf>
std::size_t Mover::fire_events(Batch batch, std::size_t from, Ticks clock,
                               const EventOf& event_of) {
  const Move* const moves = chart_.shortcuts.on_event.data();
  const std::size_t columns = chart_.shortcuts.event_columns;
  const auto choose = [=](std::size_t, std::uint32_t index, Node leaf) -> const Move& {
    const std::size_t event = index_of(event_of(index));
    return event < columns ? moves[leaf * columns + event] : ask_the_step;
  };
  return move(
      batch, from, Columns::ringing, choose, [=](const Move&, std::uint32_t) { return clock; },
      event_of);
}

std::size_t Mover::fire(Batch batch, std::size_t from, Ticks clock, EventId event) {
  return fire_events(batch, from, clock, [=](std::uint32_t) { return event; });
}

std::size_t Mover::fire(Batch batch, std::size_t from, Ticks clock, const EventId* events) {
  return fire_events(batch, from, clock, [=](std::uint32_t index) { return events[index]; });
}

/// Calls `visit` with a function from an index to the source's key.
template <class Visit>
void Mover::read_source(Source source, Ticks clock, const Visit& visit) const {
  if (source.kind == Source::Kind::timer) {
    visit([=, moments = columns_.timer(source.index)](std::uint32_t i) {
      return elapsed(moments[i], clock);
    });
  } else if (source.kind == Source::Kind::lane) {
    visit(
        [nodes = columns_.lane(source.index)](std::uint32_t i) { return std::int64_t{nodes[i]}; });
  } else {
    columns_.variable(source.index).visit([&](const auto* values) {
      visit([=](std::uint32_t i) { return key_of(VariableColumn::as_number(values[i])); });
    });
  }
}

template <class Key>
std::size_t Mover::poll(Batch batch, std::size_t from, Ticks start, Ticks until, const Key& key) {
  const Shortcuts& shortcuts = chart_.shortcuts;
  const PolledMove* const moves = polled_moves_.data();
  const auto choose = [&, moves](std::size_t position, std::uint32_t index,
                                 Node leaf) -> const PolledMove& {
    return moves[shortcuts.choose(leaf,
                                  [&](const Term& term) { return key(term, position, index); })];
  };
  const auto moment = [=, has_timers = chart_.observed_timers > 0](const PolledMove& move,
                                                                   std::uint32_t index) {
    return has_timers
               ? entry_moment(later(move.timer[index] & move.timer_mask, move.delay), start, until)
               : until;
  };
  return move(batch, from, until, choose, moment, [](std::uint32_t) { return EventId::none; });
}

std::size_t Mover::update(Batch batch, std::size_t from, Ticks start, Ticks until) {
  const std::vector<Source>& sources = chart_.shortcuts.sources;
  if (keys_.empty()) {
    return poll(batch, from, start, until, [&](const Term& term, std::size_t, std::uint32_t index) {
      std::int64_t key = 0;
      read_source(sources[term.source], until, [&](const auto& key_at) { key = key_at(index); });
      return key;
    });
  }
  for (std::size_t source = 0; from == 0 && source < sources.size(); ++source) {
    read_source(sources[source], until,
                [&, keys = &keys_[source * batch_size]](const auto& key_at) {
                  for (std::size_t i = 0; i < batch.size(); ++i) keys[i] = key_at(batch[i]);
                });
  }
  return poll(batch, from, start, until,
              [keys = keys_.data()](const Term& term, std::size_t position, std::uint32_t) {
                return keys[term.source * batch_size + position];
              });
}

}  // namespace fsm::detail
