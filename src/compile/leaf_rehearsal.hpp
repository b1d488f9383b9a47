#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "compile/derivations.hpp"
#include "compile/logic.hpp"
#include "compile/move_maker.hpp"
#include "step/search.hpp"

namespace fsm::detail {

/// A move for each way in which some atoms can turn out; their results are the bits of its
/// position.
struct Decision {
  Node leaf = root;
  std::vector<Atom> atoms{};
  std::vector<const Move*> choices{&ask_the_step};
};

/// Runs the step's search on one leaf at a time, with made-up answers for the guards.
class LeafRehearsal {
 public:
  explicit LeafRehearsal(CompiledChart& chart);

  /// Once it has none, the answers below say to ask the step.
  [[nodiscard]] bool has_budget() const noexcept { return spent_ + mover_.work_done() < budget_; }

  [[nodiscard]] Move start() { return mover_.start(); }
  void stand_at(Node leaf);
  [[nodiscard]] const Move* round_trip() { return mover_.round_trip(); }
  [[nodiscard]] Decision decide(Trigger trigger);
  /// One is true whenever a polled or an immediate transition may be taken.
  [[nodiscard]] std::vector<Clause> wake_clauses();

 private:
  /// In the order of the search.
  using Guards = std::vector<std::pair<const Edge*, Logic>>;
  using ExitConditions = std::map<Node, Logic>;

  template <class IsEnabled, class MayLeave>
  Finding find(Trigger trigger, const IsEnabled& is_enabled, const MayLeave& may_leave);
  template <class Visit>
  void each_up_to(Node top, const Visit& visit) const;
  template <class Read>
  [[nodiscard]] Logic inherit(const void* owner, const Read& read);
  [[nodiscard]] Guards read_guards(Trigger trigger);
  [[nodiscard]] ExitConditions read_exit_conditions();
  void collect_atoms(const Logic& logic, Trigger trigger, std::vector<Atom>& atoms) const;
  [[nodiscard]] const Move* choice_for(const Finding& finding, Trigger trigger,
                                       std::map<const Edge*, const Move*>& known);

  CompiledChart& chart_;
  Derivations derived_;
  LogicReader reader_;
  MoveMaker mover_;
  std::map<const void*, std::pair<Logic, std::size_t>> logic_;  // With its size.

  const Agent* agent_ = nullptr;
  Node leaf_ = root;
  const Move* ignored_ = nullptr;  // The leaf's answer to any event that it ignores.
  std::size_t inherited_ = 0;      // The size of the logic since `read_guards` began.
  std::size_t search_cost_ = 0;
  std::size_t spent_ = 0;
  std::size_t budget_;
};

}  // namespace fsm::detail
