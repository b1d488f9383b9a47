#include "rules/route.hpp"

#include <algorithm>
#include <utility>

#include "rules/suspension.hpp"

namespace fsm::detail {
namespace {

/// Visits the states that `target` stands for: itself, or what its history resumes.
/// `on_default` is told of each history that falls back on its default targets.
template <class Visit, class OnDefault>
void each_effective_target(const Agent& agent, Node target, const Visit& visit,
                           const OnDefault& on_default) {
  const std::vector<Vertex>& states = agent.chart().states;
  const Vertex& history = states[target];
  if (!history.is_history()) {
    visit(target);
    return;
  }
  bool has_record = false;
  const Vertex& owner = states[history.parent];
  for (std::size_t lane = 0; lane < owner.lane_count; ++lane) {
    Node recorded = agent.node(agent.chart().lane_count + owner.record + lane);
    if (recorded == root) continue;
    has_record = true;
    if (history.shape == Shape::shallow_history) {
      while (states[recorded].parent != history.parent) recorded = states[recorded].parent;
    }
    visit(recorded);
  }
  if (has_record) return;
  on_default(target);
  for (const Node fallback : history.initial) {
    each_effective_target(agent, fallback, visit, on_default);
  }
}

}  // namespace

Node nearest_active_ancestor(const Agent& agent, Node target) noexcept {
  const std::vector<Vertex>& states = agent.chart().states;
  Node ancestor = states[target].parent;
  while (states[ancestor].shape == Shape::parallel || !agent.is_active(ancestor)) {
    ancestor = states[ancestor].parent;
  }
  return ancestor;
}

std::optional<Node> domain_of(const Agent& agent, const Edge& edge) noexcept {
  if (edge.manner == Manner::pop) return domain_of_pop(agent, edge.source);
  if (edge.targets.empty()) return std::nullopt;
  if (edge.any) return nearest_active_ancestor(agent, edge.targets.front());

  const std::vector<Vertex>& states = agent.chart().states;
  Node first = states[root].end;
  Node last = root;
  const auto widen = [&](Node target) {
    first = std::min(first, target);
    last = std::max(last, target);
  };
  for (const Node target : edge.targets) each_effective_target(agent, target, widen, [](Node) {});

  Node domain = edge.internal ? edge.source : states[edge.source].parent;
  while (states[domain].shape != Shape::compound || first <= domain || last >= states[domain].end) {
    domain = states[domain].parent;
  }
  return domain;
}

bool is_there_already(const Agent& agent, Node target, Manner manner) noexcept {
  if (manner == Manner::pop || (manner == Manner::reenter && target != root)) return false;
  return agent.is_active(agent.chart().state_or_parent(target));
}

std::optional<Node> domain_of_change(const Agent& agent, Node target, Manner manner) noexcept {
  const CompiledChart& chart = agent.chart();
  if (!agent.is_running() || is_there_already(agent, target, manner)) return std::nullopt;
  if (manner == Manner::pop) return domain_of_pop(agent, root);
  const Node domain = nearest_active_ancestor(agent, target);
  const bool is_allowed = agent.each_active_below(domain, [&](Node node) {
    const auto& allow = chart.states[node].allow;
    return !allow ||
           std::ranges::any_of(*allow, [&](Node listed) { return chart.contains(listed, target); });
  });
  return is_allowed ? std::optional(domain) : std::nullopt;
}

Planner::Planner(const CompiledChart& chart, Choices choices)
    : signposts_(chart.states.size()), choices_(choices) {
  // Every active state has a timer of its own. An interlude can come on top of an old batch.
  exits_.reserve(chart.timer_count);
  entries_.reserve(std::size_t{chart.timer_count} * (chart.has_choices ? 2 : 1));
}

void Planner::clear() noexcept {
  exits_.clear();
  entries_.clear();
  histories_read_ = 0;
}

void Planner::plan_exits(const Agent& agent, Node domain, Route& route) {
  const std::size_t first = exits_.size();
  agent.each_active_below(domain, [&](Node state) {
    const Vertex& vertex = agent.chart().states[state];
    exits_.push_back(exit_of(vertex, state));
    route.records_history |= vertex.record != no_record;
    return true;
  });
  route.domain = domain;
  route.exits = std::span(exits_).subspan(first);
  route.from = agent.chart().states[agent.first_leaf(domain)].name;
}

void Planner::plan_entries(const Agent& agent, Node domain, std::span<const Node> targets,
                           Route& route) {
  const std::size_t first = entries_.size();
  for (const Node target : targets) aim(agent, target, domain);
  enter_children(agent, domain);
  signposts_[domain] = {};
  finish_entries(agent.chart(), first, route);
}

void Planner::plan_resumption(const Agent& agent, Node domain, Route& route) const {
  const CompiledChart& chart = agent.chart();
  finish_entries(chart, entries_.size(), route);
  route.to = chart.states[first_leaf_of(chart, *newest_layer(agent, domain))].name;
}

Descent Planner::plan_descent(const Agent& agent, Node parent, Node child) {
  const std::size_t first = entries_.size();
  signposts_[parent].child = child;
  const bool by_default = enter_children(agent, parent);
  Route route;
  finish_entries(agent.chart(), first, route);
  return {route.entries, route.to, by_default,
          std::exchange(signposts_[parent], {}).default_history};
}

void Planner::plan_completion(const Agent& agent, Node top, Route& route) {
  const std::size_t first = entries_.size();
  complete(agent, top);
  finish_entries(agent.chart(), first, route);
}

void Planner::aim(const Agent& agent, Node target, Node domain) {
  const std::vector<Vertex>& states = agent.chart().states;
  if (states[target].is_history() && histories_read_++ == 0) first_history_ = target;
  const auto point_to = [&](Node state) {
    for (; state != domain; state = states[state].parent) {
      signposts_[states[state].parent].child = state;
    }
  };
  const auto note_default = [&](Node history) {
    // A parent above the domain stays active, so it runs no action.
    const Node parent = states[history].parent;
    if (parent >= domain) signposts_[parent].default_history = history;
  };
  each_effective_target(agent, target, point_to, note_default);
}

void Planner::enter(const Agent& agent, Node state) {
  const std::size_t position = entries_.size();
  entries_.push_back(entry_of(agent.chart().states[state], state));
  entries_[position].chooses = agent.chart().states[state].choose != Choose::initial &&
                               signposts_[state].child == root && choices_ == Choices::left_open;
  if (!entries_[position].chooses) entries_[position].by_default = enter_children(agent, state);
  entries_[position].default_history = std::exchange(signposts_[state], {}).default_history;
}

/// Returns whether it took the state's default targets.
bool Planner::enter_children(const Agent& agent, Node state) {
  const Vertex& vertex = agent.chart().states[state];
  if (vertex.shape != Shape::compound) {
    for (const Node region : vertex.children) enter(agent, region);
    return false;
  }
  const bool by_default = signposts_[state].child == root;
  if (by_default) {
    for (const Node target : vertex.initial) aim(agent, target, state);
  }
  enter(agent, signposts_[state].child);
  return by_default;
}

void Planner::complete(const Agent& agent, Node state) {
  const Vertex& vertex = agent.chart().states[state];
  if (agent.node(vertex.lane) == state && vertex.shape != Shape::parallel) {
    enter_children(agent, state);
    signposts_[state] = {};
    return;
  }
  for (const Node child : vertex.children) {
    if (agent.is_active(child)) {
      complete(agent, child);
    } else if (vertex.shape == Shape::parallel) {
      enter(agent, child);
    }
  }
}

void Planner::finish_entries(const CompiledChart& chart, std::size_t first, Route& route) const {
  route.entries = std::span(entries_).subspan(first);
  const auto is_leaf = [&](Node state) { return chart.states[state].is_leaf(); };
  const auto is_last = [](const Entry& entry) { return entry.is_leaf || entry.chooses; };
  if (const auto leaf = std::ranges::find_if(route.entries, is_last); leaf != route.entries.end()) {
    route.to = chart.states[leaf->state].name;
  }
  for (const Exit& exit : route.exits) {
    const Node left = exit.state;
    if (is_leaf(left) && !std::ranges::binary_search(route.entries, left, {}, &Entry::state)) {
      route.departed = left;
    }
  }
}

}  // namespace fsm::detail
