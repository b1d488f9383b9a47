#include "rules/suspension.hpp"

#include <algorithm>
#include <utility>

namespace fsm::detail {
namespace {

using Kind = PendingEvent::Kind;

template <class Predicate>
const PendingEvent* find_record(const Agent& agent, const Predicate& is_wanted) noexcept {
  const PendingEvent* record = agent.suspended;
  while (record != nullptr && !is_wanted(*record)) record = record->next;
  return record;
}

}  // namespace

const PendingEvent* newest_layer(const Agent& agent, Node parent) noexcept {
  return find_record(agent, [&](const PendingEvent& record) {
    return record.kind == Kind::suspended_top &&
           agent.chart().states[record.source].parent == parent;
  });
}

const PendingEvent* find_suspended(const Agent& agent, Node state) noexcept {
  return find_record(agent, [&](const PendingEvent& record) { return record.source == state; });
}

Node first_leaf_of(const CompiledChart& chart, const PendingEvent& layer) noexcept {
  Node deepest = layer.source;
  for (const PendingEvent* record = &layer; record != nullptr; record = next_in_layer(*record)) {
    if (chart.states[record->source].lane == chart.states[deepest].lane) deepest = record->source;
  }
  return deepest;
}

std::vector<StateName> suspended_leaves(const Agent& agent) {
  std::vector<StateName> leaves;
  for (const PendingEvent* record = agent.suspended; record != nullptr; record = record->next) {
    const Vertex& state = agent.chart().states[record->source];
    if (record->kind != Kind::suspended_delay && state.is_leaf()) leaves.push_back(state.name);
  }
  return leaves;
}

std::optional<Node> domain_of_pop(const Agent& agent, Node source) noexcept {
  const CompiledChart& chart = agent.chart();
  std::optional<Node> inner;
  // Of two stacks around one state, the inner one has the newer top.
  for (const PendingEvent* record = agent.suspended; record != nullptr; record = record->next) {
    const Node parent = chart.states[record->source].parent;
    if (record->kind != Kind::suspended_top || !agent.is_active(parent)) continue;
    if (chart.contains(source, parent)) {
      inner = inner.value_or(parent);
    } else if (chart.contains(parent, source)) {
      return parent;
    }
  }
  return inner;
}

void add_layer(Agent& agent, std::span<const Exit> exits, Ticks moment, EventStore& store) {
  const std::vector<Vertex>& states = agent.chart().states;
  std::size_t count = exits.size();
  for (const Exit& exit : exits) count += states[exit.state].timed_on_entry.size();
  store.reserve(count);

  const auto prepend = [&](Kind kind, Node state, const Edge* edge, Ticks time) {
    PendingEvent& record = store.acquire(kind);
    record.source = state;
    record.edge = edge;
    record.due = time;
    record.next = std::exchange(agent.suspended, &record);
  };
  for (const Exit& exit : exits) {
    const Vertex& state = states[exit.state];
    for (std::size_t i = state.timed_on_entry.size(); i-- > 0;) {
      const Edge* const edge = state.timed_on_entry[i];
      const Ticks due = agent.timer(edge->timer);
      prepend(Kind::suspended_delay, exit.state, edge, due == never ? never : elapsed(moment, due));
    }
    const Ticks time = agent.keeps(state.timer) ? elapsed(agent.timer(state.timer), moment) : 0;
    prepend(&exit == &exits.back() ? Kind::suspended_top : Kind::suspended, exit.state, nullptr,
            std::max<Ticks>(time, 0));
  }
}

PendingEvent* reinstate(Agent& agent, const PendingEvent& layer, Ticks moment) noexcept {
  PendingEvent** link = &agent.suspended;
  while (*link != &layer) link = &(*link)->next;
  PendingEvent* const first = *link;
  for (PendingEvent* record = first;; record = record->next) {
    const Vertex& state = agent.chart().states[record->source];
    if (record->kind == Kind::suspended_delay) {
      agent.set_timer(record->edge->timer,
                      record->due == never ? never : later(moment, record->due));
    } else {
      agent.node(state.lane) = record->source;
      agent.set_timer(state.timer, elapsed(record->due, moment));
      for (const Edge* edge : state.timed_on_entry) agent.set_timer(edge->timer, long_ago);
    }
    if (next_in_layer(*record) != nullptr) continue;
    *link = std::exchange(record->next, nullptr);
    return first;
  }
}

}  // namespace fsm::detail
