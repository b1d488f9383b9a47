// The states and transitions of a compiled chart.
#pragma once

#include <fsm/name.hpp>
#include <fsm/options.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "chart/routine.hpp"
#include "support/time.hpp"

namespace fsm::detail {

/// A state by its place in document order, so that its descendants are the nodes that follow it.
using Node = std::uint16_t;
/// The machine itself. Where a leaf is expected, it means that there is none.
inline constexpr Node root = 0;

/// A slot in which an agent keeps a moment. States that are never active together share one.
using Timer = std::uint32_t;
inline constexpr Timer no_timer = std::numeric_limits<Timer>::max();

inline constexpr std::uint32_t no_record = std::numeric_limits<std::uint32_t>::max();

enum class Shape : std::uint8_t { leaf, final, compound, parallel, shallow_history, deep_history };

/// How a transition or a direct change treats the states that it leaves and enters.
enum class Manner : std::uint8_t {
  plain,
  reenter,  ///< A direct change that restarts its target if that is active.
  push,
  pop,
};

/// A compiled transition.
struct Edge {
  TransitionId id = TransitionId::none;
  std::uint32_t index = 0;  ///< In CompiledChart::edges.
  Node source = root;
  std::vector<Node> targets;

  std::vector<EventId> events;
  bool wildcard = false;
  bool polled = false;
  bool immediate = false;
  /// `every`. Its `after_expr` is the period. The timer moves on by that just before the edge is
  /// tried, so `delay` is minus the period.
  bool repeats = false;

  bool any = false;
  bool reenter = false;
  bool force = false;
  bool internal = false;
  Manner manner = Manner::plain;

  /// If there is a timer, the edge is disabled until `delay` after the moment in it. That is the
  /// source's own timer or, for `after_expr`, one that entering the source sets to the due moment.
  Timer timer = no_timer;
  Ticks delay = 0;
  Expr after_expr = no_expr;
  Expr guard = no_expr;
  Routine action;

  [[nodiscard]] Node target_or(Node leaf) const noexcept {
    return targets.empty() ? leaf : targets.front();
  }
};

/// What a state or any of its ancestors has, so that the step can skip what is not there.
struct Scope {
  bool any_state = false;
  bool immediate = false;
  bool repeating = false;
  bool deferrals = false;
  bool update_actions = false;
  bool parallel = false;  ///< Other leaves are active beside this state's.
};

/// A compiled state.
///
/// An agent keeps one node per *lane*: its deepest active state in that lane. A state has as many
/// lanes as it can have active leaves: its regions lie side by side, its other children overlap.
struct Vertex {
  StateName name;
  Node parent = root;
  Node end = root;  ///< One past the last descendant.
  std::uint16_t lane = 0;
  std::uint16_t lane_count = 1;
  Node lane_after_exit = root;  ///< What is deepest in `lane` once this state has been left.
  /// The region that holds the next active leaf after this state's, or root.
  Node next_region = root;
  Shape shape = Shape::leaf;
  Scope scope;
  /// A leaf with no regions beside it, no rule against a direct change, and nothing to run.
  bool can_hop = false;
  bool acts_on_entry =
      false;               ///< Entering may run actions, start an `after_expr`, choose or complete.
  Timer timer = no_timer;  ///< Holds the moment of entry.
  /// If it has a history child: where an agent keeps a copy of its lanes as they were last left.
  std::uint32_t record = no_record;

  std::vector<Node> children;  ///< Without histories.
  std::vector<Node> initial;   ///< The default targets of a compound state or a history.
  std::vector<const Edge*> any_state_edges;
  std::vector<const Edge*> edges;
  std::vector<const Edge*> timed_on_entry;  ///< Its edges with an `after_expr`.
  std::vector<const Edge*> timeouts;  ///< Its immediate edges with a delay, and its repeating ones.

  Routine initial_action;
  std::vector<Routine> on_enter;
  std::vector<Routine> on_update;
  std::vector<Routine> on_exit;
  Expr exit_when = no_expr;
  std::optional<std::vector<Node>> allow;
  Choose choose = Choose::initial;
  Expr score = no_expr;
  bool defers_all = false;
  std::vector<EventId> defers;
  EventName done_event;  ///< Empty unless it can complete.

  [[nodiscard]] bool is_leaf() const noexcept { return shape <= Shape::final; }
  [[nodiscard]] bool is_history() const noexcept { return shape >= Shape::shallow_history; }
  /// Entering it finishes the machine.
  [[nodiscard]] bool is_top_final() const noexcept {
    return shape == Shape::final && parent == root;
  }
};

// A route's steps have what taking it would otherwise look up in their Vertex.

struct Exit {
  StateId id = StateId::none;
  Node state = root;
  std::uint16_t lane = 0;
  Node lane_after = root;
  bool acts = false;
};

struct Entry {
  StateId id = StateId::none;
  Node state = root;
  std::uint16_t lane = 0;
  Timer timer = no_timer;
  bool is_leaf = false;
  bool acts = false;
  bool by_default = false;      ///< Its initial action runs.
  Node default_history = root;  ///< A history child whose default transition was used.
  bool chooses = false;  ///< What is entered beneath it is not in the route, but picked on the way.
};

inline Exit exit_of(const Vertex& state, Node node) noexcept {
  return {state.name.id(), node, state.lane, state.lane_after_exit, !state.on_exit.empty()};
}

inline Entry entry_of(const Vertex& state, Node node) noexcept {
  return {state.name.id(), node, state.lane, state.timer, state.is_leaf(), state.acts_on_entry};
}

/// The linear program of one transition; rules/transition.hpp runs it.
struct Route {
  const Edge* edge = nullptr;      ///< Null for a direct change or a start.
  std::span<const Exit> exits;     ///< In reverse document order.
  std::span<const Entry> entries;  ///< In document order.
  StateName from;
  StateName to;
  std::optional<Node> domain;  ///< Nothing if there is no target.
  Node departed = root;        ///< The first leaf that it leaves and does not enter again.
  bool records_history = false;
  Manner manner = Manner::plain;
};

/// The way down from a state that has picked its child.
struct Descent {
  std::span<const Entry> entries;
  StateName to;
  bool by_default = false;  ///< As in an Entry.
  Node default_history = root;
};

}  // namespace fsm::detail
