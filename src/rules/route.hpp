// What a transition exits and enters.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "chart/graph.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

/// The domain of an any-state transition or a direct change: compound, or root.
[[nodiscard]] Node nearest_active_ancestor(const Agent& agent, Node target) noexcept;
/// Nothing for an edge without a target, unless it has something to pop.
[[nodiscard]] std::optional<Node> domain_of(const Agent& agent, const Edge& edge) noexcept;

/// Whether a direct change is pointless, since its target is active.
[[nodiscard]] bool is_there_already(const Agent& agent, Node target, Manner manner) noexcept;
/// Nothing if a direct change to this state is refused.
[[nodiscard]] std::optional<Node> domain_of_change(const Agent& agent, Node target,
                                                   Manner manner = Manner::plain) noexcept;

/// Works out routes, which view its memory until `clear`. Those of one batch must have domains that
/// do not overlap. It never allocates after it is made.
class Planner {
 public:
  /// Whether a way stops at a state that chooses, or goes on to its initial state.
  enum class Choices : bool { left_open, skipped };

  /// What is planned while this lives is forgotten with it, and all before stays valid.
  class Interlude {
   public:
    explicit Interlude(Planner& planner) noexcept
        : entries_(planner.entries_), size_(entries_.size()) {}
    Interlude(const Interlude&) = delete;
    Interlude& operator=(const Interlude&) = delete;
    ~Interlude() { entries_.resize(size_); }

   private:
    std::vector<Entry>& entries_;
    std::size_t size_;
  };

  explicit Planner(const CompiledChart& chart, Choices choices = Choices::left_open);

  void clear() noexcept;
  /// First the exits, and then, once the histories are recorded, the entries.
  void plan_exits(const Agent& agent, Node domain, Route& route);
  /// Without targets, the domain's default ones.
  void plan_entries(const Agent& agent, Node domain, std::span<const Node> targets, Route& route);
  /// In place of the entries, for a pop.
  void plan_resumption(const Agent& agent, Node domain, Route& route) const;
  /// To the child that a parent has picked or, for root, to its initial states.
  [[nodiscard]] Descent plan_descent(const Agent& agent, Node parent, Node child);
  /// Enters what an edit has added beneath an active state: a first child, or a region.
  void plan_completion(const Agent& agent, Node top, Route& route);

  /// How many histories the entries since `clear` were aimed at.
  [[nodiscard]] std::size_t histories_read() const noexcept { return histories_read_; }
  [[nodiscard]] Node first_history() const noexcept { return first_history_; }

 private:
  /// Where the way down from a compound state leads.
  struct Signpost {
    Node child = root;
    Node default_history = root;
  };

  void aim(const Agent& agent, Node target, Node domain);
  void enter(const Agent& agent, Node state);
  bool enter_children(const Agent& agent, Node state);
  void complete(const Agent& agent, Node state);
  void finish_entries(const CompiledChart& chart, std::size_t first, Route& route) const;

  std::vector<Signpost> signposts_;  // By node; all clear between calls.
  std::vector<Exit> exits_;
  std::vector<Entry> entries_;
  std::size_t histories_read_ = 0;
  Node first_history_ = root;
  Choices choices_;
};

}  // namespace fsm::detail
