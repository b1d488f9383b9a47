#include "exec/scalar/deciding.hpp"

#include <algorithm>

#include "exec/scalar/one_agent.hpp"
#include "exec/scalar/taking.hpp"

namespace fsm::detail {
namespace {

/// Evaluates guards and asks the states. Given a selection, it asks each question once and acts on
/// lapses; without one it only looks.
class LiveGuards final : public GuardEvaluator {
 public:
  LiveGuards(StepState& step, const Event& event, Selection* selection) noexcept
      : step_(step), agent_(step.agent), event_(event), selection_(selection) {}

  bool is_enabled(Node leaf, const Edge& edge, const PendingEvent* waited) override {
    if (given) return is_yes(*std::exchange(given, std::nullopt));
    if (edge.timer != no_timer && elapsed(agent_.timer(edge.timer), agent_.clock) < edge.delay)
      return false;
    if (edge.guard == no_expr) return true;
    const auto ask = [&] {
      const std::vector<Vertex>& states = agent_.chart().states;
      const Event event = waited != nullptr ? waited->as_event() : event_;
      const StateName to = states[edge.target_or(leaf)].name;
      return OneAgent(step_, {states[leaf].name, to, event.name, *event.data})
          .test(edge.guard, edge.source);
    };
    return is_yes(selection_ != nullptr ? selection_->remember_guard(edge, waited != nullptr, ask)
                                        : ask());
  }

  bool may_leave(Node domain) override {
    if (!agent_.chart().has_exit_conditions && !step_.host.can_refuse) return true;
    return agent_.each_active_below(domain, [&](Node node) {
      const auto ask = [&] { return consents(node); };
      if (has_one_leaf) return is_yes(remember_on_path(node, ask));
      return is_yes(selection_ != nullptr ? selection_->remember_consent(node, ask) : ask());
    });
  }

  void lapse(PendingEvent& waiting) override {
    if (selection_ != nullptr)
      step_.spend_if([&](const PendingEvent& pending) { return &pending == &waiting; });
  }

  std::optional<Answer> given;  ///< The answer to the next `is_enabled`, if it is known.
  bool has_one_leaf = false;    ///< It then asks each state once, even without a selection.

 private:
  bool is_yes(Answer answer) noexcept {
    has_failed = answer == Answer::failed;
    return answer == Answer::yes;
  }

  /// States are asked from the leaf outward, and only while they agree.
  template <class Ask>
  Answer remember_on_path(Node node, const Ask& ask) {
    if (outermost_asked_ != root && node >= outermost_asked_)
      return node == outermost_asked_ ? its_answer_ : Answer::yes;
    outermost_asked_ = node;
    return its_answer_ = ask();
  }

  Answer consents(Node node) {
    const Vertex& state = agent_.chart().states[node];
    Answer answer = Answer::yes;
    if (state.exit_when != no_expr) {
      answer =
          OneAgent(step_, {state.name, {}, event_.name, *event_.data}).test(state.exit_when, node);
    }
    if (answer != Answer::yes) return answer;
    answer = Answer::failed;
    step_.guarded([&] { answer = step_.host.can_exit(state) ? Answer::yes : Answer::no; });
    return answer;
  }

