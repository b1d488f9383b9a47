#include "rules/search.hpp"

#include <algorithm>
#include <utility>

#include "rules/route.hpp"
#include "rules/suspension.hpp"

namespace fsm::detail {
namespace {

class Search {
 public:
  Search(const Agent& agent, Node leaf, Trigger trigger, GuardEvaluator& guards) noexcept
      : agent_(agent), chart_(agent.chart()), leaf_(leaf), trigger_(trigger), guards_(guards) {}

  Finding run() {
    guards_.has_failed = false;
    if (!any_state_inward(leaf_)) {
      // A child overrides its parent's answer to an event, but cannot starve its parent's polling.
      is_polled() ? ordinary_inward(leaf_) : ordinary_outward();
    }
    return guards_.has_failed ? Finding() : finding_;
  }

 private:
  // Each of these returns whether the search is over.

  bool any_state_inward(Node owner) {
    const Vertex& state = chart_.states[owner];
    if (!state.scope.any_state) return false;
    if (owner != root && any_state_inward(state.parent)) return true;

    for (const Edge* edge : state.any_state_edges) {
      PendingEvent* waited =
          find_waiting([&](const PendingEvent& pending) { return pending.edge == edge; });
      if (waited == nullptr && !matches(*edge)) continue;
      const Node target = edge->targets.empty() ? leaf_ : chart_.state_or_parent(edge->targets[0]);
      if (is_elsewhere(target)) continue;
      if (!is_enabled(*edge, waited)) {
        if (guards_.has_failed) return true;
        continue;
      }

      const bool holds = !edge->targets.empty() && !edge->reenter && agent_.is_active(target);
      if (holds) {
        if (waited != nullptr) guards_.lapse(*waited);
        return false;
      }
      if (offer(*edge, waited)) return true;
    }
    return false;
  }

  bool ordinary_inward(Node source) {
    if (source != root && ordinary_inward(chart_.states[source].parent)) return true;
    return waiting_at(source) || own_edges(source);
  }

  bool ordinary_outward() {
    for (Node source = leaf_; !own_edges(source); source = chart_.states[source].parent) {
      if (source == root) return false;
    }
    return true;
  }

  bool own_edges(Node source) {
    return std::ranges::any_of(chart_.states[source].edges, [&](const Edge* edge) {
      if (!matches(*edge)) return false;
      return guards_.is_enabled(leaf_, *edge, nullptr) ? offer(*edge, nullptr) : guards_.has_failed;
    });
  }

  bool waiting_at(Node source) {
    PendingEvent* waited = find_waiting([&](const PendingEvent& pending) {
      return pending.source == source && (pending.edge == nullptr || !pending.edge->any);
    });
    if (waited == nullptr) return false;
    if (waited->edge != nullptr) {
      return guards_.is_enabled(leaf_, *waited->edge, waited) ? offer(*waited->edge, waited)
                                                              : lapse(*waited);
    }
    const Node target = chart_.node_of(waited->target);
    const bool is_pop = waited->manner == Manner::pop;
    const std::optional<Node> domain =
        is_pop ? domain_of_pop(agent_, source) : nearest_active_ancestor(agent_, target);
    if (!domain || is_there_already(agent_, target, waited->manner)) return lapse(*waited);
    if (!is_pop && is_elsewhere(target)) return false;
    if (!guards_.may_leave(*domain)) return guards_.has_failed;
    finding_.candidate = {nullptr, source, target, domain, waited, waited->manner};
    return true;
  }

  bool offer(const Edge& edge, PendingEvent* waited) {
    const std::optional<Node> domain = domain_of(agent_, edge);
    // A pop above several regions is for the one in which something was pushed.
    if (edge.manner == Manner::pop && domain && !chart_.contains(*domain, leaf_)) return false;
    if (domain && !edge.force && !guards_.may_leave(*domain)) {
      if (finding_.passed_over == nullptr) finding_.passed_over = &edge;
      return guards_.has_failed;
    }
    finding_.candidate = {&edge, edge.source, root, domain, waited};
    return true;
  }

  bool lapse(PendingEvent& waiting) {
    if (!guards_.has_failed) guards_.lapse(waiting);
    return guards_.has_failed;
  }

  /// An any-state edge that is polled as well as waiting still has its turn if the wait lapses.
  bool is_enabled(const Edge& edge, PendingEvent*& waited) {
    if (waited != nullptr) {
      if (guards_.is_enabled(leaf_, edge, waited)) return true;
      if (lapse(*std::exchange(waited, nullptr)) || !edge.polled) return false;
    }
    return guards_.is_enabled(leaf_, edge, nullptr);
  }

  template <class Predicate>
  [[nodiscard]] PendingEvent* find_waiting(const Predicate& is_wanted) const {
    PendingEvent* pending = is_polled() ? agent_.waiting : nullptr;
    while (pending != nullptr && !is_wanted(*pending)) pending = pending->next;
    return pending;
  }

  [[nodiscard]] bool matches(const Edge& edge) const noexcept {
    switch (trigger_.kind) {
      case Trigger::Kind::event: return chart_.takes(edge, trigger_.event);
      case Trigger::Kind::polled: return edge.polled;
      case Trigger::Kind::tick: return edge.index == index_of(trigger_.event);
      default: return edge.immediate;
    }
  }

  /// In another region than the leaf.
  [[nodiscard]] bool is_elsewhere(Node target) const noexcept {
    return chart_.states[leaf_].scope.parallel &&
           chart_.are_side_by_side(leaf_, chart_.state_or_parent(target));
  }

  [[nodiscard]] bool is_polled() const noexcept { return trigger_.kind == Trigger::Kind::polled; }

  const Agent& agent_;
  const CompiledChart& chart_;
  Node leaf_;
  Trigger trigger_;
  GuardEvaluator& guards_;

  Finding finding_;
};

}  // namespace

const Move& first_move_on_tick(const CompiledChart& chart, Node leaf, std::size_t edge) noexcept {
  if (leaf == root || !chart.contains(chart.edges[edge].source, leaf))
    return *chart.programs.stays[leaf];
  for (const auto& [index, move] : chart.programs.ticks[leaf]) {
    if (index == edge) return *move;
  }
  return search_the_chart;
}

Finding search(const Agent& agent, Node leaf, Trigger trigger, GuardEvaluator& guards) {
  return Search(agent, leaf, trigger, guards).run();
}

}  // namespace fsm::detail
