#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "exec/column/evaluator.hpp"
#include "exec/column/single_stepper.hpp"
#include "exec/column/wave.hpp"

namespace fsm::detail {

/// Agents by index. Whatever is given a list may reorder it.
using List = std::span<std::uint32_t>;
using Indices = std::span<const std::uint32_t>;

/// Brings those that pass to the front, without a branch, and counts them.
template <class Test>
std::size_t keep_first(List agents, const Test& passes) {
  std::size_t count = 0;
  for (std::uint32_t& place : agents) {
    const std::uint32_t index = place;
    place = agents[count];
    agents[count] = index;
    count += static_cast<std::size_t>(passes(index));
  }
  return count;
}

/// Runs guards and statements for many agents, each instruction for all before the next.
/// Arithmetic is done in vectors; the rest, and every failure, by rules/statements.hpp for each.
class ColumnActions {
 public:
  ColumnActions(CrowdState& crowd, SingleStepper& single, Wave& wave, ColumnEvaluator& evaluator);

  // For members of the wave, or others as the evaluator has been told. In a crowd no expression
  // can fail, since only the host's guards do.

  /// Brings those of whom it is true to the front, and counts them.
  [[nodiscard]] std::size_t test(Expr guard, List agents);
  /// Those that are no members become so only if they have something to settle.
  void run(const Routine& routine, Node state, Batch agents);
  /// Writes each agent's value.
  void measure(Expr expression, List agents, double* values);
  void draw_delay(const Edge& edge, Indices agents);
  void complete(const Vertex& final_state, List agents);

  /// A microstep must not be left half done, so running out of memory in one waits for this.
  template <class Task>
  void defer_failure(const Task& task) noexcept {
    try {
      task();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  void throw_deferred() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, {}));
  }
  void forget_deferred() noexcept { failure_ = nullptr; }

 private:
  /// The lists that one level of a routine sorts its agents into.
  struct Lists {
    std::array<std::uint32_t, Batch::max_size> unfailed;
    std::array<std::uint32_t, Batch::max_size> branching;
  };

  /// Makes the agent a member if it is none, as one that has something to settle.
  [[nodiscard]] WaveMember& member_for(std::uint32_t index);
  /// Does `task(context, outbox)` for one agent. If it fails, that is noted and the result is
  /// false.
  template <class Task>
  bool attempt(std::uint32_t index, Node state, const Task& task) noexcept;
  void run_block(const Routine& routine, Batch agents, std::size_t depth);
  void assign(const Command& command, Batch agents);
  void branch(const Command::If& choice, Batch agents, std::size_t depth);
  /// Writes the rows of a call or of an event for the host, and says whether it was one of those
  /// with only eager values.
  bool report(const Command& command, Batch agents, bool& has_begun);
  template <class Row, class Id>
  bool report(ValuedRows<Row>& rows, Id subject, const std::vector<Command::Output>& outputs,
              Batch agents, bool& has_begun);
  [[nodiscard]] Batch without_failed(Batch agents, std::size_t depth);
  /// Seats the agent.
  [[nodiscard]] Context context_of(std::uint32_t index, Ticks clock, const Change& change) noexcept;
  /// For an expression that is not eager.
  [[nodiscard]] double evaluate_alone(Expr expression, std::uint32_t index);
  /// For an eager guard: visits the positions of those of whom it is true.
  template <class Visit>
  void each_passing(Expr guard, Batch agents, const Visit& visit);

  CrowdState& crowd_;
  SingleStepper& single_;
  Wave& wave_;
  ColumnEvaluator& evaluator_;
  std::vector<Lists> lists_;           // By depth.
  std::vector<std::uint32_t> failed_;  // In the routine that is running.
  Node state_ = root;
  std::exception_ptr failure_;
};

}  // namespace fsm::detail
