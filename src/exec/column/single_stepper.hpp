#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <map>

#include "exec/column/crowd_state.hpp"
#include "exec/scalar/stepper.hpp"

namespace fsm::detail {

/// The scalar executor, seated on one agent of a crowd at a time and writing to its reports.
class SingleStepper final : public Host {
 public:
  explicit SingleStepper(CrowdState& crowd);

  [[nodiscard]] Stepper& stepper() noexcept { return stepper_; }
  [[nodiscard]] EventStore& store() noexcept { return store_; }

  /// The agent's states, timers and variables, in place. It is valid until the next of these calls.
  [[nodiscard]] Agent& view(std::uint32_t index, Ticks clock) noexcept {
    Agent& agent = stepper_.agent();
    agent.seat(index, crowd_.columns.lane(0) + index, crowd_.columns.timer_place(index));
    agent.clock = clock;
    return agent;
  }
  /// With all the rest too, which `unseat` puts back.
  [[nodiscard]] Agent& seat(std::uint32_t index, Ticks clock) noexcept {
    Agent& agent = view(index, clock);
    crowd_.columns.load_rest(agent);
    return agent;
  }
  void unseat() noexcept { crowd_.columns.store_rest(stepper_.agent()); }

  /// Asks for what an event is likely to touch, so that the misses of the cache overlap.
  void prefetch(std::uint32_t index) const noexcept {
    crowd_.columns.prefetch(index, event_variables_);
  }

  /// Runs `steps(stepper)` as one call on the agent. A failure becomes a row.
  template <class Steps>
  void step(std::uint32_t index, Ticks clock, const Steps& steps) {
    const Reports& reports = crowd_.reports;
    const RowCounts before{reports.changes.size(), reports.actions.size(), reports.logs.size(),
                           reports.events.size()};
    StepState& state = stepper_.state;
    static_cast<void>(seat(index, clock));
    if (!traces.empty()) state.recorder = recorder_of(crowd_.slots.ids()(index));
    stepper_.call([&] { steps(stepper_); });
    unseat();
    if (crowd_.columns.is_apart(index))
      crowd_.columns.set_pending(index, crowd_.columns.pending(index));
    if (state.recorder != nullptr || state.agent.waiting != nullptr || state.failure) [[unlikely]]
      finish_unusual_step(before);
  }
  void note_failure(std::uint32_t index, const std::exception& error);
  void note_detour(Detour::Cause cause, const Edge* edge);
  /// For a move of the kind `search`.
  void note_search(const Move& move, bool is_direct = false);
  /// For an agent that is set apart, and is about to be stepped.
  void note_apart(std::uint32_t index);

  /// Null if the agent is not traced.
  [[nodiscard]] Recorder* recorder_of(AgentId agent) noexcept;
  /// Before each call.
  void set_traced_apart() noexcept;

  std::map<AgentId, Recorder>& traces;
  /// How often a step has left its agent set apart.
  std::uint64_t times_set_apart = 0;

 private:
  using RowCounts = std::array<std::size_t, 4>;

  void finish_unusual_step(const RowCounts& before);
  [[nodiscard]] bool cut_rows(const RowCounts& before);

  void act(ActionId action, Args args, const Change& change) override;
  void receive(const Command::HostEvent& event, Args values, const Change& change) override;
  void log(std::string_view text) override;
  void entered(const Entry& entry, const Change& change) override;

  CrowdState& crowd_;
  Stepper stepper_;
  EventStore& store_;
  std::vector<VariableId> event_variables_;
};

}  // namespace fsm::detail
