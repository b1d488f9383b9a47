#include "columns/columns.hpp"

#include <algorithm>
#include <utility>

#include "columns/column_types.hpp"
#include "definition/lookup.hpp"
#include "rules/evaluate.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {

Columns::Columns(const CompiledChart& chart, std::uint32_t capacity,
                 std::span<const HostColumn> hosted)
    : stride_(group_count(capacity) * group_size),
      node_count_(chart.lane_count + chart.record_size),
      timer_count_(chart.observed_timers),
      nodes_(node_count_ * stride_),
      previous_(stride_),
      timers_(timer_count_ * stride_) {
  if (chart.draws_random) random_ = Column<std::uint64_t>(stride_);
  if (chart.sends_delayed || chart.has_exit_conditions) add_alarms();
  if (chart.has_deferrals || chart.has_pushes) add_put_aside();

  variables_.reserve(1);  // A view knows itself by having an address for them.
  for (const VariableDef& variable : chart.definition.variables())
    variables_.push_back({.type = variable.type, .mask = variable.is_shared ? 0 : ~0U});
  for (const HostColumn& host : hosted) {
    const auto name =
        look_up<VariableId>(chart.definition.variable_names(), "variable", host.variable);
    VariableColumn& column = variables_[index_of(host.variable)];
    if (column.data != nullptr) {
      fail(ErrorCode::invalid_argument, "variable {} is given two columns", quote(name.text()));
    }
    check_not_shared(name, column);
    check_host_array(host.data, name, column.type, capacity);
    column.data = host.data;
    column.is_hosted = true;
  }
  for (VariableColumn& column : variables_) {
    const std::size_t length = column.is_shared() ? group_size : stride_;
    if (column.data == nullptr)
      column.data = own_variables_.emplace_back(length * size_of(column.type)).data();
  }
  if (chart.local_count > 0) locals_ = Column<double>(chart.local_count * stride_);
  for (std::size_t i = 0; i < chart.local_count; ++i)
    variables_.push_back({.data = &locals_[i * stride_]});
  for (const VariableId shared : chart.shared_variables)
    set_shared(shared, initial_shared(chart, shared));
}

void Columns::make_alarms() {
  const std::lock_guard lock(making_alarms_);
  if (alarms_) return;
  pending_ = Column<Pending>(stride_);
  alarms_ = Column<Ticks>(stride_);
  std::fill_n(alarms_.data(), stride_, never);
  made_alarms_ = alarms_.data();
}

void Columns::postpone(std::uint32_t index, Ticks distance) noexcept {
  PendingEvent* const first = pending_[index].delayed;
  for (PendingEvent* event = first; event != nullptr; event = event->next)
    event->due = later(event->due, distance);
  if (alarms_[index] != apart) alarms_[index] = alarm_for(first);
}

void Columns::prefetch_due(std::span<const std::uint32_t> agents, Ticks until) const noexcept {
  for (const std::uint32_t index : agents) {
    prefetch_pending(index);
    hwy::Prefetch(&nodes_[index]);
  }
  for (const std::uint32_t index : agents) {
    const PendingEvent* const next = pending_[index].delayed;
    if (alarms_[index] <= until && next != nullptr) next->prefetch();
  }
}

void Columns::prefetch(std::uint32_t index, std::span<const VariableId> variables) const noexcept {
  hwy::Prefetch(&lane(0)[index]);
  for (const VariableId variable : variables) {
    const VariableColumn& column = variables_[index_of(variable)];
    hwy::Prefetch(static_cast<const std::byte*>(column.data) +
                  (index & column.mask) * size_of(column.type));
  }
  prefetch_rest(index);
}

void Columns::set_shared(VariableId variable, double value) noexcept {
  variables_[index_of(variable)].visit([&]<class Value>(Value* values) {
    std::fill_n(values, group_size, static_cast<Value>(value));
  });
}

void Columns::fill_variables(std::uint32_t first, std::uint32_t count,
                             const Agent& agent) noexcept {
  for (std::size_t i = 0; i < agent.chart().initial_values.size(); ++i) {
    if (variables_[i].is_shared()) continue;
    variables_[i].visit([&]<class Value>(Value* values) {
      std::fill_n(values + first, count, static_cast<Value>(agent.value(id_at<VariableId>(i))));
    });
  }
}

void Columns::clear(std::uint32_t index) noexcept {
  for (std::size_t i = 0; i < node_count_; ++i) lane(i)[index] = root;
  for (Timer i = 0; i < timer_count_; ++i) timer(i)[index] = 0;
  previous_[index] = root;
  if (random_) random_[index] = 0;
}

}  // namespace fsm::detail
