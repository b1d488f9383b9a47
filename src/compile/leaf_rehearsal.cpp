#include "compile/leaf_rehearsal.hpp"

#include <algorithm>

namespace fsm::detail {
namespace {

// Each leaf has its own copy of what its ancestors ask. One with more is left to the step.
constexpr std::size_t max_inherited = 256;
constexpr std::size_t max_clauses = 32;

/// A Judge made of two functions.
template <class IsEnabled, class MayLeave>
class StandIn final : public Judge {
 public:
  StandIn(IsEnabled is_enabled, MayLeave may_leave)
      : is_enabled_(std::move(is_enabled)), may_leave_(std::move(may_leave)) {}

  bool is_enabled(Node /*leaf*/, const Edge& edge, const Held* /*waited*/) override {
    return is_enabled_(edge);
  }
  bool may_leave(Node domain) override { return may_leave_(domain); }

 private:
  IsEnabled is_enabled_;
  MayLeave may_leave_;
};

/// One made-up result for each of a leaf's atoms, and what came of asking for them.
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

constexpr auto consent = [](Node /*domain*/) { return true; };

}  // namespace

LeafRehearsal::LeafRehearsal(CompiledChart& chart)
    : chart_(chart),
      derived_(chart),
      reader_(chart, derived_),
      mover_(chart),
      budget_(2'000'000 + 400 * (chart.states.size() + chart.edges.size())) {}

/// The leaf and its ancestors beneath `top`.
template <class Visit>
void LeafRehearsal::each_up_to(Node top, const Visit& visit) const {
  for (Node node = leaf_; node != top; node = chart_.states[node].parent)
    visit(node, chart_.states[node]);
}

void LeafRehearsal::stand_at(Node leaf) {
  const auto cost_of = [](const Vertex& state) {
    return 1 + state.edges.size() + state.any_state_edges.size();
  };
  leaf_ = leaf;
  agent_ = &mover_.stand_at(leaf);
  ignored_ = nullptr;
  search_cost_ = cost_of(chart_.states[root]);
  each_up_to(root, [&](Node, const Vertex& state) { search_cost_ += cost_of(state); });
}

template <class IsEnabled, class MayLeave>
Finding LeafRehearsal::find(Trigger trigger, const IsEnabled& is_enabled,
                            const MayLeave& may_leave) {
  spent_ += search_cost_;
  // Nothing happens in a lane without a leaf, or to a finished machine.
  if (leaf_ == root || chart_.states[leaf_].is_top_final()) return {};
  StandIn judge(is_enabled, may_leave);
  return search(*agent_, leaf_, trigger, judge);
}

/// What `read()` gives for an edge or a state, as the leaf sees it. Useless past `max_inherited`.
template <class Read>
Logic LeafRehearsal::inherit(const void* owner, const Read& read) {
  auto& [logic, size] = logic_[owner];
  if (size == 0) size = size_of(logic = read());
  inherited_ += size;
  if (inherited_ > max_inherited) return {};
  spent_ += size;
  return reader_.at_leaf(logic, leaf_);
}

/// All that the search can come to, which it does when none is true.
LeafRehearsal::Guards LeafRehearsal::read_guards(Trigger trigger) {
  Guards guards;
  inherited_ = 0;
  const auto note = [&](const Edge& edge) {
    guards.emplace_back(&edge, inherit(&edge, [&] { return reader_.read(edge); }));
    return inherited_ > max_inherited;
  };
  find(trigger, note, consent);
  return guards;
}

LeafRehearsal::ExitConditions LeafRehearsal::read_exit_conditions() {
  ExitConditions conditions;
  each_up_to(root, [&](Node node, const Vertex& state) {
    if (state.exit_when == no_expr) return;
    conditions[node] = inherit(&state, [&] { return reader_.read(state.exit_when, node); });
  });
  return conditions;
}

std::vector<Clause> LeafRehearsal::wake_clauses() {
  std::vector<Clause> clauses;
  for (const Trigger trigger :
       {Trigger{Trigger::Kind::polled}, Trigger{Trigger::Kind::immediate}}) {
    for (const auto& [edge, logic] : read_guards(trigger)) {
      if (!has_budget() || inherited_ > max_inherited) return {Clause{}};
      // One that holds is never taken, even with no other enabled.
      const auto only_this = [wanted = edge](const Edge& other) { return &other == wanted; };
      if (edge->any && !contains_effect(logic) && !find(trigger, only_this, consent).candidate)
        continue;
      for (Clause& clause : reader_.wake_clauses(logic, trigger.kind == Trigger::Kind::immediate)) {
        clauses.push_back(std::move(clause));
      }
    }
  }
  if (clauses.size() > max_clauses) return {Clause{}};
  return clauses;
}

/// The first Decisions::max_terms of them. Derived values are worked out only in updates.
void LeafRehearsal::collect_atoms(const Logic& logic, Trigger trigger,
                                  std::vector<Atom>& atoms) const {
  for (const Logic& operand : logic.operands) collect_atoms(operand, trigger, atoms);
  if (logic.kind != Logic::Kind::atom || atoms.size() == Decisions::max_terms) return;
  const bool is_derived = chart_.shortcuts.sources[logic.atom.source].kind == Source::Kind::derived;
  if (is_derived && trigger.kind == Trigger::Kind::event) return;
  if (std::ranges::find(atoms, logic.atom) == atoms.end()) atoms.push_back(logic.atom);
}

Decision LeafRehearsal::decide(Trigger trigger) {
  const Guards guards = read_guards(trigger);
  const ExitConditions exit_conditions = guards.empty() ? ExitConditions() : read_exit_conditions();
  if (inherited_ > max_inherited) return {};
  Decision decision{leaf_};
  for (const auto& guard : guards) collect_atoms(guard.second, trigger, decision.atoms);
  for (const auto& condition : exit_conditions)
    collect_atoms(condition.second, trigger, decision.atoms);

  const std::size_t count = std::size_t{1} << decision.atoms.size();
  decision.choices.assign(count, nullptr);
  spent_ += count;
  std::map<const Edge*, const Move*> known;
  for (std::size_t results = 0; results < count; ++results) {
    if (decision.choices[results] != nullptr) continue;
    if (!has_budget()) return {};
    Supposition supposed{decision.atoms, results};
    auto next_guard = guards.begin();
    const auto is_enabled = [&](const Edge& edge) {
      while (next_guard->first != &edge) ++next_guard;
      return supposed.evaluate(next_guard->second);
    };
    const auto may_leave = [&](Node domain) {
      bool consents = true;
      each_up_to(domain, [&](Node node, const Vertex& state) {
        // A state in another region might refuse.
        supposed.is_enough &= state.shape != Shape::parallel || !chart_.has_exit_conditions;
        if (consents && state.exit_when != no_expr)
          consents = supposed.evaluate(exit_conditions.at(node));
      });
      return consents;
    };
    const Finding finding = find(trigger, is_enabled, may_leave);
    const Move* choice = supposed.is_enough ? choice_for(finding, trigger, known) : &ask_the_step;

    // The atoms that the search never came to make no difference.
    const std::size_t unread = (count - 1) & ~supposed.consulted;
    for (std::size_t others = unread;; others = (others - 1) & unread) {
      decision.choices[(results & supposed.consulted) | others] = choice;
      if (others == 0) break;
    }
  }
  return decision;
}

const Move* LeafRehearsal::choice_for(const Finding& finding, Trigger trigger,
                                      std::map<const Edge*, const Move*>& known) {
  const bool is_event = trigger.kind == Trigger::Kind::event;
  // The transition that was passed over would begin to wait.
  if (is_event && !finding.candidate && finding.passed_over != nullptr) return &ask_the_step;
  const Edge* edge = finding.candidate ? finding.candidate->edge : nullptr;
  const Move*& choice = is_event && edge == nullptr ? ignored_ : known[edge];
  if (choice == nullptr) {
    choice = &chart_.shortcuts.moves.emplace_front(
        mover_.answer(finding, is_event ? chart_.event_name(trigger.event) : EventName()));
  }
  return choice;
}

}  // namespace fsm::detail
