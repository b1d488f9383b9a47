#include "exec/scalar/taking.hpp"

#include <algorithm>
#include <array>

#include "exec/scalar/one_agent.hpp"
#include "exec/scalar/suspending.hpp"
#include "rules/transition.hpp"

namespace fsm::detail {
namespace {

/// Empty unless regions have their own moments.
std::span<Ticks> lane_moments_of(const StepState& step, const Route& route) noexcept {
  if (!step.kept_work || step.kept_work->lane_moments.empty()) return {};
  const Node top = route.domain.value_or(route.edge != nullptr ? route.edge->source : root);
  const Vertex& state = step.chart().states[top];
  return std::span(step.kept_work->lane_moments).subspan(state.lane, state.lane_count);
}

Ticks moment_of(const StepState& step, const Route& route, bool is_polled) noexcept {
  const Ticks due = route.edge != nullptr ? step.agent.due(*route.edge) : long_ago;
  if (is_polled) return polled_moment(due, step.update_start, step.agent.clock);
  const std::span<Ticks> own = lane_moments_of(step, route);
  return caused_moment(due, own.empty() ? step.progress.moment : std::ranges::max(own));
}

template <class Legs>
void take(StepState& step, const Legs& legs) {
  const auto apply = [&](const auto& leg, const auto& part) {
    const Change change{leg.route.from, leg.route.to, leg.event.name, *leg.event.data};
    OneAgent agent(step, change);
    step.progress.moment = leg.since;
    part(agent, change, leg.route);
  };
  const auto leave = [&](OneAgent& agent, const Change& change, const Route& route) {
    const bool has_layers = route.manner == Manner::push || step.agent.suspended != nullptr;
    has_layers ? leave_with_layers(step, change, route) : exit_states(agent, route);
  };
  const auto enter = [&](OneAgent& agent, const Change& change, const Route& route) {
    route.manner == Manner::pop ? resume_layer(step, change, *route.domain)
                                : enter_states(agent, route);
  };
  if (step.recorder != nullptr) step.recorder->sample(step.agent);
  for (auto leg = legs.rbegin(); leg != legs.rend(); ++leg) apply(*leg, leave);
  for (const auto& leg : legs) {
    if (leg.route.edge != nullptr) step.last_source = leg.route.edge->source;
    std::ranges::fill(lane_moments_of(step, leg.route), leg.since);
    apply(leg, [](OneAgent& agent, const Change&, const Route& route) { cross(agent, route); });
  }
  for (const auto& leg : legs) apply(leg, enter);
  if (step.agent.is_finished()) halt(step);
  if (step.recorder == nullptr) return;
  for (const auto& leg : legs)
    step.recorder->note_transition(step.agent, leg.route, leg.event.name, &leg != legs.data());
}

void record_histories_of(StepState& step, const Route& route) {
  const Change none{{}, {}, {}, no_data};
  OneAgent agent(step, none);
  record_histories(agent, route);
}

}  // namespace

void take_route(StepState& step, const Route& route, bool is_polled) {
  struct KnownLeg {
    const Route& route;
    const Event& event;
    Ticks since;
  };
  if (step.chart().has_choices) static_cast<void>(step.scratch());
  record_histories_of(step, route);
  step.spend_if([&](const PendingEvent& pending) {
    return pending.edge != nullptr && pending.edge == route.edge;
  });
  take(step, std::array{KnownLeg{route, step.progress.event, moment_of(step, route, is_polled)}});
}

void take_selection(StepState& step, bool is_polled) {
  const Agent& agent = step.agent;
  auto& [selection, planner] = step.scratch();
  const std::span<Leg> legs = selection.legs();
  planner.clear();
  for (Leg& leg : legs) {
    const Candidate& taken = leg.candidate;
    leg.route.edge = taken.edge;
    leg.route.domain = taken.domain;
    leg.route.manner = taken.manner;
    leg.event = taken.waited != nullptr ? taken.waited->as_event() : step.progress.event;
    leg.since =
        is_polled && taken.waited != nullptr ? agent.clock : moment_of(step, leg.route, is_polled);
    if (!taken.domain) {
      leg.route.from = leg.route.to = step.chart().states[agent.first_leaf(taken.source)].name;
    } else if (leg.route.exits.empty()) {
      planner.plan_exits(agent, *taken.domain, leg.route);
    }
    record_histories_of(step, leg.route);
  }
  for (Leg& leg : legs) {
    const Candidate& taken = leg.candidate;
    if (!taken.domain) continue;
    const auto targets =
        taken.edge != nullptr ? std::span(taken.edge->targets) : std::span(&taken.target, 1);
    if (taken.manner == Manner::pop) {
      planner.plan_resumption(agent, *taken.domain, leg.route);
    } else if (leg.route.entries.empty()) {
      planner.plan_entries(agent, *taken.domain, targets, leg.route);
    }
    if (taken.waited != nullptr) step.progress.event = leg.event;
    step.spend_if([&](const PendingEvent& pending) {
      return &pending == taken.waited || (pending.edge != nullptr && pending.edge == taken.edge);
    });
  }
  const auto [first, last] = std::ranges::minmax_element(legs, {}, &Leg::since);
  if (first->since != last->since && step.work().lane_moments.empty()) {
    step.work().lane_moments.assign(step.chart().lane_count,
                                    is_polled ? last->since : step.progress.moment);
  }
  take(step, legs);
}

void enter_initial_states(StepState& step) {
  const Move& known = *step.chart().programs.start;
  Route route = known.route;
  if (!step.uses_programs || known.kind != Move::Kind::route) {
    Planner& planner = step.scratch().planner;
    planner.clear();
    planner.plan_entries(step.agent, root, {}, route = {});
  }
  const Change change{{}, route.to, {}, no_data};
  OneAgent agent(step, change);
  enter_machine(agent);
  take_route(step, route);
}

void halt(StepState& step) {
  const Node leaf = step.agent.first_leaf();
  const Vertex& state = step.chart().states[leaf];
  // A suspended state that shares this timer takes it over while it exits.
  const Ticks entered = step.agent.keeps(state.timer) ? step.agent.timer(state.timer) : 0;
  exit_everything(step, {state.name, {}, {}, no_data});
  if (state.is_top_final()) {
    step.agent.node(0) = leaf;
    step.agent.set_timer(state.timer, entered);
  }
  step.drop_queues();
  step.discard_pending();
}

}  // namespace fsm::detail
