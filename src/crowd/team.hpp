#pragma once

#include <fsm/crowd.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "exec/column/executor.hpp"
#include "support/float_mode.hpp"

namespace fsm::detail {

/// All that one thread needs to step some of a crowd's agents.
struct alignas(64) Worker {
  explicit Worker(CrowdMemory& memory) : state(memory) {}

  CrowdState state;
  ColumnExecutor executor{state};
  /// A bit for each index in the list that is being made; else all 0.
  Column<std::uint64_t> listed{group_count(state.slots.capacity())};
  ListedData listed_data;
};

/// Divides a pass over a crowd among the host's threads, each of which gets a range of indices.
/// The *lead* has the first range, does all that is not divided, and ends up with all the rows.
class Team {
 public:
  /// Throws Error for bad options.
  Team(CrowdMemory& memory, const CrowdOptions& options);

  [[nodiscard]] Worker& lead() noexcept { return parts_.front()->worker; }

  /// Runs `job(worker, range)` for at most `most` ranges of whole chunks that make up `all`.
  template <class Job>
  void divide(Batch all, std::size_t most, const Job& job) {
    if (most <= 1 || parts_.size() == 1) return job(lead(), all);
    run(all, most, std::cref(job));
  }
  /// After an exception.
  void abandon() noexcept;

  FloatMode host_mode = standard_floats;  ///< Of the thread that has called the crowd.

 private:
  using Job = std::function<void(Worker&, Batch)>;

  struct Part {
    explicit Part(CrowdMemory& memory) : worker(memory) {}

    Worker worker;
    Batch range;
    std::exception_ptr failure;
    std::atomic<bool> is_taken = true;
  };

  void run(Batch all, std::size_t most, Job job);
  void work(std::uint32_t first) noexcept;
  void collect(std::size_t count);

  std::vector<std::unique_ptr<Part>> parts_;
  ParallelFor parallel_for_;
  std::function<void(std::uint32_t)> task_ = [this](std::uint32_t first) { work(first); };
  Job job_;
  std::atomic<std::size_t> unfinished_ = 0;
};

}  // namespace fsm::detail
