#include "compile/moves.hpp"

#include <algorithm>
#include <limits>

#include "rules/transition.hpp"

namespace fsm::detail {
namespace {

constexpr std::size_t work_per_move = 100;
/// The most moves that one transition to a history may take, from all its leaves together.
constexpr std::size_t max_recalled = std::size_t{1} << 14;

bool jumps_can_name_timers(const CompiledChart& chart) noexcept {
  return chart.timer_count <= std::numeric_limits<std::uint16_t>::max();
}

bool is_lone_call(const Routine& routine) noexcept {
  const auto* call = routine.size() == 1 ? std::get_if<Command::Call>(&routine[0].what) : nullptr;
  return call != nullptr && call->arguments.empty();
}

/// Takes a route with no agent, and notes what that would do.
class Effects {
 public:
  static constexpr bool runs_actions = true;

  Effects(const CompiledChart& chart, const Unsettlers& unsettlers) noexcept
      : chart_(chart), unsettlers_(unsettlers) {}

  [[nodiscard]] const CompiledChart& chart() const noexcept { return chart_; }
  void set_lane(std::size_t /*lane*/, Node /*node*/) noexcept {}
  void start_timer(Timer timer) { timers.push_back(timer); }
  void depart(Node /*leaf*/) noexcept {}
  void exited(const Exit& /*exit*/) noexcept {}
  void entered(const Entry& entry) {
    const Vertex& state = chart_.states[entry.state];
    leaves += entry.is_leaf ? 1 : 0;
    runs_code |= state.is_top_final() && !state.on_exit.empty();
    needs_order |= state.is_top_final() && (runs_code || calls);
    unsettles |= std::ranges::any_of(state.edges, &Edge::immediate);
  }
  void run(const Routine& routine, Node state) {
    steps.push_back({&routine, state});
    needs_order |= depends_on_place(chart_, routine);
    (&routine == lone_call ? calls : runs_code) = true;
    unsettles |= unsettlers_.includes(routine);
  }
  void clear_delay(const Edge& /*edge*/) noexcept {}
  void draw_delay(const Edge& edge) {
    steps.push_back({.delayed = &edge});
    needs_order |= depends_on_place(chart_, edge.after_expr);
    runs_code = true;
  }
  void complete(const Vertex& /*final_state*/) noexcept { runs_code = needs_order = true; }
  void choose(Node /*parent*/) noexcept { runs_code = needs_order = chooses = true; }

  std::vector<Timer> timers;
  std::vector<ActionList::Step> steps;
  bool needs_order = false;  ///< Running the steps after all exits and entries would not do.
  std::size_t leaves = 0;
  const Routine* lone_call = nullptr;  ///< Running it counts as `calls`, and not as `runs_code`.
  bool calls = false;
  bool runs_code = false;
  bool unsettles = false;
  bool chooses = false;

