#pragma once

#include <fsm/crowd.hpp>

#include <cstdint>
#include <memory>

#include "crowd/audience.hpp"
#include "crowd/census.hpp"
#include "crowd/listed_data.hpp"
#include "definition/lookup.hpp"
#include "exec/column/executor.hpp"
#include "rules/inbox.hpp"
#include "support/error_outlet.hpp"

namespace fsm::detail {

/// What stands behind a Crowd. The calls on it are in lives.hpp, stepping.hpp and snapshots.hpp.
class Population {
 public:
  Population(std::shared_ptr<const CompiledChart> compiled, const CrowdOptions& options);
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;
  ~Population() = default;

  [[nodiscard]] const NameTable& event_names() const noexcept {
    return events_.table(chart->definition);
  }
  [[nodiscard]] EventName event_name(const EventRef& event);
  EventName add_late_event(const Name& event);

  /// Throws Error if one of them is gone.
  void check(const Agents& agents) const {
    for (const AgentId agent : agents.list()) static_cast<void>(state.slots.index(agent));
  }
  /// Skips those that are gone.
  template <class Visit>
  void each_index(const Agents& agents, const Visit& visit) const {
    if (agents.is_all()) state.slots.living().each(visit);
    for (const AgentId agent : agents.list()) {
      if (state.slots.contains(agent)) visit(state.slots.unchecked_index(agent));
    }
  }
  [[nodiscard]] SingleStepper& single() noexcept { return executor.single(); }
  /// Nothing that was posted or sent until now reaches the agent.
  void begin_life(std::uint32_t index) {
    audience.begin_life(index);
    executor.timetable().begin_life(index);
  }
  /// A copy of the agent in `spare`, which shares its pending events.
  [[nodiscard]] const Agent& inspect(AgentId agent);

  const std::shared_ptr<const CompiledChart> chart;
  std::uint64_t seed;
  CrowdState state;
  ColumnExecutor executor{state};
  Census census{state};
  IndexSet unstarted{state.slots.capacity()};
  IndexSet listed{state.slots.capacity()};  ///< In the list that is being made; else empty.
  ListedData listed_data;
  Inbox inbox;
  Audience audience{state.slots, inbox};
  Agent newborn;  ///< Has the initial values, unless they are random.
  Agent spare;
  ErrorOutlet errors;
  bool is_paused = false;

 private:
  EventNames events_;
};

}  // namespace fsm::detail
