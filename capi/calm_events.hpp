#pragma once

#include <fsm/fsm.h>
#include <fsm/calm.hpp>

#include <array>
#include <cstdint>

namespace fsm::capi {

struct Machine;

/// What a joined walk's callbacks carry. Its address tells them from those that the library calls.
extern const EventData walk_data;

/// A machine's fsm_calm_events, and what the library knows of it. The host writes to the former, so
/// nothing in there is trusted.
class alignas(64) CalmEvents {
 public:
  CalmEvents() noexcept { shared_.taken = taken_.data(); }
  CalmEvents(const CalmEvents&) = delete;
  CalmEvents& operator=(const CalmEvents&) = delete;
  ~CalmEvents() = default;

  [[nodiscard]] fsm_calm_events& shared() noexcept { return shared_; }
  [[nodiscard]] bool is_walked() const noexcept {
    return phase_ == Phase::joined || (phase_ == Phase::lent && shared_.status == FSM_CALM_WALKING);
  }

  void lend(FSMSystem& system) noexcept;
  /// Takes the events that the host has noted, and joins a walk. Says whether there was anything.
  bool catch_up(Machine& machine) noexcept;
  /// After `catch_up`, before a call that is more than a query.
  void take_back() noexcept {
    if (phase_ == Phase::lent) enter(Phase::stale, FSM_CALM_STALE);
  }
  /// After `catch_up`.
  void finish(Machine& machine, std::int32_t result);

 private:
  enum class Phase : std::uint8_t { stale, lent, joined };

  void enter(Phase phase, std::int32_t status) noexcept {
    phase_ = phase;
    shared_.status = status;
  }

  // All that the host uses lies in one line of the cache.
  fsm_calm_events shared_{};
  std::array<std::uint8_t, FSM_CALM_MOST_TAKEN> taken_{};
  Phase phase_ = Phase::stale;
  calm::Position position_;
};

}  // namespace fsm::capi
