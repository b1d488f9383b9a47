#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "columns/agent_slots.hpp"
#include "columns/chosen_agents.hpp"
#include "columns/columns.hpp"
#include "columns/reports.hpp"
#include "exec/vector/kernels.hpp"
#include "rules/recorder.hpp"
#include "rules/update_order.hpp"

namespace fsm::detail {

/// Why agents were left to the plain step.
struct Detour {
  enum class Cause : std::uint8_t { search, wait, trace, direct_change, deferral };

  Cause cause = Cause::search;
  const Edge* edge = nullptr;  ///< The transition that is to blame, if there is one.
  std::uint32_t agents = 0;
};

/// What the threads of a crowd have in common. Each writes only the places of its own agents.
struct CrowdMemory {
  const CompiledChart& chart;
  const Kernels kernels;
  AgentSlots slots;
  Columns columns;
  Ticks clock = 0;
  std::map<AgentId, Recorder> traces{};
};

/// By index, where each agent has a `dt` of its own. Otherwise both are null.
struct OwnTimes {
  const double* dts = nullptr;
  const Ticks* lengths = nullptr;
};

/// What the parts of a column executor work on. Each thread of a crowd has one.
struct CrowdState {
  explicit CrowdState(CrowdMemory& memory) noexcept
      : chart(memory.chart),
        kernels(memory.kernels),
        slots(memory.slots),
        columns(memory.columns),
        clock(memory.clock),
        traces(memory.traces) {}

  [[nodiscard]] bool has_finished(std::uint32_t index) const noexcept {
    return can_finish && chart.states[columns.lane(0)[index]].is_top_final();
  }
  /// False for a free index too.
  [[nodiscard]] bool is_running(std::uint32_t index) const noexcept {
    return columns.lane(0)[index] != root && !has_finished(index);
  }
  [[nodiscard]] bool is_chosen(std::uint32_t index) const noexcept {
    return chosen == nullptr || chosen->contains(index);
  }
  /// Null if all of the chunk are being updated.
  [[nodiscard]] const ChosenAgents* chosen_in(Batch chunk) const noexcept {
    return chosen != nullptr && chosen->count_in(chunk) < chunk.size ? chosen : nullptr;
  }
  /// An agent's part of the crowd's frame. All end together.
  [[nodiscard]] Frame frame_of(std::uint32_t index, const Frame& frame) const noexcept {
    if (own.dts == nullptr) return frame;
    return {own.dts[index], frame.until - own.lengths[index], frame.until};
  }
  void note_detour(Detour detour) {
    // Past so many, finding the right one would cost more than the step.
    constexpr std::size_t most_listed = 64;
    if (detours.size() >= most_listed) detour.edge = nullptr;
    const auto same = std::ranges::find_if(detours, [&](const Detour& other) {
      return other.cause == detour.cause && other.edge == detour.edge;
    });
    if (same == detours.end()) return detours.push_back(detour);
    same->agents += detour.agents;
  }

  const CompiledChart& chart;
  const Kernels& kernels;
  AgentSlots& slots;
  Columns& columns;
  Ticks& clock;
  std::map<AgentId, Recorder>& traces;
  const bool can_finish = std::ranges::any_of(chart.states, &Vertex::is_top_final);

  // Of the update that is running.
  const ChosenAgents* chosen = nullptr;  ///< Null if it is for all.
  OwnTimes own{};                        ///< Only once it advances the clock.

  // Of the last call.
  Reports reports{chart};
  std::uint64_t woken = 0;
  std::vector<Detour> detours{};
};

}  // namespace fsm::detail
