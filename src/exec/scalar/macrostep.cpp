#include "exec/scalar/macrostep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/limits.hpp>

#include <algorithm>

#include "rules/deferral.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// The error names the states and the event of so many last steps.
constexpr std::size_t watched_steps = 64;

FSM_NOINLINE bool watch_loop(StepState& step, std::size_t count, std::size_t limit,
                             EventName event) {
  Work& work = step.work();
  std::vector<Node>& loop = work.loop;
  if (count + watched_steps == limit + 1) loop.clear();
  if (loop.empty() || event) work.loop_event = event;
  const Node state = step.last_source != root ? step.last_source : step.agent.first_leaf();
  if (std::ranges::find(loop, state) == loop.end()) loop.push_back(state);
  if (count <= limit) return false;

  std::ranges::sort(loop);
  std::vector<std::string_view> names;
  names.reserve(loop.size());
  for (const Node node : loop) names.push_back(step.chart().states[node].name.text());
  loop.clear();
  step.guarded([&] {
    fail(ErrorCode::runaway, "the machine did not settle in {} steps; it loops through {}{}", limit,
         fmt::join(names, ", "),
         work.loop_event ? " on the event " + quote(work.loop_event.text()) : "");
  });
  step.drop_queues();
  return true;
}

bool is_runaway(StepState& step, std::size_t count, std::size_t limit, EventName event) {
  return count + watched_steps > limit && watch_loop(step, count, limit, event);
}

Outcome offer(StepState& step, Trigger trigger, Decided decided = {}) {
  if (trigger.kind != Trigger::Kind::event) return microstep(step, trigger, decided);
  const PendingEvent* const raised = step.progress.spent;
  const bool is_error = raised != nullptr && raised->kind == PendingEvent::Kind::error;
  if (step.recorder != nullptr) step.recorder->note_event(step.agent, step.progress.event);
  Outcome outcome = microstep(step, trigger, decided);
  if (outcome == Outcome::ignored && step.chart().has_deferrals && !is_error) {
    step.guarded([&] {
      if (defer(step.agent, step.progress.event, step.work().store)) outcome = Outcome::deferred;
    });
  }
  if (step.recorder != nullptr) step.recorder->note_outcome(outcome);
  if (is_error && outcome == Outcome::ignored) step.report_untaken(*raised);
  return outcome;
}

}  // namespace

bool has_settled_too_long(StepState& step, EventName event) {
  if (step.progress.chained_events > limits::chained_events) return is_endless_chain(step, event);
  return is_runaway(step, step.progress.settling_steps,
                    limits::settling_steps + step.chart().states.size(), event);
}

bool is_endless_chain(StepState& step, EventName event) {
  step.progress.count_link();
  return is_runaway(step, step.progress.chained_events, limits::chained_events, event);
}

void settle(StepState& step, Trigger::Kind last, bool has_moved) {
  Progress& progress = step.progress;
  const CompiledChart& chart = step.chart();
  Trigger trigger{last};
  while (chart.has_immediates || !progress.internal.empty()) {
    const std::uint32_t steps = progress.settling_steps;
    if (!progress.advance(chart, step.work().store, trigger, has_moved, !chart.has_immediates))
      break;
    if (progress.settling_steps != steps && has_settled_too_long(step, progress.event.name)) break;
    has_moved = offer(step, trigger) == Outcome::handled;
  }
  step.release_spent();
  progress.end_macrostep([&](Node state) { return step.agent.is_active(state); },
                         step.agent.previous);
}

Outcome step_and_settle(StepState& step, Trigger trigger, Decided decided) {
  const Outcome outcome = offer(step, trigger, decided);
  settle(step, trigger.kind, outcome == Outcome::handled);
  return outcome;
}

Outcome handle_event(StepState& step, const Event& event, const AskedRule* position) {
  step.progress.begin_macrostep(step.chart(), event);
  const Trigger trigger = Trigger::of(step.chart(), event.name);
  const Outcome outcome =
      position != nullptr ? microstep_from(step, trigger, *position) : offer(step, trigger);
  if (outcome == Outcome::ignored) {
    const StateName leaf = step.chart().states[step.agent.first_leaf()].name;
    step.guarded([&] { step.host.ignored({leaf, {}, event.name, *event.data}); });
  }
  settle(step);
  return outcome;
}

Outcome handle_change(StepState& step, StateId target_id, Force force, Manner manner) {
  const CompiledChart& chart = step.chart();
  const bool is_revert = target_id == StateId::none && manner != Manner::pop;
  const Node target = is_revert ? step.agent.previous : chart.node_of(target_id);
  const std::optional<Node> domain = domain_of_change(step.agent, target, manner);
  if (!domain && manner == Manner::pop) {
    step.guarded([&] {
      throw Error(ErrorCode::step_failed,
                  chart.diagnose(step.agent.first_leaf(), 0, nothing_to_pop).to_string());
    });
  }
  if (!domain) return Outcome::refused;
  step.progress.begin_macrostep(chart, {});
  const Outcome outcome = change_directly(step, target, *domain, force, manner);
  settle(step);
  return outcome;
}

}  // namespace fsm::detail
