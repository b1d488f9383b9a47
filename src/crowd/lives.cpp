#include "crowd/lives.hpp"

#include "support/fail.hpp"
#include "support/random.hpp"

namespace fsm::detail {
namespace {

bool has_pending(const Columns& columns, std::uint32_t index) noexcept {
  return columns.alarms() != nullptr && columns.alarms()[index] != never;
}

template <class Change>
void change_pending(Population& crowd, const Agents& agents, const Change& change) {
  crowd.check(agents);
  SingleStepper& single = crowd.single();
  crowd.each_index(agents, [&](std::uint32_t index) {
    if (!has_pending(crowd.state.columns, index)) return;
    static_cast<void>(single.seat(index, crowd.state.clock));
    change(single.stepper());
    single.unseat();
  });
}

}  // namespace

void initialise(Population& crowd, std::uint32_t first, std::uint32_t count) {
  const FloatScope standard;
  const CompiledChart& chart = *crowd.chart;
  Columns& columns = crowd.state.columns;
  if (chart.drawn_variables.empty()) columns.fill_variables(first, count, crowd.newborn);
  if (!chart.draws_random) return;
  for (std::uint32_t index = first; index < first + count; ++index) {
    crowd.newborn.random = random_stream(crowd.seed, crowd.state.slots.ids()(index));
    if (!chart.drawn_variables.empty()) {
      initialise_variables(crowd.newborn);
      columns.fill_variables(index, 1, crowd.newborn);
    }
    columns.random()[index] = crowd.newborn.random;
  }
}

void spawn(Population& crowd, std::span<AgentId> spawned) {
  AgentSlots& slots = crowd.state.slots;
  slots.check_room(spawned.size());
  for (AgentId& agent : spawned) agent = slots.ids()(slots.add());
  try {
    // Free indices tend to lie side by side, and a run of them is filled at once.
    for (std::size_t first = 0, end = 0; first < spawned.size(); first = end) {
      const std::uint32_t index = slots.unchecked_index(spawned[first]);
      for (; end < spawned.size() && slots.unchecked_index(spawned[end]) == index + end - first;
           ++end)
        crowd.begin_life(slots.unchecked_index(spawned[end]));
      initialise(crowd, index, static_cast<std::uint32_t>(end - first));
    }
  } catch (...) {
    for (const AgentId agent : spawned) slots.undo_add(slots.unchecked_index(agent));
    throw;
  }
  for (const AgentId agent : spawned) crowd.unstarted.insert(slots.unchecked_index(agent));
}

void despawn(Population& crowd, const Agents& agents) {
  // In every language, "all" is also what an empty or missing value turns into.
  if (agents.is_all()) {
    fail(ErrorCode::invalid_argument,
         "despawn needs an agent or a list; to despawn all, list them");
  }
  crowd.check(agents);
  crowd.each_index(agents, [&](std::uint32_t index) {
    if (!crowd.state.slots.living().contains(index)) return;  // It is listed twice.
    discard_pending(crowd, index);
    crowd.state.columns.clear(index);
    crowd.unstarted.erase(index);
    crowd.state.slots.remove(index);
  });
}

void reseed(Population& crowd, std::uint64_t seed) {
  const FloatScope standard;
  SingleStepper& single = crowd.single();
  const auto each_stream = [&](const auto& visit) {
    crowd.state.slots.living().each([&](std::uint32_t index) {
      visit(index, random_stream(seed, crowd.state.slots.ids()(index)));
    });
  };
  if (!crowd.chart->drawn_variables.empty()) {
    // An initial value can fail, and nothing may have changed by then.
    each_stream([&](std::uint32_t index, std::uint64_t stream) {
      crowd.spare.random = stream;
      if (crowd.unstarted.contains(index)) initialise_variables(crowd.spare);
    });
  }
  if (crowd.chart->draws_random) {
    each_stream([&](std::uint32_t index, std::uint64_t stream) {
      reseed(single.seat(index, crowd.state.clock), stream);
      single.unseat();
    });
  }
  crowd.seed = seed;
}

void cancel(Population& crowd, std::string_view id, const Agents& agents) {
  change_pending(crowd, agents, [&](Stepper& stepper) { stepper.cancel(id); });
}

void clear_waiting(Population& crowd, const Agents& agents) {
  change_pending(crowd, agents, [](Stepper& stepper) { stepper.state.clear_waiting(); });
}

void discard_pending(Population& crowd, std::uint32_t index) noexcept {
  Columns& columns = crowd.state.columns;
  if (columns.has_put_aside(index)) {
    Columns::PutAside lists = columns.put_aside(index);
    crowd.single().store().release_all(lists.deferred);
    crowd.single().store().release_all(lists.suspended);
    columns.set_put_aside(index, {});
  }
  if (!has_pending(columns, index)) return;
  columns.drop_pending(index, crowd.single().store());
}

void find_unstarted(Population& crowd) noexcept {
  crowd.unstarted.clear();
  crowd.census.each_found(0, root, root + 1, [&](Indices found) {
    for (const std::uint32_t index : found) {
      if (crowd.state.slots.living().contains(index)) crowd.unstarted.insert(index);
    }
  });
}

}  // namespace fsm::detail
