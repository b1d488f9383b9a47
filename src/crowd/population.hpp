#pragma once

#include <fsm/crowd.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "crowd/audience.hpp"
#include "crowd/census.hpp"
#include "crowd/copied_values.hpp"
#include "crowd/frame_lengths.hpp"
#include "crowd/team.hpp"
#include "definition/lookup.hpp"
#include "rules/inbox.hpp"
#include "support/error_outlet.hpp"

namespace fsm::detail {

/// An agent that is listed once more, and in which further pass it is served.
struct Repeat {
  std::uint32_t index = 0;
  std::uint32_t pass = 0;
};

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
    if (!state.slots.contains_all(agents.list())) state.slots.throw_stale(agents.list());
  }
  /// Calls `visit(index, place)` for agents that have been checked. Among all, the place is the
  /// index.
  template <class Visit>
  void each_listed(const Agents& agents, const Visit& visit) const {
    const AgentSlots& slots = state.slots;
    if (agents.is_all()) slots.living().each([&](std::uint32_t index) { visit(index, index); });
    const std::span<const AgentId> list = agents.list();
    for (std::size_t i = 0; i < list.size(); ++i) visit(slots.unchecked_index(list[i]), i);
  }
  template <class Visit>
  void each_index(const Agents& agents, const Visit& visit) const {
    each_listed(agents, [&](std::uint32_t index, std::size_t /*place*/) { visit(index); });
  }
  [[nodiscard]] Batch everyone() const noexcept { return Batch::range(0, state.slots.end()); }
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
  CrowdMemory memory;
  Team team;
  CrowdState& state = team.lead().state;
  ColumnExecutor& executor = team.lead().executor;
  Census census{state};
  IndexSet unstarted{state.slots.capacity()};
  Inbox inbox;
  Audience audience{state.slots, inbox};
  Agent newborn;  ///< Has the initial values, unless they are random.
  Agent spare;
  ErrorOutlet errors;
  bool is_paused = false;

  // Working memory of single calls.
  CopiedValues copied_values;
  FrameLengths frame_lengths;
  std::optional<ChosenAgents> chosen;
  std::vector<Repeat> repeats;

 private:
  EventNames events_;
};

}  // namespace fsm::detail
