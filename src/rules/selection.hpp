// The transitions that one microstep takes.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "rules/event_store.hpp"
#include "rules/search.hpp"

namespace fsm::detail {

/// What a guard or a state said.
enum class Answer : std::uint8_t { no, yes, failed };

/// One transition as it is being taken.
struct Leg {
  Candidate candidate;
  Route route{};
  Event event{};
  Ticks since = 0;  ///< The moment from which the states that it enters count their time.
};

/// Collects the candidates of the active leaves, in document order, and settles their conflicts.
/// It also remembers answers, so that leaves which share an ancestor ask each question once.
class Selection {
 public:
  explicit Selection(const CompiledChart& chart);

  void clear() noexcept;
  /// With its route, if that is known already.
  void add(const CompiledChart& chart, const Candidate& candidate, const Route* route = nullptr);
  /// Whether another leaf has come to this edge. From now on, one has.
  [[nodiscard]] bool is_repeat(const Edge& edge) noexcept {
    return std::exchange(offered_[edge.index], number_) == number_;
  }
  [[nodiscard]] std::span<Leg> legs() noexcept { return legs_; }

  template <class Ask>
  Answer remember_guard(const Edge& edge, bool waited, const Ask& ask) {
    return remember(guards_, 2 * std::size_t{edge.index} + (waited ? 1 : 0), ask);
  }
  template <class Ask>
  Answer remember_consent(Node state, const Ask& ask) {
    return remember(consents_, state, ask);
  }

 private:
  /// Four times the number of the selection in which it was given, plus the answer.
  using Memo = std::uint64_t;

  template <class Ask>
  Answer remember(std::vector<Memo>& memos, std::size_t question, const Ask& ask) {
    Memo& memo = memos[question];
    if (memo / 4 != number_) memo = 4 * number_ + static_cast<Memo>(ask());
    return static_cast<Answer>(memo % 4);
  }

  std::vector<Leg> legs_;
  std::vector<Memo> guards_;
  std::vector<Memo> consents_;
  std::vector<std::uint64_t> offered_;  // By edge: the selection that last found it.
  std::uint64_t number_ = 1;
};

}  // namespace fsm::detail
