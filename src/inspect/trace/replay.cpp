#include "inspect/trace/replay.hpp"

#include <algorithm>
#include <utility>

#include "inspect/access.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Replay::Replay(const TraceHead& head)
    : chart_(Access::to(head.chart)),
      has_entries_(head.version > 1),
      agent_(chart_, chart_.initial_values.size()),
      since_(chart_.states.size()) {}

const std::vector<Replay::Move>& Replay::apply(const TraceRecord& record) {
  moves_.clear();
  const Ticks clock_start_before = clock_start_;
  if (goes_back(record)) clock_start_ = shift_ = elapsed(record.time, now_);
  now_ = time_of(record);
  if (record.clock) clock_start_ = elapsed(*record.clock, now_);
  set_time(now_);

  for (const auto& [variable, value] : record.values) agent_.set_value(variable, value);
  if (record.leaves) activate(*record.leaves);
  if (!has_entries_ && record.edge != nullptr) guess_reentry(*record.edge);
  for (const auto& [state, since] : record.entries) enter(state, later(since, shift_));
  for (const auto& [edge, due] : record.dues) {
    dues_.erase(edge);
    if (due != never) dues_[edge] = later(due, shift_);
  }
  if (!moves_.empty() || !record.dues.empty() || clock_start_ != clock_start_before) start_timers();

  if (record.waiting) wait(*record.waiting);
  if (record.waiting || record.leaves) link_waiting();
  if (record.suspended) suspend(*record.suspended);
  if (record.deferred) defer(*record.deferred);
  return moves_;
}

void Replay::activate(const std::vector<Node>& leaves) {
  std::vector<Node> active;
  for (const Node leaf : leaves) {
    for (Node state = leaf; state != root; state = chart_.states[state].parent) {
      active.push_back(state);
    }
  }
  if (!leaves.empty()) active.push_back(root);
  std::ranges::sort(active);
  active.erase(std::unique(active.begin(), active.end()), active.end());
  const std::vector<Node> before = std::exchange(active_, std::move(active));
  for (const Node state : before) {
    if (!std::ranges::binary_search(active_, state))
      moves_.push_back({state, Status::inactive, now_});
  }
  for (const Node state : active_) {
    if (!std::ranges::binary_search(before, state)) enter(state, now_);
  }
  seat(leaves);
}

/// The first format does not say when a state that stays active was entered again.
void Replay::guess_reentry(const Edge& edge) {
  for (const Node state : active_) {
    const auto holds = [&](Node target) { return chart_.contains(target, state); };
    if (std::ranges::any_of(edge.targets, holds)) enter(state, now_);
  }
}

void Replay::enter(Node state, Ticks since) {
  if (!std::ranges::binary_search(active_, state)) return;
  since_[state] = since;
  moves_.push_back({state, Status::active, since});
}

void Replay::seat(const std::vector<Node>& leaves) {
  std::ranges::fill(agent_.lanes(), root);
  Node region = root;  // The state that must hold the next leaf.
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Vertex& leaf = chart_.states[leaves[i]];
    fits_chart_ = leaf.is_leaf() && chart_.contains(region, leaves[i]) &&
                  leaf.lane == chart_.states[region].lane &&
                  (leaf.next_region == root) == (i + 1 == leaves.size());
    if (!fits_chart_) {
      std::ranges::fill(agent_.lanes(), root);
      return;
    }
    agent_.node(leaf.lane) = leaves[i];
    region = leaf.next_region;
  }
  fits_chart_ = true;
}

void Replay::start_timers() {
  for (const Node node : active_) {
    const Vertex& state = chart_.states[node];
    agent_.set_timer(state.timer, elapsed(clock_start_, since_[node]));
    for (const Edge* edge : state.timed_on_entry) {
      const auto due = dues_.find(edge);
      agent_.set_timer(edge->timer,
                       due != dues_.end() ? elapsed(clock_start_, due->second) : never);
    }
  }
}

void Replay::wait(const std::vector<TraceRecord::Wait>& waiting) {
  waiting_.clear();
  for (const auto& [edge, from, to, data] : waiting) {
    PendingEvent& pending = waiting_.emplace_back();
    pending.edge = edge;
    pending.source = edge != nullptr ? edge->source : from;
    pending.target = chart_.states[to].name.id();
    if (edge == nullptr && to == root) pending.manner = Manner::pop;
    read_event_data(chart_, data, pending.data);
  }
}

void Replay::link_waiting() {
  PendingEvent** link = &agent_.waiting;
  for (PendingEvent& pending : waiting_) {
    const Edge* edge = pending.edge;
    const bool can_wait = edge == nullptr || !edge->targets.empty() || edge->manner == Manner::pop;
    if (!can_wait || !agent_.is_active(pending.source)) continue;
    *std::exchange(link, &pending.next) = &pending;
  }
  *link = nullptr;
}

void Replay::suspend(const std::vector<TraceRecord::Suspended>& suspended) {
  for (const PendingEvent& before : suspended_) {
    if (std::ranges::binary_search(active_, before.source)) continue;
    moves_.push_back({before.source, Status::inactive, now_});
  }
  suspended_.clear();
  PendingEvent** link = &agent_.suspended;
  for (const auto& [state, is_top, stay] : suspended) {
    if (std::ranges::binary_search(active_, state)) continue;
    PendingEvent& record = suspended_.emplace_back();
    record.kind = is_top ? PendingEvent::Kind::suspended_top : PendingEvent::Kind::suspended;
    record.source = state;
    *std::exchange(link, &record.next) = &record;
    moves_.push_back({state, Status::suspended, stay});
  }
  *link = nullptr;
}

void Replay::defer(const std::vector<std::string>& events) {
  deferred_.clear();
  PendingEvent** link = &agent_.deferred;
  for (const std::string& name : events) {
    PendingEvent& record = deferred_.emplace_back();
    record.event = EventName(deferred_names_.intern(name));
    *std::exchange(link, &record.next) = &record;
  }
  *link = nullptr;
}

void read_event_data(const CompiledChart& chart, std::string_view text, OwnedData& data) {
  const auto number = [&](std::string_view word) {
    if (const auto id = read_symbol(chart, word)) return chart.definition.symbols().as_data(*id);
    return read_number(word).value_or(EventData::missing);
  };
  const std::vector<std::string_view> words = split_words(text);
  data.assign(words.empty() ? EventData::missing : number(words.front()));
  for (const std::string_view word : words) {
    const std::size_t equals = word.rfind('=');
    if (equals == std::string_view::npos) continue;
    data.add_field(word.substr(0, equals), number(word.substr(equals + 1)));
  }
}

}  // namespace fsm::detail
