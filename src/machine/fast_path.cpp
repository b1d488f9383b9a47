#include "machine/fast_path.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "rules/suspension.hpp"
#include "rules/transition.hpp"

namespace fsm::detail::fast_path {
namespace {

/// The instructions of rules/transition.hpp for bare moves, outside a call of the Stepper and with
/// the hooks inlined. If those queue anything, such a call must finish the job.
class BareAgent {
 public:
  static constexpr bool runs_actions = false;

  BareAgent(Machine& machine, const Change& change, Ticks since) noexcept
      : machine_(machine), agent_(machine.agent()), change_(change), since_(since) {}

  [[nodiscard]] const CompiledChart& chart() const noexcept { return agent_.chart(); }
  void set_lane(std::size_t lane, Node node) noexcept { agent_.lanes()[lane] = node; }
  void start_timer(Timer timer) noexcept { agent_.own_timer(timer) = since_; }
  void record(const Vertex& state) noexcept { agent_.record_history(state); }
  /// Several routes are crossed last to first, so that `previous` ends as the first leaf.
  void depart(Node leaf) noexcept { agent_.previous = leaf != root ? leaf : agent_.previous; }

  FSM_INLINE void exited(const Exit& exit) noexcept {
    if (!machine_.fast.has_table) [[unlikely]]
      return machine_.fast.is_at_rest ? void() : machine_.hooks.tell_exited(exit.id, change_);
    const StateHooks& hooks = machine_.hooks.table[exit.id];
    if (hooks.has_listeners()) [[unlikely]] {
      machine_.hooks.tell_exited(exit.id, change_);
    } else if ((hooks.used & FSMState::exit_hook) != 0) [[likely]] {
      machine_.hooks.guarded([&] { hooks.object->on_exit(change_); });
    }
  }
  FSM_INLINE void entered(const Entry& entry) noexcept {
    if (machine_.fast.has_table) [[likely]] {
      const StateHooks& hooks = machine_.hooks.table[entry.id];
      if (hooks.has_listeners()) [[unlikely]]
        return machine_.hooks.tell_entered(entry.id, change_.to, change_);
      if ((hooks.used & FSMState::enter_hook) != 0) [[likely]]
        machine_.hooks.guarded([&] { hooks.object->on_enter(change_); });
    } else if (!machine_.fast.is_at_rest) {
      return machine_.hooks.tell_entered(entry.id, change_.to, change_);
    }
    if (machine_.hooks.hears_changes && entry.is_leaf) [[unlikely]]
      machine_.hooks.tell_changed(change_.to, change_);
  }

 private:
  Machine& machine_;
  Agent& agent_;
  const Change& change_;
  Ticks since_;
};

/// The same for a move that nothing hears of.
class SilentAgent : public BareAgent {
 public:
  using BareAgent::BareAgent;

  void exited(const Exit& /*exit*/) noexcept {}
  void entered(const Entry& /*entry*/) noexcept {}
};

/// A route from one leaf to a sibling, in an agent with one leaf. It has no loops.
struct Hop {
  Hop(StateId from, Node left, StateId to, Node leaf, Timer timer) noexcept
      : exits{Exit{from, root, 0, leaf}},
        entries{Entry{to, leaf, 0, timer, true}},
        departed(left) {}

