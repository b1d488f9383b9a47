#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/derivations.hpp"
#include "compile/logic.hpp"
#include "compile/moves.hpp"
#include "rules/search.hpp"

namespace fsm::detail {

/// A move for each way in which some atoms can turn out; their results are the bits of its
/// position.
struct Decision {
  std::vector<Atom> atoms{};
  std::vector<const Move*> choices{&search_the_chart};
};

/// Compiles what one leaf does for one trigger, by running the step's own search there with made-up
/// answers for the guards.
class DecisionCompiler {
 public:
  explicit DecisionCompiler(CompiledChart& chart);

  /// The work is kept in proportion to the chart. Past that, decisions say to search.
  [[nodiscard]] bool has_budget() const noexcept { return spent_ + moves_.work_done() < budget_; }
  [[nodiscard]] MoveCompiler& moves() noexcept { return moves_; }

  void stand_at(Node leaf);
  [[nodiscard]] Decision decide(Trigger trigger);

  // These are about the last decision.

  /// One is true whenever it does anything but stay, apart from its quiet draws.
  [[nodiscard]] std::vector<Clause> wake_clauses();
  /// One is true whenever trying its guards has an effect.
  [[nodiscard]] std::vector<Clause> effect_clauses();
  /// One is true whenever one of its delays is over.
  [[nodiscard]] std::vector<Clause> timeout_clauses();
  [[nodiscard]] std::size_t quiet_draws() const;
  [[nodiscard]] std::size_t drawing_lane() const noexcept { return derived_.drawing_lane(); }

 private:
  /// A rule, and what is known of it while it is compiled.
  struct Draft {
    Rule rule;
    Logic guard;
    bool holds = false;
    std::size_t after_holding = 0;
  };

  template <class IsEnabled>
  Finding find(Trigger trigger, const IsEnabled& is_enabled);
  /// Gives the first edge for which there can be no rule.
  [[nodiscard]] const Edge* draft_rules(Trigger trigger);
  [[nodiscard]] bool complete(Draft& draft, Trigger trigger);
  [[nodiscard]] bool is_any_pop_alike(const Edge& pop) const;
  [[nodiscard]] bool may_defer(Trigger trigger) const;
  [[nodiscard]] Logic inherit(const void* owner, const Edge* edge, Node state);
  [[nodiscard]] const Move* entry_to(std::size_t position);
  [[nodiscard]] Decision tabulate();

  CompiledChart& chart_;
  Derivations derived_;
  LogicReader reader_;
  MoveCompiler moves_;
  std::map<const void*, std::pair<Logic, std::size_t>> logic_;  // With its size.

  const Agent* agent_ = nullptr;
  Node leaf_ = root;
  std::vector<Draft> drafts_;
  bool is_searched_ = false;          // Some rule cannot tell all that the search does.
  bool is_drafted_ = false;           // If not, `drafts_` may lack rules.
  std::vector<const Move*> entries_;  // By position in `drafts_`, once the rules are kept.
  std::size_t first_rule_ = 0;
  std::size_t search_cost_ = 0;
  std::size_t spent_ = 0;
  std::size_t budget_;
};

}  // namespace fsm::detail
