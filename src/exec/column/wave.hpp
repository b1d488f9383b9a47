#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "columns/batch.hpp"
#include "rules/progress.hpp"

namespace fsm::detail {

/// An agent that the column executor is stepping.
struct WaveMember {
  Progress progress;
  Ticks clock = 0;
  Trigger trigger;  ///< Of its next microstep.
  std::uint32_t index = 0;

  /// Its first microstep, which began settled, has left nothing to follow it.
  [[nodiscard]] bool has_no_sequel() const noexcept {
    return progress.internal.empty() && progress.external.empty() && progress.spent == nullptr &&
           trigger.kind != Trigger::Kind::immediate;
  }
};

/// The agents that take their microsteps together: at most range_size.
class Wave {
 public:
  Wave(std::size_t capacity, std::size_t lanes) : capacity_(capacity), lanes_(lanes) {}

  [[nodiscard]] std::span<WaveMember> members() noexcept { return {members_.data(), size_}; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  void clear() noexcept { size_ = 0; }

  [[nodiscard]] bool contains(std::uint32_t index) const noexcept {
    return !empty() && place_of(index) < size_ && members_[place_of(index)].index == index;
  }
  /// With nothing queued, at the beginning of a macrostep without an event.
  WaveMember& add(const CompiledChart& chart, std::uint32_t index, Ticks clock, Trigger trigger) {
    reserve(size_ + 1);
    places_[index] = static_cast<std::uint16_t>(size_);
    WaveMember& member = members_[size_++];
    member = {{.moment = clock}, clock, trigger, index};
    member.progress.begin_macrostep(chart, {});
    return member;
  }
  void reserve(std::size_t count) {
    if (count <= members_.size()) return;
    if (!places_) places_ = Column<std::uint16_t>(capacity_);
    moves_.resize(2 * count * lanes_);
    members_.resize(2 * count);
  }

  void prefetch(std::uint32_t index) const noexcept {
    if (places_) hwy::Prefetch(&places_[index]);
  }
  [[nodiscard]] std::size_t place_of(std::uint32_t index) const noexcept { return places_[index]; }
  [[nodiscard]] WaveMember& operator[](std::uint32_t index) noexcept {
    return members_[place_of(index)];
  }
  /// For each lane, how far the decision of the member's next microstep has got.
  [[nodiscard]] std::span<const Move*> moves_of(std::uint32_t index) noexcept {
    return {moves_.data() + place_of(index) * lanes_, lanes_};
  }

 private:
  std::size_t capacity_;
  std::size_t lanes_;
  Column<std::uint16_t> places_;  // By index.
  std::vector<WaveMember> members_;
  std::vector<const Move*> moves_;
  std::size_t size_ = 0;
};

/// Sorts agents into groups by their moves.
class MoveGroups {
 public:
  struct Group {
    const Move* move;
    std::span<std::uint32_t> agents;
  };

  /// Makes room for so many agents in all the groups to come.
  void begin(std::size_t agents) {
    groups_.clear();
    used_ = 0;
    if (agents_.size() < agents) agents_.resize(2 * agents);
  }

  /// Adds a group for each wanted move that the agents have in this lane.
  template <class IsWanted>
  void add(std::span<const std::uint32_t> agents, Wave& wave, std::size_t lane,
           const IsWanted& is_wanted) {
    const std::size_t first = groups_.size();
    for (const std::uint32_t index : agents) {
      const Move* move = wave.moves_of(index)[lane];
      if (!is_wanted(*move)) continue;
      if (move->number >= counts_.size()) counts_.resize(2 * std::size_t{move->number} + 1);
      if (counts_[move->number] == 0) groups_.push_back({move, {}});
      ++counts_[move->number];
    }
    if (groups_.size() == first) return;
    for (Group& group : std::span(groups_).subspan(first)) {
      std::uint32_t& count = counts_[group.move->number];
      group.agents = {&agents_[used_], count};
      used_ += std::exchange(count, used_);
    }
    for (const std::uint32_t index : agents) {
      const Move* move = wave.moves_of(index)[lane];
      if (is_wanted(*move)) agents_[counts_[move->number]++] = index;
    }
    for (const Group& group : std::span(groups_).subspan(first)) counts_[group.move->number] = 0;
  }

  [[nodiscard]] std::span<const Group> groups() const noexcept { return groups_; }
  /// After an exception.
  void reset() noexcept { std::ranges::fill(counts_, 0); }

 private:
  std::vector<std::uint32_t> counts_;  // By the move's number; all 0 between calls.
  std::vector<Group> groups_;
  std::vector<std::uint32_t> agents_;
  std::uint32_t used_ = 0;
};

}  // namespace fsm::detail
