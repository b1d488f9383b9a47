#include "snapshot/layers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rules/suspension.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// In place of a timer: the record is a state's own.
constexpr Timer own_time = no_timer;

}  // namespace

void write_layer(Writer& out, const PendingEvent& layer) {
  std::uint32_t count = 0;
  for (const PendingEvent* record = &layer; record != nullptr; record = next_in_layer(*record))
    ++count;
  out.number(count);
  for (const PendingEvent* record = &layer; record != nullptr; record = next_in_layer(*record)) {
    out.number(record->source);
    out.number(record->edge != nullptr ? record->edge->timer : own_time);
    out.number(record->due);
  }
}

void LayerReader::read_states(Reader& in) {
  states_.clear();
  delays_.clear();
  for (auto count = in.number<std::uint32_t>(); count > 0; --count) {
    const auto saved = in.number<Node>();
    const auto timer = in.number<Timer>();
    const auto time = in.number<Ticks>();
    if (saved == root || saved >= parts_.size.states)
      throw_damaged("it uses a state that it does not list");
    const bool is_possible = timer == own_time ? time >= 0 && time <= clock_limit
                                               : !states_.empty() && time >= -clock_limit &&
                                                     (time <= clock_limit || time == never);
    if (!is_possible) throw_damaged("a suspended state has an impossible time");
    if (timer == own_time) {
      const Node node = converter_ != nullptr ? converter_->match(saved) : saved;
      states_.push_back({saved, node, time, delays_.size(), delays_.size()});
    } else {
      delays_.push_back({timer, time});
      ++states_.back().end_delay;
    }
  }
  std::ranges::stable_sort(states_, {}, &State::node);
}

bool LayerReader::has_place(Node node, Node last, std::uint32_t owner,
                            const std::function<bool(Node)>& is_active) const {
  const auto is_taken = [&](Node state) {
    return is_active(state) || (sightings_[state].layer != 0 && sightings_[state].owner == owner);
  };
  const Vertex& state = chart_.states[node];
  if (node == root || state.is_history() || state.is_top_final() || is_taken(node)) return false;
  const bool is_region = chart_.states[state.parent].shape == Shape::parallel;
  if (last == root) return !is_region && is_taken(state.parent);
  return is_region ? sightings_[state.parent].layer == layers_ : state.parent == last;
}

void LayerReader::read(Reader& in, std::uint32_t owner, const std::function<bool(Node)>& is_active,
                       EventStore& store, StagedEvents& staged) {
  read_states(in);
  sightings_.resize(chart_.states.size());
  ++layers_;
  Node last = root;
  for (const State& state : states_) {
    if (has_place(state.node, last, owner, is_active)) {
      stage(state, last == root, owner, store, staged);
      last = state.node;
      sightings_[last] = {owner, layers_};
      continue;
    }
    const std::string_view name = converter_ != nullptr ? converter_->name_of(state.saved)
                                                        : chart_.states[state.saved].name.text();
    log_.lose(fmt::format("the suspended state {} {}", quote(name),
                          state.node == root ? "is gone" : "cannot be resumed where it is now"),
              "it was dropped");
  }
}

void LayerReader::stage(const State& state, bool is_top, std::uint32_t owner, EventStore& store,
                        StagedEvents& staged) const {
  using Kind = PendingEvent::Kind;
  const auto add = [&](Kind kind, const Edge* edge, Ticks time) {
    Lease record(store, store.acquire(kind));
    record->turn = owner;
    record->source = state.node;
    record->edge = edge;
    record->due = time;
    staged.add(store, record);
  };
  add(is_top ? Kind::suspended_top : Kind::suspended, nullptr, state.time);
  const auto delays =
      std::span(delays_).subspan(state.first_delay, state.end_delay - state.first_delay);
  for (const Edge* edge : chart_.states[state.node].timed_on_entry) {
    const Timer saved =
        converter_ != nullptr ? converter_->saved_timer_of(state.saved, *edge) : edge->timer;
    const auto found = std::ranges::find(delays, saved, &Delay::timer);
    if (found != delays.end()) add(Kind::suspended_delay, edge, found->left);
  }
}

}  // namespace fsm::detail
