#pragma once

#include <fsm/fsm.h>
#include <fsm/calm.hpp>

#include <cstdint>
#include <memory>
#include <vector>

#include "calm_events.hpp"

namespace fsm::capi {

/// A machine's fsm_calm, and what the library knows of it. The host writes to the former, so
/// nothing in there is trusted. It also keeps the CalmEvents in step with that.
class CalmList {
 public:
  /// Whether `take_back` has anything to do.
  [[nodiscard]] bool is_out() const noexcept { return phase_ != Phase::stale || has_events_; }
  [[nodiscard]] bool is_walked() const noexcept {
    return phase_ == Phase::joined || (phase_ == Phase::lent && shared_.status == FSM_CALM_WALKING);
  }
  [[nodiscard]] bool is_in_any_walk() const noexcept {
    return is_walked() || (has_events_ && events_->is_walked());
  }
  [[nodiscard]] bool is_used() const noexcept { return is_used_; }
  [[nodiscard]] fsm_calm& shared() noexcept { return shared_; }

  /// Before a query: brings the machine's clock and states up to date.
  void catch_up(Machine& machine) noexcept;
  /// Before any other call. In a walk, the machine is from then on in the middle of an update.
  void take_back(Machine& machine) noexcept;
  /// From any thread, after a post.
  void note_post() noexcept;

  [[nodiscard]] CalmEvents& events();
  /// After a call that has taken them back.
  void lend_events(Machine& machine) noexcept {
    if (has_events_) lend_any_events(machine);
  }

  std::int32_t refresh(Machine& machine) noexcept;
  void finish(Machine& machine, std::int32_t step, std::int32_t result);

 private:
  enum class Phase : std::uint8_t { stale, none, lent, joined };

  void enter(Phase phase, std::int32_t status) noexcept {
    phase_ = phase;
    shared_.status = status;
  }
  void lend_any_events(Machine& machine) noexcept;
  [[nodiscard]] double dt() const noexcept;

  Phase phase_ = Phase::stale;
  bool is_used_ = false;
  bool has_events_ = false;  // Here, so that most calls need not read `events_`.
  fsm_calm shared_{};
  std::int64_t ticks_left_ = 0;  // By the machine's own clock.
  std::vector<calm::Step> steps_;
  std::unique_ptr<CalmEvents> events_;
};

}  // namespace fsm::capi
