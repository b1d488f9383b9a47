// What a crowd's agents hand to the host, beside the names of actions.
#include <fsm/crowd.hpp>

#include <algorithm>

#include "crowd/population.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm {

RowValues Crowd::host_action_args() const noexcept {
  return population_->state.reports.actions.values();
}

Report<AgentEvent> Crowd::host_events() const noexcept {
  return population_->state.reports.events.report();
}

RowValues Crowd::host_event_data() const noexcept {
  return population_->state.reports.events.values();
}

const std::vector<std::string>& Crowd::host_fields() const noexcept {
  return population_->chart->host_fields;
}

std::size_t Crowd::host_field(std::string_view name) const {
  const std::vector<std::string>& names = host_fields();
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  detail::fail(ErrorCode::unknown_name, "no event for the host carries a number {}{}",
               name.empty() ? "without a name" : detail::quote(name),
               detail::suggest(name, {names.begin(), names.end()}));
}

}  // namespace fsm
