#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "columns/batch.hpp"
#include "exec/column/groups.hpp"
#include "rules/progress.hpp"

namespace fsm::detail {

using MoveGroups = Groups<Move>;

/// An agent that the column executor is stepping.
struct WaveMember {
  Progress progress;
  Ticks clock = 0;
  Trigger trigger;  ///< Of its next microstep.
  std::uint32_t index = 0;
  std::uint32_t lane = 0;  ///< If only one does not stay in that microstep.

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
  /// Adds a group for each move of this kind that the agents have in the lane.
  void group(std::span<const std::uint32_t> agents, std::size_t lane, Move::Kind kind,
             MoveGroups& groups) {
    groups.add([&](const auto& take) {
      for (const std::uint32_t index : agents) {
        const Move& move = *moves_of(index)[lane];
        if (move.kind == kind) take(index, move);
      }
    });
  }

 private:
  std::size_t capacity_;
  std::size_t lanes_;
  Column<std::uint16_t> places_;  // By index.
  std::vector<WaveMember> members_;
  std::vector<const Move*> moves_;
  std::size_t size_ = 0;
};

}  // namespace fsm::detail
