#include "compile/rehearsal.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "compile/effects.hpp"
#include "compile/logic.hpp"
#include "compile/move_maker.hpp"
#include "step/search.hpp"

namespace fsm::detail {
namespace {

/// Beyond this many moves, events are left to the step.
constexpr std::size_t max_event_moves = std::size_t{1} << 15;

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

/// The first Shortcuts::max_terms of them.
void collect_atoms(const Logic& logic, std::vector<Atom>& atoms) {
  for (const Logic& operand : logic.operands) collect_atoms(operand, atoms);
  if (logic.kind == Logic::Kind::atom && atoms.size() < Shortcuts::max_terms &&
      std::ranges::find(atoms, logic.atom) == atoms.end()) {
    atoms.push_back(logic.atom);
  }
}

class Rehearsal {
 public:
  explicit Rehearsal(CompiledChart& chart)
      : chart_(chart),
        shortcuts_(chart.shortcuts),
        derived_(chart),
        reader_(chart, derived_),
        mover_(chart),
        atoms_(chart.states.size()),
        budget_(2'000'000 + 400 * (chart.states.size() + chart.edges.size())) {}

  void run() {
    const std::size_t nodes = chart_.states.size();
    const std::size_t events = chart_.event_prefixes.size();
    shortcuts_.event_columns =
        nodes * events <= max_event_moves ? static_cast<std::uint32_t>(events) : 0;
    shortcuts_.on_event.resize(nodes * shortcuts_.event_columns);
    shortcuts_.choices.push_back(&ask_the_step);
    shortcuts_.acts_in_batches = can_act_in_batches(chart_);
    shortcuts_.first_choice.resize(nodes);
    shortcuts_.wake_clauses.assign(nodes, {Clause{}});

    // Nothing happens in a lane without a leaf.
    const Move& idle = shortcuts_.polled_moves.emplace_front(mover_.answer({}, {}));
    std::fill_n(shortcuts_.on_event.begin(), shortcuts_.event_columns, idle);
    shortcuts_.first_choice[root] = 1;
    shortcuts_.choices.push_back(&idle);
    shortcuts_.wake_clauses[root].clear();
    if (nodes > 1) shortcuts_.start = mover_.start();

    each_leaf([&] { rehearse_update(); });
    each_leaf([&] { rehearse_events(); });
    pack_terms();
    note_ignored_events();
  }

 private:
  template <class Rehearse>
  void each_leaf(const Rehearse& rehearse) {
    for (std::size_t node = 1; node < chart_.states.size() && has_budget(); ++node) {
      if (!chart_.states[node].is_leaf()) continue;
      leaf_ = static_cast<Node>(node);
      agent_ = &mover_.stand_at(leaf_);
      search_cost_ = 0;
      each_up_to(root, [&](const Vertex& state) {
        search_cost_ += 1 + state.edges.size() + state.any_state_edges.size();
      });
      search_cost_ += chart_.states[root].edges.size() + chart_.states[root].any_state_edges.size();
      rehearse();
    }
  }

  /// The leaf and its ancestors beneath `top`.
  template <class Visit>
  void each_up_to(Node top, const Visit& visit) const {
    for (Node node = leaf_; node != top; node = chart_.states[node].parent)
      visit(chart_.states[node]);
  }

  [[nodiscard]] bool has_budget() const { return spent_ + mover_.work_done() < budget_; }

  template <class IsEnabled, class MayLeave>
  Finding find(Trigger trigger, const IsEnabled& is_enabled, const MayLeave& may_leave) {
    spent_ += search_cost_;
    if (chart_.states[leaf_].is_top_final()) return {};
    StandIn judge(is_enabled, may_leave);
    return search(*agent_, leaf_, trigger, judge);
  }

  /// Whether leaving all beneath `domain` leaves only the leaf and its ancestors.
  [[nodiscard]] bool is_alone_beneath(Node domain) const {
    bool is_alone = true;
    each_up_to(domain, [&](const Vertex& state) { is_alone &= state.shape != Shape::parallel; });
    return is_alone;
  }

  void rehearse_events() {
    for (std::size_t event = 0; event < shortcuts_.event_columns && has_budget(); ++event) {
      bool is_certain = true;
      const auto is_enabled = [&](const Edge& edge) {
        is_certain &= edge.guard == no_expr && edge.timer == no_timer;
        return true;
      };
      const auto may_leave = [&](Node domain) {
        each_up_to(domain, [&](const Vertex& state) { is_certain &= state.exit_when == no_expr; });
        return true;
      };
      const Finding finding =
          find({Trigger::Kind::event, id_at<EventId>(event)}, is_enabled, may_leave);
      if (!is_certain) continue;
      shortcuts_.on_event[leaf_ * std::size_t{shortcuts_.event_columns} + event] =
          mover_.answer(finding, chart_.event_name(id_at<EventId>(event)));
    }
  }

  void rehearse_update() {
    const Scope scope = chart_.states[leaf_].scope;
    std::vector<Clause> clauses;
    const Guards polled = read_guards({Trigger::Kind::polled}, clauses);
    if (scope.immediate) read_guards({Trigger::Kind::immediate}, clauses);
    if (!has_budget()) return;
    if (!scope.update_actions || shortcuts_.acts_in_batches)
      shortcuts_.wake_clauses[leaf_] = std::move(clauses);
    tabulate(polled);
  }

  /// In the order of the search.
  using Guards = std::vector<std::pair<const Edge*, Logic>>;

