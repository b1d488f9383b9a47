// Listing the host's code that a machine's next update would call. calm_finish.cpp takes over from
// any step of that list.
#include <fsm/calm.hpp>

#include <algorithm>
#include <bit>

#include "expression/arithmetic.hpp"
#include "machine/fast_path.hpp"
#include "machine/guard_calls.hpp"

namespace fsm::calm {
namespace {

using namespace detail;

constexpr std::size_t max_guards = 31;
constexpr std::size_t max_hooks = Step::hand_over - 1 - max_guards;

/// Ways by which a walk can come to a place: two bits for each guard step, one for each answer.
using Ways = std::uint64_t;
/// The way that passes no guard.
constexpr Ways from_hooks = Ways{1} << (2 * max_guards);

/// Whether only a call on the machine can change its value.
bool is_steady(const CompiledChart& chart, Expr expression) noexcept {
  return !has_effect(chart, expression) &&
         !any_operation(chart, expression, [](const Operation& operation) {
           return operation.op == Op::time || operation.op == Op::clock || operation.op == Op::dt;
         });
}

/// Whether it only joins calls and steady values with `&&`, `||` and `!`.
bool can_be_walked(const CompiledChart& chart, Expr guard) noexcept {
  if (guard == no_expr) return true;
  const Operation& operation = chart.operations[guard];
  if (operation.op == Op::call) return true;
  if (!is_connective(operation.op)) return is_steady(chart, guard);
  return can_be_walked(chart, operation.operands[0]) && can_be_walked(chart, operation.operands[1]);
}

class Lister {
 public:
  Lister(Machine& machine, const Users& users, std::vector<Step>& steps) noexcept
      : machine_(machine),
        agent_(machine.agent()),
        chart_(agent_.chart()),
        users_(users),
        steps_(steps),
        deadline_(
            std::min({clock_limit, agent_.clock + clock_limit / 2, next_halt(agent_).moment})) {}

  Ticks run() {
    if (agent_.is_finished()) return deadline_ - agent_.clock;
    for (const Node leaf : agent_.lanes()) {
      if (leaf != root && !rests_while_acting(leaf)) return 0;
    }
    if (machine_.hooks.wants_updates) list_hooks();
    first_guard_ = steps_.size();
    if (first_guard_ > max_hooks) return 0;

    Ways ways = from_hooks;
    for (const Node leaf : agent_.lanes()) {
      if (leaf != root && ways != 0) ways = list_guards(leaf, ways);
    }
    lead(ways, steps_.size());
    return steps_.empty() && ways == 0 ? 0 : std::max<Ticks>(0, deadline_ - agent_.clock);
  }

 private:
  struct Branches {
    Ways if_false = 0;
    Ways if_true = 0;
  };

  bool rests_while_acting(Node leaf) {
    const Scope scope = chart_.states[leaf].scope;
    if (scope.update_actions) return false;
    if (!scope.immediate) return true;
    const Move& move = *chart_.programs.immediate[leaf];
    if (move.kind == Move::Kind::compare) watch_timers(chart_.programs.guarded, move.operand);
    return agent_.resolved(move).kind == Move::Kind::stay;
  }

  /// Brings the deadline forward to when one of the decision's comparisons next changes.
  void watch_timers(const Decisions& decisions, std::size_t decision) noexcept {
    const std::span terms(decisions.terms);
    for (const Term& term : terms.subspan(decision * decisions.width, decisions.width)) {
      if (term.timer_mask == 0) continue;
      const auto key = static_cast<std::uint64_t>(term.key_in(agent_.words(), agent_.clock));
      const std::uint64_t beyond = term.holds(static_cast<Ticks>(key)) ? term.width + 1 : 0;
      watch(term.low + beyond - key);
    }
  }
  void watch(std::uint64_t ticks_from_now) noexcept {
    if (ticks_from_now != 0 && ticks_from_now <= static_cast<std::uint64_t>(clock_limit))
      deadline_ = std::min(deadline_, agent_.clock + static_cast<Ticks>(ticks_from_now));
  }

  void add(const Step& step) {
    // Each machine keeps its list, so that does not double.
    if (steps_.size() == steps_.capacity()) steps_.reserve(steps_.size() + 1 + steps_.size() / 8);
    steps_.push_back(step);
  }

  void add_hook(Step::Kind kind, const Vertex& state, void* user, std::uint64_t place) {
    if (!steps_.empty())
      steps_.back().if_false = steps_.back().if_true = static_cast<std::uint8_t>(steps_.size());
    const auto id = static_cast<std::uint16_t>(state.name.id());
    add({.user = user, .from = id, .to = id, .kind = kind, .place = place});
  }

  void list_hooks() {
    const HookTable& table = machine_.hooks.table;
    agent_.each_active([&](Node, const Vertex& state) {
      const StateHooks* hooks = table.find(state.name.id());
      if (hooks == nullptr) return;
      if ((hooks->used & FSMState::update_hook) != 0) {
        add_hook(Step::Kind::update_hook, state, users_.of_object(*hooks->object),
                 hooks->has_listeners() ? 1 : 0);
      }
      table.each(hooks->on_update, Topic::update, table.next_id(), [&](ListenerLink link) {
        add_hook(Step::Kind::update_listener, state, users_.of_listener(table.listener(link).call),
                 std::uint64_t{index_of(table.next_id())} << 32U | link);
      });
    });
    agent_.each_active([&](Node, const Vertex& state) {
      if (const FSMState* object = table.object_with(state.name.id(), FSMState::reason_hook))
        add_hook(Step::Kind::reason_hook, state, users_.of_object(*object), 0);
    });
  }