  std::array<Exit, 1> exits;
  std::array<Entry, 1> entries;
  Node departed;
};

FSM_NOINLINE std::uint64_t ignored_by_all_lanes(Machine& machine) noexcept {
  std::uint64_t ignored = ~std::uint64_t{0};
  for (const Node leaf : machine.agent().lanes())
    ignored &= machine.chart().programs.ignored_events[leaf];
  return ignored;
}

/// After the hooks of a bare move have left something to do.
FSM_NOINLINE void catch_up(Machine& machine) {
  machine.step_as_is([&, since = machine.stepper.state.progress.moment] {
    machine.stepper.state.set_moment(since);
    machine.stepper.catch_up();
  });
}

FSM_NOINLINE Outcome fire_in_stepper(Machine& machine, EventId event) {
  return machine.fire(Event{machine.event_name(event)});
}

/// Whether leaving the state may end a push or release a deferred event.
bool holds_back(const Agent& agent, Node node) noexcept {
  const Vertex& state = agent.chart().states[node];
  return (agent.deferred != nullptr && (state.defers_all || !state.defers.empty())) ||
         newest_layer(agent, state.parent) != nullptr;
}

/// Whether a `can_exit`, a waiting transition or what was put aside has a say in taking the path.
template <class Path>
FSM_NOINLINE bool is_obstructed(Machine& machine, const Path& path, const Edge* edge) noexcept {
  const auto can_refuse = [&](const auto& step) { return machine.hooks.has_can_exit(step.id); };
  if (std::ranges::any_of(path.exits, can_refuse)) return true;
  const auto is_holding = [&](const Exit& exit) {
    return holds_back(machine.agent(), machine.chart().node_of(exit.id));
  };
  if (machine.agent().has_put_aside() && std::ranges::any_of(path.exits, is_holding)) return true;
  // See `refresh`.
  if (machine.chart().has_exit_conditions && std::ranges::any_of(path.entries, can_refuse))
    return true;
  for (const PendingEvent* each = machine.agent().waiting; each != nullptr; each = each->next) {
    const auto is_source = [&](const Exit& exit) {
      return exit.id == machine.chart().states[each->source].name.id();
    };
    if ((edge != nullptr && each->edge == edge) || std::ranges::any_of(path.exits, is_source))
      return true;
  }
  return false;
}

/// Whether moves that involve all this may be obstructed.
bool may_be_obstructed(const Machine& machine, involves::Bits involved) noexcept {
  return (involved & machine.fast.bars_hop & ~involves::more_than_hop) != 0;
}

/// For a bare move.
bool is_obstructed(Machine& machine, const Move& move) noexcept {
  return machine.fast.bars_hop != involves::more_than_hop &&
         may_be_obstructed(machine, machine.tables().involved_in(move)) &&
         is_obstructed(machine, move.route, move.route.edge);
}

bool hears_ignored(const Machine& machine) noexcept {
  return (machine.hooks.heard & involves::ignoring) != 0;
}

/// For a machine with one leaf, which ends in `leaf` and there ignores those events.
template <class Path>
FSM_INLINE void take_bare(Machine& machine, Node leaf, std::uint64_t ignored, const Path& path,
                          const Change& change, Ticks since, double dt) {
  StepState& state = machine.stepper.state;
  const std::uint16_t events = std::exchange(machine.fast.events, 0);
  machine.fast.row = row_of(leaf, events);
  machine.fast.calm_until = 0;
  machine.ignored_events() = 0;
  state.is_stepping = true;
  state.progress.moment = since;
  if (dt != 0) state.dt = dt;  // It is 0 between calls, so an event needs neither store.
  BareAgent own(machine, change, since);
  if constexpr (std::same_as<Path, Route>) record_histories(own, path);
  exit_states(own, path);
  cross(own, path);
  enter_states(own, path);
  if (machine.fast.is_at_rest) [[likely]] {
    if (dt != 0) state.dt = 0;
    state.is_stepping = false;
    machine.fast.events = events;
    if (machine.fast.shows_ignored) machine.ignored_events() = ignored;
  } else {
    catch_up(machine);
  }
}

/// For a bare move of a machine that hears of none.
FSM_NOINLINE Outcome fire_silently(Machine& machine, const Move& move) noexcept {
  const Change unheard{{}, {}, {}, no_data};
  machine.fast.row = row_of(move.jump.leaf, machine.fast.events);
  SilentAgent own(machine, unheard, machine.agent().clock);
  record_histories(own, move.route);
  exit_states(own, move.route);
  cross(own, move.route);
  enter_states(own, move.route);
  return move.outcome;
}

/// For a bare move with a route.
FSM_NOINLINE Outcome fire_route(Machine& machine, const Move& move, EventId event) {
  // A hook may end the chart's life, and the move's with it.
  take_bare(machine, move.jump.leaf, move.next_ignored, move.route,
            {move.route.from, move.route.to, machine.chart().event_name(event), no_data},
            machine.agent().clock, 0);
  return Outcome::handled;
}

/// Asks the host's guards for as long as the rules have no others. `move` is not bare.
FSM_NOINLINE Outcome fire_guarded(Machine& machine, const Move& move, EventId event) {
  StepState& state = machine.stepper.state;
  const CompiledChart& chart = state.chart();
  const Vertex& leaf = chart.states[state.agent.first_leaf()];
  const auto is_only_call = [&](const Rule* rule) {
    return rule->edge->timer == no_timer && rule->edge->guard != no_expr &&
           chart.operations[rule->edge->guard].op == Op::call;
  };
  if (move.kind != Move::Kind::rules || leaf.scope.immediate || !is_only_call(move.rule))
    return fire_in_stepper(machine, event);

  const EventName name = chart.event_name(event);
  const std::uint16_t events = std::exchange(machine.fast.events, 0);
  const std::uint64_t ignored = std::exchange(machine.ignored_events(), 0);
  state.is_stepping = true;
  state.progress.moment = state.agent.clock;
  const Rule* rule = move.rule;
  Answer answer = Answer::failed;
  for (;; rule = rule->next) {
    const Edge& edge = *rule->edge;
    const auto guard = id_at<ActionId>(chart.operations[edge.guard].subject);
    const StateName to = edge.targets.empty() ? leaf.name : chart.states[edge.targets.front()].name;
    answer = machine.hooks.ask(guard, {leaf.name, to, name, no_data});
    if (answer != Answer::no || !machine.fast.is_at_rest || rule->next == nullptr ||
        !is_only_call(rule->next))
      break;
  }

  if (machine.fast.is_at_rest) [[likely]] {
    state.is_stepping = false;
    machine.fast.events = events;
    machine.ignored_events() = ignored;
    if (answer == Answer::no && rule->next == nullptr && !hears_ignored(machine))
      return Outcome::ignored;
    if (answer == Answer::yes && rule->move != nullptr && rule->asked.empty()) {
      const Move& taken = state.agent.resolved(*rule->move);
      if (taken.is_bare && !is_obstructed(machine, taken))
        return taken.is_hop ? fire_hop(machine, taken, event) : fire_route(machine, taken, event);
    }
  }
  Outcome outcome = Outcome::ignored;
  machine.step_as_is([&] {
    outcome = machine.stepper.finish_event(Event{name}, {0, rule, answer});
  });
  return outcome;
}

}  // namespace

bool take_polled(Machine& machine, const Move& listed, double dt, Ticks start, Ticks until) {
  Agent& own = machine.agent();
  const Move& move = own.resolved(listed);
  if (!move.is_bare || own.chart().states[own.first_leaf()].scope.parallel ||
      is_obstructed(machine, move))
    return false;
  own.clock = until;
  take_bare(machine, move.jump.leaf, move.next_ignored, move.route,
            {move.route.from, move.route.to, {}, no_data},
            polled_moment(own.due(*move.route.edge), start, until), dt);
  return true;
}

void refresh(Machine& machine) noexcept {
  FastPathCache& fast = machine.fast;
  HookCaller& hooks = machine.hooks;
  const Agent& agent = machine.agent();
  const CompiledChart& chart = agent.chart();
  const Node leaf = agent.first_leaf();
  const StepState& state = machine.stepper.state;
  fast.has_table = hooks.table.size() >= chart.nodes.size();
  fast.is_at_rest = machine.is_linked && !hooks.wants_turn && leaf != root &&
                    !machine.stepper.is_behind() && state.recorder == nullptr &&
                    state.uses_programs && (fast.has_table || hooks.table.size() == 0);
  // The programs pass over a state whose exit_when is false, without asking those beneath it.
  if (fast.is_at_rest && hooks.can_refuse && chart.has_exit_conditions) {
    fast.is_at_rest = agent.each_active_below(
        root, [&](Node node) { return !hooks.has_can_exit(chart.states[node].name.id()); });
  }
  fast.can_update = fast.is_at_rest && agent.waiting == nullptr;
  if (!fast.is_at_rest) return;

  involves::Bits obstacles = hooks.refusing;
  for (const PendingEvent* each = agent.waiting; each != nullptr; each = each->next) {
    const bool exits_source = each->edge == nullptr ||
                              (!each->edge->any && !each->edge->internal && each->source != root);
    obstacles |=
        exits_source ? involves::state(chart.states[each->source].name.id()) : involves::any_route;
  }
  if (agent.has_put_aside()) {
    agent.each_active([&](Node node, const Vertex& active) {
      if (holds_back(agent, node)) obstacles |= involves::state(active.name.id());
    });
  }
  fast.shows_ignored = (hooks.heard & involves::any_route) != 0 && !hears_ignored(machine);
  fast.bars_hop = involves::more_than_hop | obstacles;
  fast.bars_jump = involves::more_than_jump | obstacles | hooks.heard;
  if (fast.shows_ignored) machine.ignored_events() = ignored_by_all_lanes(machine);
  if (chart.states[leaf].scope.parallel) return;
  // A chart has a state beside the root, and its slots are numbered in 16 bits.
  fast.events = static_cast<std::uint16_t>(chart.programs.on_event.columns);
  fast.row = row_of(leaf, fast.events);
}

Outcome fire_hop(Machine& machine, const Move& move, EventId event) {
  const Jump& jump = move.jump;
  take_bare(machine, jump.leaf, move.next_ignored,
            Hop(move.from, jump.departed, move.to, jump.leaf, jump.timers[0]),
            {move.route.from, move.route.to, machine.chart().event_name(event), no_data},
            machine.agent().clock, 0);
  return Outcome::handled;
}

Outcome fire_bare(Machine& machine, const Move& listed, EventId event) {
  const Move& move = machine.agent().resolved(listed);
  const involves::Bits bars = machine.fast.bars_jump;
  if (move.is_jump &&
      (bars == involves::more_than_jump || (machine.tables().involved_in(move) & bars) == 0)) {
    machine.fast.row = row_of(move.jump.leaf, machine.fast.events);
    jump(machine.agent(), move.jump, machine.agent().lanes()[0]);
    return move.outcome;
  }
  if (!move.is_bare) return fire_guarded(machine, move, event);
  if (bars == involves::more_than_jump) return fire_silently(machine, move);
  if (move.kind == Move::Kind::stay)
    return hears_ignored(machine) ? fire_in_stepper(machine, event) : Outcome::ignored;
  return is_obstructed(machine, move) ? fire_in_stepper(machine, event)
                                      : fire_route(machine, move, event);
}

/// No call of the Stepper is needed if the move of every lane is bare.
Outcome fire_in_regions(Machine& machine, EventId event) {
  constexpr std::size_t max_lanes = 32;
  Agent& own = machine.agent();
  StepState& state = machine.stepper.state;
  const EventTable& table = own.chart().programs.on_event;
  const std::span<Node> lanes = own.lanes();
  if (!machine.fast.is_at_rest || state.is_stepping || index_of(event) >= table.known_events ||
      lanes.size() > max_lanes) [[unlikely]] {
    return fire_in_stepper(machine, event);
  }

  std::array<const Move*, max_lanes> moves;  // NOLINT(*-member-init)
  const MachineTables& tables = machine.tables();
  involves::Bits involved = 0;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const Move* move = &table.find(lanes[lane], event);
    if (!move->is_bare) [[unlikely]] {
      move = &own.resolved(*move);
      if (!move->is_bare) return fire_in_stepper(machine, event);
    }
    moves[lane] = move;
    involved |= tables.involved_in(*move);
  }

