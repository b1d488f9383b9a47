// Which transition a leaf takes: the order of the search, and what it passes over.
#pragma once

#include <cstdint>
#include <optional>

#include "chart/graph.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

struct Trigger {
  // With padding after it, copying a new trigger would stall the processor.
  enum class Kind : std::uint32_t { event, polled, immediate, tick };

  Kind kind = Kind::event;
  /// The event or, if the chart does not know it, its longest known prefix. For a tick, the index
  /// of the repeating edge.
  EventId event = EventId::none;

  [[nodiscard]] static Trigger tick_of(const Edge& edge) noexcept {
    return {Kind::tick, id_at<EventId>(edge.index)};
  }
  [[nodiscard]] static Trigger of(const CompiledChart& chart, EventName event) noexcept {
    const bool is_known = index_of(event.id()) < chart.event_prefixes.size() ||
                          chart.definition.event_names().find(event).id >= 0;
    return {Kind::event, is_known ? event.id() : chart.prefix_of(event.text())};
  }
};

[[nodiscard]] const Move& first_move_on_tick(const CompiledChart& chart, Node leaf,
                                             std::size_t edge) noexcept;

/// The program of a leaf's decision, followed as far as it goes without running anything.
[[nodiscard]] inline const Move& first_move(const Agent& agent, Node leaf,
                                            Trigger trigger) noexcept {
  const Programs& programs = agent.chart().programs;
  switch (trigger.kind) {
    case Trigger::Kind::event: return agent.resolved(programs.on_event.find(leaf, trigger.event));
    case Trigger::Kind::polled: return agent.resolved(agent.decide(programs.polled, leaf));
    case Trigger::Kind::tick:
      return agent.resolved(first_move_on_tick(agent.chart(), leaf, index_of(trigger.event)));
    default: return agent.resolved(*programs.immediate[leaf]);
  }
}

/// A transition, or a direct change, that can be taken.
struct Candidate {
  const Edge* edge = nullptr;
  Node source = root;
  Node target = root;  ///< Of a direct change.
  /// It exits all that is active beneath this. Nothing if there is no target.
  std::optional<Node> domain{};
  PendingEvent* waited = nullptr;  ///< If it has been waiting.
  Manner manner = edge != nullptr ? edge->manner : Manner::plain;

  [[nodiscard]] bool has_nothing_to_pop() const noexcept {
    return manner == Manner::pop && !domain;
  }
};

/// Answers what the search cannot see from the chart. The step evaluates guards and asks hooks; the
/// compiler makes up answers.
class GuardEvaluator {
 public:
  /// Whether its delay is over and its guard is true. `waited` has the data of an earlier event.
  virtual bool is_enabled(Node leaf, const Edge& edge, const PendingEvent* waited) = 0;
  /// Whether every active state beneath `domain` agrees to be left.
  virtual bool may_leave(Node domain) = 0;
  /// Told of a waiting transition whose guard is false, or whose target is active.
  virtual void lapse(PendingEvent& /*waiting*/) {}

  /// Set with the answer false, if there is none. The leaf then takes no transition.
  bool has_failed = false;

 protected:
  GuardEvaluator() = default;
  GuardEvaluator(const GuardEvaluator&) = default;
  GuardEvaluator& operator=(const GuardEvaluator&) = default;
  ~GuardEvaluator() = default;
};

struct Finding {
  std::optional<Candidate> candidate;
  const Edge* passed_over = nullptr;  ///< The first enabled transition that a state refused.
};

[[nodiscard]] Finding search(const Agent& agent, Node leaf, Trigger trigger,
                             GuardEvaluator& guards);

}  // namespace fsm::detail
