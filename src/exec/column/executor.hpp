#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "exec/column/direct_changes.hpp"
#include "exec/column/timetable.hpp"
#include "exec/column/updater.hpp"

namespace fsm::detail {

/// The column executor: does for many agents what Stepper does for one.
///
/// A list has at most range_size agents, and none twice; a range is one such, and begins a chunk.
class ColumnExecutor {
 public:
  explicit ColumnExecutor(CrowdState& crowd);

  [[nodiscard]] SingleStepper& single() noexcept { return steps_.runner.single; }
  [[nodiscard]] Timetable& timetable() noexcept { return timetable_; }
  /// After an exception.
  void abandon() noexcept { updater_.abandon(); }
  /// Forgets what the last call reported.
  void begin_call(Reports::Call kind = Reports::Call::other) noexcept {
    crowd_.reports.clear(kind);
    crowd_.woken = 0;
    crowd_.detours.clear();
  }

  /// For agents that are not started. All the other calls are for those that are.
  void start(Indices agents);
  void fire(Indices agents, const Events& events);
  /// Skips free indices, and those whose event is none.
  void fire(Batch range, const Events& events);
  /// To each agent's previous state if `target` is none.
  void change_state(Indices agents, StateId target, Force force, Manner manner);
  /// `delay` is more than 0.
  void send(Indices agents, const Events& events, Ticks delay, std::string_view id);
  /// For all agents, before their update. If any event is due it settles them first, and says so.
  [[nodiscard]] bool deliver_shared_events(const Frame& frame);
  /// `agents` is any number of whole chunks.
  void update(Batch agents, const ColumnUpdater::Orders& orders) {
    updater_.update(agents, orders);
  }

 private:
  [[nodiscard]] Indices find_answering(Batch range, const Events& events);
  [[nodiscard]] Indices found(std::size_t count) const noexcept { return {found_.data(), count}; }
  /// Of a call that is no update.
  [[nodiscard]] Frame instant() const noexcept { return {0, crowd_.clock, crowd_.clock}; }

  CrowdState& crowd_;
  const CompiledChart& chart_;
  GroupStepper steps_;
  Timetable timetable_;
  Filter settling_;
  std::vector<std::uint32_t> found_;
  ColumnUpdater updater_;
  std::unique_ptr<DirectChanges> changes_;  // Made on first use.
  std::vector<std::uint8_t> answering_;     // By node.
};

}  // namespace fsm::detail
