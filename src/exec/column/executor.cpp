#include "exec/column/executor.hpp"

#include <algorithm>

#include "support/small_count.hpp"

namespace fsm::detail {

ColumnExecutor::ColumnExecutor(CrowdState& crowd)
    : crowd_(crowd),
      chart_(crowd.chart),
      steps_(crowd),
      timetable_(crowd, single()),
      settling_(crowd, chart_.programs.wakes_to_settle, steps_.runner.evaluator),
      found_(std::min(crowd.slots.capacity(), range_size) + 2 * group_size),
      updater_(crowd, steps_, settling_, found_) {}

void ColumnExecutor::start(Indices agents) {
  const Programs& programs = chart_.programs;
  const auto choose = [&](Indices some, const Move** moves) {
    std::fill_n(moves, some.size() * chart_.lane_count, programs.stays[root]);
    for (std::size_t i = 0; i < some.size(); ++i) moves[i * chart_.lane_count] = programs.start;
  };
  const auto begin = [&](WaveMember& member, Listed) { member.progress.begin_life(chart_); };
  const auto alone = [](Stepper& stepper, Listed) { stepper.start(); };
  const auto first = first_step({never, crowd_.clock}, choose, begin, alone);
  steps_.step(agents, instant(), first, WaveRunner::Begun::start_chosen);
}

void ColumnExecutor::fire(Indices agents, const Events& events) {
  crowd_.woken += agents.size();
  if (agents.size() == 1) single().prefetch(agents[0]);
  if (chart_.has_immediates && agents.size() == 1) {
    return single().step(agents[0], crowd_.clock, [&](Stepper& stepper) {
      stepper.fire(events.of({agents[0], 0}));
    });
  }
  steps_.settle(agents, crowd_.clock);
  steps_.answer(agents, events, crowd_.clock);
}

void ColumnExecutor::fire(Batch range, const Events& events) {
  if (settling_.is_needed()) {
    const List woken(found_.data(), settling_.wake(range, crowd_.clock, 0, {}, found_.data()));
    const auto is_left_out = [&](std::uint32_t index) {
      return index >= range.first + range.size ||
             (events.events != nullptr && events.events[index] == EventId::none);
    };
    steps_.settle(without(woken, is_left_out), crowd_.clock);
  }
  const Indices agents = find_answering(range, events);
  crowd_.woken += agents.size();
  steps_.answer(agents, events, crowd_.clock);
}

/// Those that an event may change. Finding them is cheaper than moving the others.
Indices ColumnExecutor::find_answering(Batch range, const Events& events) {
  const EventTable& table = chart_.programs.on_event;
  const Node* const lanes = crowd_.columns.lane(0);
  const std::size_t stride = crowd_.columns.stride();
  const auto find = [&](const auto& answers) {
    return found(with_small_count<1>(chart_.lane_count, [&](auto lane_count) {
      std::uint32_t* out = found_.data();
      for (std::size_t index = range.first, end = index + range.size; index < end; ++index) {
        std::size_t may_change = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane)
          may_change |= answers(lanes[lane * stride + index], index);
        *out = static_cast<std::uint32_t>(index);
        out += may_change;
      }
      return static_cast<std::size_t>(out - found_.data());
    }));
  };
  const EventId* const each = events.events;
  const auto may_answer = [answered = table.is_answered.data(), heeds = table.heeds_all.data(),
                           row_stride = table.row_stride,
                           mask = table.is_answered.size() - 1](Node leaf, EventId event) {
    return answered[(leaf * row_stride + static_cast<std::uint32_t>(event)) & mask] | heeds[leaf];
  };
  const EventId event =
      each == nullptr ? Trigger::of(chart_, events.event.name).event : EventId::none;
  if (crowd_.columns.may_have_apart() || events.has_late_events) {
    // A trace also wants the events that its agent ignores.
    return find([&](Node leaf, std::size_t index) -> std::size_t {
      if (leaf == root || (each != nullptr && each[index] == EventId::none)) return 0;
      if (events.has_late_events || crowd_.columns.is_apart(static_cast<std::uint32_t>(index)))
        return 1;
      return may_answer(leaf, each != nullptr ? each[index] : event);
    });
  }
  if (each != nullptr && table.columns != 0) {
    return find([each, answered = table.is_answered.data(), columns = table.columns](
                    Node leaf, std::size_t index) {
      const bool is_given = each[index] != EventId::none;
      return answered[(leaf * columns + static_cast<std::uint32_t>(each[index])) &
                      -static_cast<std::uint32_t>(is_given)];
    });
  }
  if (each != nullptr) {
    return find([=](Node leaf, std::size_t index) {
      return may_answer(leaf, each[index]) & static_cast<int>(each[index] != EventId::none) &
             static_cast<int>(leaf != root);
    });
  }
  if (chart_.states.size() > range.size)
    return find([=](Node leaf, std::size_t) {
      return may_answer(leaf, event) & static_cast<int>(leaf != root);
    });
  answering_.resize(chart_.states.size());
  for (std::size_t node = 1; node < answering_.size(); ++node)
    answering_[node] = may_answer(static_cast<Node>(node), event);
  return find([column = answering_.data()](Node leaf, std::size_t) { return column[leaf]; });
}

void ColumnExecutor::change_state(Indices agents, StateId target, Force force, Manner manner) {
  if (!changes_ || changes_->is_full()) changes_ = std::make_unique<DirectChanges>(chart_);
  steps_.settle(agents, crowd_.clock);
  crowd_.woken += agents.size();
  const Node given = chart_.node_of(target);
  const auto choose = [&](Indices some, const Move** moves) {
    std::fill_n(moves, some.size() * chart_.lane_count, chart_.programs.stays[root]);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const Node to = target != StateId::none ? given : crowd_.columns.previous()[some[i]];
      const Move* move = changes_->find(crowd_.columns.lane(0)[some[i]], to);
      const bool is_plain =
          manner == Manner::plain || (manner == Manner::reenter && move->kind != Move::Kind::stay);
      if (!is_plain) move = &search_the_chart;
      if (move->kind == Move::Kind::recall) move = &single().view(some[i], 0).resolved(*move);
      moves[i * chart_.lane_count] = move;
    }
  };
  const auto begin = [](WaveMember&, Listed) {};
  const auto alone = [&](Stepper& stepper, Listed) { stepper.handle(target, force, manner); };
  const auto first =
      first_step({.start = never, .clock = crowd_.clock, .is_direct = true}, choose, begin, alone);
  steps_.step(agents, instant(), first);
}

void ColumnExecutor::send(Indices agents, const Events& events, Ticks delay, std::string_view id) {
  steps_.settle(agents, crowd_.clock);
  if (events.data == nullptr) return timetable_.send(agents, events.event, delay, id);
  for (std::uint32_t place = 0; place < agents.size(); ++place)
    timetable_.send(agents[place], events.of({agents[place], place}), delay, id);
}

bool ColumnExecutor::deliver_shared_events(const Frame& frame) {
  if (!timetable_.has_due(frame.until)) return false;
  crowd_.reports.begin_pass(false);
  Batch::range(0, crowd_.slots.end()).each_part(range_size, [&](Batch range) {
    updater_.settle(range, frame.start);
  });
  while (timetable_.has_due(frame.until)) {
    const auto [event, due, agents] = timetable_.take_first();
    crowd_.woken += agents.size();
    steps_.answer(agents, {event}, due, frame.dt);
  }
  return true;
}

}  // namespace fsm::detail
