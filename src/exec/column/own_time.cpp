#include "exec/column/own_time.hpp"

namespace fsm::detail {
namespace {

/// `each(visit)` visits the indices of agents of the range, and `distance(index)` says how much
/// later that agent's delayed events and its trace are to be.
template <class Each, class Distance>
void postpone_records(CrowdState& crowd, Batch range, const Each& each, const Distance& distance) {
  Columns& columns = crowd.columns;
  if (const Ticks* const alarms = columns.alarms()) {
    each([&](std::size_t index) {
      if (alarms[index] != never && distance(index) != 0)
        columns.postpone(static_cast<std::uint32_t>(index), distance(index));
    });
  }
  for (auto& [agent, recorder] : crowd.traces) {
    const std::uint32_t index = crowd.slots.unchecked_index(agent);
    if (index - range.first < range.size && crowd.slots.contains(agent) && crowd.is_chosen(index))
      recorder.note_postponed(distance(index));
  }
}

}  // namespace

void hold_back(CrowdState& crowd, Batch range, const Ticks* lengths, Ticks frame) noexcept {
  const auto each = [first = std::size_t{range.first}, size = range.size](const auto& visit) {
    for (std::size_t index = first; index < first + size; ++index) visit(index);
  };
  range.each_part(chunk_size, [&](Batch chunk) {
    for (Timer timer = 0; timer < crowd.chart.observed_timers; ++timer)
      crowd.kernels.hold_back(crowd.columns.timer(timer), lengths, frame, chunk);
  });
  postpone_records(crowd, range, each, [=](std::size_t index) { return frame - lengths[index]; });
}

void rewind_chosen(CrowdState& crowd, Batch range, Ticks frame) noexcept {
  const auto each = [&](const auto& visit) {
    range.each_part(chunk_size, [&](Batch chunk) {
      if (crowd.chosen->count_in(chunk) > 0) crowd.chosen->each_in(chunk, visit);
    });
  };
  for (Timer timer = 0; timer < crowd.chart.observed_timers; ++timer) {
    each([=, moments = crowd.columns.timer(timer)](std::size_t index) {
      moments[index] = postponed(moments[index], -frame);
    });
  }
  postpone_records(crowd, range, each, [=](std::size_t) { return -frame; });
}

}  // namespace fsm::detail