  StepState& step_;
  Agent& agent_;
  Event event_;
  Selection* selection_;
  Node outermost_asked_ = root;
  Answer its_answer_ = Answer::yes;
};

/// Whether the host's `can_exit` may have a say in a move that comparisons alone have chosen.
bool may_be_refused(StepState& step, const Move& move) noexcept {
  if (step.chart().has_exit_conditions) return true;
  if (move.kind == Move::Kind::stay || move.kind == Move::Kind::rules) return false;
  return move.kind != Move::Kind::route ||
         std::ranges::any_of(move.route.exits,
                             [&](const Exit& exit) { return step.host.has_can_exit(exit.id); });
}

/// The leaf's decision, as far as it goes without running anything.
const Move& look_up(StepState& step, Node leaf, Trigger trigger) noexcept {
  const Agent& agent = step.agent;
  const bool has_waiting = trigger.kind == Trigger::Kind::polled && agent.waiting != nullptr;
  if (!step.uses_programs || has_waiting) return search_the_chart;
  const Move& move = first_move(agent, leaf, trigger);
  return step.host.can_refuse && may_be_refused(step, move) ? search_the_chart : move;
}

/// Whether the host could set a variable between two regions' comparisons for one guard.
bool may_meddle_between_regions(StepState& step, Trigger trigger) noexcept {
  const Programs& programs = step.chart().programs;
  if (!programs.shares_comparisons || !(programs.has_host_guards || step.host.can_refuse) ||
      !step.chart().states[step.agent.first_leaf()].scope.parallel)
    return false;
  return std::ranges::any_of(step.agent.lanes(), [&](Node leaf) {
    if (leaf == root) return false;
    const Move::Kind kind = look_up(step, leaf, trigger).kind;
    return kind == Move::Kind::rules || kind == Move::Kind::search;
  });
}

const Move& follow_rules(const Agent& agent, Node leaf, const Rule* rule, LiveGuards& guards) {
  const Move* const stay = agent.chart().programs.stays[leaf];
  const Move* otherwise = stay;
  guards.has_failed = false;
  while (rule != nullptr) {
    const bool is_enabled = guards.is_enabled(leaf, *rule->edge, nullptr);
    if (is_enabled && rule->move == nullptr) {
      rule = rule->after_holding;
      continue;
    }
    const Edge& edge = *rule->edge;
    const std::optional<Node> domain =
        edge.manner == Manner::pop && !edge.force ? domain_of(agent, edge) : rule->domain;
    if (is_enabled && (!domain || guards.may_leave(*domain))) return agent.resolved(*rule->move);
    if (guards.has_failed) return *stay;
    if (is_enabled && otherwise == stay && rule->wait != nullptr) otherwise = rule->wait;
    rule = rule->next;
  }
  return *otherwise;
}

void start_waiting(StepState& step, Node source, const Edge* edge, StateId target,
                   Manner manner = Manner::plain) {
  PendingEvent& newest = step.work().store.acquire(PendingEvent::Kind::fired, step.progress.event);
  newest.source = source;
  newest.edge = edge;
  newest.target = target;
  newest.manner = manner;
  const auto is_any_state = [](const Edge* waiter) { return waiter != nullptr && waiter->any; };
  step.spend_if([&](const PendingEvent& older) {
    return is_any_state(edge) ? older.edge == edge
                              : older.source == source && !is_any_state(older.edge);
  });
  newest.next = std::exchange(step.agent.waiting, &newest);
}

void add_unless_empty_pop(StepState& step, Selection& selection, const Candidate& candidate) {
  if (!candidate.has_nothing_to_pop()) return selection.add(step.chart(), candidate);
  if (selection.is_repeat(*candidate.edge)) return;
  if (candidate.waited != nullptr)
    step.spend_if([&](const PendingEvent& pending) { return &pending == candidate.waited; });
  const int line = step.chart().definition.transitions().at(candidate.edge->id).line;
  OneAgent(step, {{}, {}, {}, no_data}).fail(candidate.source, nothing_to_pop, line);
}

/// `decided` begins at the lane `first`, and `given` is the answer to its first question.
Outcome select_and_take(StepState& step, Trigger trigger, Decided decided, std::size_t first = 0,
                        std::optional<Answer> given = {}) {
  const Agent& agent = step.agent;
  const CompiledChart& chart = step.chart();
  Selection& selection = step.scratch().selection;
  selection.clear();
  LiveGuards guards(step, step.progress.event, &selection);
  guards.given = given;
  const bool must_search = decided.empty() && may_meddle_between_regions(step, trigger);

  Outcome outcome = Outcome::ignored;
  for (std::size_t lane = first; lane < chart.lane_count; ++lane) {
    const Node leaf = agent.node(lane);
    if (leaf == root) continue;
    const Move* move = lane - first < decided.size() ? decided[lane - first]
                       : must_search                 ? &search_the_chart
                                                     : &look_up(step, leaf, trigger);
    if (move->kind == Move::Kind::rules) move = &follow_rules(agent, leaf, move->rule, guards);
    const Edge* const edge = move->route.edge;
    Finding finding;
    if (move->kind == Move::Kind::search) finding = search(agent, leaf, trigger, guards);
    if (move->kind == Move::Kind::wait) finding.passed_over = edge;
    if (move->kind == Move::Kind::edge)
      finding.candidate = {edge, edge->source, root, domain_of(agent, *edge)};

    if (move->kind == Move::Kind::route) {
      selection.add(chart, {edge, edge->source, root, move->route.domain}, &move->route);
    } else if (finding.candidate) {
      add_unless_empty_pop(step, selection, *finding.candidate);
    } else if (trigger.kind == Trigger::Kind::event && finding.passed_over != nullptr) {
      start_waiting(step, finding.passed_over->source, finding.passed_over, StateId::none);
      outcome = Outcome::waiting;
    }
  }
  if (selection.legs().empty()) return outcome;
  take_selection(step, trigger.kind == Trigger::Kind::polled);
  return Outcome::handled;
}

/// For an agent with one leaf, which has no conflicts to settle.
Outcome decide_and_take(StepState& step, Trigger trigger, const Move* move,
                        std::optional<Answer> given = {}) {
  if (move->kind == Move::Kind::rules) {
    LiveGuards guards(step, step.progress.event, nullptr);
    guards.has_one_leaf = true;
    guards.given = std::exchange(given, std::nullopt);
    move = &follow_rules(step.agent, step.agent.first_leaf(), move->rule, guards);
  }
  if (move->kind == Move::Kind::stay) return Outcome::ignored;
  if (move->kind != Move::Kind::route) return select_and_take(step, trigger, {&move, 1}, 0, given);
  take_route(step, move->route, trigger.kind == Trigger::Kind::polled);
  return Outcome::handled;
}

}  // namespace

Outcome microstep(StepState& step, Trigger trigger, Decided decided) {
  const Agent& agent = step.agent;
  if (!agent.is_running()) return Outcome::ignored;
  const Node leaf = agent.first_leaf();
  if (!decided.empty() || step.chart().states[leaf].scope.parallel)
    return select_and_take(step, trigger, decided);
  return decide_and_take(step, trigger, &look_up(step, leaf, trigger));
}

Outcome microstep_from(StepState& step, Trigger trigger, const AskedRule& position) {
  const Node leaf = step.agent.node(position.lane);
  const Move entry{.kind = Move::Kind::rules, .rule = position.rule};
  const Move* const move = &entry;
  return step.chart().states[leaf].scope.parallel
             ? select_and_take(step, trigger, {&move, 1}, position.lane, position.answer)
             : decide_and_take(step, trigger, move, position.answer);
}

Outcome change_directly(StepState& step, Node target, Node domain, Force force, Manner manner) {
  Selection& selection = step.scratch().selection;
  selection.clear();
  const Node leaf = step.agent.first_leaf(domain);
  LiveGuards guards(step, {}, &selection);
  if (force == Force::no && !guards.may_leave(domain)) {
    if (!guards.has_failed)
      start_waiting(step, leaf, nullptr, step.chart().states[target].name.id(), manner);
    return Outcome::waiting;
  }
  selection.add(step.chart(), {nullptr, leaf, target, domain, nullptr, manner});
  take_selection(step, false);
  return Outcome::handled;
}

bool finds_transition(StepState& step, Trigger trigger, const Event& event) {
  Agent& agent = step.agent;
  if (!agent.is_running()) return false;
  const std::uint64_t random = agent.random;
  LiveGuards guards(step, event, nullptr);
  bool found = false;
  for (std::size_t lane = 0; lane < step.chart().lane_count && !found; ++lane) {
    const Node leaf = agent.node(lane);
    if (leaf == root) continue;
    const std::optional<Candidate> candidate = search(agent, leaf, trigger, guards).candidate;
    found = candidate && !candidate->has_nothing_to_pop();
  }
  agent.random = random;
  return found;
}

}  // namespace fsm::detail
