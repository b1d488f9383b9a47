#pragma once

#include <cstdint>
#include <vector>

#include "exec/column/decider.hpp"
#include "exec/column/mover.hpp"

namespace fsm::detail {

/// Takes a wave's members through their macrosteps in rounds: all decide, all move, and those that
/// have not settled go round again. A member whose next step has no program is handed over to the
/// scalar executor, which finishes its macrostep.
class WaveRunner {
 public:
  explicit WaveRunner(CrowdState& crowd);

  /// How far the members' first microstep has got.
  enum class Begun : std::uint8_t { not_at_all, moves_chosen, start_chosen };

  /// Until all have settled. They remain members.
  void run(Indices agents, const Frame& frame, Begun begun);
  /// The same for all members, who then leave.
  void run_all(const Frame& frame, Begun begun);
  /// Makes members of the agents that may take an immediate transition, and gives each new one to
  /// `complete` with its position in the list.
  template <class Complete>
  void add_unsettled(Indices agents, Ticks clock, const Complete& complete) {
    const std::size_t lanes = crowd_.chart.lane_count;
    immediates_.resize(lanes * std::min(crowd_.slots.capacity(), ColumnDecider::batch_size));
    Batch::of(agents).each_part(ColumnDecider::batch_size, [&](Batch part) {
      decider.settle({part.list, part.size}, clock, immediates_.data());
      for (std::size_t i = 0, end = part.size * lanes; i < end; ++i) {
        if (immediates_[i]->kind == Move::Kind::stay) continue;
        const std::uint32_t index = part.list[i / lanes];
        if (!wave.contains(index))
          complete(wave.add(crowd_.chart, index, clock, {Trigger::Kind::immediate}),
                   part.first + i / lanes);
      }
    });
  }
  /// Goes on with a member in the scalar executor.
  template <class Steps>
  void hand_over(WaveMember& member, const Frame& frame, const Steps& steps) {
    single.step(member.index, member.clock, [&](Stepper& stepper) {
      StepState& state = stepper.state;
      state.progress = std::exchange(member.progress, {});
      const Frame own = crowd_.frame_of(member.index, frame);
      state.dt = own.dt;
      state.update_start = own.start;
      steps(stepper);
      member.progress.chained_events =
          state.progress.chained_events + state.progress.settling_steps;
    });
  }
  /// After an exception.
  void abandon() noexcept;

  SingleStepper single;
  Wave wave;
  ColumnEvaluator evaluator;
  ColumnActions actions;
  ColumnDecider decider;
  ColumnMover mover;

 private:
  template <class Keep>
  void keep_if(std::vector<std::uint32_t>& agents, const Keep& keep);
  [[nodiscard]] const Move*& only_move_of(std::uint32_t index) noexcept;
  void set_aside_multi_lane();
  void step_multi_lane(const Frame& frame);
  void step(const MoveGroups::Group& group, const Frame& frame);
  void recall(const Move*& move, std::uint32_t index) const noexcept;
  [[nodiscard]] Ticks moment_of(const Move& move, const WaveMember& member,
                                const Frame& frame) const noexcept;
  [[nodiscard]] bool takes_next_trigger(WaveMember& member, const Frame& frame);
  [[nodiscard]] bool looks_up(WaveMember& member, const Frame& frame);
  [[nodiscard]] bool can_move(WaveMember& member, const Frame& frame);
  [[nodiscard]] bool goes_on(WaveMember& member, const Frame& frame);
  void resume_alone(WaveMember& member, const Frame& frame, Decided decided = {});

  CrowdState& crowd_;
  std::vector<std::uint32_t> active_;
  std::vector<std::uint32_t> multi_lane_;  // In this round, several of their lanes may move.
  std::vector<const Move*> immediates_;
  MoveGroups groups_;
  bool are_starting_ = false;
};

}  // namespace fsm::detail
