#pragma once

#include <fsm/event.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "rules/event_store.hpp"
#include "rules/variable_column.hpp"
#include "support/ids.hpp"
#include "support/small_count.hpp"
#include "support/time.hpp"

namespace fsm::detail {

/// All that decides one machine's future. An FSMSystem's has memory of its own; a crowd has one
/// that it seats on an agent's places in its columns.
class Agent {
 public:
  /// Not started, with every variable 0. It can have more variables than its chart, while edits
  /// wait to be compiled.
  Agent(const CompiledChart& chart, std::size_t variable_count);
  /// For columns that are `stride` apart, and have only the timers that the chart reads.
  Agent(const CompiledChart& chart, const VariableColumn* variables, std::size_t stride) noexcept;
  /// `nodes` and `timers` are the agent's places in the first column of each.
  void seat(std::uint32_t index, Node* nodes, Ticks* timers) noexcept {
    index_ = index;
    nodes_ = nodes;
    words_ = timers;
  }
  [[nodiscard]] std::uint32_t index() const noexcept { return index_; }

  /// Takes all but the events that are pending from an agent of the same chart.
  void copy(const Agent& other) noexcept;
  /// Makes its states, histories and timers those of a new one.
  void clear() noexcept;

  [[nodiscard]] const CompiledChart& chart() const noexcept { return *chart_; }

  /// A lane or, from lane_count on, a node of the history records.
  [[nodiscard]] Node& node(std::size_t place) const noexcept { return nodes_[place * stride_]; }
  [[nodiscard]] Ticks timer(Timer timer) const noexcept {
    return words_[std::size_t{timer} * stride_];
  }
  /// A crowd has only the timers that the chart reads.
  [[nodiscard]] bool keeps(Timer timer) const noexcept { return timer < kept_timers(); }
  void set_timer(Timer timer, Ticks moment) noexcept {
    if (keeps(timer)) words_[std::size_t{timer} * stride_] = moment;
  }
  /// When the edge's delay runs out.
  [[nodiscard]] Ticks due(const Edge& edge) const noexcept {
    return edge.timer != no_timer ? later(timer(edge.timer), edge.delay) : long_ago;
  }
  [[nodiscard]] double value(VariableId variable) const noexcept {
    if (columns_ != nullptr) return columns_[index_of(variable)].get(index_);
    return std::bit_cast<double>(words_[word_of(*chart_, variable)]);
  }
  /// `value` must be one that the variable's type can hold.
  void set_value(VariableId variable, double value) noexcept {
    if (columns_ != nullptr) return columns_[index_of(variable)].set(index_, value);
    words_[word_of(*chart_, variable)] = std::bit_cast<std::int64_t>(value);
  }
  /// Remembers the lanes of a state that has a history.
  void record_history(const Vertex& state) const noexcept {
    for (std::size_t i = 0; i < state.lane_count; ++i)
      node(chart_->lane_count + state.record + i) = node(state.lane + i);
  }

  // These are for an agent with memory of its own.

  /// Timers, the spare timer, then the bits of each variable.
  [[nodiscard]] std::int64_t* words() const noexcept { return words_; }
  [[nodiscard]] static std::uint32_t word_of(const CompiledChart& chart,
                                             VariableId variable) noexcept {
    return chart.timer_count + 1 + static_cast<std::uint32_t>(variable);
  }

  [[nodiscard]] Ticks& own_timer(Timer timer) const noexcept { return words_[timer]; }
  [[nodiscard]] std::size_t variable_count() const noexcept { return variable_count_; }
  /// Makes room for at least this many variables.
  void reserve_variables(std::size_t count);

  [[nodiscard]] std::span<Node> lanes() noexcept { return {nodes_, chart_->lane_count}; }
  [[nodiscard]] std::span<const Node> lanes() const noexcept {
    return {nodes_, chart_->lane_count};
  }
  /// The lanes, then all history records.
  [[nodiscard]] std::span<Node> nodes() const noexcept {
    return {nodes_, chart_->lane_count + chart_->record_size};
  }
  /// A state's lanes as they were when it was last left; all root if it never was.
  [[nodiscard]] std::span<Node> record(const Vertex& state) const noexcept {
    return {nodes_ + chart_->lane_count + state.record, state.lane_count};
  }
  /// How a decision would turn out at that time. Up to `Unrolled` terms get code of their own.
  template <std::size_t Unrolled = 0>
  [[nodiscard]] const Move& decide_at(const Decisions& decisions, std::size_t decision,
                                      Ticks time) const noexcept {
    const auto key = [words = words_, time](const Term& term) { return term.key_in(words, time); };
    return with_small_count<Unrolled>(decisions.width, [&](auto width) -> const Move& {
      return decisions.choose(decision, width, key);
    });
  }

