#include "compile/move_maker.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <limits>

namespace fsm::detail {

MoveMaker::MoveMaker(CompiledChart& chart) : chart_(chart), agent_(chart, 0), planner_(chart) {}

const Agent& MoveMaker::stand_at(Node leaf) {
  const std::vector<Vertex>& states = chart_.states;
  for (Node node = leaf_; node != root; node = states[node].parent) {
    agent_.lanes()[states[node].lane] = root;
  }
  for (Node node = leaf; node != root; node = states[node].parent) {
    Node& deepest = agent_.lanes()[states[node].lane];
    deepest = std::max(deepest, node);
  }
  leaf_ = leaf;
  moves_.clear();
  return agent_;
}

Move MoveMaker::stay() const {
  constexpr Timer max_timer = std::numeric_limits<std::uint16_t>::max();
  const auto spare = static_cast<std::uint16_t>(chart_.timer_count);
  // An immediate transition may have to be taken first.
  const bool is_plain = leaf_ == root || !chart_.states[leaf_].scope.immediate;
  const bool is_silent = is_plain && chart_.timer_count <= max_timer;
  return {.kind = Move::Kind::stay,
          .is_plain = is_plain,
          .is_silent = is_silent,
          .is_silent_in_crowd = is_silent,
          .leaf = leaf_,
          .timers = {spare, spare},
          .from = chart_.states[leaf_].name.id(),
          .next_row = chart_.shortcuts.row(leaf_)};
}

Move MoveMaker::answer(const Finding& finding, EventName event) {
  if (!finding.candidate) return completed(stay(), event);
  const auto [entry, is_new] = moves_.try_emplace(finding.candidate->edge);
  if (is_new) entry->second = plan(*finding.candidate);

  Move move = completed(entry->second.move, event);
  if (!entry->second.recall.moves.empty()) {
    Recall& recall = chart_.shortcuts.recalls.emplace_front(entry->second.recall);
    for (Move& variant : recall.moves) variant = completed(variant, event);
    work_done_ += recall.moves.size();
    move.recall = &recall;
  }
  return move;
}

/// Adds what depends on the trigger.
Move MoveMaker::completed(Move move, EventName event) {
  if (!event && chart_.states[leaf_].scope.update_actions) {
    move.is_plain = move.is_silent = move.is_hop = false;
    move.is_silent_in_crowd &= chart_.shortcuts.acts_in_batches;
  }
  if (move.is_plain && move.kind == Move::Kind::route) {
    move.change = &chart_.shortcuts.changes.emplace_front(
        Change{move.route->from, move.route->to, event, no_data});
  }
  return move;
}

MoveMaker::Planned MoveMaker::plan(const Candidate& candidate) {
  if (!leaves_one_lane(candidate)) return {only_edge(candidate), {}};
  const std::vector<Node>& targets = candidate.edge->targets;
  const auto is_history = [&](Node target) { return chart_.states[target].is_history(); };
  if (std::ranges::none_of(targets, is_history)) {
    if (const std::optional<Move> move = plan_route(candidate, 0)) return {*move, {}};
  }
  const Move move = only_edge(candidate);
  const bool can_recall =
      move.kind == Move::Kind::edge && targets.size() == 1 && is_history(targets[0]);
  return {move, can_recall ? plan_recall(candidate, move) : Recall{}};
}

Recall MoveMaker::plan_recall(const Candidate& candidate, const Move& fallback) {
  constexpr std::size_t max_moves = 64;
  const Vertex& history = chart_.states[candidate.edge->targets.front()];
  const Vertex& owner = chart_.states[history.parent];
  const std::size_t size = owner.end - history.parent;
  // From inside the owner, even the exits depend on the record.
  if (owner.lane_count > 1 || size > max_moves || chart_.contains(history.parent, leaf_)) return {};

  Recall recall{chart_.lane_count + owner.record, history.parent,
                std::vector<Move>(size, fallback)};
  const bool has_simple_default = std::ranges::none_of(
      history.initial, [&](Node target) { return chart_.states[target].is_history(); });
  Node& record = agent_.record(owner).front();
  for (std::size_t i = 0; i < size; ++i) {
    record = i == 0 ? root : static_cast<Node>(history.parent + i);
    if (i == 0 ? has_simple_default : chart_.states[record].is_leaf()) {
      recall.moves[i] = plan_route(candidate, 1).value_or(fallback);
    }
  }
  record = root;
  return recall;
}

Move MoveMaker::only_edge(const Candidate& candidate) {
  // Which states it would exit is not known, and one of them might refuse.
  if (chart_.has_exit_conditions && !candidate.edge->force) return {};
  Route& route = chart_.shortcuts.routes.emplace_front();
  route.edge = candidate.edge;
  return {.kind = Move::Kind::edge, .route = &route};
}

Move MoveMaker::start() {
  if (!chart_.states[root].initial_action.empty()) return {};
  stand_at(root);
  Route route;
  planner_.clear();
  planner_.plan_entries(agent_, root, {}, route);
  if (planner_.histories_read() > 0 || !chart_.states[root].timed_on_entry.empty()) return {};
  return describe(route);
}

const Move* MoveMaker::round_trip() {
  const Vertex& leaf = chart_.states[leaf_];
  if (leaf.scope.parallel || leaf.allow || leaf.exit_when != no_expr) return nullptr;
  Route route;
  planner_.clear();
  route.domain = leaf.parent;
  planner_.plan_exits(agent_, leaf.parent, route);
  planner_.plan_entries(agent_, leaf.parent, std::span(&leaf_, 1), route);
  const Move move = describe(route);
  return move.is_hop ? &chart_.shortcuts.moves.emplace_front(move) : nullptr;
}

/// Whether the leaf and its ancestors are all that it exits.
bool MoveMaker::leaves_one_lane(const Candidate& candidate) const {
  const std::vector<Vertex>& states = chart_.states;
  if (!candidate.domain) return !states[leaf_].scope.parallel;
  for (Node node = leaf_; node != *candidate.domain; node = states[node].parent) {
    if (states[node].shape == Shape::parallel) return false;
  }
  return true;
}

/// Nothing if it depends on more than this many histories.
std::optional<Move> MoveMaker::plan_route(const Candidate& candidate, std::size_t histories) {
  const StateName here = chart_.states[leaf_].name;
  Route route{
      .edge = candidate.edge, .domain = {}, .exits = {}, .entries = {}, .from = here, .to = here};
  planner_.clear();
  if (candidate.domain) {
    planner_.plan_exits(agent_, *candidate.domain, route);
    planner_.plan_entries(agent_, *candidate.domain, candidate.edge->targets, route);
    work_done_ += chart_.states[*candidate.domain].lane_count;
  }
  work_done_ += route.exits.size() + route.entries.size();
  return planner_.histories_read() > histories ? std::nullopt : std::optional(describe(route));
}

Move MoveMaker::describe(const Route& route) {
  Shortcuts& shortcuts = chart_.shortcuts;
  Move move = stay();
  move.kind = Move::Kind::route;
  move.outcome = Outcome::handled;
  if (!route.entries.empty()) move.leaf = route.entries.back().state;
  move.departed = route.departed;
  if (route.departed != root) move.previous_mask = 0;
  move.to = route.to.id();
  move.next_row = shortcuts.row(move.leaf);
  if (route.edge != nullptr && route.edge->timer != no_timer) {
    move.is_timed = true;
    move.due_timer = static_cast<std::uint16_t>(route.edge->timer);
    move.delay = route.edge->delay;
  }

  Shortcuts::KeptRoute& kept = shortcuts.routes.emplace_front(
      Shortcuts::KeptRoute{route,
                           {route.exits.begin(), route.exits.end()},
                           {route.entries.begin(), route.entries.end()}});
  kept.exits = kept.kept_exits;
  kept.entries = kept.kept_entries;
  move.route = &kept;

  // In ascending order, those that the chart reads come first.
  std::vector<Timer> timers;
  if (leaf_ == root) timers.push_back(chart_.states[root].timer);
  for (const Entry& entry : route.entries) timers.push_back(chart_.states[entry.state].timer);
  std::ranges::sort(timers);
  const std::size_t room = move.timers.size();
  for (std::size_t i = 0; i < std::min(room, timers.size()); ++i) {
    move.timers.at(i) = static_cast<std::uint16_t>(timers[i]);
  }
  const bool all_fit = timers.size() <= room;
  move.is_plain &= !has_effects(route);
  if (move.is_plain) list_visits(kept, move);
  const bool is_inert = move.is_plain && std::ranges::all_of(route.exits, [&](Node node) {
                          return chart_.states[node].record == no_record;
                        });
  move.is_silent &= is_inert && all_fit;
  move.is_hop = move.is_silent && route.exits.size() == 1 && route.entries.size() == 1;
  move.is_silent_in_crowd &= is_inert && (all_fit || timers[room] >= chart_.observed_timers);
  // A machine would still have to call the final state's exit hooks.
  move.finishes = chart_.states[move.leaf].is_top_final();
  if (move.finishes) move.is_plain = move.is_silent = move.is_hop = false;
  return move;
}

void MoveMaker::list_visits(Shortcuts::KeptRoute& route, Move& move) const {
  static_assert(limits::nesting <= std::numeric_limits<decltype(move.exit_count)>::max());
  route.visits.reserve(route.exits.size() + route.entries.size());
  for (const Node node : route.exits) {
    const Vertex& state = chart_.states[node];
    const bool has_history = state.record != no_record;
    route.visits.push_back({state.name.id(),
                            has_history ? chart_.lane_count + state.record : state.lane,
                            has_history ? leaf_ : node, state.lane_after_exit});
  }
  for (const Entry& entry : route.entries) {
    const Vertex& state = chart_.states[entry.state];
    route.visits.push_back({state.name.id(), state.timer, root, entry.state});
  }
  move.exit_count = static_cast<std::uint8_t>(route.exits.size());
  move.entry_count = static_cast<std::uint8_t>(route.entries.size());
  move.lane = chart_.states[move.leaf].lane;
  move.visits = route.visits.data();
}

/// Whether taking it does more than move one lane, record that in histories and restart timers.
bool MoveMaker::has_effects(const Route& route) const {
  const auto exit_acts = [&](Node node) {
    const Vertex& state = chart_.states[node];
    return !state.on_exit.empty() || (state.record != no_record && state.lane_count > 1);
  };
  const auto entry_acts = [&](const Entry& entry) {
    const Vertex& state = chart_.states[entry.state];
    if (state.is_top_final())
      return !state.on_enter.empty() || !state.on_exit.empty() || !state.timed_on_entry.empty();
    return state.acts_on_entry || state.shape == Shape::parallel || state.scope.immediate;
  };
  return route.entries.empty() || (route.edge != nullptr && !route.edge->action.empty()) ||
         std::ranges::any_of(route.exits, exit_acts) ||
         std::ranges::any_of(route.entries, entry_acts);
}

}  // namespace fsm::detail