 private:
  const CompiledChart& chart_;
  const Unsettlers& unsettlers_;
};

}  // namespace

MoveCompiler::MoveCompiler(const CompiledChart& chart, Programs& programs)
    : chart_(chart), programs_(programs), unsettlers_(chart), agent_(chart, 0), planner_(chart) {}

const Agent& MoveCompiler::stand_at(Node leaf) {
  const std::vector<Vertex>& states = chart_.states;
  for (Node node = leaf_; node != root; node = states[node].parent)
    agent_.node(states[node].lane) = root;
  for (Node node = leaf; node != root; node = states[node].parent) {
    Node& deepest = agent_.node(states[node].lane);
    deepest = std::max(deepest, node);
  }
  leaf_ = leaf;
  taken_.clear();
  return agent_;
}

bool MoveCompiler::is_alone_beneath(Node domain) const {
  for (Node node = leaf_; node != domain; node = chart_.states[node].parent) {
    if (chart_.states[node].shape == Shape::parallel) return false;
  }
  return true;
}

const Move* MoveCompiler::keep(Move move) {
  work_done_ += work_per_move;
  move.number = static_cast<std::uint32_t>(programs_.moves.size());
  return &programs_.moves.emplace_back(move);
}

Move MoveCompiler::unmoved() const {
  const auto spare = static_cast<std::uint16_t>(chart_.timer_count);
  const bool is_bare = !chart_.states[leaf_].scope.immediate || leaf_ == root;
  const bool is_settled = is_bare || !unsettlers_.is_volatile();
  return {.kind = Move::Kind::stay,
          .is_settled = is_settled,
          .is_bare = is_bare,
          .is_jump = is_bare && jumps_can_name_timers(chart_),
          .is_crowd_jump = is_settled && jumps_can_name_timers(chart_),
          .jump = {.leaf = leaf_, .timers = {spare, spare}},
          .from = chart_.states[leaf_].name.id()};
}

const Move* MoveCompiler::stay() { return keep(unmoved()); }

const Move* MoveCompiler::take(const Edge& edge) {
  const Move*& move = taken_[&edge];
  if (move == nullptr) move = compile(&edge, root, {.kind = Move::Kind::edge, .route = {&edge}});
  return move;
}

const Move* MoveCompiler::change_to(Node target) {
  const Vertex& leaf = chart_.states[leaf_];
  if (leaf.scope.parallel) return &search_the_chart;
  const std::optional<Node> domain = domain_of_change(agent_, target);
  if (!domain) {
    // Nothing follows a refusal, not even settling.
    Move refusal = unmoved();
    refusal.is_settled = true;
    return keep(refusal);
  }
  const auto has_no_say = [&](Node node) { return chart_.states[node].exit_when == no_expr; };
  return agent_.each_active_below(*domain, has_no_say) ? compile(nullptr, target, {})
                                                       : &search_the_chart;
}

const Move* MoveCompiler::start() {
  stand_at(root);
  Route route;
  planner_.clear();
  planner_.plan_entries(agent_, root, {}, route);
  return describe(route, true);
}

/// A route that reads one history record has a variant for each leaf that the record can hold.
const Move* MoveCompiler::compile(const Edge* edge, Node target, const Move& fallback) {
  if (edge != nullptr && edge->manner != Manner::plain) return keep(fallback);
  const std::optional<Route> route = plan(edge, target);
  if (!route) return keep(fallback);
  if (planner_.histories_read() == 0) return describe(*route);

  const Node top = chart_.states[planner_.first_history()].parent;
  const Vertex& owner = chart_.states[top];
  const std::size_t sources = edge != nullptr ? chart_.states[edge->source].end - edge->source : 1;
  if (owner.lane_count > 1 || (owner.end - top) * sources > max_recalled) return keep(fallback);

  std::vector<const Move*>& variants =
      programs_.variants.emplace_back(owner.end - top, &search_the_chart);
  const std::uint32_t place = chart_.lane_count + owner.record;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    agent_.node(place) = i == 0 ? root : static_cast<Node>(top + i);
    if (i > 0 && !chart_.states[top + i].is_leaf()) continue;
    const std::optional<Route> variant = plan(edge, target);
    const bool reads_only_this =
        planner_.histories_read() == 0 ||
        (planner_.histories_read() == 1 && chart_.states[planner_.first_history()].parent == top);
    variants[i] = variant && reads_only_this ? describe(*variant) : keep(fallback);
  }
  agent_.node(place) = root;
  return keep({.kind = Move::Kind::recall,
               .route = {edge},
               .operand = place,
               .owner = top,
               .variants = variants.data()});
}

/// Nothing if it exits other regions. The route lasts until the next.
std::optional<Route> MoveCompiler::plan(const Edge* edge, Node target) {
  const StateName here = chart_.states[leaf_].name;
  Route route{.edge = edge, .from = here, .to = here};
  planner_.clear();
  const std::optional<Node> domain =
      edge != nullptr ? domain_of(agent_, *edge) : nearest_active_ancestor(agent_, target);
  if (!domain) return route;
  if (!is_alone_beneath(*domain)) return std::nullopt;

  planner_.plan_exits(agent_, *domain, route);
  std::vector<std::pair<std::size_t, Node>> records;
  for (const Exit& exit : route.exits) {
    const Vertex& state = chart_.states[exit.state];
    if (state.record == no_record) continue;
    const std::size_t place = chart_.lane_count + state.record;
    records.emplace_back(place, agent_.node(place));
    agent_.node(place) = leaf_;
  }
  planner_.plan_entries(
      agent_, *domain,
      edge != nullptr ? std::span(edge->targets) : std::span<const Node>(&target, 1), route);
  for (const auto& [place, recorded] : records) agent_.node(place) = recorded;
  work_done_ +=
      chart_.states[*domain].lane_count + 10 * (route.exits.size() + route.entries.size());
  return route;
}