  /// A way that is never led anywhere hands over.
  void lead(Ways ways, std::size_t step) noexcept {
    const auto next = static_cast<std::uint8_t>(step);
    if ((ways & from_hooks) != 0 && first_guard_ > 0)
      steps_[first_guard_ - 1].if_false = steps_[first_guard_ - 1].if_true = next;
    for (ways &= ~from_hooks; ways != 0; ways &= ways - 1) {
      const int way = std::countr_zero(ways);
      Step& guard = steps_[first_guard_ + way / 2];
      (way % 2 == 0 ? guard.if_false : guard.if_true) = next;
    }
  }

  /// Returns the ways on which the leaf stays.
  Ways list_guards(Node leaf, Ways ways) {
    watch_timers(chart_.programs.polled, leaf);
    const Move& move = first_move(agent_, leaf, {Trigger::Kind::polled});
    if (move.kind != Move::Kind::rules) return move.kind == Move::Kind::stay ? ways : 0;

    Ways held = 0;
    const Rule* after_holding = nullptr;
    for (const Rule* rule = move.rule; rule != nullptr && (ways | held) != 0; rule = rule->next) {
      if (rule == after_holding) ways |= std::exchange(held, 0);
      if (ways == 0) continue;
      const Branches branches = list_rule(leaf, *rule, ways);
      ways = branches.if_false;
      if (rule->move != nullptr) continue;
      held |= branches.if_true;
      after_holding = rule->after_holding;
    }
    return ways | held;
  }

  Branches list_rule(Node leaf, const Rule& rule, Ways ways) {
    const Edge& edge = *rule.edge;
    if (edge.timer != no_timer) {
      const Ticks waited = elapsed(agent_.timer(edge.timer), agent_.clock);
      if (waited < edge.delay) {
        watch(static_cast<std::uint64_t>(edge.delay) - static_cast<std::uint64_t>(waited));
        return {.if_false = ways};
      }
    }
    if (edge.guard == no_expr) return {.if_true = ways};
    const bool is_shared = (rule.is_shared || chart_.programs.shares_comparisons) &&
                           chart_.states[leaf].scope.parallel;
    if (is_shared || !can_be_walked(chart_, edge.guard) ||
        steps_.size() - first_guard_ + count_calls(chart_, edge.guard) > max_guards) {
      return {};
    }
    const Node target = edge.target_or(leaf);
    return list_expression(edge.guard, ways,
                           {.from = static_cast<std::uint16_t>(chart_.states[leaf].name.id()),
                            .to = static_cast<std::uint16_t>(chart_.states[target].name.id()),
                            .kind = Step::Kind::guard,
                            .place = reinterpret_cast<std::uintptr_t>(&rule)});
  }

  /// `step` is the one for its first call.
  Branches list_expression(Expr expression, Ways ways, Step step) {
    if (ways == 0) return {};
    const Operation& operation = chart_.operations[expression];
    if (operation.op == Op::call) {
      const auto guard = id_at<ActionId>(operation.subject);
      step.user = users_.of_guard(machine_.hooks.calls.guard(guard));
      const Ways first = Ways{1} << (2 * (steps_.size() - first_guard_));
      lead(ways, steps_.size());
      add(step);
      return {first, 2 * first};
    }
    if (!is_connective(operation.op)) {
      const Change none{{}, {}, {}, no_data};
      const FloatScope standard;
      const bool holds = truthy(evaluate(expression, {agent_, nullptr, none, 0}));
      return {holds ? 0 : ways, holds ? ways : 0};
    }
    const Branches left = list_expression(operation.operands[0], ways, step);
    if (operation.op == Op::logical_not) return {left.if_true, left.if_false};
    step.call = static_cast<std::uint8_t>(step.call + count_calls(chart_, operation.operands[0]));
    const bool is_and = operation.op == Op::logical_and;
    const Branches right =
        list_expression(operation.operands[1], is_and ? left.if_true : left.if_false, step);
    return {right.if_false | (is_and ? left.if_false : 0),
            right.if_true | (is_and ? 0 : left.if_true)};
  }

  Machine& machine_;
  Agent& agent_;
  const CompiledChart& chart_;
  const Users& users_;
  std::vector<Step>& steps_;
  Ticks deadline_;
  std::size_t first_guard_ = 0;
};

}  // namespace

std::int64_t ticks_of(double dt) { return advanced(0, dt); }

std::int64_t list(FSMSystem& machine, const Users& users, std::vector<Step>& steps) {
  Machine& inner = Machine::of(machine);
  steps.clear();
  if (inner.stepper.state.is_stepping || inner.is_paused || inner.inbox.has_posts()) return 0;
  if (!inner.fast.is_at_rest) fast_path::refresh(inner);
  if (!inner.fast.can_update) return 0;
  return Lister(inner, users, steps).run();
}

}  // namespace fsm::calm
