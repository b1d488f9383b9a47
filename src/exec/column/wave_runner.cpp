#include "exec/column/wave_runner.hpp"

#include <algorithm>

#include "exec/scalar/macrostep.hpp"
#include "exec/scalar/taking.hpp"
#include "rules/transition.hpp"

namespace fsm::detail {
namespace {

/// A member that takes more may be running away, which the scalar executor knows how to stop.
constexpr std::uint32_t most_steps = 32;

}  // namespace

WaveRunner::WaveRunner(CrowdState& crowd)
    : single(crowd),
      wave(crowd.slots.capacity(), crowd.chart.lane_count),
      evaluator(crowd.chart, crowd.columns, crowd.kernels),
      actions(crowd, single, wave, evaluator),
      decider(crowd, single, wave, actions),
      mover(crowd, wave, actions, single),
      crowd_(crowd) {}

template <class Keep>
void WaveRunner::keep_if(std::vector<std::uint32_t>& agents, const Keep& keep) {
  std::size_t count = 0;
  for (const std::uint32_t index : agents) {
    agents[count] = index;
    count += static_cast<std::size_t>(keep(wave[index]));
  }
  agents.resize(count);
}

void WaveRunner::run_all(const Frame& frame, Begun begun) {
  if (wave.empty()) return;
  active_.resize(wave.members().size());
  std::ranges::transform(wave.members(), active_.begin(), &WaveMember::index);
  run(active_, frame, begun);
  wave.clear();
}

void WaveRunner::run(Indices agents, const Frame& frame, Begun begun) {
  if (agents.data() != active_.data()) active_.assign(agents.begin(), agents.end());
  crowd_.reports.disorder();
  evaluator.read_members(wave, frame.dt);
  if (begun == Begun::not_at_all)
    keep_if(active_, [&](WaveMember& member) { return looks_up(member, frame); });
  for (are_starting_ = begun == Begun::start_chosen; !active_.empty(); are_starting_ = false) {
    if (crowd_.chart.lane_count > 1) set_aside_multi_lane();
    if (!crowd_.chart.programs.variants.empty()) {
      for (const std::uint32_t index : active_) recall(only_move_of(index), index);
    }
    groups_.begin(active_.size());
    groups_.add([&](const auto& take) {
      for (const std::uint32_t index : active_) take(index, *only_move_of(index));
    });
    active_.clear();
    for (const MoveGroups::Group& group : groups_.groups()) step(group, frame);
    if (!multi_lane_.empty()) step_multi_lane(frame);
    actions.throw_deferred();
  }
}

const Move*& WaveRunner::only_move_of(std::uint32_t index) noexcept {
  return wave.moves_of(index)[crowd_.chart.lane_count > 1 ? wave[index].lane : 0];
}

/// Leaves active those for which all lanes but one stay.
void WaveRunner::set_aside_multi_lane() {
  keep_if(active_, [&](WaveMember& member) {
    std::uint32_t count = 0;
    std::uint32_t sum = 0;
    for (std::uint32_t lane = 0; const Move* move : wave.moves_of(member.index)) {
      const auto moves = static_cast<std::uint32_t>(move->kind != Move::Kind::stay);
      count += moves;
      sum += moves * lane++;
    }
    member.lane = sum;
    if (count > 1) multi_lane_.push_back(member.index);
    return count <= 1;
  });
}

void WaveRunner::step_multi_lane(const Frame& frame) {
  decider.follow_rules(multi_lane_);
  keep_if(multi_lane_, [&](WaveMember& member) { return can_move(member, frame); });
  mover.take(multi_lane_);
  for (const std::uint32_t index : multi_lane_) {
    if (goes_on(wave[index], frame)) active_.push_back(index);
  }
  multi_lane_.clear();
}

/// A whole microstep, for members with one move. Those that go on become active again.
void WaveRunner::step(const MoveGroups::Group& group, const Frame& frame) {
  const auto& [move, agents] = group;
  if (move->kind == Move::Kind::rules) {
    decider.follow_rules(*move, agents, wave[agents.front()].lane);
    for (const std::uint32_t index : agents) recall(only_move_of(index), index);
    for (List rest = agents; !rest.empty();) {
      const Move* const next = only_move_of(rest.front());
      const auto end =
          std::ranges::find_if(rest, [&](auto index) { return only_move_of(index) != next; });
      step({next, {rest.begin(), end}}, frame);
      rest = {end, rest.end()};
    }
    return;
  }
  if (move->kind == Move::Kind::route) {
    if (move->is_timed) {
      for (const std::uint32_t index : agents)
        wave[index].progress.moment = moment_of(*move, wave[index], frame);
    }
    mover.take(group, are_starting_);
  } else if (move->kind != Move::Kind::stay) {
    for (const std::uint32_t index : agents) resume_alone(wave[index], frame, wave.moves_of(index));
    return;
  }
  // A stay speaks only for its own lane.
  const bool speaks_for_all = move->kind == Move::Kind::route || crowd_.chart.lane_count == 1;
  const bool may_be_last = speaks_for_all && move->is_settled && !move->finishes;
  for (const std::uint32_t index : agents) {
    WaveMember& member = wave[index];
    if (!(may_be_last && member.has_no_sequel()) && goes_on(member, frame))
      active_.push_back(index);
  }
}

void WaveRunner::recall(const Move*& move, std::uint32_t index) const noexcept {
  if (move->kind == Move::Kind::recall)
    move = &move->variant(crowd_.columns.lane(move->operand)[index]);
}

Ticks WaveRunner::moment_of(const Move& move, const WaveMember& member,
                            const Frame& frame) const noexcept {
  const Ticks due =
      move.is_timed ? later(crowd_.columns.timer(move.route.edge->timer)[member.index], move.delay)
                    : long_ago;
  return member.trigger.kind == Trigger::Kind::polled
             ? polled_moment(due, crowd_.frame_of(member.index, frame).start, member.clock)
             : caused_moment(due, member.progress.moment);
}

void WaveRunner::resume_alone(WaveMember& member, const Frame& frame, Decided decided) {
  hand_over(member, frame, [&](Stepper& stepper) { stepper.resume(member.trigger, decided); });
}

/// Begins the decision of the member's next microstep, unless that has no program.
bool WaveRunner::looks_up(WaveMember& member, const Frame& frame) {
  decider.look_up(member.index, member.clock, member.trigger, wave.moves_of(member.index).data());
  bool has = !crowd_.columns.is_apart(member.index) && !crowd_.columns.has_put_aside(member.index);
  for (const Move* move : wave.moves_of(member.index)) {
    if (move->kind != Move::Kind::search || !has) continue;
    single.note_search(*move);
    has = false;
  }
  if (!has) resume_alone(member, frame);
  return has;
}

/// Resolves the member's histories, and works out the moment of its microstep.
bool WaveRunner::can_move(WaveMember& member, const Frame& frame) {
  const std::span<const Move*> moves = wave.moves_of(member.index);
  Ticks moment = never;
  for (const Move*& move : moves) recall(move, member.index);
  for (std::size_t lane = 0; lane < moves.size(); ++lane) {
    const Move& move = *moves[lane];
    if (move.kind == Move::Kind::stay) continue;
    const Edge* const edge = move.route.edge;
    const Ticks own = moment_of(move, member, frame);
    if (move.kind != Move::Kind::route || (moment != never && own != moment)) [[unlikely]] {
      resume_alone(member, frame, moves);
      return false;
    }
    moment = own;
    // Several regions can find the same transition, if it has no target.
    const auto is_same = [&](const Move* earlier) { return earlier->route.edge == edge; };
    if (lane > 0 && std::ranges::any_of(moves.first(lane), is_same))
      moves[lane] = crowd_.chart.programs.stays[move.jump.leaf];
  }
  if (moment != never) member.progress.moment = moment;
  return true;
}

/// After a microstep: finds the next in which the member may move, if there is one.
bool WaveRunner::goes_on(WaveMember& member, const Frame& frame) {
  const auto is_stay = [](const Move* move) { return move->kind == Move::Kind::stay; };
  while (takes_next_trigger(member, frame) && looks_up(member, frame)) {
    if (!std::ranges::all_of(wave.moves_of(member.index), is_stay)) return true;
  }
  return false;
}

bool WaveRunner::takes_next_trigger(WaveMember& member, const Frame& frame) {
  const CompiledChart& chart = crowd_.chart;
  Progress& progress = member.progress;
  bool has_moved = false;
  bool is_settled = member.trigger.kind != Trigger::Kind::immediate || !chart.has_immediates;
  bool finishes = false;
  for (const Move* move : wave.moves_of(member.index)) {
    has_moved |= move->kind == Move::Kind::route;
    is_settled &= move->is_settled;
    finishes |= move->finishes;
  }
  if (finishes) [[unlikely]] {
    hand_over(member, frame, [](Stepper& stepper) {
      halt(stepper.state);
      settle(stepper.state);
    });
    return false;
  }

  EventStore& store = single.store();
  if (!progress.advance(chart, store, member.trigger, has_moved, is_settled)) {
    store.release_all(progress.spent);
    const auto is_active = [&](Node leaf) {
      return chart.contains(leaf, crowd_.columns.lane(chart.states[leaf].lane)[member.index]);
    };
    progress.end_macrostep(is_active, crowd_.columns.previous()[member.index]);
    if (progress.external.empty()) return false;
    ++progress.settling_steps;
    member.trigger = progress.take_up(chart, progress.external.pop());
  }
  const bool is_error =
      progress.spent != nullptr && progress.spent->kind == PendingEvent::Kind::error;
  if (progress.settling_steps <= most_steps && !is_error) return true;
  resume_alone(member, frame);
  return false;
}

void WaveRunner::abandon() noexcept {
  for (WaveMember& member : wave.members()) {
    member.progress.internal.clear(single.store());
    member.progress.external.clear(single.store());
    single.store().release_all(member.progress.spent);
  }
  wave.clear();
  multi_lane_.clear();
  groups_.reset();
  decider.reset();
  mover.reset();
  actions.forget_deferred();
  evaluator.finish();
}

}  // namespace fsm::detail
