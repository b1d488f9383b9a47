// The routes of events as data that a binding follows, and taking over from any place on one.
#include <fsm/calm.hpp>

#include <algorithm>
#include <deque>
#include <variant>

#include "exec/scalar/one_agent.hpp"
#include "machine/fast_path.hpp"
#include "rules/transition.hpp"

namespace fsm::calm {
namespace {

using detail::Machine;
using detail::Move;
namespace involves = detail::involves;

/// A binding notes each event in a byte.
constexpr std::uint32_t most_events = 256;
constexpr involves::Bits needs_library = involves::more_than_hop;

/// The instructions of rules/transition.hpp, for a move that is bare or only calls. They change
/// the agent that `on_visit` last gave, and nothing while that is null.
template <class OnVisit>
class Visitor {
 public:
  static constexpr bool runs_actions = true;

  Visitor(const detail::CompiledChart& chart, detail::Agent* agent, const OnVisit& on_visit)
      : chart_(chart), agent_(agent), on_visit_(on_visit) {}

  void follow(const detail::Route& route) {
    record_histories(*this, route);
    exit_states(*this, route);
    cross(*this, route);
    enter_states(*this, route);
  }

  [[nodiscard]] const detail::CompiledChart& chart() const noexcept { return chart_; }
  void set_lane(std::size_t lane, detail::Node node) noexcept {
    if (agent_ != nullptr) agent_->lanes()[lane] = node;
  }
  void start_timer(detail::Timer timer) noexcept {
    if (agent_ != nullptr) agent_->own_timer(timer) = agent_->clock;
  }
  void record(const detail::Vertex& state) noexcept {
    if (agent_ != nullptr) agent_->record_history(state);
  }
  void depart(detail::Node leaf) noexcept {
    if (agent_ != nullptr && leaf != detail::root) agent_->previous = leaf;
  }
  void exited(const detail::Exit& exit) { visit(Visit::Kind::exit, exit.id); }
  void entered(const detail::Entry& entry) {
    visit(Visit::Kind::entry, entry.id);
    if (entry.is_leaf) visit(Visit::Kind::change, entry.id);
  }
  void run(const detail::Routine& routine, detail::Node /*state*/) {
    visit(Visit::Kind::action, std::get_if<detail::Command::Call>(&routine.front().what)->action);
  }
  // No such move comes to these.
  void clear_delay(const detail::Edge& /*edge*/) noexcept {}
  void draw_delay(const detail::Edge& /*edge*/) noexcept {}
  void complete(const detail::Vertex& /*final_state*/) noexcept {}
  void choose(detail::Node /*parent*/) noexcept {}

 private:
  template <class Id>
  void visit(Visit::Kind kind, Id subject) {
    agent_ = on_visit_(Visit{kind, static_cast<std::int32_t>(subject)});
  }

  const detail::CompiledChart& chart_;
  detail::Agent* agent_;
  const OnVisit& on_visit_;
};

/// A Route for each slot of the chart's EventTable.
class CalmRoutes final : public detail::Box {
 public:
  [[nodiscard]] static const CalmRoutes& of(const Machine& machine) {
    return machine.tables().calm_routes.get<CalmRoutes>(machine);
  }

  explicit CalmRoutes(const Machine& machine)
      : routes(machine.tables().slots.size(), {.involves = needs_library}) {
    const detail::CompiledChart& chart = machine.chart();
    const std::size_t columns = chart.programs.on_event.columns;
    // Many slots may have one move.
    std::vector<const Route*> listed(chart.programs.moves.size());
    for (std::size_t slot = 0; slot < routes.size(); ++slot) {
      const Move& move = *machine.tables().slots[slot].move;
      if (!move.is_bare && !move.only_calls) continue;
      const Route*& first = listed[move.number];
      routes[slot] = first != nullptr ? *first : list(machine, move, columns);
      first = &routes[slot];
    }
  }

  std::vector<Route> routes;

 private:
  Route list(const Machine& machine, const Move& move, std::size_t columns) {
    std::vector<Visit>& visits = visits_.emplace_back();
    const auto note = [&](Visit visit) -> detail::Agent* {
      visits.push_back(visit);
      return nullptr;
    };
    if (move.kind == Move::Kind::route) Visitor(machine.chart(), nullptr, note).follow(move.route);
    return {.next_row = &routes[move.jump.leaf * columns],
            .visits = visits.data(),
            .visit_count = static_cast<std::uint32_t>(visits.size()),
            .involves = involved_in(machine, move),
            .from = move.route.from.id(),
            .to = move.route.to.id()};
  }
  static involves::Bits involved_in(const Machine& machine, const Move& move) noexcept {
    return machine.tables().involved_in(move) &
           ~(involves::more_than_hop | involves::more_than_jump);
  }

