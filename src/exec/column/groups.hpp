#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace fsm::detail {

/// Sorts agents into groups by the program that each is to run. Programs have small `number`s.
template <class Program>
class Groups {
 public:
  struct Group {
    const Program* program;
    std::span<std::uint32_t> agents;
  };

  /// After this, grouping no more of each allocates nothing.
  void reserve(std::size_t agents, std::size_t programs = 0) {
    if (agents_.size() < agents) agents_.resize(2 * agents);
    if (counts_.size() < programs) counts_.resize(programs);
    groups_.reserve(programs);
  }
  /// Makes room for so many agents in all the groups to come.
  void begin(std::size_t agents) {
    groups_.clear();
    used_ = 0;
    reserve(agents);
  }

  /// `each(take)` calls `take(agent, program)` for those to add. It is called twice.
  template <class Each>
  void add(const Each& each) {
    const std::size_t first = groups_.size();
    each([&](std::uint32_t, const Program& program) {
      if (program.number >= counts_.size()) counts_.resize(2 * std::size_t{program.number} + 1);
      if (counts_[program.number] == 0) groups_.push_back({&program, {}});
      ++counts_[program.number];
    });
    const std::span<Group> added = std::span(groups_).subspan(first);
    if (added.empty()) return;
    for (Group& group : added) {
      std::uint32_t& count = counts_[group.program->number];
      group.agents = {&agents_[used_], count};
      used_ += std::exchange(count, used_);
    }
    each([sorted = agents_.data(), next = counts_.data()](std::uint32_t agent,
                                                          const Program& program) {
      sorted[next[program.number]++] = agent;
    });
    for (const Group& group : added) counts_[group.program->number] = 0;
  }

  [[nodiscard]] std::span<const Group> groups() const noexcept { return groups_; }
  /// Those of all groups, in order.
  [[nodiscard]] std::span<std::uint32_t> agents() noexcept { return {agents_.data(), used_}; }
  /// After an exception.
  void reset() noexcept { std::ranges::fill(counts_, 0); }

 private:
  std::vector<std::uint32_t> counts_;  // By the program's number; all 0 between calls.
  std::vector<Group> groups_;
  std::vector<std::uint32_t> agents_;
  std::uint32_t used_ = 0;
};

}  // namespace fsm::detail
