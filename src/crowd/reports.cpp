#include "crowd/reports.hpp"

namespace fsm::detail {

void Reports::clear() noexcept {
  changes.shrink_to(0);
  actions.shrink_to(0);
  failures.shrink_to(0);
  logs.shrink_to(0);
  is_ordered_ = true;
}

void Reports::begin_pass(bool is_ascending) noexcept {
  is_ordered_ &=
      is_ascending && changes.size() + actions.size() + failures.size() + logs.size() == 0;
}

void Reports::finish() {
  if (is_ordered_) return;
  changes.sort_by_agent(spare_changes_);
  actions.sort_by_agent(spare_actions_);
  logs.sort_by_agent(spare_messages_);
  failures.sort_by_agent(spare_messages_);
  const auto repeats = std::ranges::unique(failures.view(), {}, &AgentMessage::agent);
  failures.shrink_to(failures.size() - repeats.size());
}

}  // namespace fsm::detail
