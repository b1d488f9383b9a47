#include "exec/column/updater.hpp"

#include <algorithm>

#include "compile/effects.hpp"
#include "exec/column/own_time.hpp"
#include "exec/column/waiting.hpp"

namespace fsm::detail {
namespace {

/// A larger one would not stay in the second cache.
constexpr std::size_t full_wave = 2048;
/// A member that halts more often may be running away.
constexpr std::uint32_t most_halts = 10'000;

bool has_update_action(const Vertex& state) {
  return !state.on_update.empty() && !state.is_top_final();
}

}  // namespace

ColumnUpdater::ColumnUpdater(CrowdState& crowd, GroupStepper& steps, Filter& settling, List room)
    : crowd_(crowd),
      chart_(crowd.chart),
      steps_(steps),
      runner_(steps.runner),
      settling_(settling),
      timing_out_(crowd, chart_.programs.wakes_to_time_out, runner_.evaluator),
      polling_(crowd, chart_.programs.wakes_to_poll, runner_.evaluator),
      actors_(crowd, std::ranges::count_if(chart_.states, has_update_action)),
      quiet_draws_(crowd, runner_.evaluator),
      found_(room) {
  polling_.prepare_to_decide(chart_.programs.polled);
  const Unsettlers unsettlers(chart_);
  is_volatile_ = unsettlers.is_volatile();
  const auto unsettles = [&](const Routine& routine) { return unsettlers.includes(routine); };
  for (std::size_t node = 1; node < chart_.states.size(); ++node) {
    const Vertex& state = chart_.states[node];
    if (has_update_action(state))
      acting_states_.push_back(
          {static_cast<Node>(node), std::ranges::any_of(state.on_update, unsettles)});
  }
}

void ColumnUpdater::update(Batch agents, const Orders& orders) {
  const Frame& frame = orders.frame;
  orders_ = orders;
  crowd_.chosen = orders.chosen;
  const std::uint32_t last = agents.first + agents.size;
  for (range_ = next_range(agents); range_.size > 0;) {
    has_waiting_ = may_be_unsettled_ = false;
    times_set_apart_ = runner_.single.times_set_apart;
    run_update(*this, frame);
    const std::uint32_t done = range_.first + range_.size;
    range_ = next_range(Batch::range(done, last - done));
  }
  poll({}, frame, true);
  if (orders.chosen != nullptr) rewind_chosen(crowd_, agents, frame.until - frame.start);
  end();
}

void ColumnUpdater::abandon() noexcept {
  // Only a polled round can have left jumps without their actions.
  use(orders_.own);
  steps_.abandon({}, orders_.frame);
  end();
}

void ColumnUpdater::end() noexcept {
  crowd_.chosen = nullptr;
  use({});
}

void ColumnUpdater::use(OwnTimes own) noexcept {
  crowd_.own = own;
  runner_.evaluator.read_own_dts(own.dts);
}

/// The first chunks in a row that have agents to update.
Batch ColumnUpdater::next_range(Batch rest) const noexcept {
  if (crowd_.chosen == nullptr) return Batch::range(rest.first, std::min(rest.size, range_size));
  const std::uint32_t last = rest.first + rest.size;
  const auto is_empty = [&](std::uint32_t first) {
    return crowd_.chosen->count_in(Batch::range(first, chunk_size)) == 0;
  };
  std::uint32_t first = rest.first;
  while (first < last && is_empty(first)) first += chunk_size;
  std::uint32_t end = first;
  while (end < last && end - first < range_size && !is_empty(end)) end += chunk_size;
  return first < last ? Batch::range(first, std::min(end, last) - first) : Batch();
}

void ColumnUpdater::settle(Batch range, Ticks clock) {
  if (settling_.is_needed())
    steps_.settle(found(settling_.wake(range, clock, 0, {}, found_.data())), clock);
}

void ColumnUpdater::settle() {
  use({});
  if (!orders_.has_settled) settle(range_, orders_.frame.start);
}

void ColumnUpdater::pass_time(const Frame& frame) {
  use(orders_.own);
  if (orders_.own.lengths != nullptr)
    hold_back(crowd_, range_, orders_.own.lengths, frame.until - frame.start);
  const Alarms alarms{crowd_.columns.alarms(), frame.until};
  if (alarms.due == nullptr && !timing_out_.is_needed()) return;
  List halting(found_.data(),
               timing_out_.wake(range_, frame.until, frame.dt, alarms, found_.data()));
  if (crowd_.columns.may_have_apart() && !chart_.has_timeouts) {
    const std::size_t count = halting.size();
    halting = without(halting, [&](std::uint32_t index) {
      const Columns::Pending pending = crowd_.columns.pending(index);
      const bool has_due = pending.delayed != nullptr && pending.delayed->due <= frame.until;
      return pending.waiting != nullptr && !has_due && is_ordinary(index);
    });
    has_waiting_ = halting.size() < count;
  }
  if (halting.empty()) return;
  if (alarms.due != nullptr) crowd_.columns.prefetch_due(halting, frame.until);
  for (const std::uint32_t index : halting)
    runner_.wave.add(chart_, index, crowd_.frame_of(index, frame).start, {});
  while (true) {
    const auto has_arrived = [&](std::uint32_t index) {
      return !go_to_next_halt(runner_.wave[index], frame);
    };
    halting = without(halting, has_arrived);
    if (halting.empty()) break;
    runner_.run(halting, frame, WaveRunner::Begun::not_at_all);
  }
  runner_.wave.clear();
}

/// Takes a member to where its clock must next halt, if that is within the frame.
bool ColumnUpdater::go_to_next_halt(WaveMember& member, const Frame& frame) {
  Progress& progress = member.progress;
  if (!chart_.has_timeouts && crowd_.columns.alarms()[member.index] > frame.until) return false;
  if (crowd_.columns.is_apart(member.index) || progress.chained_events > most_halts) {
    crowd_.reports.disorder();
    runner_.hand_over(member, frame, [&](Stepper& stepper) {
      stepper.pass_time(crowd_.frame_of(member.index, frame));
    });
    return false;
  }
  Agent& agent = runner_.single.seat(member.index, member.clock);
  const Halt due = next_halt(agent);
  if (due.moment > frame.until) return false;
  progress.count_link();
  progress.moment = due.moment;
  member.clock = std::max(member.clock, due.moment);
  progress.begin_macrostep(chart_, {});
  member.trigger = due.timeout != nullptr ? time_out(agent, *due.timeout)
                                          : progress.take_up(chart_, pop_first(agent.delayed));
  runner_.single.unseat();
  return true;
}

void ColumnUpdater::act(const Frame& frame) {
  if (acting_states_.empty()) return;
  const std::size_t rows = crowd_.reports.size();
  runner_.evaluator.read_columns(frame.until, frame.dt);
  range_.each_part(chunk_size, [&](Batch chunk) {
    actors_.begin(chunk);
    for (const auto [state, unsettles] : acting_states_) {
      const Batch agents = actors_.agents_in(state);
      for (const Routine& routine : chart_.states[state].on_update)
        runner_.actions.run(routine, state, agents);
      if (!unsettles) continue;
      // Deciding for one agent costs as much as filtering so many.
      constexpr std::size_t filtered = 32;
      may_be_unsettled_ |=
          is_volatile_ || agents.list == nullptr || agents.size > chunk.size / filtered;
      if (!may_be_unsettled_)
        runner_.add_unsettled({agents.list, agents.size}, frame.until,
                              [](WaveMember&, std::size_t) {});
    }
  });
  if (crowd_.reports.size() != rows) crowd_.reports.disorder();
  runner_.actions.throw_deferred();
}

void ColumnUpdater::settle_after_acting(const Frame& frame) {
  if (may_be_unsettled_ || is_volatile_ || times_set_apart_ != runner_.single.times_set_apart) {
    for (const std::uint32_t index :
         found(settling_.wake(range_, frame.until, frame.dt, {}, found_.data()))) {
      if (!runner_.wave.contains(index))
        runner_.wave.add(chart_, index, frame.until, {Trigger::Kind::immediate});
    }
  }
  runner_.run_all(frame, WaveRunner::Begun::not_at_all);
}

/// Neither traced, nor perhaps left unsettled by a failure.
bool ColumnUpdater::is_ordinary(std::uint32_t index) noexcept {
  return crowd_.reports.failures.size() == 0 &&
         (runner_.single.traces.empty() ||
          runner_.single.recorder_of(crowd_.slots.ids()(index)) == nullptr);
}

/// Merges those that are set apart, unless they only go on waiting, into the `count` found.
std::size_t ColumnUpdater::add_apart(Batch chunk, const Frame& frame, std::size_t count) {
  apart_.resize(2 * chunk_size + group_size);
  const List woken = List(apart_).first(count);
  std::ranges::copy(found(count), woken.begin());
  List apart = List(apart_).subspan(count);
  apart = apart.first(crowd_.kernels.wake({.alarms = {crowd_.columns.alarms(), Columns::apart}},
                                          chunk, apart.data()));
  apart = without(apart, [&](std::uint32_t index) {
    Agent& agent = runner_.single.view(index, frame.until);
    agent.waiting = crowd_.columns.pending(index).waiting;
    return !crowd_.is_chosen(index) ||
           (is_ordinary(index) && keeps_waiting(agent, crowd_.frame_of(index, frame).dt));
  });
  const std::size_t all = std::ranges::set_union(woken, apart, found_.begin()).out - found_.begin();
  crowd_.woken += all - count;
  return all;
}

Indices ColumnUpdater::wake_to_poll(Batch chunk, const Frame& frame) {
  if (is_lone()) {
    // The filter would cost more than deciding.
    ++crowd_.woken;
    found_[0] = 0;
    return found(1);
  }
  std::size_t count = polling_.wake(chunk, frame.until, frame.dt, {}, found_.data());
  if (has_apart()) count = add_apart(chunk, frame, count);
  const Indices woken = found(count);
  quiet_draws_.make(chunk, woken, frame);
  return woken;
}

void ColumnUpdater::poll(const Frame& frame) {
  if (has_apart() || polling_.is_needed()) poll(range_, frame, false);
}

void ColumnUpdater::poll(Batch range, const Frame& frame, bool is_last) {
  const auto choose = [&](Indices some, const Move** moves) {
    if (!is_lone() && polling_.can_decide()) return polling_.decide(some, moves);
    runner_.decider.poll(some, frame.until, moves);
  };
  const auto begin = [](WaveMember& member, Listed) { member.trigger = {Trigger::Kind::polled}; };
  const auto alone = [&](Stepper& stepper, Listed agent) {
    stepper.poll(crowd_.frame_of(agent.index, frame));
  };
  const auto first =
      first_step({.start = frame.start, .clock = frame.until, .lengths = crowd_.own.lengths},
                 choose, begin, alone);
  // Nothing follows this phase, so its groups can gather agents from many ranges.
  range.each_part(chunk_size, [&](Batch chunk) {
    steps_.begin(wake_to_poll(chunk, frame), first);
    if (steps_.put_off() >= full_wave) steps_.finish(frame, first);
  });
  if (!is_last && crowd_.reports.unsealed() < 2 * full_wave) return;
  steps_.finish(frame, first);
  crowd_.reports.seal();
}

}  // namespace fsm::detail
