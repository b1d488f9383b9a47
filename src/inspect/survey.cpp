#include "inspect/survey.hpp"

#include <utility>

#include "inspect/explorer.hpp"

namespace fsm::detail {
namespace {

std::vector<Trigger> triggers_of(const Edge& edge) {
  std::vector<Trigger> triggers;
  triggers.reserve(edge.events.size() + 2);
  for (const EventId event : edge.events) triggers.push_back({Trigger::Kind::event, event});
  if (edge.wildcard) triggers.push_back({Trigger::Kind::event, EventId::none});
  if (edge.polled) triggers.push_back({Trigger::Kind::polled});
  if (edge.immediate) triggers.push_back({Trigger::Kind::immediate});
  if (edge.repeats) triggers.push_back(Trigger::tick_of(edge));
  return triggers;
}

class Surveyor {
 public:
  explicit Surveyor(const CompiledChart& chart) : chart_(chart), explorer_(chart) {
    result_.states.resize(chart.states.size());
    result_.edges.resize(chart.edges.size());
  }

  Survey run() && {
    enter(root, {}, false);
    while (!pending_.empty() && !explorer_.is_exhausted()) {
      const Node node = pending_.back();
      pending_.pop_back();
      follow_other_ways(node);
      const Vertex& state = chart_.states[node];
      if (state.is_leaf() && !state.is_top_final()) visit(node);
    }
    result_.is_complete = !explorer_.is_exhausted();
    return std::move(result_);
  }

 private:
  void enter(Node domain, std::span<const Node> targets, bool by_event) {
    for (const Entry& entry : explorer_.plan(domain, targets).entries) {
      Survey::StateFacts& facts = result_.states[entry.state];
      facts.is_entered_by_event |= by_event;
      if (!std::exchange(facts.is_reached, true)) pending_.push_back(entry.state);
    }
  }

  /// A list of allowed targets says that direct changes go there, a choice can fall on any child
  /// with a score, and a shallow history resumes a child with that child's defaults.
  void follow_other_ways(Node node) {
    const Vertex& state = chart_.states[node];
    if (state.allow) {
      for (const Node& target : *state.allow) enter(root, {&target, 1}, false);
    }
    if (state.choose != Choose::initial) {
      enter(node, {}, false);
      for (const Node& child : state.children) {
        if (chart_.states[child].score != no_expr) enter(node, {&child, 1}, false);
      }
    }
    if (!state.is_leaf() && chart_.states[state.parent].record != no_record) enter(node, {}, false);
  }

  void visit(Node leaf) {
    explorer_.stand_at(leaf);
    can_refuse_ = chart_.has_exit_conditions && chart_.states[leaf].scope.parallel;
    for (const Vertex* state : explorer_.path()) can_refuse_ |= state->exit_when != no_expr;
    for (const Vertex* state : explorer_.path()) {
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
    if (facts.is_taken && (!edge.any || !chart_.states[explorer_.leaf()].scope.parallel)) return;
    for (const Trigger trigger : triggers_of(edge)) {
      if (explorer_.is_exhausted()) return;
      if (!facts.is_taken) {
        if (const Edge* rival = find_rival(edge, trigger)) {
          facts.shadowed_by = rival;
          continue;
        }
      }
      const Finding alone =
          explorer_.find(trigger, true, [&](const Edge& other) { return &other == &edge; });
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
    explorer_.find(trigger, !can_refuse_ && !edge.force, [&](const Edge& other) {
      has_turn |= &other == &edge;
      const bool is_enabled = &other == &edge || explorer_.implies(edge, other);
      if (is_enabled && (rival == nullptr || !other.any)) rival = &other;
      return is_enabled;
    });
    return has_turn ? nullptr : rival;
  }

  void find_passage() {
    bool is_certain = true;
    const Finding finding = explorer_.find({Trigger::Kind::immediate}, true, [&](const Edge& edge) {
      is_certain &= is_unconditional(edge);
      return true;
    });
    if (!finding.candidate || !is_certain || finding.candidate->manner == Manner::pop) return;
    Survey::StateFacts& facts = result_.states[explorer_.leaf()];
    facts.passage = finding.candidate->edge;
    facts.next = explorer_.leaf();
    if (!finding.candidate->domain) return;
    const Route route = explorer_.plan(*finding.candidate->domain, facts.passage->targets);
    facts.next = explorer_.has_planned_history() ? root : chart_.node_of(route.to.id());
  }

  void find_evictor() {
    // A guarded rule for this very state may be there to keep it.
    const auto is_enabled = [&](const Edge& edge) {
      return edge.any &&
             (is_unconditional(edge) ||
              (!edge.reenter && !edge.targets.empty() &&
               explorer_.agent().is_active(chart_.state_or_parent(edge.targets.front()))));
    };
    for (const Trigger::Kind kind : {Trigger::Kind::polled, Trigger::Kind::immediate}) {
      const Finding finding = explorer_.find({kind}, true, is_enabled);
      if (finding.candidate && finding.candidate->domain) {
        result_.states[explorer_.leaf()].evictor = finding.candidate->edge;
      }
    }
  }

  const CompiledChart& chart_;
  Explorer explorer_;
  Survey result_;
  std::vector<Node> pending_;
  bool can_refuse_ = false;  // At the leaf that is being visited.
};

}  // namespace

Survey survey(const CompiledChart& chart) { return Surveyor(chart).run(); }

}  // namespace fsm::detail