  /// The guards that the search can come to. Those that can matter add to `clauses`.
  Guards read_guards(Trigger trigger, std::vector<Clause>& clauses) {
    Guards guards;
    const auto consent = [](Node) { return true; };
    find(
        trigger,
        [&](const Edge& edge) {
          const auto [known, is_new] = logic_.try_emplace(&edge);
          if (is_new) known->second = reader_.read(edge);
          guards.emplace_back(&edge, reader_.at_leaf(known->second, leaf_));
          return false;
        },
        consent);

    for (const auto& [edge, logic] : guards) {
      if (!has_budget()) break;
      spent_ += size_of(logic);
      // One that holds is never taken, even with no other enabled.
      const auto only_this = [wanted = edge](const Edge& other) { return &other == wanted; };
      if (edge->any && !contains_effect(logic) && !find(trigger, only_this, consent).candidate)
        continue;
      for (Clause& clause : reader_.wake_clauses(logic, trigger.kind == Trigger::Kind::immediate)) {
        clauses.push_back(std::move(clause));
      }
    }
    return guards;
  }

  using Choices = std::map<const Edge*, const Move*>;

  /// Gives the leaf a choice for each way in which its atoms can turn out.
  void tabulate(const Guards& guards) {
    std::vector<Atom>& atoms = atoms_[leaf_];
    for (const auto& guard : guards) collect_atoms(guard.second, atoms);
    std::map<const Vertex*, Logic> exit_conditions;
    each_up_to(root, [&](const Vertex& state) {
      if (state.exit_when == no_expr || guards.empty()) return;
      exit_conditions[&state] = reader_.at_leaf(
          reader_.read(state.exit_when, static_cast<Node>(&state - chart_.states.data())), leaf_);
      collect_atoms(exit_conditions[&state], atoms);
    });

    const std::size_t count = std::size_t{1} << atoms.size();
    const std::size_t first = shortcuts_.choices.size();
    shortcuts_.first_choice[leaf_] = static_cast<std::uint32_t>(first);
    shortcuts_.choices.resize(first + count, &ask_the_step);
    spent_ += count;

    Choices choices;
    std::vector<bool> is_done(count);
    for (std::size_t results = 0; results < count && has_budget(); ++results) {
      if (is_done[results]) continue;
      Supposition supposed{atoms, results};
      auto next_guard = guards.begin();
      const auto is_enabled = [&](const Edge& edge) {
        while (next_guard->first != &edge) ++next_guard;
        return supposed.evaluate(next_guard->second);
      };
      const auto may_leave = [&](Node domain) {
        supposed.is_enough &= is_alone_beneath(domain);
        bool consents = true;
        each_up_to(domain, [&](const Vertex& state) {
          if (consents && state.exit_when != no_expr)
            consents = supposed.evaluate(exit_conditions[&state]);
        });
        return consents;
      };
      const Finding finding = find({Trigger::Kind::polled}, is_enabled, may_leave);
      const Move* choice = supposed.is_enough ? choice_for(finding, choices) : &ask_the_step;

      // The atoms that the search never came to make no difference.
      const std::size_t unread = (count - 1) & ~supposed.consulted;
      for (std::size_t others = unread;; others = (others - 1) & unread) {
        const std::size_t same = (results & supposed.consulted) | others;
        shortcuts_.choices[first + same] = choice;
        is_done[same] = true;
        if (others == 0) break;
      }
    }
  }

  const Move* choice_for(const Finding& finding, Choices& known) {
    const Move*& choice = known[finding.candidate ? finding.candidate->edge : nullptr];
    if (choice == nullptr)
      choice = &shortcuts_.polled_moves.emplace_front(mover_.answer(finding, {}));
    return choice;
  }

  void note_ignored_events() {
    std::vector<std::uint64_t>& ignored = shortcuts_.ignored_events;
    ignored.resize(chart_.states.size());
    for (std::size_t node = 0; node < ignored.size(); ++node) {
      for (std::size_t event = 0; event < std::min(shortcuts_.event_columns, 64U); ++event) {
        const Move& move = shortcuts_.row(static_cast<Node>(node))[event];
        if (move.kind == Move::Kind::stay && move.is_plain)
          ignored[node] |= std::uint64_t{1} << event;
      }
    }
  }

  void pack_terms() {
    for (const std::vector<Atom>& atoms : atoms_) {
      shortcuts_.terms_per_node = std::max(shortcuts_.terms_per_node, atoms.size());
    }
    for (const std::vector<Atom>& atoms : atoms_) {
      for (const Atom& atom : atoms) shortcuts_.terms.push_back(term_of(atom));
      shortcuts_.reads_beyond_words.push_back(std::ranges::any_of(atoms, [&](const Atom& atom) {
        return shortcuts_.sources[atom.source].kind > Source::Kind::timer;
      }));
      shortcuts_.terms.resize(shortcuts_.terms.size() + shortcuts_.terms_per_node - atoms.size());
    }
  }

  [[nodiscard]] Term term_of(const Atom& atom) const {
    const Source source = shortcuts_.sources[atom.source];
    const auto low = static_cast<std::uint64_t>(atom.low);
    Term term{low, static_cast<std::uint64_t>(atom.high) - low, atom.source};
    if (source.kind == Source::Kind::timer) term.word = source.index;
    if (source.kind == Source::Kind::variable) {
      term.word = Agent::word_of(chart_, id_at<VariableId>(source.index));
    }
    return term;
  }

  CompiledChart& chart_;
  Shortcuts& shortcuts_;
  Derivations derived_;
  LogicReader reader_;
  MoveMaker mover_;
  std::map<const Edge*, Logic> logic_;
  std::vector<std::vector<Atom>> atoms_;  // By node.

  const Agent* agent_ = nullptr;
  Node leaf_ = root;
  std::size_t search_cost_ = 0;
  std::size_t spent_ = 0;
  std::size_t budget_;
};

}  // namespace

void rehearse(CompiledChart& chart) { Rehearsal(chart).run(); }

}  // namespace fsm::detail
