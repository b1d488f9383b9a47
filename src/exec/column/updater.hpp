#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/group_stepper.hpp"
#include "exec/column/quiet_draws.hpp"
#include "exec/column/state_groups.hpp"
#include "exec/filter/filter.hpp"

namespace fsm::detail {

/// Takes a crowd through an update, range_size agents at a time. Each phase filters out those to
/// which nothing can happen, and steps the rest.
class ColumnUpdater {
 public:
  /// `room` is for what a filter finds in a range.
  ColumnUpdater(CrowdState& crowd, GroupStepper& steps, Filter& settling, List room);

  struct Orders {
    Frame frame;
    OwnTimes own{};
    /// Null for all. Afterwards their moments are as if the frame had ended where it began.
    const ChosenAgents* chosen = nullptr;
    bool has_settled = false;  ///< The first phase is done.
  };
  /// `agents` is any number of whole chunks.
  void update(Batch agents, const Orders& orders);
  /// After an exception, in an update or not.
  void abandon() noexcept;
  void settle(Batch range, Ticks clock);

  // The phases of rules/update_order.hpp, for the range that is being updated.
  void settle();
  void pass_time(const Frame& frame);
  void act(const Frame& frame);
  void settle_after_acting(const Frame& frame);
  void poll(const Frame& frame);

 private:
  struct ActingState {
    Node node;
    bool unsettles;
  };

  /// Leaves nothing of the orders behind.
  void end() noexcept;
  void use(OwnTimes own) noexcept;
  [[nodiscard]] Batch next_range(Batch rest) const noexcept;
  void poll(Batch range, const Frame& frame, bool is_last);
  [[nodiscard]] bool go_to_next_halt(WaveMember& member, const Frame& frame);
  [[nodiscard]] Indices wake_to_poll(Batch chunk, const Frame& frame);
  [[nodiscard]] std::size_t add_apart(Batch chunk, const Frame& frame, std::size_t count);
  [[nodiscard]] bool is_ordinary(std::uint32_t index) noexcept;
  /// In this range.
  [[nodiscard]] bool has_apart() const noexcept {
    return has_waiting_ || times_set_apart_ != runner_.single.times_set_apart;
  }
  [[nodiscard]] Indices found(std::size_t count) const noexcept { return found_.first(count); }
  [[nodiscard]] bool is_lone() const noexcept { return crowd_.slots.end() == 1; }

  CrowdState& crowd_;
  const CompiledChart& chart_;
  GroupStepper& steps_;
  WaveRunner& runner_;
  Filter& settling_;
  Filter timing_out_;
  Filter polling_;
  std::vector<ActingState> acting_states_;
  bool is_volatile_;  // As for Unsettlers.
  StateGroups actors_;
  QuietDraws quiet_draws_;
  List found_;
  std::vector<std::uint32_t> apart_;

  Orders orders_;
  Batch range_;
  bool has_waiting_ = false;
  bool may_be_unsettled_ = false;      // By update actions, and not in the wave.
  std::uint64_t times_set_apart_ = 0;  // Before the range's update.
};

}  // namespace fsm::detail