const Move* MoveCompiler::describe(Route route, bool is_start) {
  route.exits = programs_.exits.emplace_back(route.exits.begin(), route.exits.end());
  route.entries = programs_.entries.emplace_back(route.entries.begin(), route.entries.end());
  Effects effects(chart_, unsettlers_);
  if (route.edge != nullptr && is_lone_call(route.edge->action))
    effects.lone_call = &route.edge->action;
  if (is_start) enter_machine(effects);
  exit_states(effects, route);
  cross(effects, route);
  enter_states(effects, route);

  Move move = unmoved();
  move.kind = Move::Kind::route;
  move.outcome = Outcome::handled;
  move.route = route;
  move.to = route.to.id();
  if (!route.entries.empty()) move.jump.leaf = route.entries.back().state;
  move.lane = chart_.states[leaf_].lane;
  move.jump.departed = route.departed;
  if (route.departed != root) move.jump.previous_mask = 0;
  if (route.edge != nullptr && route.edge->timer != no_timer) {
    move.is_timed = true;
    move.due_timer = static_cast<std::uint16_t>(route.edge->timer);
    move.delay = route.edge->delay;
  }
  // In ascending order, those that the chart reads come first.
  std::vector<Timer>& timers = effects.timers;
  std::ranges::sort(timers);
  const std::size_t room = move.jump.timers.size();
  for (std::size_t i = 0; i < std::min(room, timers.size()); ++i)
    move.jump.timers.at(i) = static_cast<std::uint16_t>(timers[i]);

  move.finishes = !route.entries.empty() && chart_.states[move.jump.leaf].is_top_final();
  const Scope& arrival = chart_.states[move.jump.leaf].scope;
  const bool has_own_lane = effects.leaves == 1 && !route.entries.empty() &&
                            route.entries.back().lane == chart_.states[leaf_].lane;
  move.is_settled = !chart_.has_immediates || (!arrival.parallel && !arrival.immediate) ||
                    !(is_start || effects.unsettles || unsettlers_.is_volatile());
  // Where it ends is not known.
  move.is_settled &= !effects.chooses;
  const bool is_inert = has_own_lane && !effects.runs_code;
  const bool fits = jumps_can_name_timers(chart_);
  const bool all_fit = timers.size() <= room;
  move.only_calls = effects.calls && move.is_bare && !effects.runs_code && !route.domain;
  move.is_bare &= is_inert && !arrival.immediate && !move.finishes;
  if (effects.calls) move.only_calls |= std::exchange(move.is_bare, false);
  move.is_jump = move.is_bare && fits && all_fit && !route.records_history;
  move.is_hop = move.is_jump && route.exits.size() == 1 && route.entries.size() == 1;

  // An agent that joins a wave after its jump has the clock for its moment, and no leaf that it has
  // departed from. So nothing may follow a jump for which these would be wrong.
  const bool can_act_afterwards =
      !effects.needs_order &&
      (effects.steps.empty() || (route.edge != nullptr && !chart_.error_event));
  const bool stays = !route.domain && !is_start && !(route.edge->polled && move.is_timed);
  move.enters = !route.entries.empty();
  move.is_crowd_jump =
      stays || (has_own_lane && can_act_afterwards && move.is_settled && fits &&
                !route.records_history && (all_fit || timers[room] >= chart_.observed_timers));
  if (move.is_crowd_jump) move.actions = list_of(std::move(effects.steps), move.is_settled);
  return keep(move);
}

const ActionList* MoveCompiler::list_of(std::vector<ActionList::Step> steps, bool is_settled) {
  if (steps.empty() && is_settled) return nullptr;
  const ActionList*& list = action_lists_[{steps, is_settled}];
  if (list != nullptr) return list;
  const auto number = static_cast<std::uint32_t>(programs_.action_lists.size());
  return list =
             &programs_.action_lists.emplace_back(ActionList{std::move(steps), is_settled, number});
}

}  // namespace fsm::detail
