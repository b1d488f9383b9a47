#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "crowd/batch_evaluator.hpp"
#include "crowd/grouping.hpp"
#include "crowd/reports.hpp"
#include "crowd/roster.hpp"

namespace fsm::detail {

/// The arithmetic of an update, done state by state for a chunk of agents: their update actions,
/// and the derived values that their guards compare.
class BatchWorker {
 public:
  BatchWorker(const CompiledChart& chart, const Roster& roster, Columns& columns,
              const Kernels& kernels, Reports& reports, const std::optional<Sieve>& sieve);

  /// For a chart that acts in batches. `clock` is that at the end of the update.
  void act(Batch chunk, Ticks clock, double dt);
  void derive(Batch chunk, Ticks clock, double dt);
  /// In place of `derive`: fills the planes of the sieve's numbers.
  void compare(const Sieve& sieve, Batch chunk, Ticks clock, double dt);

 private:
  /// The two lists that one level of `if` splits its agents into, or that a failure leaves.
  struct Lists {
    std::array<std::uint32_t, Batch::max_size> taken;
    std::array<std::uint32_t, Batch::max_size> rest;
    std::array<std::uint32_t, Batch::max_size> alive;
  };

  void compare(const Sieve::Number& number, Batch block, std::uint64_t* planes);
  void run(const Routine& routine, Batch batch, std::size_t depth);
  void assign(const Command::Assign& assign, int line, Batch batch);
  void branch(const Command::If& choice, Batch batch, std::size_t depth);
  void report(ActionId action, Batch batch);
  [[nodiscard]] Batch without_failed(Batch batch, std::size_t depth);

  const CompiledChart& chart_;
  const Roster& roster_;
  Columns& columns_;
  const Kernels& kernels_;
  Reports& reports_;
  std::vector<Node> acting_states_;
  BatchEvaluator evaluator_;
  Grouping actors_;
  Grouping derivers_;
  std::vector<Lists> lists_;  // By depth.
  Node state_ = root;
  std::vector<std::uint32_t> failed_;  // In the routine that is running, in ascending order.
};

}  // namespace fsm::detail
