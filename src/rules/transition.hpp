// Applying a transition: what a route's exits and entries do, and in which order.
//
// `Agents` is an executor's hold on one agent, or on a group that takes the same route:
//
//   chart()                      set_lane(lane, node)       start_timer(timer)
//   record(state)                depart(leaf)               exited(exit), entered(entry)
//
// and, unless its `runs_actions` is false because the routes that it gets have none:
//
//   run(routine, state)          clear_delay(edge), draw_delay(edge)         complete(final_state)
//   choose(parent), which picks a child and goes on with `descend`
//
// When a step takes several transitions, each of these functions is applied to all of them before
// the next; `exit_states` to the last one first. Pushes and pops have their own exits and entries,
// in exec/scalar/suspending.hpp.
#pragma once

#include <fsm/export.h>

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// When the states that a transition enters count their time from. A polled one goes back to `due`,
/// when its delay ran out, only if that was after the update began at `start`.
constexpr Ticks polled_moment(Ticks due, Ticks start, Ticks now) noexcept {
  return due > start ? due : now;
}
/// Any other happens at the moment of its cause, but not before its own delay is over.
constexpr Ticks caused_moment(Ticks due, Ticks cause) noexcept { return due > cause ? due : cause; }

template <class Agents>
FSM_INLINE void record_histories(Agents& agents, const Route& route) {
  if (!route.records_history) return;
  for (const Exit& exit : route.exits) {
    const Vertex& state = agents.chart().states[exit.state];
    if (state.record != no_record) agents.record(state);
  }
}

template <class Agents>
FSM_INLINE void exit_state(Agents& agents, const Exit& exit) {
  if constexpr (Agents::runs_actions) {
    if (exit.acts) {
      for (const Routine& routine : agents.chart().states[exit.state].on_exit)
        agents.run(routine, exit.state);
    }
  }
  agents.exited(exit);
  agents.set_lane(exit.lane, exit.lane_after);
}

template <class Agents, class Path>
FSM_INLINE void exit_states(Agents& agents, const Path& route) {
  for (const Exit& exit : route.exits) exit_state(agents, exit);
}

template <class Agents, class Path>
FSM_INLINE void cross(Agents& agents, const Path& route) {
  agents.depart(route.departed);
  if constexpr (Agents::runs_actions) {
    const Edge* edge = route.edge;
    if (edge != nullptr && !edge->action.empty()) agents.run(edge->action, edge->source);
  }
}

/// The actions of the default transitions by which a `way`, an Entry or a Descent, goes on.
template <class Agents, class Way>
void run_defaults(Agents& agents, Node parent, const Way& way) {
  const auto run_of = [&](Node owner) {
    const Routine& routine = agents.chart().states[owner].initial_action;
    if (!routine.empty()) agents.run(routine, parent);
  };
  if (way.by_default) run_of(parent);
  if (way.default_history != root) run_of(way.default_history);
}

template <class Agents>
void enter_with_actions(Agents& agents, const Entry& entry) {
  const Vertex& state = agents.chart().states[entry.state];
  for (const Edge* edge : state.timed_on_entry) agents.clear_delay(*edge);
  for (const Routine& routine : state.on_enter) agents.run(routine, entry.state);
  agents.entered(entry);
  for (const Edge* edge : state.timed_on_entry) agents.draw_delay(*edge);
  run_defaults(agents, entry.state, entry);
  if (entry.chooses) agents.choose(entry.state);
  if (state.shape == Shape::final && state.parent != root) agents.complete(state);
}

template <class Agents, class Path>
FSM_INLINE void enter_states(Agents& agents, const Path& route) {
  for (const Entry& entry : route.entries) {
    agents.set_lane(entry.lane, entry.state);
    agents.start_timer(entry.timer);
    if constexpr (Agents::runs_actions) {
      if (entry.acts) {
        enter_with_actions(agents, entry);
        continue;
      }
    }
    agents.entered(entry);
  }
}

template <class Agents>
void descend(Agents& agents, Node parent, const Descent& descent) {
  run_defaults(agents, parent, descent);
  enter_states(agents, descent);
}

/// What comes before the first route of a life.
template <class Agents>
void enter_machine(Agents& agents) {
  const Vertex& machine = agents.chart().states[root];
  agents.start_timer(machine.timer);
  if (!machine.initial_action.empty()) agents.run(machine.initial_action, root);
  for (const Edge* edge : machine.timed_on_entry) agents.draw_delay(*edge);
}

}  // namespace fsm::detail
