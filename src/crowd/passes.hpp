// What the calls that step a crowd are made of. A call is one or more passes over agents, which the
// column executor gets in lists and ranges of the size that it takes.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "crowd/lives.hpp"
#include "crowd/population.hpp"

namespace fsm::detail {

[[noreturn]] void throw_failures(std::span<const AgentMessage> failures);

/// Runs the passes of one call, and then reports the agents that failed.
template <class Passes>
void call(Population& crowd, const Passes& passes, Reports::Call kind = Reports::Call::other) {
  Reports& reports = crowd.state.reports;
  const FloatScope standard;
  crowd.team.host_mode = standard.outer();
  crowd.executor.begin_call(kind);
  if (!crowd.state.traces.empty()) crowd.single().set_traced_apart();
  try {
    passes();
    reports.finish();
  } catch (...) {
    // Memory ran out, perhaps while agents were about to start.
    crowd.team.abandon();
    find_unstarted(crowd);
    reports.clear();
    throw;
  }
  if (reports.failures.size() > 0) throw_failures(reports.failures.view());
}

void start_pass(Population& crowd, const Agents& agents);
/// `each` must not be a column that the event can write.
void fire_pass(Population& crowd, const Event& event, const AgentValues& each,
               const Agents& agents);

inline constexpr std::size_t longest_list = 2048;
using ListBuffer = std::array<std::uint32_t, longest_list>;

/// Visits lists in which no agent is twice, and which keep each agent's order. `seen` is all 0.
template <class Visit>
void without_repeats(List agents, List places, std::uint64_t* seen, const Visit& visit) {
  ListBuffer firsts;        // NOLINT(*-member-init)
  ListBuffer first_places;  // NOLINT(*-member-init)
  while (!agents.empty()) {
    std::size_t count = 0;
    std::size_t repeats = 0;
    for (std::size_t i = 0; i < agents.size(); ++i) {
      const std::uint32_t index = agents[i];
      const std::uint64_t bit = std::uint64_t{1} << index % group_size;
      if ((seen[index / group_size] & bit) == 0) [[likely]] {
        seen[index / group_size] |= bit;
        first_places[count] = places[i];
        firsts[count++] = index;
        continue;
      }
      places[repeats] = places[i];
      agents[repeats++] = index;
      // Looking far past many repeats for few others would take quadratic time.
      if (repeats > 16 * count) break;
    }
    for (List* list : {&agents, &places}) {
      std::copy_backward(list->data(), list->data() + repeats, list->data() + repeats + count);
      *list = list->subspan(count);
    }
    for (std::size_t i = 0; i < count; ++i) seen[firsts[i] / group_size] = 0;
    visit(Indices(firsts.data(), count), Indices(first_places.data(), count));
  }
}

/// `each(take)` calls `take` with indices and their places in the caller's list. `visit` gets both
/// as lists, for the agents in `range`. `seen` is null if no agent can come twice.
template <class Each, class Visit>
void in_lists_of(Batch range, std::uint64_t* seen, const Each& each, const Visit& visit) {
  ListBuffer agents;  // NOLINT(*-member-init)
  ListBuffer places;  // NOLINT(*-member-init)
  std::size_t size = 0;
  const auto flush = [&] {
    const List some(agents.data(), std::exchange(size, 0));
    if (seen == nullptr) return visit(some, Indices(places.data(), some.size()));
    without_repeats(some, List(places.data(), some.size()), seen, visit);
  };
  each([&](std::uint32_t index, std::size_t place) {
    places[size] = static_cast<std::uint32_t>(place);
    agents[size] = index;
    size += static_cast<std::size_t>(index - range.first < range.size);
    if (size == longest_list) flush();
  });
  if (size > 0) flush();
}

/// Whether they come in ascending order of index, and so each only once.
[[nodiscard]] inline bool are_ascending(const AgentSlots& slots, const Agents& agents) noexcept {
  const auto is_not_before = [&](AgentId a, AgentId b) {
    return slots.unchecked_index(a) >= slots.unchecked_index(b);
  };
  return std::ranges::adjacent_find(agents.list(), is_not_before) == agents.list().end();
}

enum class Threads : bool { one, all };

/// One pass over the agents, which calls `visit(worker, indices, places)`.
template <class Visit>
void in_lists(Population& crowd, const Agents& agents, Threads threads, const Visit& visit) {
  const bool is_ascending = are_ascending(crowd.state.slots, agents);
  const std::size_t count = agents.is_all() ? crowd.state.slots.end() : agents.list().size();
  const std::size_t most = threads == Threads::all ? count / longest_list : 1;
  crowd.team.divide(crowd.everyone(), most, [&](Worker& worker, Batch range) {
    worker.state.reports.begin_pass(is_ascending);
    in_lists_of(
        range, is_ascending ? nullptr : worker.listed.data(),
        [&](const auto& take) { crowd.each_listed(agents, take); },
        [&](Indices list, Indices places) { visit(worker, list, places); });
  });
}

}  // namespace fsm::detail
