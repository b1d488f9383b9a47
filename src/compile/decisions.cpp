#include "compile/decisions.hpp"

#include <algorithm>

#include "rules/deferral.hpp"

namespace fsm::detail {
namespace {

/// Agrees to leave every state, and leaves the guards to a function.
template <class IsEnabled>
class MadeUpAnswers final : public GuardEvaluator {
 public:
  explicit MadeUpAnswers(const IsEnabled& is_enabled) : is_enabled_(is_enabled) {}

  bool is_enabled(Node /*leaf*/, const Edge& edge, const PendingEvent* /*waited*/) override {
    return is_enabled_(edge);
  }
  bool may_leave(Node /*domain*/) override { return true; }

 private:
  const IsEnabled& is_enabled_;
};

/// One made-up result for each of a decision's atoms, and what came of asking for them.
struct Supposition {
  const std::vector<Atom>& atoms;
  std::size_t results;
  std::size_t consulted = 0;
  bool is_enough = true;

  bool evaluate(const Logic& logic) {
    switch (logic.kind) {
      case Logic::Kind::constant: return logic.value;
      case Logic::Kind::negation: return !evaluate(logic.operands[0]);
      case Logic::Kind::both: return evaluate(logic.operands[0]) && evaluate(logic.operands[1]);
      case Logic::Kind::either: return evaluate(logic.operands[0]) || evaluate(logic.operands[1]);
      default: break;
    }
    const auto found = std::ranges::find(atoms, logic.atom);
    if (logic.kind != Logic::Kind::atom || found == atoms.end()) {
      is_enough = false;
      return false;
    }
    const std::size_t bit = std::size_t{1} << (found - atoms.begin());
    consulted |= bit;
    return (results & bit) != 0;
  }
};

/// The first Decisions::max_terms that compare a variable or a timer.
void collect_atoms(const Logic& logic, const Programs& programs, std::vector<Atom>& atoms) {
  for (const Logic& operand : logic.operands) collect_atoms(operand, programs, atoms);
  if (logic.kind != Logic::Kind::atom || atoms.size() == Decisions::max_terms) return;
  if (programs.sources[logic.atom.source].kind > Source::Kind::timer) return;
  if (std::ranges::find(atoms, logic.atom) == atoms.end()) atoms.push_back(logic.atom);
}

void append(std::vector<Clause>& clauses, std::vector<Clause> more) {
  std::ranges::move(more, std::back_inserter(clauses));
}

}  // namespace

DecisionCompiler::DecisionCompiler(CompiledChart& chart)
    : chart_(chart),
      derived_(chart),
      reader_(chart, derived_),
      moves_(chart, chart.programs),
      budget_(20'000'000 + 600 * (chart.states.size() + chart.edges.size())) {
  const auto is_shared = [&](Node state, Expr guard) {
    return chart.states[state].lane_count > 1 &&
           any_operation(chart, guard,
                         [](const Operation& each) { return each.op == Op::variable; });
  };
  bool& shares = chart.programs.shares_comparisons;
  for (const Edge& edge : chart.edges) shares |= is_shared(edge.source, edge.guard);
  for (std::size_t node = 0; node < chart.states.size(); ++node)
    shares |= is_shared(static_cast<Node>(node), chart.states[node].exit_when);
  chart.programs.has_host_guards = std::ranges::any_of(chart.host_calls, &HostCall::is_guard);
}

void DecisionCompiler::stand_at(Node leaf) {
  leaf_ = leaf;
  agent_ = &moves_.stand_at(leaf);
  search_cost_ = 0;
  for (Node node = leaf;; node = chart_.states[node].parent) {
    const Vertex& state = chart_.states[node];
    search_cost_ += 1 + state.edges.size() + state.any_state_edges.size();
    if (node == root) break;
  }
}

template <class IsEnabled>
Finding DecisionCompiler::find(Trigger trigger, const IsEnabled& is_enabled) {
  spent_ += search_cost_;
  // Nothing happens to a finished machine.
  if (chart_.states[leaf_].is_top_final()) return {};
  MadeUpAnswers answers(is_enabled);
  return search(*agent_, leaf_, trigger, answers);
}

/// The logic of an edge, or else of a state's `exit_when`, as the leaf sees it.
Logic DecisionCompiler::inherit(const void* owner, const Edge* edge, Node state) {
  auto& [logic, size] = logic_[owner];
  if (size == 0) {
    logic = edge != nullptr ? reader_.read(*edge) : reader_.read(chart_.states[state].exit_when);
    size = size_of(logic);
  }
  spent_ += 20 * size;
  return reader_.at_leaf(logic, leaf_);
}

/// All that the search can come to, which it does when no guard is true.
const Edge* DecisionCompiler::draft_rules(Trigger trigger) {
  find(trigger, [&](const Edge& edge) {
    Draft& draft = drafts_.emplace_back();
    draft.rule.edge = &edge;
    draft.guard = inherit(&edge, &edge, root);
    return !has_budget();
  });
  const Edge* unsupported = nullptr;
  for (Draft& draft : drafts_) {
    if (has_budget() && !complete(draft, trigger) && unsupported == nullptr)
      unsupported = draft.rule.edge;
  }
  is_drafted_ = has_budget();
  return unsupported;
}

/// Says whether a rule can tell all that the search would do with its edge.
bool DecisionCompiler::complete(Draft& draft, Trigger trigger) {
  Rule& rule = draft.rule;
  const Edge& edge = *rule.edge;
  rule.is_shared = chart_.states[edge.source].lane_count > 1 && has_effect(chart_, edge.guard);
  if (edge.any) {
    bool is_past = false;
    const Edge* resumed = nullptr;
    const Finding finding = find(trigger, [&](const Edge& other) {
      if (is_past && resumed == nullptr) resumed = &other;
      is_past |= &other == &edge;
      return &other == &edge;
    });
    draft.holds = !finding.candidate;
    const auto is_resumed = [&](const Draft& other) { return other.rule.edge == resumed; };
    draft.after_holding = std::ranges::find_if(drafts_, is_resumed) - drafts_.begin();
    if (draft.holds) return true;
  }

  rule.move = moves_.take(edge);
  if (!edge.force) rule.domain = domain_of(*agent_, edge);
  const bool is_pop = edge.manner == Manner::pop;
  if (trigger.kind == Trigger::Kind::event && (rule.domain || (is_pop && !edge.force)))
    rule.wait = moves_.keep({.kind = Move::Kind::wait, .route = {&edge}});
  if (is_pop) return is_any_pop_alike(edge);
  if (!rule.domain) return true;
  // From deep inside a history's owner, even the domain depends on the record.
  const Node lowest = edge.internal ? edge.source : chart_.states[edge.source].parent;
  const bool may_vary = std::ranges::any_of(edge.targets, [&](Node target) {
    const Vertex& state = chart_.states[target];
    return !edge.any && state.is_history() && lowest != state.parent &&
           chart_.contains(state.parent, lowest);
  });
  if (may_vary) return false;
  if (!chart_.has_exit_conditions) return true;
  for (Node node = leaf_; node != *rule.domain; node = chart_.states[node].parent) {
    if (chart_.states[node].exit_when == no_expr) continue;
    if (has_effect(chart_, chart_.states[node].exit_when)) return false;
    rule.asked.push_back(node);
  }
  if (moves_.is_alone_beneath(*rule.domain)) return true;
  spent_ += chart_.states[*rule.domain].end - *rule.domain;
  for (Node node = *rule.domain + 1; node < chart_.states[*rule.domain].end; ++node) {
    if (chart_.states[node].exit_when != no_expr && chart_.are_side_by_side(leaf_, node))
      return false;
  }
  return true;
}

/// What it leaves is not known. That makes no difference if it holds the leaf, and no `exit_when`
/// can refuse.
bool DecisionCompiler::is_any_pop_alike(const Edge& pop) const {
  if (chart_.states[pop.source].lane_count > 1) return false;
  if (pop.force || !chart_.has_exit_conditions) return true;
  return !chart_.states[leaf_].scope.parallel && agent_->each_active_below(root, [&](Node node) {
    return chart_.states[node].exit_when == no_expr;
  });
}

bool DecisionCompiler::may_defer(Trigger trigger) const {
  return trigger.kind == Trigger::Kind::event && chart_.states[leaf_].scope.deferrals &&
         deferring_state(*agent_, trigger.event) != root;
}

/// The move that goes on with the rules from this one.
const Move* DecisionCompiler::entry_to(std::size_t position) {
  std::deque<Rule>& rules = chart_.programs.rules;
  if (entries_.empty()) {
    entries_.resize(drafts_.size());
    first_rule_ = rules.size();
    for (const Draft& draft : drafts_) rules.push_back(draft.rule);
    const auto rule_at = [&](std::size_t i) {
      return i < drafts_.size() ? &rules[first_rule_ + i] : nullptr;
    };
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      rule_at(i)->next = rule_at(i + 1);
      rule_at(i)->after_holding = rule_at(drafts_[i].after_holding);
    }
  }
  const Move*& entry = entries_[position];
  if (entry == nullptr)
    entry = moves_.keep({.kind = Move::Kind::rules, .rule = &rules[first_rule_ + position]});
  return entry;
}

