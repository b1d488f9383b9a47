#include "inspect/detours.hpp"

#include <fsm/crowd.hpp>

#include <algorithm>
#include <map>

#include "crowd/population.hpp"

namespace fsm::detail {

const char* reason_for(const CompiledChart& chart, Detour detour) noexcept {
  switch (detour.cause) {
    case Detour::Cause::wait: return "can wait for a state that must finish";
    case Detour::Cause::trace: return "the agent is traced";
    case Detour::Cause::direct_change:
      return "a direct change pushes, pops, restarts, or leaves a region or a state that must "
             "finish";
    case Detour::Cause::deferral: return "a state defers the event";
    default:
      if (detour.edge == nullptr) return "the chart is too large for every state to have programs";
      if (detour.edge->manner == Manner::pop)
        return "pops from above several regions, or from a state that must finish";
      for (const Node target : detour.edge->targets) {
        if (chart.states[target].is_history() &&
            chart.contains(chart.states[target].parent, detour.edge->source))
          return "targets a history from inside its state";
      }
      return "leaves a state whose exit condition is random, can fail, or is in another region";
  }
}

std::vector<Detour> foresee_detours(const CompiledChart& chart) {
  if (std::ranges::any_of(chart.host_calls, &HostCall::is_guard)) return {};
  std::map<std::uint32_t, Detour> found;
  const auto note = [&](Detour::Cause cause, const Edge* edge) {
    found.try_emplace(edge->index, Detour{cause, edge});
  };
  const auto note_move = [&](const Move& move) {
    if (move.kind == Move::Kind::search && move.route.edge != nullptr)
      note(Detour::Cause::search, move.route.edge);
  };
  std::ranges::for_each(chart.programs.moves, note_move);
  for (const Rule& rule : chart.programs.rules) {
    if (rule.wait != nullptr && !rule.asked.empty()) note(Detour::Cause::wait, rule.edge);
  }
  std::vector<Detour> detours;
  if (!chart.programs.is_complete) detours.emplace_back();
  for (const auto& entry : found) detours.push_back(entry.second);
  return detours;
}

}  // namespace fsm::detail

namespace fsm {

CrowdStats Crowd::stats() const {
  const detail::CrowdState& state = population_->state;
  CrowdStats stats{.woken = state.woken};
  const AgentChange* last = nullptr;
  for (const AgentChange& row : state.reports.changes.view()) {
    stats.moved += last == nullptr || last->agent != row.agent ? 1 : 0;
    last = &row;
  }
  for (const detail::Detour& detour : state.detours) {
    const TransitionId blamed = detour.edge != nullptr ? detour.edge->id : TransitionId::none;
    const int line = detour.edge != nullptr ? definition().transitions().at(blamed).line : 0;
    stats.plain_steps.push_back({detour.agents, definition().sources().place_of(line).line, blamed,
                                 detail::reason_for(state.chart, detour)});
  }
  return stats;
}

}  // namespace fsm
