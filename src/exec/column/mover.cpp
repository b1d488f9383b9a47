#include "exec/column/mover.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "rules/transition.hpp"

namespace fsm::detail {
namespace {

/// The instructions of rules/transition.hpp, for members that take the same route.
class Group {
 public:
  static constexpr bool runs_actions = true;

  Group(CrowdState& crowd, Wave& wave, ColumnActions& actions, ColumnChooser& chooser,
        const MoveGroups::Group& group) noexcept
      : crowd_(crowd),
        wave_(wave),
        actions_(actions),
        chooser_(chooser),
        move_(*group.program),
        agents_(group.agents) {}
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() { write_lane(); }

  [[nodiscard]] const CompiledChart& chart() const noexcept { return crowd_.chart; }

  /// Most are overwritten before anything could read them, so each waits until the last moment.
  void set_lane(std::size_t lane, Node node) noexcept {
    Node* const column = crowd_.columns.lane(lane);
    if (column != unwritten_lane_) write_lane();
    unwritten_lane_ = column;
    unwritten_node_ = node;
  }
  void start_timer(Timer timer) noexcept {
    if (timer >= chart().observed_timers) return;
    Ticks* const moments = crowd_.columns.timer(timer);
    for (const std::uint32_t index : agents_) moments[index] = wave_[index].progress.moment;
  }
  void record(const Vertex& state) noexcept {
    for (std::size_t i = 0; i < state.lane_count; ++i) {
      const Node* const lane = crowd_.columns.lane(state.lane + i);
      Node* const record = crowd_.columns.lane(chart().lane_count + state.record + i);
      for (const std::uint32_t index : agents_) record[index] = lane[index];
    }
  }
  void depart(Node leaf) noexcept {
    if (leaf == root) return;
    Node* const previous = crowd_.columns.previous();
    for (const std::uint32_t index : agents_) wave_[index].progress.depart(leaf, previous[index]);
  }

  void exited(const Exit& /*exit*/) noexcept {}
  void entered(const Entry& entry) noexcept {
    if (!entry.is_leaf) return;
    actions_.defer_failure([&] {
      const IdMaker id_of = crowd_.slots.ids();
      const StateId from = move_.route.from.id();
      AgentChange* row = crowd_.reports.changes.make_room(agents_.size());
      for (const std::uint32_t index : agents_)
        *row++ = {id_of(index), index, from, entry.id, wave_[index].progress.event.name.id()};
      crowd_.reports.changes.keep_until(row);
    });
  }

  void run(const Routine& routine, Node state) {
    if (chart().reads_states) write_lane();
    actions_.run(routine, state, Batch::of(agents_));
  }
  /// Nothing in a crowd can look at a delay before it is drawn.
  void clear_delay(const Edge& /*edge*/) noexcept {}
  void draw_delay(const Edge& edge) {
    if (chart().reads_states) write_lane();
    actions_.draw_delay(edge, agents_);
  }
  void choose(Node parent) {
    write_lane();
    chooser_.choose(parent, agents_, [&](List some, const Descent& descent) {
      Group chosen(crowd_, wave_, actions_, chooser_, {&move_, some});
      descend(chosen, parent, descent);
    });
  }
  void complete(const Vertex& final_state) {
    write_lane();
    actions_.complete(final_state, agents_);
  }

 private:
  void write_lane() noexcept {
    Node* const lane = std::exchange(unwritten_lane_, nullptr);
    if (lane == nullptr) return;
    for (const std::uint32_t index : agents_) lane[index] = unwritten_node_;
  }