/// Follows the rules for each result of the atoms, as far as these tell.
Decision DecisionCompiler::tabulate() {
  std::map<Node, Logic> exit_conditions;
  Decision decision;
  for (const Draft& draft : drafts_) {
    collect_atoms(draft.guard, chart_.programs, decision.atoms);
    for (const Node node : draft.rule.asked) {
      const auto [entry, is_new] = exit_conditions.try_emplace(node);
      if (is_new) entry->second = inherit(&chart_.states[node], nullptr, node);
      collect_atoms(entry->second, chart_.programs, decision.atoms);
    }
  }

  const auto follow = [&](Supposition& supposed) {
    for (std::size_t i = 0; i < drafts_.size(); ++spent_) {
      const Draft& draft = drafts_[i];
      const bool is_enabled = supposed.evaluate(draft.guard);
      const bool may_leave = is_enabled && std::ranges::all_of(draft.rule.asked, [&](Node node) {
                               return supposed.evaluate(exit_conditions.at(node));
                             });
      const bool may_wait = is_enabled && !may_leave && draft.rule.wait != nullptr;
      if (!supposed.is_enough || may_wait) return entry_to(i);
      if (may_leave && !draft.holds) return draft.rule.move;
      i = may_leave ? draft.after_holding : i + 1;
    }
    return chart_.programs.stays[leaf_];
  };

  const std::size_t count = std::size_t{1} << decision.atoms.size();
  decision.choices.assign(count, nullptr);
  spent_ += count;
  std::size_t ever_consulted = 0;
  for (std::size_t results = 0; results < count; ++results) {
    if (decision.choices[results] != nullptr) continue;
    Supposition supposed{decision.atoms, results};
    const Move* choice = follow(supposed);
    ever_consulted |= supposed.consulted;
    // The atoms that it never came to make no difference.
    const std::size_t unread = (count - 1) & ~supposed.consulted;
    for (std::size_t others = unread;; others = (others - 1) & unread) {
      decision.choices[(results & supposed.consulted) | others] = choice;
      if (others == 0) break;
    }
  }
  decision.atoms.resize(std::bit_width(ever_consulted));
  decision.choices.resize(std::size_t{1} << decision.atoms.size());
  return decision;
}

