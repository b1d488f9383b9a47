#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "exec/column/single_stepper.hpp"

namespace fsm::detail {

/// The delayed events that the host sends. One that goes to many agents is kept once, with its
/// list, and falls due for them as a group. It is *handed out*, into each agent's own list of
/// delayed events, wherever it has to be seen among those.
class Timetable {
 public:
  Timetable(CrowdState& crowd, SingleStepper& single);

  /// To one agent's own list. A failure becomes a row.
  void send(std::uint32_t index, const Event& event, Ticks delay, std::string_view id);
  void send(std::span<const std::uint32_t> agents, const Event& event, Ticks delay,
            std::string_view id);

  [[nodiscard]] bool has_due(Ticks until) const noexcept {
    return !heap_.empty() && heap_.front()->due <= until;
  }
  struct Delivery {
    Event event;
    Ticks due;
    std::span<const std::uint32_t> agents;
  };
  /// The first, for those of its agents to which nothing else happens before it. To the others it
  /// is handed out. Valid until the next call.
  [[nodiscard]] Delivery take_first();

  /// The agent is spawned, stopped or replaced, so nothing sent until now reaches it. It changes
  /// nothing if it throws.
  void begin_life(std::uint32_t index);
  void hand_out_all();
  void hand_out_to(std::uint32_t index);
  void clear() noexcept;

 private:
  struct Entry {
    EventName event;
    OwnedData data;
    Ticks due = 0;
    std::uint64_t turn = 0;
    bool is_counted = true;             ///< In `depth_`.
    std::vector<std::uint32_t> agents;  ///< Those to which it has not been handed out.
  };

  [[nodiscard]] bool may_time_out(std::uint32_t index) const noexcept;
  [[nodiscard]] bool reaches(const Entry& entry, std::uint32_t index) const noexcept;
  void hand_out(const Entry& entry, std::uint32_t index);
  void pop() noexcept;

  CrowdState& crowd_;
  SingleStepper& single_;
  bool can_share_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::vector<Entry*> heap_;   // The first due is in front.
  std::vector<Entry*> spare_;  // Both have room for all.
  std::size_t depth_ = 0;      // No agent is in more entries.
  /// Entries with one due moment and ever higher indices count once. These are of the last.
  Ticks last_due_ = never;
  std::uint32_t last_index_ = 0;
  bool is_handed_out_ = true;
  std::size_t searches_ = 0;  // For single agents, since all was handed out.
  /// By index: the first turn that can reach it. Made when it is first needed.
  Column<std::uint64_t> first_turns_;
  std::uint64_t last_first_turn_ = 0;
};

}  // namespace fsm::detail
