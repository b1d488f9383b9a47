#include "crowd/team.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <thread>
#include <utility>

#include "support/fail.hpp"

namespace fsm::detail {

Team::Team(CrowdMemory& memory, const CrowdOptions& options) : parallel_for_(options.parallel_for) {
  if (options.threads > limits::crowd_threads) {
    fail(ErrorCode::limit, "a crowd can use at most {} threads, not {}", limits::crowd_threads,
         options.threads);
  }
  if (options.threads > 1 && !parallel_for_) {
    fail(ErrorCode::invalid_argument,
         "{} threads need a parallel_for, since the library starts none of its own",
         options.threads);
  }
  const std::uint32_t count = std::min(options.threads, memory.slots.capacity() / range_size);
  while (parts_.size() < std::max(count, 1U)) parts_.push_back(std::make_unique<Part>(memory));
}

void Team::abandon() noexcept {
  for (const std::unique_ptr<Part>& part : parts_) part->worker.executor.abandon();
}

void Team::run(Batch all, std::size_t most, Job job) {
  const std::size_t chunks = (all.size + chunk_size - 1) / chunk_size;
  const std::size_t count = std::min({most, parts_.size(), chunks});
  if (count <= 1) return job(lead(), all);
  const auto offset = [&](std::size_t part) {
    return std::min(all.size, static_cast<std::uint32_t>(chunks * part / count * chunk_size));
  };
  job_ = std::move(job);
  for (std::size_t i = 0; i < count; ++i) {
    Part& part = *parts_[i];
    part.range = Batch::range(all.first + offset(i), offset(i + 1) - offset(i));
    if (i == 0) continue;
    part.worker.executor.begin_call();
    part.worker.executor.single().store().catch_up_with(lead().executor.single().store());
  }
  unfinished_ = count;
  for (std::size_t i = 0; i < count; ++i) parts_[i]->is_taken = false;

  std::exception_ptr failure;
  try {
    const FloatScope hosts(host_mode);
    parallel_for_(static_cast<std::uint32_t>(count), task_);
  } catch (...) {
    failure = std::current_exception();
  }
  // So a parallel-for that leaves out a task, or does not wait for one, does no harm.
  work(0);
  while (unfinished_ > 0) std::this_thread::yield();

  for (std::size_t i = 0; i < count; ++i) {
    if (parts_[i]->failure) failure = std::exchange(parts_[i]->failure, {});
    lead().executor.single().store().catch_up_with(parts_[i]->worker.executor.single().store());
  }
  EventStore::even_out(parts_, [](const std::unique_ptr<Part>& part) -> EventStore& {
    return part->worker.executor.single().store();
  });
  if (failure) std::rethrow_exception(failure);
  collect(count);
}

/// Does its own part, and then any whose thread has yet to come.
void Team::work(std::uint32_t first) noexcept {
  const FloatScope standard;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    Part& part = *parts_[(first + i) % parts_.size()];
    if (part.is_taken.exchange(true)) continue;
    try {
      job_(part.worker, part.range);
      if (&part == parts_.front().get()) {
        part.worker.state.reports.seal();
      } else {
        part.worker.state.reports.finish();
      }
    } catch (...) {
      part.failure = std::current_exception();
    }
    --unfinished_;
  }
}

void Team::collect(std::size_t count) {
  CrowdState& all = lead().state;
  for (std::size_t i = 1; i < count; ++i) {
    CrowdState& some = parts_[i]->worker.state;
    all.reports.append(some.reports);
    all.woken += some.woken;
    for (const Detour& detour : some.detours) all.note_detour(detour);
  }
}

}  // namespace fsm::detail
