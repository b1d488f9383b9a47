#include "columns/reports.hpp"

#include <algorithm>
#include <span>

namespace fsm::detail {

void Reports::clear(Call call) noexcept {
  if (call == Call::update) {
    last_update_ = {};
  } else if (call_ == Call::update) {
    last_update_ = {changes.report(), actions.report(),  actions.values(), events.report(),
                    events.values(),  failures.report(), logs.report()};
  }
  call_ = call;
  changes.clear();
  actions.clear();
  events.clear();
  failures.clear();
  logs.clear();
  sealed_ = {};
  is_ordered_ = is_one_pass_ = true;
}

void Reports::begin_pass(bool is_ascending) noexcept {
  is_one_pass_ &= is_ascending && size() == 0;
  is_ordered_ &= is_one_pass_;
  sealed_ = {};
}

void Reports::sort() {
  changes.sort_by_agent(sealed_[0], order_, spare_changes_);
  actions.sort_by_agent(sealed_[1], order_);
  logs.sort_by_agent(sealed_[2], order_, spare_messages_);
  failures.sort_by_agent(sealed_[3], order_, spare_messages_);
  events.sort_by_agent(sealed_[4], order_);
  is_ordered_ = true;
}

void Reports::seal() {
  if (!is_one_pass_) return;
  if (!is_ordered_) sort();
  sealed_ = {changes.size(), actions.size(), logs.size(), failures.size(), events.size()};
}

void Reports::append(Reports& later) {
  changes.append(later.changes);
  actions.append(later.actions);
  events.append(later.events);
  failures.append(later.failures);
  logs.append(later.logs);
}

void Reports::finish() {
  if (!is_ordered_) sort();
  if (failures.size() < 2) return;
  const std::span<AgentMessage> all = failures.view();
  AgentMessage* kept = all.data();
  for (AgentMessage& next : all.subspan(1)) {
    if (next.agent != kept->agent) {
      std::swap(*++kept, next);
    } else if (next.text.ends_with(cut_short) && !kept->text.ends_with(cut_short)) {
      kept->text += cut_short;
    }
  }
  failures.keep_until(kept + 1);
}

}  // namespace fsm::detail
