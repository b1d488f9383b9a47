#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "chart/compiled_chart.hpp"
#include "step/agent.hpp"
#include "step/route.hpp"
#include "step/search.hpp"

namespace fsm::detail {

/// Turns what the search found for a leaf into a Move, and keeps its route in the chart.
class MoveMaker {
 public:
  explicit MoveMaker(CompiledChart& chart);

  /// An agent in which the leaf and its ancestors are active, and nothing is known of other
  /// regions.
  const Agent& stand_at(Node leaf);
  /// For an event or, if that is empty, for an update.
  [[nodiscard]] Move answer(const Finding& finding, EventName event);

  [[nodiscard]] Move start();
  /// As in Shortcuts::round_trips.
  [[nodiscard]] const Move* round_trip();

  /// Exits and entries planned so far.
  [[nodiscard]] std::size_t work_done() const noexcept { return work_done_; }

 private:
  /// With the moves of its Recall, if it has one.
  struct Planned {
    Move move;
    Recall recall;
  };

  [[nodiscard]] Move stay() const;
  [[nodiscard]] Move completed(Move move, EventName event);
  [[nodiscard]] Planned plan(const Candidate& candidate);
  [[nodiscard]] bool leaves_one_lane(const Candidate& candidate) const;
  [[nodiscard]] std::optional<Move> plan_route(const Candidate& candidate, std::size_t histories);
  [[nodiscard]] Recall plan_recall(const Candidate& candidate, const Move& fallback);
  [[nodiscard]] Move only_edge(const Candidate& candidate);
  [[nodiscard]] Move describe(const Route& route);
  void list_visits(Shortcuts::KeptRoute& route, Move& move) const;
  [[nodiscard]] bool has_effects(const Route& route) const;

  CompiledChart& chart_;
  Agent agent_;
  Planner planner_;
  Node leaf_ = root;
  std::map<const Edge*, Planned> moves_;  // From the current leaf.
  std::size_t work_done_ = 0;
};

}  // namespace fsm::detail
