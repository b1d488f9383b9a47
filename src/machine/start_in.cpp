// Starting a machine in states that the host kept by name.
#include <fsm/system.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "exec/scalar/one_agent.hpp"
#include "machine/machine.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm {
namespace detail {
namespace {

/// A parent of another of them says nothing more, and is left out.
std::vector<Node> innermost_states(const CompiledChart& chart, const Labels& states) {
  std::vector<Node> nodes;
  for (const std::string& name : states.texts) {
    const Node node = chart.node_of(look_up_state(chart.definition, name));
    if (chart.states[node].is_history())
      fail(ErrorCode::invalid_argument, "{} is a history, which is never active", quote(name));
    nodes.push_back(node);
  }
  std::sort(nodes.begin(), nodes.end());
  std::vector<Node> innermost;
  for (const Node node : nodes) {
    if (!innermost.empty() && chart.contains(innermost.back(), node)) innermost.pop_back();
    if (!innermost.empty() && !chart.are_side_by_side(innermost.back(), node)) {
      fail(ErrorCode::invalid_argument, "{} and {} cannot be active together",
           quote(chart.states[innermost.back()].name.text()),
           quote(chart.states[node].name.text()));
    }
    innermost.push_back(node);
  }
  return innermost;
}

void enter_silently(StepState& step, const std::vector<Node>& targets) {
  const CompiledChart& chart = step.chart();
  Route route;
  Planner planner(chart, Planner::Choices::skipped);
  planner.plan_entries(step.agent, root, targets, route);

  step.progress.begin_life(chart);
  const Change change{{}, route.to, {}, no_data};
  OneAgent agent(step, change);
  const auto start_timers = [&](const Vertex& state) {
    agent.start_timer(state.timer);
    for (const Edge* edge : state.timed_on_entry) agent.draw_delay(*edge);
  };
  for (const Entry& entry : route.entries) agent.set_lane(entry.lane, entry.state);
  start_timers(chart.states[root]);
  for (const Entry& entry : route.entries) start_timers(chart.states[entry.state]);
}

}  // namespace
}  // namespace detail

void FSMSystem::start_in(const Labels& states) {
  machine_->errors().attempt([&] {
    if (is_started())
      detail::fail(ErrorCode::wrong_moment, "start_in needs a machine that is new or stopped");
    if (states.texts.empty()) detail::fail(ErrorCode::invalid_argument, "start_in needs a state");
    if (!machine_->is_linked) machine_->commit();
    const std::vector<detail::Node> targets = detail::innermost_states(machine_->chart(), states);
    machine_->step_as_is([&] {
      detail::enter_silently(machine_->stepper.state, targets);
      machine_->was_started = true;
      machine_->stepper.catch_up();
    });
  });
}

}  // namespace fsm
