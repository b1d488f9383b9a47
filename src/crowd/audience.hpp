#pragma once

#include <fsm/crowd.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "columns/agent_slots.hpp"
#include "columns/chosen_agents.hpp"
#include "columns/column.hpp"
#include "rules/inbox.hpp"

namespace fsm::detail {

/// Decides whom a post reaches: the agents that it is for, if they are still in the life that they
/// were in when it was made. It is for the crowd's own thread; posting does not touch it.
class Audience {
 public:
  Audience(const AgentSlots& slots, const Inbox& inbox) noexcept : slots_(slots), inbox_(inbox) {}

  /// The agent is spawned, stopped or replaced, so no post made until now reaches it. It changes
  /// nothing if it throws.
  void begin_life(std::uint32_t index) {
    if (inbox_.has_posts()) exclude(index);
  }

  /// Valid until the next call.
  struct Reached {
    Agents agents;
    AgentValues each;
  };
  /// Without values, it is "all" whenever that is true, however it came about, so that equal crowds
  /// have equal snapshots.
  [[nodiscard]] Reached of(const Inbox::Post& post);
  /// Only the chosen. The post is then for the others.
  [[nodiscard]] Reached take(Inbox::Post& post, const ChosenAgents& chosen);
  /// Visits the event's data for each time that the post reaches a living agent.
  void each_for(const Inbox::Post& post, AgentId agent,
                const std::function<void(const EventData&)>& visit) const;

 private:
  void exclude(std::uint32_t index);
  template <class Visit>
  void each_reached(const Inbox::Post& post, const Visit& visit) const;
  void begin(const Inbox::Post& post);
  void add(const Inbox::Post& post, std::uint32_t index, std::size_t place);
  [[nodiscard]] Reached finish(const Inbox::Post& post);
  [[nodiscard]] bool was_there(const Inbox::Post& post, std::uint32_t index) const noexcept {
    return post.number >= highest_first_post_ || post.number >= first_posts_[index];
  }

  const AgentSlots& slots_;
  const Inbox& inbox_;
  /// By index: the number of the first post that can reach it. Made when it is first needed.
  Column<std::uint64_t> first_posts_;
  std::uint64_t highest_first_post_ = 0;
  std::vector<AgentId> reached_;
  std::vector<std::vector<double>> values_;
  std::vector<FieldValues> fields_;
  std::vector<AgentId> others_;
  std::vector<double> others_values_;
};

}  // namespace fsm::detail