  std::deque<std::vector<Visit>> visits_;
};

involves::Bits obstacles_of(const Machine& machine) noexcept {
  return machine.fast.bars_hop & ~involves::more_than_hop;
}

/// Null unless a binding may follow the event's route now, and that leads somewhere.
const Move* find_calm_move(const Machine& machine, EventId event) noexcept {
  if (detail::index_of(event) >= machine.fast.events) return nullptr;
  const Move& move = *detail::fast_path::slot_of(machine, event).move;
  if (move.kind != Move::Kind::route || !(move.is_bare || move.only_calls)) return nullptr;
  return (machine.tables().involved_in(move) & obstacles_of(machine)) == 0 ? &move : nullptr;
}

/// Calls what a visit has, or with `has_begun` what follows the hook of its state's object.
void tell(Machine& machine, const Visit& visit, const detail::Edge& edge, const Change& change,
          bool has_begun) {
  detail::HookCaller& hooks = machine.hooks;
  const StateId state{visit.subject};
  if (visit.kind == Visit::Kind::action) {
    detail::OneAgent(machine.stepper.state, change).run(edge.action, edge.source);
  } else if (visit.kind == Visit::Kind::change) {
    if (hooks.hears_changes) hooks.tell_changed(change.to, change);
  } else if (has_begun) {
    const auto topic = visit.kind == Visit::Kind::exit ? detail::Topic::exit : detail::Topic::enter;
    hooks.notify(hooks.table[state].on_change, topic, state, change, hooks.table.next_id());
  } else if (visit.kind == Visit::Kind::exit) {
    hooks.tell_exited(state, change);
  } else {
    hooks.tell_entered(state, {}, change);
  }
}

}  // namespace

Row row_of(FSMSystem& machine) {
  Machine& inner = Machine::of(machine);
  if (inner.stepper.state.is_stepping) return {};
  if (!inner.fast.is_at_rest) detail::fast_path::refresh(inner);
  const std::uint32_t events = inner.fast.events;
  if (events == 0) return {};
  const Route* const row = &CalmRoutes::of(inner).routes[inner.agent().first_leaf() * events];
  return {{row, std::min(events, most_events)},
          inner.fast.bars_hop | (inner.hooks.heard & involves::ignoring)};
}

void take(FSMSystem& machine, std::span<const std::uint8_t> events) noexcept {
  Machine& inner = Machine::of(machine);
  detail::Agent& agent = inner.agent();
  const auto go_on = [&](Visit /*visit*/) { return &agent; };
  const involves::Bits bars_jump = involves::more_than_jump | obstacles_of(inner);
  for (const std::uint8_t event : events) {
    if (event >= inner.fast.events) break;
    const detail::EventSlot& slot = detail::fast_path::slot_of(inner, EventId{event});
    if ((slot.involves & bars_jump) == 0) {
      detail::fast_path::take_jump(inner, slot);
    } else if (const Move* move = find_calm_move(inner, EventId{event})) {
      // An action without a target has left nothing to account for.
      if (move->route.domain) Visitor(inner.chart(), &agent, go_on).follow(move->route);
      inner.fast.row = detail::row_of(move->jump.leaf, inner.fast.events);
    }
  }
  inner.end_calm();
  if (inner.fast.shows_ignored && inner.fast.events != 0)
    inner.ignored_events() = inner.chart().programs.ignored_events[agent.first_leaf()];
}

bool join(FSMSystem& machine, Position& position) noexcept {
  Machine& inner = Machine::of(machine);
  const Move* const move = find_calm_move(inner, position.event);
  if (move == nullptr) return false;
  position.move = move;
  const Visit last = visit_at(machine, position);
  if (last.subject < 0) return false;

  inner.suspend_fast_path();
  inner.stepper.state.is_stepping = true;
  inner.stepper.state.set_moment(inner.agent().clock);
  std::uint32_t passed = 0;
  const auto stop_there = [&](Visit /*visit*/) {
    return passed++ < position.visit ? &inner.agent() : nullptr;
  };
  Visitor(inner.chart(), &inner.agent(), stop_there).follow(move->route);
  const detail::StateHooks* hooks = inner.hooks.table.find(StateId{last.subject});
  position.had_listeners = hooks != nullptr && hooks->has_listeners();
  return true;
}

Visit visit_at(FSMSystem& machine, const Position& position) noexcept {
  Visit found;
  std::uint32_t passed = 0;
  const auto look = [&](Visit visit) -> detail::Agent* {
    if (passed++ == position.visit) found = visit;
    return nullptr;
  };
  Visitor(Machine::of(machine).chart(), nullptr, look)
      .follow(static_cast<const Move*>(position.move)->route);
  return found;
}

void finish(FSMSystem& machine, const Position& position, const EventData& data,
            const std::exception_ptr& failure) {
  Machine& inner = Machine::of(machine);
  const detail::Route& route = static_cast<const Move*>(position.move)->route;
  const Change change{route.from, route.to, inner.chart().event_name(position.event), data};
  std::uint32_t passed = 0;
  const auto go_on = [&](Visit visit) -> detail::Agent* {
    if (passed++ < position.visit) return nullptr;
    const bool has_begun = passed == position.visit + 1;
    const bool has_more = visit.kind > Visit::Kind::entry || position.had_listeners;
    if (!has_begun || (has_more && !position.is_at_listener))
      tell(inner, visit, *route.edge, change, has_begun);
    return &inner.agent();
  };
  inner.step_as_is([&] {
    if (!inner.stepper.state.failure) inner.stepper.state.failure = failure;
    Visitor(inner.chart(), nullptr, go_on).follow(route);
    inner.stepper.catch_up();
  });
}

}  // namespace fsm::calm
