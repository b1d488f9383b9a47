#include "crowd/roster.hpp"

#include <algorithm>
#include <limits>

#include "support/fail.hpp"

namespace fsm::detail {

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

Roster::Roster(std::uint32_t size, std::uint32_t capacity, std::uint32_t first_agent)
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

void Roster::check_room(std::size_t count) const {
  if (count > capacity_ - taken_.size()) {
    fail(ErrorCode::limit, "the crowd is full: {} more do not fit beside its {} of {} agents",
         count, living_.size(), capacity_);
  }
}

std::uint32_t Roster::add() noexcept {
  const std::uint32_t index = taken_.first_missing(lowest_free_);
  taken_.insert(index);
  living_.insert(index);
  lowest_free_ = index + 1;
  end_ = std::max(end_, index + 1);
  return index;
}

void Roster::undo_add(std::uint32_t index) noexcept {
  living_.erase(index);
  taken_.erase(index);
  lowest_free_ = std::min(lowest_free_, index);
}

void Roster::remove(std::uint32_t index) noexcept {
  if (generations_[index] == std::numeric_limits<std::uint32_t>::max()) {
    living_.erase(index);
  } else {
    ++generations_[index];
    undo_add(index);
  }
}

void Roster::throw_stale(AgentId agent) const {
  const std::uint32_t index = unchecked_index(agent);
  if (index < end_ && agent >> 32 < generations_[index]) {
    fail(ErrorCode::stale_agent, "agent {} was despawned", agent);
  }
  fail(ErrorCode::stale_agent, "the crowd has no agent {}", agent);
}

}  // namespace fsm::detail
