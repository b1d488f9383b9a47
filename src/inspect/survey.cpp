#include "inspect/survey.hpp"

#include <algorithm>
#include <utility>

#include "inspect/implication.hpp"
#include "step/route.hpp"
#include "step/search.hpp"

namespace fsm::detail {
namespace {

/// Transitions looked at, states planned and guards compared: about a second's work.
constexpr std::size_t budget = 200'000'000;

template <class IsEnabled>
class Supposer final : public Judge {
 public:
  Supposer(const IsEnabled& is_enabled, bool consents) noexcept
      : is_enabled_(is_enabled), consents_(consents) {}

  bool is_enabled(Node /*leaf*/, const Edge& edge, const Held* /*waited*/) override {
    return is_enabled_(edge);
  }
  bool may_leave(Node /*domain*/) override { return consents_; }

 private:
  const IsEnabled& is_enabled_;
  bool consents_;
};

bool is_unconditional(const Edge& edge) { return edge.guard == no_expr && edge.timer == no_timer; }

std::vector<Trigger> triggers_of(const Edge& edge) {
  std::vector<Trigger> triggers;
  triggers.reserve(edge.events.size() + 2);
  for (const EventId event : edge.events) triggers.push_back({Trigger::Kind::event, event});
  if (edge.wildcard) triggers.push_back({Trigger::Kind::event, EventId::none});
  if (edge.polled) triggers.push_back({Trigger::Kind::polled});
  if (edge.immediate) triggers.push_back({Trigger::Kind::immediate});
  return triggers;
}

class Surveyor {
 public:
  explicit Surveyor(const CompiledChart& chart)
      : chart_(chart), agent_(chart, chart.initial_values.size()), planner_(chart) {
    result_.states.resize(chart.states.size());
    result_.edges.resize(chart.edges.size());
  }

  Survey run() && {
    enter(root, {}, false);
    while (!pending_.empty() && spent_ < budget) {
      const Node node = pending_.back();
      pending_.pop_back();
      follow_other_ways(node);
      const Vertex& state = chart_.states[node];
      if (state.is_leaf() && !state.is_top_final()) visit(node);
    }
    result_.is_complete = spent_ < budget;
    return std::move(result_);
  }

 private:
  Route plan(Node domain, std::span<const Node> targets) {
    Route route;
    planner_.clear();
    planner_.plan_entries(agent_, domain, targets, route);
    spent_ += route.entries.size();
    return route;
  }

  void enter(Node domain, std::span<const Node> targets, bool by_event) {
    for (const Entry& entry : plan(domain, targets).entries) {
      Survey::StateFacts& facts = result_.states[entry.state];
      facts.is_entered_by_event |= by_event;
      if (!std::exchange(facts.is_reached, true)) pending_.push_back(entry.state);
    }
  }

  /// A list of allowed targets says that direct changes go there, and a shallow history resumes a
  /// child with that child's defaults.
  void follow_other_ways(Node node) {
    const Vertex& state = chart_.states[node];
    if (state.allow) {
      for (const Node& target : *state.allow) enter(root, {&target, 1}, false);
    }
    if (!state.is_leaf() && chart_.states[state.parent].record != no_record) enter(node, {}, false);
  }

  /// Makes the leaf and its ancestors active. Nothing is known of other regions.
  void stand_at(Node leaf) {
    for (const Vertex* state : path_) agent_.lanes()[state->lane] = root;
    path_.assign(1, &chart_.states[root]);
    for (Node node = leaf; node != root; node = chart_.states[node].parent) {
      Node& deepest = agent_.lanes()[path_.emplace_back(&chart_.states[node])->lane];
      deepest = std::max(deepest, node);
    }
    leaf_ = leaf;
    search_cost_ = 0;
    can_refuse_ = chart_.has_exit_conditions && chart_.states[leaf].scope.parallel;
    for (const Vertex* state : path_) {
      search_cost_ += 1 + state->edges.size() + state->any_state_edges.size();
      can_refuse_ |= state->exit_when != no_expr;
    }
  }

