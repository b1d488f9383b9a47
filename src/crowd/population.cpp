#include "crowd/population.hpp"

#include <fsm/limits.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include "compile/compiler.hpp"
#include "crowd/lives.hpp"
#include "support/fail.hpp"
#include "support/random.hpp"

namespace fsm::detail {
namespace {

std::shared_ptr<const CompiledChart> for_crowd(std::shared_ptr<const CompiledChart> chart,
                                               const CrowdOptions& options) {
  const auto guard = std::ranges::find_if(chart->host_calls, &HostCall::is_guard);
  if (guard == chart->host_calls.end()) {
    if (options.keep_times) chart = with_all_timers_observed(*chart);
    return chart;
  }
  throw ChartError({chart->diagnose(
      guard->state, guard->line,
      fmt::format("a crowd cannot call the guard {}(); use a bool variable, and write its column",
                  chart->definition.call_names()[index_of(guard->id)].text))});
}

std::uint64_t bytes_per_agent(const CompiledChart& chart) {
  std::uint64_t bytes = (chart.lane_count + std::uint64_t{chart.record_size}) * sizeof(Node) +
                        std::uint64_t{chart.observed_timers} * sizeof(Ticks);
  for (const VariableDef& variable : chart.definition.variables())
    bytes += variable.is_shared ? 0 : size_of(variable.type);
  return bytes + std::uint64_t{chart.local_count} * sizeof(double);
}

std::uint32_t checked_capacity(const CompiledChart& chart, const CrowdOptions& options) {
  const std::uint32_t capacity = options.capacity != 0 ? options.capacity : options.size;
  if (capacity > limits::crowd_capacity) {
    fail(ErrorCode::limit, "a crowd can have at most {} agents, not {}", limits::crowd_capacity,
         capacity);
  }
  // Systems promise memory that they do not have, and end the process that comes to use it.
  const std::uint64_t agent_bytes = bytes_per_agent(chart);
  const std::uint64_t most_bytes = std::min<std::uint64_t>(limits::crowd_bytes, SIZE_MAX / 2);
  if (agent_bytes * capacity > most_bytes) {
    fail(ErrorCode::limit,
         "a crowd's columns can take at most {} MiB, not {} bytes for each of {} agents",
         most_bytes >> 20U, agent_bytes, capacity);
  }
  if (options.size > capacity) {
    fail(ErrorCode::invalid_argument, "{} agents do not fit a capacity of {}", options.size,
         capacity);
  }
  if (std::uint64_t{options.first_agent} + capacity > std::uint64_t{1} << 32) {
    fail(ErrorCode::invalid_argument, "the numbers of {} agents from {} on do not fit 32 bits",
         capacity, options.first_agent);
  }
  return capacity;
}

CrowdMemory make_memory(const CompiledChart& chart, const CrowdOptions& options) {
  const std::uint32_t capacity = checked_capacity(chart, options);
  return {chart, kernels_for(options.instruction_set),
          AgentSlots(options.size, capacity, options.first_agent),
          Columns(chart, capacity, options.columns)};
}

}  // namespace

Population::Population(std::shared_ptr<const CompiledChart> compiled, const CrowdOptions& options)
    : chart(for_crowd(std::move(compiled), options)),
      seed(seed_or_fresh(options.seed)),
      memory(make_memory(*chart, options)),
      team(memory, options),
      newborn(*chart, chart->initial_values.size()),
      spare(*chart, chart->initial_values.size()) {
  initialise_variables(newborn);
  initialise(*this, 0, options.size);
  unstarted.fill(options.size);
}

EventName Population::event_name(const EventRef& event) {
  const bool is_new = is_new_event(chart->definition, event_names(), event);
  return is_new ? add_late_event(event.name()) : look_up(event_names(), "event", event);
}

EventName Population::add_late_event(const Name& event) {
  const auto lock = inbox.lock();
  return events_.add(chart->definition, event);
}

const Agent& Population::inspect(AgentId agent) {
  const FloatScope standard;
  const Agent& seated = single().seat(state.slots.index(agent), state.clock);
  spare.copy(seated);
  spare.delayed = seated.delayed;
  spare.waiting = seated.waiting;
  spare.deferred = seated.deferred;
  spare.suspended = seated.suspended;
  return spare;
}

}  // namespace fsm::detail
