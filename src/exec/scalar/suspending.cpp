#include "exec/scalar/suspending.hpp"

#include "exec/scalar/one_agent.hpp"
#include "rules/suspension.hpp"
#include "rules/transition.hpp"

namespace fsm::detail {
namespace {

class Leaver {
 public:
  Leaver(StepState& step, const Change& change) noexcept
      : step_(step), agent_(step.agent), instructions_(step, change) {}

  void exit(const Exit& state) {
    exit_stack(state.state);
    exit_state(instructions_, state);
  }
  void exit_beneath(Node parent) {
    agent_.each_active_below(parent, [&](Node node) {
      exit(exit_of(step_.chart().states[node], node));
      return true;
    });
  }
  /// The parent has no active child.
  void exit_stack(Node parent) {
    while (const PendingEvent* layer = newest_layer(agent_, parent)) exit_layer(*layer);
  }
  /// Its states are active again while they exit, so that their actions read their own times.
  void exit_layer(const PendingEvent& layer) {
    const Node parent = step_.chart().states[layer.source].parent;
    PendingEvent* records = reinstate(agent_, layer, step_.progress.moment);
    step_.kept_work->store.release_all(records);
    exit_beneath(parent);
  }
  /// False if there was no memory for it.
  [[nodiscard]] bool suspend(std::span<const Exit> exits) {
    if (!step_.guarded(
            [&] { add_layer(agent_, exits, step_.progress.moment, step_.work().store); }))
      return false;
    for (const Exit& state : exits) {
      instructions_.suspended(state);
      instructions_.set_lane(state.lane, state.lane_after);
    }
    return true;
  }

 private:
  StepState& step_;
  Agent& agent_;
  OneAgent instructions_;
};

}  // namespace

void leave_with_layers(StepState& step, const Change& change, const Route& route) {
  if (route.exits.empty()) return;
  Leaver leaver(step, change);
  const Node left = route.exits.back().state;
  const Node entered = route.entries.empty() ? root : route.entries.front().state;
  if (route.manner == Manner::push && entered != left && leaver.suspend(route.exits)) {
    if (const PendingEvent* older = find_suspended(step.agent, entered)) leaver.exit_layer(*older);
    return;
  }
  for (const Exit& state : route.exits) leaver.exit(state);
  // A pushed state that is restarted stays pushed.
  if (route.manner != Manner::pop && entered != left)
    leaver.exit_stack(step.chart().states[left].parent);
}

void resume_layer(StepState& step, const Change& change, Node parent) {
  Agent& agent = step.agent;
  OneAgent instructions(step, change);
  PendingEvent* layer = reinstate(agent, *newest_layer(agent, parent), step.progress.moment);
  const Node top = layer->source;
  for (const PendingEvent* record = layer; record != nullptr; record = record->next) {
    if (record->kind == PendingEvent::Kind::suspended_delay) continue;
    const Vertex& state = step.chart().states[record->source];
    instructions.resumed(entry_of(state, record->source));
    for (const Edge* edge : state.timed_on_entry) {
      if (agent.timer(edge->timer) == long_ago) instructions.draw_added_delay(*edge);
    }
  }
  step.kept_work->store.release_all(layer);

  // An edit may have given them children meanwhile.
  Planner& planner = step.kept_work->scratch->planner;
  const Planner::Interlude interlude(planner);
  Route added;
  planner.plan_completion(agent, top, added);
  enter_states(instructions, added);
}

void exit_everything(StepState& step, const Change& change) {
  Leaver leaver(step, change);
  leaver.exit_beneath(root);
  leaver.exit_stack(root);
}

}  // namespace fsm::detail