  template <class IsEnabled>
  Finding find(Trigger trigger, bool consents, const IsEnabled& is_enabled) {
    spent_ += search_cost_;
    Supposer judge(is_enabled, consents);
    return search(agent_, leaf_, trigger, judge);
  }

  void visit(Node leaf) {
    stand_at(leaf);
    for (const Vertex* state : path_) {
      for (const Edge* edge : state->any_state_edges) try_edge(*edge);
      for (const Edge* edge : state->edges) try_edge(*edge);
    }
    if (can_refuse_) return;
    find_passage();
    find_evictor();
  }

  void try_edge(const Edge& edge) {
    Survey::EdgeFacts& facts = result_.edges[edge.index];
    // What an any-state transition enters depends on the leaf.
    if (facts.is_taken && (!edge.any || !chart_.states[leaf_].scope.parallel)) return;
    for (const Trigger trigger : triggers_of(edge)) {
      if (spent_ >= budget) return;
      if (!facts.is_taken) {
        if (const Edge* rival = find_rival(edge, trigger)) {
          facts.shadowed_by = rival;
          continue;
        }
      }
      const Finding alone = find(trigger, true, [&](const Edge& other) { return &other == &edge; });
      if (!alone.candidate) continue;
      facts.is_taken = true;
      if (!alone.candidate->domain) return;
      enter(*alone.candidate->domain, edge.targets, trigger.kind == Trigger::Kind::event);
      return;
    }
  }

  /// The transition that ends the search first whenever `edge` is enabled; null if there is none.
  const Edge* find_rival(const Edge& edge, Trigger trigger) {
    const Edge* rival = nullptr;
    bool has_turn = false;
    // A forced one has its turn when a state refuses, which any state's object may do.
    find(trigger, !can_refuse_ && !edge.force, [&](const Edge& other) {
      has_turn |= &other == &edge;
      const bool is_enabled = &other == &edge || implies(chart_, edge, other, spent_);
      if (is_enabled && (rival == nullptr || !other.any)) rival = &other;
      return is_enabled;
    });
    return has_turn ? nullptr : rival;
  }

  void find_passage() {
    bool is_certain = true;
    const Finding finding = find({Trigger::Kind::immediate}, true, [&](const Edge& edge) {
      is_certain &= is_unconditional(edge);
      return true;
    });
    if (!finding.candidate || !is_certain) return;
    Survey::StateFacts& facts = result_.states[leaf_];
    facts.passage = finding.candidate->edge;
    facts.next = leaf_;
    if (!finding.candidate->domain) return;
    const Route route = plan(*finding.candidate->domain, facts.passage->targets);
    facts.next = planner_.histories_read() > 0 ? root : chart_.node_of(route.to.id());
  }

  void find_evictor() {
    // A guarded rule for this very state may be there to keep it.
    const auto is_enabled = [&](const Edge& edge) {
      return edge.any && (is_unconditional(edge) ||
                          (!edge.reenter && !edge.targets.empty() &&
                           agent_.is_active(chart_.state_or_parent(edge.targets.front()))));
    };
    for (const Trigger::Kind kind : {Trigger::Kind::polled, Trigger::Kind::immediate}) {
      const Finding finding = find({kind}, true, is_enabled);
      if (finding.candidate && finding.candidate->domain) {
        result_.states[leaf_].evictor = finding.candidate->edge;
      }
    }
  }

  const CompiledChart& chart_;
  Agent agent_;
  Planner planner_;
  Survey result_;
  std::vector<Node> pending_;
  std::size_t spent_ = 0;

  Node leaf_ = root;
  std::vector<const Vertex*> path_;
  std::size_t search_cost_ = 0;
  bool can_refuse_ = false;
};

}  // namespace

Survey survey(const CompiledChart& chart) { return Surveyor(chart).run(); }

}  // namespace fsm::detail
