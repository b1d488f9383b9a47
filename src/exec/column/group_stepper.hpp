#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "exec/column/jump_actions.hpp"
#include "exec/column/wave_runner.hpp"

namespace fsm::detail {

/// How agents come to their first microstep.
template <class Choose, class Begin, class Alone>
struct FirstStep {
  ColumnMover::Occasion occasion;
  Choose choose;  ///< (agents, moves) takes the decisions as far as comparisons do.
  Begin begin;    ///< (member, listed) completes a new WaveMember.
  Alone alone;    ///< (stepper, listed) does it all in the scalar executor.
  Events events{};
};

template <class... Parts>
FirstStep<Parts...> first_step(ColumnMover::Occasion occasion, Parts... parts) {
  return {occasion, parts...};
}

/// Takes lists of agents through a macrostep: decides for them, applies the jumps at once, and
/// takes the others as a wave. A list has at most range_size agents, and none twice.
class GroupStepper {
 public:
  explicit GroupStepper(CrowdState& crowd);

  template <class First>
  void step(Indices agents, const Frame& frame, const First& first,
            WaveRunner::Begun begun = WaveRunner::Begun::moves_chosen);

  /// Applies the jumps, and puts off their actions and the other agents until `finish`. If anything
  /// throws before that has returned, `abandon` must be called.
  template <class First>
  void begin(Indices agents, const First& first);
  template <class First>
  void finish(const Frame& frame, const First& first,
              WaveRunner::Begun begun = WaveRunner::Begun::moves_chosen);
  [[nodiscard]] std::size_t put_off() const noexcept {
    return put_off_.size() + jump_actions_.size();
  }

  void settle(Indices agents, Ticks clock);
  /// For settled agents. `dt` is that of the update in which it happens, if any.
  void answer(Indices agents, const Events& events, Ticks clock, double dt = 0);
  /// After an exception. Those that have jumped still run their actions.
  void abandon(const Events& events, const Frame& frame) noexcept;

  WaveRunner runner;

 private:
  template <class First>
  void step_alone(Listed agent, const First& first);

  CrowdState& crowd_;
  const CompiledChart& chart_;
  JumpActions jump_actions_;
  std::vector<const Move*> moves_;
  std::vector<std::uint32_t> rest_;
  std::vector<Listed> put_off_;
  std::vector<const Move*> put_off_moves_;
};

template <class First>
void GroupStepper::step_alone(Listed agent, const First& first) {
  crowd_.reports.disorder();
  runner.single.step(agent.index, first.occasion.clock,
                     [&](Stepper& stepper) { first.alone(stepper, agent); });
}

template <class First>
void GroupStepper::step(Indices agents, const Frame& frame, const First& first,
                        WaveRunner::Begun begun) {
  try {
    begin(agents, first);
    finish(frame, first, begun);
  } catch (...) {
    abandon(first.events, frame);
    throw;
  }
}

template <class First>
void GroupStepper::begin(Indices agents, const First& first) {
  const std::size_t lanes = chart_.lane_count;
  Batch::of(agents).each_part(ColumnDecider::batch_size, [&](Batch part) {
    const Indices some(part.list, part.size);
    first.choose(some, moves_.data());
    const auto [end, jumpers] =
        runner.mover.jump(part, moves_.data(), first.occasion,
                          {rest_.data(), jump_actions_.make_room(part.size, first.events)});
    jump_actions_.keep_until(jumpers);
    for (const std::uint32_t position : std::span(rest_.data(), end)) {
      crowd_.columns.prefetch_rest(some[position]);
      runner.wave.prefetch(some[position]);
      put_off_.push_back({some[position], part.first + position});
      for (std::size_t lane = 0; lane < lanes; ++lane)
        put_off_moves_.push_back(moves_[position * lanes + lane]);
    }
  });
}

template <class First>
void GroupStepper::finish(const Frame& frame, const First& first, WaveRunner::Begun begun) {
  jump_actions_.run(first.events, frame);
  if (put_off_.empty()) return;
  // For so few, a wave costs more than the scalar executor.
  constexpr std::size_t few_agents = 3;
  const auto is_search = [](const Move* move) { return move->kind == Move::Kind::search; };
  const std::size_t lanes = chart_.lane_count;
  SingleStepper& single = runner.single;
  Wave& wave = runner.wave;
  const bool may_search =
      chart_.programs.has_searches || first.occasion.is_direct || crowd_.columns.may_have_apart();
  const bool are_few = put_off_.size() <= few_agents;
  for (std::size_t i = 0; i < put_off_.size(); ++i) {
    const std::uint32_t index = put_off_[i].index;
    const std::span moves(&put_off_moves_[i * lanes], lanes);
    if (may_search && crowd_.columns.is_apart(index)) {
      single.note_apart(index);
    } else if (may_search && std::ranges::any_of(moves, is_search)) {
      single.note_search(**std::ranges::find_if(moves, is_search), first.occasion.is_direct);
    } else if (!are_few && !crowd_.columns.has_put_aside(index)) {
      first.begin(wave.add(chart_, index, first.occasion.clock, {}), put_off_[i]);
      const Move** const own = wave.moves_of(index).data();
      own[0] = moves[0];
      for (std::size_t lane = 1; lane < lanes; ++lane) own[lane] = moves[lane];
      continue;
    }
    step_alone(put_off_[i], first);
  }
  put_off_.clear();
  put_off_moves_.clear();
  runner.run_all(frame, begun);
}

}  // namespace fsm::detail
