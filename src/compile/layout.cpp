#include "compile/layout.hpp"

#include <algorithm>

namespace fsm::detail {
namespace {

Shape shape_of(StateKind kind, bool has_children) {
  switch (kind) {
    case StateKind::final: return Shape::final;
    case StateKind::shallow_history: return Shape::shallow_history;
    case StateKind::deep_history: return Shape::deep_history;
    case StateKind::parallel: return has_children ? Shape::parallel : Shape::leaf;
    default: return has_children ? Shape::compound : Shape::leaf;
  }
}

/// Adds the state and its descendants, with their lanes from `lane` on.
Node add_subtree(const Definition& definition, StateId id, Node parent, std::size_t lane,
                 CompiledChart& chart) {
  const Definition::State& state = definition.state(id);
  const auto node = static_cast<Node>(chart.states.size());
  Vertex& vertex = chart.states.emplace_back();
  if (node != root) {
    vertex.name = StateName(definition.state_names()[index_of(id)]);
    chart.nodes[index_of(id)] = node;
  }
  vertex.parent = parent;
  vertex.lane = static_cast<std::uint16_t>(lane);
  vertex.lane_after_exit = chart.states[parent].lane == lane ? parent : root;

  std::size_t end_lane = lane;
  bool has_history = false;
  for (const StateId child_id : state.children) {
    const bool is_state = !is_history(definition.state(child_id).kind);
    const std::size_t first = is_state && state.kind == StateKind::parallel ? end_lane : lane;
    const Node child = add_subtree(definition, child_id, node, first, chart);
    has_history |= !is_state;
    if (!is_state) continue;
    vertex.children.push_back(child);
    end_lane = std::max(end_lane, first + chart.states[child].lane_count);
  }
  vertex.lane_count = static_cast<std::uint16_t>(std::max<std::size_t>(end_lane - lane, 1));
  vertex.end = static_cast<Node>(chart.states.size());
  vertex.shape = shape_of(state.kind, !vertex.children.empty() || node == root);
  if (has_history) vertex.record = 0;
  return node;
}

/// Calls `give(state, next)` for each state, which takes timers from `next` on and advances it.
/// Returns one past the last timer that the subtree took.
template <class Give>
Timer share_timers(CompiledChart& chart, Node node, Timer next, const Give& give) {
  give(node, next);
  const Vertex& state = chart.states[node];
  Timer end = next;
  for (const Node child : state.children) {
    end = std::max(end,
                   share_timers(chart, child, state.shape == Shape::parallel ? end : next, give));
  }
  return end;
}

bool reads_time(const Operation& operation) {
  return operation.op == Op::time || operation.op == Op::clock;
}

}  // namespace

void lay_out_states(const Definition& definition, CompiledChart& chart) {
  chart.nodes.assign(definition.state_names().size(), root);
  // Reserved, because the recursion holds references.
  chart.states.reserve(definition.state_names().size() + 1);
  add_subtree(definition, StateId::none, root, 0, chart);
  chart.lane_count = chart.states[root].lane_count;
  for (Vertex& state : chart.states) {
    if (state.record != no_record) {
      state.record = chart.record_size;
      chart.record_size += state.lane_count;
    }
    for (std::size_t i = 0; i < state.children.size(); ++i) {
      const bool has_next = state.shape == Shape::parallel && i + 1 < state.children.size();
      chart.states[state.children[i]].next_region =
          has_next ? state.children[i + 1] : state.next_region;
    }
  }
}

void lay_out_timers(CompiledChart& chart) {
  std::vector<bool> is_observed(chart.states.size());
  for (const Operation& operation : chart.operations) {
    if (reads_time(operation)) is_observed[operation.subject] = true;
  }
  // A transition with an `after_expr` reads its source's timer only while the source is entered.
  for (const Edge& edge : chart.edges) {
    if (edge.timer != no_timer) is_observed[edge.source] = true;
  }

  chart.observed_timers = share_timers(chart, root, 0, [&](Node node, Timer& next) {
    Vertex& state = chart.states[node];
    if (is_observed[node]) state.timer = next++;
    for (const Edge* edge : state.timed_on_entry) chart.edges[edge->index].timer = next++;
  });
  chart.timer_count = share_timers(chart, root, chart.observed_timers, [&](Node node, Timer& next) {
    if (!is_observed[node]) chart.states[node].timer = next++;
  });

  for (Operation& operation : chart.operations) {
    if (reads_time(operation)) operation.subject = chart.states[operation.subject].timer;
  }
  for (Edge& edge : chart.edges) {
    if (edge.timer != no_timer && edge.after_expr == no_expr) {
      edge.timer = chart.states[edge.source].timer;
    }
  }
}

}  // namespace fsm::detail