  // Questions about any agent.

  /// The first active leaf. Partway through a step it can be a parent, or root.
  [[nodiscard]] Node first_leaf() const noexcept { return *nodes_; }
  /// The same beneath an active state.
  [[nodiscard]] Node first_leaf(Node top) const noexcept { return node(chart_->states[top].lane); }
  [[nodiscard]] bool is_active(Node state) const noexcept {
    return chart_->contains(state, first_leaf(state));
  }
  [[nodiscard]] bool is_finished() const noexcept {
    return chart_->states[first_leaf()].is_top_final();
  }
  [[nodiscard]] bool is_running() const noexcept { return first_leaf() != root && !is_finished(); }
  /// Whether its active child is final or, if it is parallel, all of its regions are complete.
  [[nodiscard]] bool is_complete(Node state) const noexcept;
  [[nodiscard]] const Move& decide(const Decisions& decisions,
                                   std::size_t decision) const noexcept {
    if (columns_ == nullptr) return decide_at(decisions, decision, clock);
    return decisions.choose(decision, decisions.width, [&](const Term& term) -> std::int64_t {
      if (term.timer_mask != 0) return elapsed(timer(term.word), clock);
      const std::uint32_t variable = term.word - word_of(*chart_, VariableId{0});
      return term.word == 0 ? 0 : key_of(columns_[variable].get(index_));
    });
  }
  /// Where a move leads by comparisons and history.
  [[nodiscard]] const Move& resolved(const Move& move) const noexcept {
    const Move& compared =
        move.kind == Move::Kind::compare ? decide(chart_->programs.guarded, move.operand) : move;
    return compared.kind == Move::Kind::recall ? compared.variant(node(compared.operand))
                                               : compared;
  }
  /// Seconds; 0 if the state is not active.
  [[nodiscard]] double time_in(Node state) const noexcept {
    if (!is_active(state)) return 0;
    return seconds_for_host(elapsed(timer(chart_->states[state].timer), clock));
  }

  /// Leaving a state may then do more than its route says.
  [[nodiscard]] bool has_put_aside() const noexcept {
    return deferred != nullptr || suspended != nullptr;
  }

  [[nodiscard]] std::vector<StateName> active_leaves() const;
  [[nodiscard]] std::vector<WaitingChange> waiting_list() const;

  /// Visits the active descendants of an active state in reverse document order, while `visit`
  /// returns true. Returns whether it got to the end.
  template <class Visit>
  bool each_active_below(Node top, const Visit& visit) const {
    const std::vector<Vertex>& states = chart_->states;
    const Vertex& vertex = states[top];
    for (std::size_t lane = vertex.lane + vertex.lane_count; lane-- > vertex.lane;) {
      for (Node active = node(lane); active > top; active = states[active].lane_after_exit) {
        if (!visit(active)) return false;
      }
    }
    return true;
  }

  /// Visits the node and the vertex of each active state, in document order.
  template <class Visit>
  void each_active(const Visit& visit) const {
    // A hook that adds a variable moves the lanes, so each is read afresh.
    for (std::size_t lane = 0; lane < chart_->lane_count; ++lane) {
      const Node leaf = node(lane);
      if (leaf == root) continue;
      const Vertex& state = chart_->states[leaf];
      if (state.lane_after_exit != root) each_in_lane(state.lane_after_exit, visit);
      visit(leaf, state);
    }
  }

  Ticks clock = 0;
  std::uint64_t random = 0;
  PendingEvent* delayed = nullptr;  ///< By due time, ties in the order sent.
  PendingEvent* waiting = nullptr;
  PendingEvent* deferred = nullptr;   ///< See deferral.hpp.
  PendingEvent* suspended = nullptr;  ///< See suspension.hpp.
  Node previous = root;

 private:
  template <class Visit>
  void each_in_lane(Node node, const Visit& visit) const {
    const Vertex& state = chart_->states[node];
    if (state.lane_after_exit != root) each_in_lane(state.lane_after_exit, visit);
    visit(node, state);
  }

  [[nodiscard]] Timer kept_timers() const noexcept {
    return columns_ != nullptr ? chart_->observed_timers : chart_->timer_count;
  }
  void allocate(std::size_t variable_count);

  std::uint32_t variable_count_ = 0;
  std::uint32_t stride_ = 1;
  std::uint32_t index_ = 0;
  const VariableColumn* columns_ = nullptr;
  const CompiledChart* chart_;
  std::unique_ptr<std::byte[]> memory_;  // NOLINT(*-avoid-c-arrays): one block for both arrays.
  std::int64_t* words_ = nullptr;
  Node* nodes_ = nullptr;
};

}  // namespace fsm::detail