  std::size_t count = 0;
  machine.fast.calm_until = 0;
  if ((involved & machine.fast.bars_jump) == 0) {
    // Backwards, so that `previous` ends as the first leaf that departed.
    for (std::size_t lane = lanes.size(); lane-- > 0;) {
      jump(own, moves[lane]->jump, lanes[lane]);
      count += static_cast<std::size_t>(moves[lane]->kind == Move::Kind::route);
    }
    return count > 0 ? Outcome::handled : Outcome::ignored;
  }
  for (const Move* move : std::span(moves).first(lanes.size())) {
    moves[count] = move;
    count += static_cast<std::size_t>(move->kind == Move::Kind::route);
  }
  if (count == 0)
    return hears_ignored(machine) ? fire_in_stepper(machine, event) : Outcome::ignored;
  for (std::size_t i = 0; i < count && may_be_obstructed(machine, involved); ++i) {
    if (is_obstructed(machine, *moves[i])) return fire_in_stepper(machine, event);
  }

  machine.ignored_events() = 0;
  state.is_stepping = true;
  state.progress.moment = own.clock;
  const EventName name = machine.chart().event_name(event);
  const auto apply = [&](std::size_t i, const auto& part) {
    const Route& route = moves[i]->route;
    const Change change{route.from, route.to, name, no_data};
    BareAgent bare(machine, change, own.clock);
    part(bare, route);
  };
  for (std::size_t i = count; i-- > 0;) {
    apply(i, [](BareAgent& bare, const Route& route) {
      record_histories(bare, route);
      exit_states(bare, route);
    });
  }
  for (std::size_t i = count; i-- > 0;)
    apply(i, [](BareAgent& bare, const Route& route) { cross(bare, route); });
  for (std::size_t i = 0; i < count; ++i)
    apply(i, [](BareAgent& bare, const Route& route) { enter_states(bare, route); });
  state.is_stepping = false;
  if (!machine.fast.is_at_rest) {
    catch_up(machine);
  } else if (machine.fast.shows_ignored) {
    machine.ignored_events() = ignored_by_all_lanes(machine);
  }
  return Outcome::handled;
}

Outcome change_state(Machine& machine, StateId target, Force force) {
  Agent& own = machine.agent();
  const CompiledChart& chart = own.chart();
  const Node from = own.first_leaf();
  const Node to = target != StateId::none ? chart.node_of(target) : own.previous;
  if (!machine.fast.is_at_rest || machine.stepper.state.is_stepping || !chart.can_hop(from, to))
    return machine.change_state(target, force);
  if (from == to) return Outcome::refused;

  const Change change{chart.states[from].name, chart.states[to].name, {}, no_data};
  const auto hop = [&] {
    return Hop(change.from.id(), from, change.to.id(), to, chart.states[to].timer);
  };
  if ((machine.hooks.can_refuse || own.waiting != nullptr || own.has_put_aside()) &&
      is_obstructed(machine, hop(), nullptr))
    return machine.change_state(target, force);
  take_bare(machine, to, chart.programs.ignored_events[to], hop(), change, own.clock, 0);
  return Outcome::handled;
}

}  // namespace fsm::detail::fast_path
