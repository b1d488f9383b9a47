#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/effects.hpp"
#include "rules/agent.hpp"
#include "rules/route.hpp"

namespace fsm::detail {

/// Compiles what a transition does from one leaf, by running the step's own planner there.
class MoveCompiler {
 public:
  /// The moves go into `programs`, which need not be the chart's.
  MoveCompiler(const CompiledChart& chart, Programs& programs);

  /// An agent in which the leaf and its ancestors are active, and nothing is known of other
  /// regions.
  const Agent& stand_at(Node leaf);
  /// Whether the leaf and its ancestors are all that is active beneath this state.
  [[nodiscard]] bool is_alone_beneath(Node domain) const;

  [[nodiscard]] const Move* stay();
  [[nodiscard]] const Move* take(const Edge& edge);
  /// Unforced. It is `stay` if the change is refused, and `search` if that is not known.
  [[nodiscard]] const Move* change_to(Node target);
  [[nodiscard]] const Move* start();
  /// Any other kind.
  const Move* keep(Move move);

  /// In the units of a search's steps.
  [[nodiscard]] std::size_t work_done() const noexcept { return work_done_; }

 private:
  [[nodiscard]] const Move* compile(const Edge* edge, Node target, const Move& fallback);
  [[nodiscard]] std::optional<Route> plan(const Edge* edge, Node target);
  [[nodiscard]] const Move* describe(Route route, bool is_start = false);
  [[nodiscard]] Move unmoved() const;
  [[nodiscard]] const ActionList* list_of(std::vector<ActionList::Step> steps, bool is_settled);

  const CompiledChart& chart_;
  Programs& programs_;
  Unsettlers unsettlers_;
  Agent agent_;
  Planner planner_;
  Node leaf_ = root;
  std::map<const Edge*, const Move*> taken_;  // From the current leaf.
  std::map<std::pair<std::vector<ActionList::Step>, bool>, const ActionList*> action_lists_;
  std::size_t work_done_ = 0;
};

}  // namespace fsm::detail
