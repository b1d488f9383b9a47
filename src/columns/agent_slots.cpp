#include "columns/agent_slots.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace fsm::detail {

void IndexSet::clear() noexcept {
  if (size_ > 0) std::ranges::fill(groups_, 0);
  size_ = 0;
}

void IndexSet::assign(const std::byte* bits, std::uint32_t count) noexcept {
  clear();
  std::copy_n(bits, group_count(count) * sizeof(std::uint64_t),
              reinterpret_cast<std::byte*>(groups_.data()));
  if (count % group_size != 0) groups_[count / group_size] &= bit(count) - 1;
  for (std::size_t group = 0; group < group_count(count); ++group) {
    // Most groups are full, and counting bits is slow on the oldest processors.
    size_ += ~groups_[group] == 0 ? group_size : std::popcount(groups_[group]);
  }
}

void IndexSet::fill(std::uint32_t count) noexcept {
  std::fill_n(groups_.begin(), count / group_size, ~std::uint64_t{0});
  if (count % group_size != 0) groups_[count / group_size] = bit(count) - 1;
  size_ = count;
}

std::uint32_t IndexSet::first_missing(std::uint32_t start) const noexcept {
  std::size_t group = start / group_size;
  std::uint64_t present = groups_[group] | (bit(start) - 1);
  while (present == ~std::uint64_t{0}) present = groups_[++group];
  return static_cast<std::uint32_t>(group * group_size + std::countr_one(present));
}

AgentSlots::AgentSlots(std::uint32_t size, std::uint32_t capacity, std::uint32_t first_agent)
    : capacity_(capacity),
      first_agent_(first_agent),
      end_(size),
      lowest_free_(size),
      living_(capacity),
      taken_(capacity),
      generations_(capacity) {
  living_.fill(size);
  taken_.fill(size);
}

AgentId* AgentSlots::write_ids(std::span<const std::uint32_t> indices,
                               AgentId* out) const noexcept {
  if (has_generations_) return std::transform(indices.begin(), indices.end(), out, ids());
  // With nothing to look up, this loop is vectorised.
  return std::transform(
      indices.begin(), indices.end(), out,
      [first = first_agent_](std::uint32_t index) { return AgentId{first + index}; });
}

void AgentSlots::check_room(std::size_t count) const {
  if (count > capacity_ - taken_.size()) {
    fail(ErrorCode::limit,
         "the crowd is full: {} more do not fit beside its {} agents; its capacity is {}", count,
         living_.size(), capacity_);
  }
}

std::uint32_t AgentSlots::add() noexcept {
  const std::uint32_t index = taken_.first_missing(lowest_free_);
  taken_.insert(index);
  living_.insert(index);
  lowest_free_ = index + 1;
  end_ = std::max(end_, index + 1);
  return index;
}

void AgentSlots::undo_add(std::uint32_t index) noexcept {
  living_.erase(index);
  taken_.erase(index);
  lowest_free_ = std::min(lowest_free_, index);
}

void AgentSlots::remove(std::uint32_t index) noexcept {
  has_generations_ = true;
  if (++generations_[index] == last_generation) {
    living_.erase(index);
  } else {
    undo_add(index);
  }
}

void AgentSlots::assign(const std::byte* living, const std::byte* generations, std::uint32_t end,
                        std::uint32_t first_agent) noexcept {
  std::copy_n(generations, end * sizeof(std::uint32_t),
              reinterpret_cast<std::byte*>(generations_.data()));
  if (end < end_) std::fill(&generations_[end], &generations_[end_], 0);
  living_.assign(living, end);
  taken_.assign(living, end);
  living_.each_missing(0, end, [&](std::uint32_t index) {
    if (generations_[index] == last_generation) taken_.insert(index);
  });
  has_generations_ = true;
  first_agent_ = first_agent;
  end_ = end;
  lowest_free_ = 0;
}

bool AgentSlots::contains_all(std::span<const AgentId> agents) const noexcept {
  if (has_generations_ || living_.size() != end_ || end_ == 0)
    return std::ranges::all_of(agents, [&](AgentId agent) { return contains(agent); });
  // The ids are one range. With signs in place of comparisons, this loop is vectorised.
  const AgentId first = first_agent_;
  const AgentId last = first + end_ - 1;
  std::uint64_t signs = 0;
  for (const AgentId agent : agents) signs |= (agent - first) | (last - agent);
  return signs >> 63U == 0;
}

void AgentSlots::throw_stale(std::span<const AgentId> agents) const {
  if (agents.size() == 1) throw_stale(agents[0]);
  for (std::size_t i = 0; i < agents.size(); ++i)
    for_element("agents", i, [&] { return index(agents[i]); });
}

void AgentSlots::throw_stale(AgentId agent) const {
  const std::uint32_t index = unchecked_index(agent);
  if (index < end_ && agent >> 32 < generations_[index]) {
    fail(ErrorCode::stale_agent, "agent {} was despawned", agent);
  }
  fail(ErrorCode::stale_agent, "the crowd has no agent {}", agent);
}

}  // namespace fsm::detail
