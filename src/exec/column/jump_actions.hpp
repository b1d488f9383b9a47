#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/events.hpp"
#include "exec/column/groups.hpp"
#include "exec/column/wave_runner.hpp"

namespace fsm::detail {

/// Runs the actions of agents that have jumped, each list of them once for all who have it. Like
/// those of an update action, the agents join the wave only if they have something to settle.
class JumpActions {
 public:
  JumpActions(CrowdState& crowd, WaveRunner& runner) noexcept : crowd_(crowd), runner_(runner) {}

  /// Where the next `count` agents may be written, and one more. `keep_until` says how many were.
  [[nodiscard]] Jumper* make_room(std::size_t count, const Events& events);
  void keep_until(const Jumper* end) noexcept {
    size_ = static_cast<std::size_t>(end - jumpers_.data());
  }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// Until all have settled. The wave must be empty.
  void run(const Events& events, const Frame& frame);
  /// Only the actions, for which `make_room` has got the memory.
  void act(const Events& events, const Frame& frame) noexcept;

 private:
  void run(const ActionList& list, Indices agents);

  CrowdState& crowd_;
  WaveRunner& runner_;
  std::vector<Jumper> jumpers_;
  std::size_t size_ = 0;
  Groups<ActionList> groups_;
  std::vector<std::uint32_t> places_;  // In the order of the groups.
  Handlers handlers_;
};

}  // namespace fsm::detail