Decision DecisionCompiler::decide(Trigger trigger) {
  entries_.clear();
  drafts_.clear();
  is_drafted_ = leaf_ == root;
  is_searched_ = false;
  if (leaf_ == root) return {.choices = {chart_.programs.stays[root]}};
  const Edge* const unsupported = has_budget() ? draft_rules(trigger) : nullptr;
  if (!is_drafted_) return {};
  is_searched_ = unsupported != nullptr;
  if (!is_searched_) {
    Decision decision = tabulate();
    const auto is_sure = [](const Move* move) { return move->kind == Move::Kind::route; };
    if (!may_defer(trigger) || std::ranges::all_of(decision.choices, is_sure)) return decision;
    return {.choices = {moves_.keep({.outcome = Outcome::deferred})}};
  }
  // Nothing runs these rules, but they tell which transitions can wait.
  static_cast<void>(entry_to(0));
  return {.choices = {moves_.keep({.route = {unsupported}})}};
}

std::vector<Clause> DecisionCompiler::wake_clauses() {
  if (!is_drafted_) return {Clause{}};
  std::vector<Clause> clauses;
  for (const Draft& draft : drafts_) {
    // One that holds is never taken, and one that is foreseen is so in the lane of its source.
    const bool is_foreseen_elsewhere = derived_.quiet_draws(*draft.rule.edge) > 0 &&
                                       chart_.states[leaf_].lane != derived_.drawing_lane();
    if (is_foreseen_elsewhere || (draft.holds && !contains_effect(draft.guard))) continue;
    Logic needed = draft.guard;
    for (const Node node : is_searched_ ? std::vector<Node>() : draft.rule.asked)
      needed = {.kind = Logic::Kind::both,
                .operands = {std::move(needed), inherit(&chart_.states[node], nullptr, node)}};
    append(clauses, reader_.wake_clauses(needed));
  }
  return clauses;
}

std::vector<Clause> DecisionCompiler::effect_clauses() {
  const auto has_effects = [&](const Draft& draft) { return contains_effect(draft.guard); };
  // A state that refuses may be asked with an effect too.
  const bool matters = !is_drafted_ || is_searched_ || std::ranges::any_of(drafts_, has_effects);
  return matters ? wake_clauses() : std::vector<Clause>();
}

std::vector<Clause> DecisionCompiler::timeout_clauses() {
  std::vector<Clause> clauses;
  for (Node node = leaf_; !chart_.states[leaf_].is_top_final(); node = chart_.states[node].parent) {
    for (const Edge* edge : chart_.states[node].timeouts) {
      if (!has_budget()) return {Clause{}};
      spent_ += 20;
      clauses.push_back({{reader_.is_due(*edge)}});
    }
    if (node == root) break;
  }
  return clauses;
}

std::size_t DecisionCompiler::quiet_draws() const {
  std::size_t draws = 0;
  if (chart_.states[leaf_].lane != derived_.drawing_lane()) return draws;
  for (const Draft& draft : drafts_) draws += derived_.quiet_draws(*draft.rule.edge);
  return draws;
}

}  // namespace fsm::detail
