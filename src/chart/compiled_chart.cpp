#include "chart/compiled_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fsm::detail {

EventId CompiledChart::prefix_of(std::string_view name) const noexcept {
  for (std::size_t dot = name.rfind('.'); dot != std::string_view::npos; dot = name.rfind('.')) {
    name = name.substr(0, dot);
    if (const EventName known{definition.event_names().find(name)}) return known.id();
  }
  return EventId::none;
}

const Edge* CompiledChart::find_edge(TransitionId id) const noexcept {
  const auto found = std::ranges::lower_bound(edges, id, {}, &Edge::id);
  return found != edges.end() && found->id == id ? &*found : nullptr;
}

Diagnostic CompiledChart::diagnose(Node state, int line, std::string_view message) const {
  return definition.sources().diagnose(
      line, fmt::format("{}: {}", definition.path(states[state].name.text()), message));
}

}  // namespace fsm::detail
