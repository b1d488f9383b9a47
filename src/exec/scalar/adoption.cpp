#include "exec/scalar/adoption.hpp"

#include <algorithm>
#include <utility>

#include "exec/scalar/macrostep.hpp"
#include "exec/scalar/one_agent.hpp"
#include "exec/scalar/taking.hpp"

namespace fsm::detail {
namespace {

/// For each node of `old`, the node of `edited` that is the same state in the same place, or root.
std::vector<Node> match_states(const CompiledChart& old, const CompiledChart& edited) {
  std::vector<Node> matches(old.states.size(), root);
  for (std::size_t node = 1; node < old.states.size(); ++node) {
    const Vertex& state = old.states[node];
    const Node match = edited.node_of(state.name.id());
    const Node parent = matches[state.parent];
    if ((parent != root || state.parent == root) && edited.states[match].parent == parent &&
        edited.states[match].is_history() == state.is_history()) {
      matches[node] = match;
    }
  }
  return matches;
}

void carry_records(const Agent& from, const std::vector<Node>& matches, Agent& to) {
  const std::vector<Vertex>& old = from.chart().states;
  const std::vector<Vertex>& edited = to.chart().states;
  for (std::size_t node = 1; node < old.size(); ++node) {
    const Vertex& owner = edited[matches[node]];
    if (old[node].record == no_record || owner.record == no_record) continue;
    // What is left of the record; it must not name two children of one compound state.
    Node last = root;
    for (Node kept : from.record(old[node])) {
      while (kept > node && matches[kept] == root) kept = old[kept].parent;
      if (kept <= node) continue;
      kept = matches[kept];
      if (last != root && !to.chart().are_side_by_side(last, kept)) continue;
      to.record(owner)[edited[kept].lane - owner.lane] = last = kept;
    }
  }
}

/// Returns the edges with an `after_expr` that are new to an active state.
std::vector<const Edge*> carry_active_states(const Agent& from, const std::vector<Node>& matches,
                                             Agent& to) {
  std::vector<const Edge*> untimed;
  const auto carry = [&](Node node) {
    const Vertex& state = to.chart().states[matches[node]];
    to.lanes()[state.lane] = std::max(to.lanes()[state.lane], matches[node]);
    to.own_timer(state.timer) = from.timer(from.chart().states[node].timer);
    for (const Edge* edge : state.timed_on_entry) {
      const Edge* old_edge = from.chart().find_edge(edge->id);
      to.own_timer(edge->timer) = old_edge != nullptr ? from.timer(old_edge->timer) : never;
      if (old_edge == nullptr) untimed.push_back(edge);
    }
    return true;
  };
  carry(root);
  from.each_active_below(root, carry);
  return untimed;
}

}  // namespace

void adopt(StepState& step, const CompiledChart& edited) {
  Agent& agent = step.agent;
  const std::vector<Node> matches = match_states(step.chart(), edited);
  Agent next(edited, std::max(edited.initial_values.size(), agent.variable_count()));
  for (std::size_t i = 0; i < agent.variable_count(); ++i) {
    next.set_value(id_at<VariableId>(i), agent.value(id_at<VariableId>(i)));
  }
  next.clock = agent.clock;
  next.random = agent.random;
  next.previous = matches[agent.previous];
  next.delayed = agent.delayed;

  if (agent.first_leaf() != root) {
    carry_records(agent, matches, next);
    std::vector<const Edge*> untimed = carry_active_states(agent, matches, next);
    for (const Edge* edge : step.work().untimed) {
      if (const Edge* kept = edited.find_edge(edge->id)) untimed.push_back(kept);
    }
    step.work().untimed = std::move(untimed);
    step.work().is_incomplete = true;
  }
  if (Work* work = step.kept_work.get()) {
    work->scratch.reset();
    work->lane_moments.clear();
    work->loop.clear();
    work->store.release_if(agent.waiting, [&](PendingEvent& pending) {
      pending.source = matches[pending.source];
      if (pending.edge == nullptr)
        return pending.manner != Manner::pop && edited.node_of(pending.target) == root;
      pending.edge = edited.find_edge(pending.edge->id);
      return pending.edge == nullptr;
    });
    work->store.release_if(agent.suspended, [&](PendingEvent& record) {
      record.source = matches[record.source];
      if (record.edge == nullptr) return false;
      record.edge = edited.find_edge(record.edge->id);
      return record.edge == nullptr;
    });
  }
  next.deferred = agent.deferred;
  next.suspended = agent.suspended;
  next.waiting = agent.waiting;
  agent = std::move(next);
  step.last_source = root;
}

void enter_added_states(StepState& step) {
  Planner& planner = step.scratch().planner;
  step.work().is_incomplete = false;
  const std::vector<const Edge*> untimed = std::exchange(step.work().untimed, {});
  if (!step.agent.is_running()) return;

  Route route;
  planner.clear();
  planner.plan_completion(step.agent, root, route);
  step.progress.settling_steps = 0;
  step.progress.begin_macrostep(step.chart(), {});
  for (const Edge* edge : untimed)
    OneAgent(step, {{}, step.chart().states[edge->source].name, {}, no_data})
        .draw_added_delay(*edge);
  take_route(step, route);
  settle(step);
}

}  // namespace fsm::detail
