#include "rules/deferral.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include "rules/search.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Node deferring_state(const Agent& agent, EventId event) noexcept {
  const CompiledChart& chart = agent.chart();
  Node found = root;
  if (!agent.is_running()) return found;
  agent.each_active_below(root, [&](Node node) {
    const Vertex& state = chart.states[node];
    if (state.defers_all || chart.is_among(state.defers, event)) found = node;
    return found == root;
  });
  return found;
}

bool defer(Agent& agent, const Event& event, EventStore& store) {
  const CompiledChart& chart = agent.chart();
  const Node state = deferring_state(agent, Trigger::of(chart, event.name).event);
  if (state == root) return false;
  PendingEvent** end = &agent.deferred;
  std::size_t count = 0;
  for (; *end != nullptr; end = &(*end)->next) ++count;
  if (count >= limits::deferred_events) {
    const int line = chart.definition.state(chart.states[state].name.id()).line;
    const std::string cause = fmt::format("{} cannot be deferred, as {} events are already",
                                          quote(event.name.text()), limits::deferred_events);
    throw Error(ErrorCode::limit, chart.diagnose(state, line, cause).to_string());
  }
  *end = &store.acquire(PendingEvent::Kind::fired, event);
  return true;
}

const PendingEvent* first_released(const Agent& agent) noexcept {
  EventName still_deferred;
  for (const PendingEvent* each = agent.deferred; each != nullptr; each = each->next) {
    if (each->event.id() == still_deferred.id()) continue;
    if (deferring_state(agent, Trigger::of(agent.chart(), each->event).event) == root) return each;
    still_deferred = each->event;
  }
  return nullptr;
}

}  // namespace fsm::detail
