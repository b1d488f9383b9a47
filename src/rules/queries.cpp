#include "rules/queries.hpp"

#include <algorithm>

#include "rules/suspension.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

Ticks ticks_left(const Agent& agent, const Edge& edge) noexcept {
  if (edge.timer == no_timer || !agent.is_running()) return 0;
  if (agent.is_active(edge.source)) {
    const Ticks moment = agent.timer(edge.timer);
    return moment == never ? 0 : elapsed(agent.clock, edge.repeats ? moment : agent.due(edge));
  }
  const PendingEvent* record = find_suspended(agent, edge.source);
  if (record != nullptr && edge.after_expr == no_expr) return edge.delay - record->due;
  while (record != nullptr && record->edge != &edge) record = next_in_layer(*record);
  return record != nullptr && record->due != never ? record->due : 0;
}

}  // namespace

std::span<const Node> states_tagged(const CompiledChart& chart, const Definition& edited,
                                    std::string_view tag) {
  if (const auto found = chart.tagged.find(tag); found != chart.tagged.end()) return found->second;
  std::vector<std::string_view> known;
  for (const StateId id : edited.subtree(StateId::none))
    known.insert(known.end(), edited.state(id).tags.begin(), edited.state(id).tags.end());
  if (std::ranges::find(known, tag) != known.end()) return {};
  fail(ErrorCode::unknown_name, "unknown tag {}{}", quote(tag), suggest(tag, known));
}

bool is_in_any(const Agent& agent, std::span<const Node> states) noexcept {
  for (std::size_t lane = 0; lane < agent.chart().lane_count; ++lane) {
    const auto after = std::ranges::upper_bound(states, agent.node(lane));
    if (after != states.begin() && agent.chart().contains(after[-1], agent.node(lane))) return true;
  }
  return false;
}

double time_left(const Agent& agent, TransitionId transition) noexcept {
  const Edge* const edge = agent.chart().find_edge(transition);
  return edge != nullptr ? seconds_for_host(std::max<Ticks>(ticks_left(agent, *edge), 0)) : 0;
}

}  // namespace fsm::detail
