// Events posted to a crowd from any thread.
#include <algorithm>

#include "crowd/population.hpp"

namespace fsm::detail {

void Population::post(const EventRef& event, const EventData& data, const Agents& agents) {
  const auto lock = inbox_.lock();
  inbox_.add(chart->definition, event_names(), event, data, agents.is_all(), agents.list());
}

void Population::deliver_posts() {
  inbox_.deliver([&](const Inbox::Post& post) {
    const EventName name =
        post.event != EventId::none ? event_name(post.event) : add_newcomer(post.newcomer);
    fire_pass({name, &post.data.view()}, post.is_for_all ? Agents() : Agents(post.agents));
  });
}

/// What was posted to the agents that have just been stopped must not reach their next life.
void Population::withdraw_posts() {
  if (stopped_.empty()) return;
  std::ranges::sort(stopped_);
  const auto lock = inbox_.lock();
  try {
    inbox_.each_post([&](Inbox::Post& post) {
      if (post.is_for_all) post.agents.reserve(roster.living().size());
    });
  } catch (...) {
    stopped_.clear();
    throw;
  }
  inbox_.each_post([&](Inbox::Post& post) {
    if (post.is_for_all) {
      roster.living().each(
          [&](std::uint32_t index) { post.agents.push_back(roster.ids()(index)); });
      post.is_for_all = false;
    }
    std::erase_if(post.agents,
                  [&](AgentId agent) { return std::ranges::binary_search(stopped_, agent); });
  });
  stopped_.clear();
}

}  // namespace fsm::detail