  CrowdState& crowd_;
  Wave& wave_;
  ColumnActions& actions_;
  ColumnChooser& chooser_;
  const Move& move_;
  List agents_;
  Node* unwritten_lane_ = nullptr;
  Node unwritten_node_ = root;
};

void leave(Group& group, const Route& route) {
  record_histories(group, route);
  exit_states(group, route);
}

struct OneJump {
  bool is_possible;
  const ActionList* actions;
};

/// For the moves of an agent's lanes. One with actions must be the only transition of its step.
template <class Count>
FSM_INLINE OneJump as_one_jump(const Move* const* moves, Count lanes) noexcept {
  OneJump jump{moves[0]->is_crowd_jump, moves[0]->actions};
  auto transitions = static_cast<std::size_t>(moves[0]->kind != Move::Kind::stay);
  for (std::size_t lane = 1; lane < lanes; ++lane) {
    const Move& move = *moves[lane];
    jump.is_possible &= move.is_crowd_jump;
    jump.actions = std::max(jump.actions, move.actions, std::less());
    // Several regions can find the same transition, if it has no target.
    transitions += static_cast<std::size_t>(move.kind != Move::Kind::stay) &
                   static_cast<std::size_t>(move.route.edge != moves[lane - 1]->route.edge);
  }
  jump.is_possible &= transitions <= 1 || jump.actions == nullptr;
  return jump;
}

}  // namespace

ColumnMover::ColumnMover(CrowdState& crowd, Wave& wave, ColumnActions& actions,
                         SingleStepper& single)
    : crowd_(crowd),
      wave_(wave),
      actions_(actions),
      store_(single.store()),
      chooser_(crowd, single, wave, actions),
      jumps_(std::size_t{crowd.chart.lane_count} *
                 std::min(crowd.slots.capacity(), ColumnDecider::batch_size) +
             1) {
  constexpr std::array by_timers{&ColumnMover::apply<0>, &ColumnMover::apply<1>,
                                 &ColumnMover::apply<2>};
  apply_ = by_timers.at(std::min<std::size_t>(crowd.chart.observed_timers, 2));
}

void ColumnMover::take(const MoveGroups::Group& each, bool are_starting) {
  chooser_.make_room();
  Group group(crowd_, wave_, actions_, chooser_, each);
  const Route& route = each.program->route;
  if (are_starting) enter_machine(group);
  leave(group, route);
  cross(group, route);
  enter_states(group, route);
}

void ColumnMover::take(Indices agents) {
  const std::size_t lanes = crowd_.chart.lane_count;
  groups_.begin(agents.size() * lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane)
    wave_.group(agents, lane, Move::Kind::route, groups_);
  const std::span<const MoveGroups::Group> groups = groups_.groups();
  chooser_.make_room();
  const auto in_group = [&](const MoveGroups::Group& each, const auto& part) {
    Group group(crowd_, wave_, actions_, chooser_, each);
    part(group, each.program->route);
  };
  // The groups are in the order of their lanes, and a route records only the histories of its own.
  for (std::size_t place = groups.size(); place-- > 0;) in_group(groups[place], leave);
  for (const auto& each : groups) in_group(each, cross<Group, Route>);
  for (const auto& each : groups) in_group(each, enter_states<Group, Route>);
}

// The loops below copy what they need into locals, which no store can be feared to change, and take
// no branch that depends on the agent.

ColumnMover::Leftovers ColumnMover::jump(Batch agents, const Move* const* moves,
                                         const Occasion& occasion, Leftovers out) {
  return with_small_count<2>(crowd_.chart.lane_count, [&](auto lane_count) {
    const Ticks* const alarms = crowd_.columns.may_have_apart() ? crowd_.columns.alarms() : nullptr;
    const bool may_have_put_aside = crowd_.columns.may_have_put_aside();
    const IdMaker id_of = crowd_.slots.ids();
    const EventId event = occasion.event;
    const EventId* const events = occasion.events;
    AgentChange* const rows = crowd_.reports.changes.make_room(agents.size * lane_count);
    const Move** const jumps = jumps_.data();
    std::size_t count = 0;
    auto [rest, jumpers] = out;
    for (std::uint32_t position = 0; position < agents.size; ++position, moves += lane_count) {
      const std::uint32_t index = agents.list[position];
      auto [can_jump, actions] = as_one_jump(moves, lane_count);
      if (alarms != nullptr) can_jump &= alarms[index] != Columns::apart;
      if (may_have_put_aside) can_jump &= !crowd_.columns.has_put_aside(index);
      *rest = position;
      rest += static_cast<std::size_t>(!can_jump);
      *jumpers = {{index, agents.first + position}, actions};
      jumpers += static_cast<std::size_t>(can_jump) & static_cast<std::size_t>(actions != nullptr);
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const Move* const move = moves[lane];
        rows[count] = {id_of(index), index, move->from, move->to,
                       events != nullptr ? events[index] : event};
        jumps[count] = move;
        count += static_cast<std::size_t>(can_jump) & static_cast<std::size_t>(move->enters);
      }
    }
    crowd_.reports.changes.keep_until(rows + count);
    if (count > 0) (this->*apply_)({rows, count}, occasion);
    if (crowd_.can_finish && crowd_.columns.alarms() != nullptr)
      drop_events_of_finished({rows, count});
    return Leftovers{rest, jumpers};
  });
}

void ColumnMover::drop_events_of_finished(std::span<const AgentChange> rows) noexcept {
  const Ticks* const alarms = crowd_.columns.alarms();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (alarms[rows[i].index] != never && jumps_[i]->finishes)
      crowd_.columns.drop_pending(rows[i].index, store_);
  }
}

template <std::size_t TimerWrites>
void ColumnMover::apply(std::span<const AgentChange> rows, const Occasion& occasion) noexcept {
  const std::size_t stride = crowd_.columns.stride();
  const Timer observed_timers = crowd_.chart.observed_timers;
  const Move* const* const jumps = jumps_.data();
  Node* const lanes = crowd_.columns.lane(0);
  Node* const previous = crowd_.columns.previous();
  Ticks* const timers = crowd_.columns.timer(0);
  const Ticks start = occasion.start;
  const Ticks clock = occasion.clock;
  const Ticks* const lengths = occasion.lengths;
  // A timer that is not needed comes out as the spare, which is never far from the processor.
  const auto spare = reinterpret_cast<std::uintptr_t>(&spare_moment_);
  const auto from_spare = reinterpret_cast<std::uintptr_t>(timers) - spare;
  const auto timer_at = [=](std::size_t timer, std::uint32_t index, bool is_needed) -> Ticks& {
    const std::uintptr_t offset = from_spare + (timer * stride + index) * sizeof(Ticks);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<Ticks*>(spare + (offset & -static_cast<std::uintptr_t>(is_needed)));
  };
  // Backwards, so that `previous` ends as the first leaf that departed.
  for (std::size_t place = rows.size(); place-- > 0;) {
    const Move& move = *jumps[place];
    const std::uint32_t index = rows[place].index;
    move.jump.apply(lanes[move.lane * stride + index], previous[index], [&](const auto restarted) {
      if constexpr (TimerWrites > 0) {
        const Ticks due = later(timer_at(move.due_timer, index, move.is_timed), move.delay) &
                          -static_cast<Ticks>(move.is_timed);
        const Ticks since =
            polled_moment(due, lengths != nullptr ? clock - lengths[index] : start, clock);
        for (std::size_t i = 0; i != TimerWrites; ++i)
          timer_at(restarted[i], index, restarted[i] < observed_timers) = since;
      }
    });
  }
}

}  // namespace fsm::detail
