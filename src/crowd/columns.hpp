#pragma once

#include <fsm/crowd.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "crowd/batch.hpp"
#include "crowd/column.hpp"
#include "step/agent.hpp"

namespace fsm::detail {

/// The values of one variable, in the crowd's memory or the host's.
struct VariableColumn {
  VariableType type = VariableType::number;
  void* data = nullptr;
  bool is_hosted = false;  ///< It ends with the last agent, not with a whole group.

  /// Calls `visit` with a pointer of the right type.
  template <class Visit>
  decltype(auto) visit(const Visit& visit) const {
    switch (type) {
      case VariableType::boolean: return visit(static_cast<std::uint8_t*>(data));
      case VariableType::float32: return visit(static_cast<float*>(data));
      case VariableType::int32: return visit(static_cast<std::int32_t*>(data));
      default: return visit(static_cast<double*>(data));
    }
  }

  [[nodiscard]] double get(std::uint32_t index) const noexcept {
    return visit([&](const auto* values) { return as_number(values[index]); });
  }
  /// `value` must be one that the type can hold.
  void set(std::uint32_t index, double value) const noexcept {
    visit([&]<class Value>(Value* values) { values[index] = static_cast<Value>(value); });
  }

  template <class Value>
  static double as_number(Value value) noexcept {
    return value;
  }
  /// The host may write any byte but 0 for true.
  static double as_number(std::uint8_t flag) noexcept { return flag != 0 ? 1 : 0; }
};

/// The agents of a crowd, an array for each part of an Agent that the chart can observe.
/// The nodes of an index without a started agent are all root.
class Columns {
 public:
  /// Throws Error for a bad host column.
  Columns(const CompiledChart& chart, std::uint32_t capacity, std::span<const HostColumn> hosted);

  /// Most of what `load` and `store` will need.
  void prefetch(std::uint32_t index) const noexcept;
  void load(std::uint32_t index, Agent& agent) const noexcept;
  /// The agent's delayed events and waiting transitions move with it, so there must be alarms if it
  /// has any.
  void store(std::uint32_t index, Agent& agent) noexcept;
  /// Gives a range of agents the variables of this one.
  void fill_variables(std::uint32_t first, std::uint32_t count, const Agent& agent) noexcept;
  /// Zeroes all but the variables of an agent that has no events pending.
  void clear(std::uint32_t index) noexcept;

  /// Makes room for delayed events and waiting transitions.
  void add_alarms();

  /// From lane_count on, the nodes of the history records.
  [[nodiscard]] Node* lane(std::size_t lane) const noexcept { return &nodes_[lane * stride_]; }
  [[nodiscard]] Node* previous() const noexcept { return previous_.data(); }
  /// Only those that the chart observes. Just before the first is a spare moment, which is never
  /// read.
  [[nodiscard]] Ticks* timer(Timer timer) const noexcept {
    return &timers_[group_size + timer * stride_];
  }
  /// A slot of derived values, for one chunk at a time.
  [[nodiscard]] double* derived(std::size_t slot) const noexcept {
    return &derived_[slot * std::min<std::size_t>(stride_, chunk_size)];
  }
  [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
  /// Null if the chart draws no number.
  [[nodiscard]] std::uint64_t* random() const noexcept { return random_.data(); }
  [[nodiscard]] const VariableColumn& variable(std::size_t id) const noexcept {
    return variables_[id];
  }

  /// From when each agent needs the step whatever its guards say. May be null.
  [[nodiscard]] const Ticks* alarms() const noexcept { return alarms_.data(); }
  /// Delayed events lie scattered in memory. This asks for those of many agents at once.
  void prefetch_due(std::span<const std::uint32_t> agents, Ticks until) const noexcept;
  /// The alarm of an agent with a waiting transition.
  static constexpr Ticks ringing = 0;

  struct Pending {
    Held* delayed;
    Held* waiting;
  };
  /// These three need alarms.
  void ring(std::uint32_t index) noexcept { alarms_[index] = ringing; }
  [[nodiscard]] Pending pending(std::uint32_t index) const noexcept { return pending_[index]; }
  void set_pending(std::uint32_t index, Pending pending) noexcept {
    const Ticks due = pending.delayed != nullptr ? pending.delayed->due : never;
    alarms_[index] = pending.waiting != nullptr ? ringing : due;
    pending_[index] = pending;
  }

 private:
  std::size_t stride_;
  std::size_t node_count_;
  Timer timer_count_;
  Column<Node> nodes_;
  Column<Node> previous_;
  Column<Ticks> timers_;
  Column<double> derived_;
  Column<std::uint64_t> random_;
  Column<Pending> pending_;
  Column<Ticks> alarms_;
  std::vector<VariableColumn> variables_;
  std::vector<Column<std::byte>> own_variables_;
};

}  // namespace fsm::detail
