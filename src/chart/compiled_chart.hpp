#pragma once

#include <fsm/error.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chart/graph.hpp"
#include "chart/programs.hpp"
#include "chart/routine.hpp"
#include "definition/definition.hpp"
#include "support/ids.hpp"
#include "support/lazy_box.hpp"

namespace fsm::detail {

/// The first place where the chart calls one of the host's guards or actions.
struct HostCall {
  ActionId id = ActionId::none;
  bool is_guard = false;
  Node state = root;
  int line = 0;
};

/// A checked Definition, laid out for stepping. Nothing changes it once it is built, and its parts
/// point at one another, so it is neither copied nor moved.
struct CompiledChart {
  CompiledChart() = default;
  CompiledChart(const CompiledChart&) = delete;
  CompiledChart& operator=(const CompiledChart&) = delete;
  ~CompiledChart() = default;

  std::vector<Vertex> states;  ///< By node.
  std::vector<Edge> edges;     ///< In the order of their ids.
  std::vector<Node> nodes;     ///< By state id; root for a name without a state.
  /// By event id: the longest known event that is a proper prefix of it. After an edit, ids that
  /// other machines took can lie in between, and the chart's own can lie beyond the end.
  std::vector<EventId> event_prefixes;

  std::vector<Operation> operations;
  std::vector<std::string> field_names;
  std::vector<TableUse> tables;
  std::vector<Expr> initial_values;  ///< By variable.
  std::vector<HostCall> host_calls;
  std::size_t most_arguments = 0;  ///< Of one call.
  /// What events carry to the host. `_event.data` itself has the empty name.
  std::vector<std::string> host_fields;
  /// The outermost states that have each tag, in document order.
  std::map<std::string, std::vector<Node>, std::less<>> tagged;

  std::uint32_t lane_count = 1;
  std::uint32_t record_size = 0;      ///< Nodes in all history records.
  std::uint32_t timer_count = 0;      ///< One more, the spare, may be written and is never read.
  std::uint32_t observed_timers = 0;  ///< The chart reads only this many, the first ones.

  std::uint32_t statement_depth = 0;  ///< The most levels of blocks within blocks.
  std::uint32_t local_count = 0;      ///< The most that are in scope at one time.

  bool has_immediates = false;
  bool has_polled_edges = false;
  bool has_update_actions = false;
  bool has_exit_conditions = false;
  bool has_choices = false;
  bool has_pushes = false;
  bool has_deferrals = false;
  bool sends_delayed = false;
  bool draws_random = false;
  bool has_timeouts = false;                ///< A delay of an immediate transition, or a tick.
  bool reads_states = false;                ///< Some expression has `In()`.
  std::vector<VariableId> drawn_variables;  ///< Those whose initial value depends on a draw.
  std::vector<VariableId> shared_variables;
  EventName error_event;  ///< Empty unless a transition names it or its prefix.

  Programs programs;
  std::vector<std::byte> schema;  ///< The part of a snapshot that describes this chart.
  Definition definition;
  std::uint64_t serial = 0;  ///< No other chart of this process has the same.
  LazyBox machine_tables;    ///< What machines derive from all this.

  /// root if this chart has no such state.
  [[nodiscard]] Node node_of(StateId state) const noexcept {
    return index_of(state) < nodes.size() ? nodes[index_of(state)] : root;
  }
  [[nodiscard]] EventName event_name(EventId event) const noexcept {
    return EventName(definition.event_names()[index_of(event)]);
  }
  /// Whether `inner` is `outer` or one of its descendants.
  [[nodiscard]] bool contains(Node outer, Node inner) const noexcept {
    return inner >= outer && inner < states[outer].end;
  }
  [[nodiscard]] Node common_ancestor(Node a, Node b) const noexcept {
    while (!contains(a, b)) a = states[a].parent;
    return a;
  }
  /// Whether the two lie in different regions of a parallel state.
  [[nodiscard]] bool are_side_by_side(Node a, Node b) const noexcept {
    const Node shared = common_ancestor(a, b);
    return shared != a && shared != b && states[shared].shape == Shape::parallel;
  }
  /// A history stands for its parent.
  [[nodiscard]] Node state_or_parent(Node target) const noexcept {
    return states[target].is_history() ? states[target].parent : target;
  }

  /// Whether a direct change between the two only exits the one and enters the other.
  [[nodiscard]] bool can_hop(Node leaf, Node target) const noexcept {
    return states[leaf].can_hop && states[target].can_hop &&
           states[leaf].parent == states[target].parent;
  }

  /// Whether one of the descriptors matches a known event.
  [[nodiscard]] bool is_among(std::span<const EventId> descriptors, EventId event) const noexcept {
    for (; event != EventId::none; event = prefix_of(event)) {
      for (const EventId descriptor : descriptors) {
        if (descriptor == event) return true;
      }
    }
    return false;
  }
  /// Whether the edge matches a known event, or any event if it is none.
  [[nodiscard]] bool takes(const Edge& edge, EventId event) const noexcept {
    return edge.wildcard || is_among(edge.events, event);
  }

  /// The longest known event that is a proper prefix of `name`.
  [[nodiscard]] EventId prefix_of(std::string_view name) const noexcept;
  [[nodiscard]] EventId prefix_of(EventId event) const noexcept {
    return index_of(event) < event_prefixes.size() ? event_prefixes[index_of(event)]
                                                   : prefix_of(event_name(event).text());
  }
  /// Null if this chart has no such transition.
  [[nodiscard]] const Edge* find_edge(TransitionId id) const noexcept;
  /// `guard.scxml:12: Alive/Idle: message`
  [[nodiscard]] Diagnostic diagnose(Node state, int line, std::string_view message) const;
};

/// Whether `test` is true of the expression's root or of any operation within it.
template <class Test>
bool any_operation(const CompiledChart& chart, Expr expression, const Test& test) {
  if (expression == no_expr) return false;
  const Operation& operation = chart.operations[expression];
  return test(operation) || any_operation(chart, operation.operands[0], test) ||
         any_operation(chart, operation.operands[1], test) ||
         any_operation(chart, operation.operands[2], test);
}

/// Whether it may draw a number or call the host.
[[nodiscard]] inline bool has_effect(const CompiledChart& chart, Expr expression) {
  return any_operation(chart, expression, [](const Operation& operation) {
    return operation.op == Op::random || operation.calls_host;
  });
}

}  // namespace fsm::detail
