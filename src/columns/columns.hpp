#pragma once

#include <hwy/cache_control.h>
#include <fsm/crowd.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "chart/compiled_chart.hpp"
#include "columns/batch.hpp"
#include "columns/column.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

/// The agents whose alarm is at `limit` or before. `due` may be null.
struct Alarms {
  const Ticks* due = nullptr;
  Ticks limit = 0;
};

/// The agents of a crowd, an array for each part of an Agent that the chart can observe.
/// The nodes of an index without a started agent are all root.
class Columns {
 public:
  /// Throws Error for a bad host column.
  Columns(const CompiledChart& chart, std::uint32_t capacity, std::span<const HostColumn> hosted);

  void prefetch(std::uint32_t index, std::span<const VariableId> variables) const noexcept;
  /// The parts that no filter reads, and so are far from the processor.
  void prefetch_rest(std::uint32_t index) const noexcept {
    hwy::Prefetch(&previous_[index]);
    if (random_) hwy::Prefetch(&random_[index]);
    if (has_put_aside(index)) hwy::Prefetch(&put_aside_[index]);
  }
  /// Needs alarms.
  void prefetch_pending(std::uint32_t index) const noexcept {
    prefetch_rest(index);
    hwy::Prefetch(&pending_[index]);
    hwy::Prefetch(&alarms_[index]);
  }
  /// An agent to seat on these columns.
  [[nodiscard]] Agent make_view(const CompiledChart& chart) const noexcept {
    return {chart, variables_.data(), stride_};
  }
  /// For a seated agent: the parts that it holds by value. There must be alarms if it has events
  /// pending. One that is set apart stays so.
  void load_rest(Agent& agent) const noexcept {
    const std::uint32_t index = agent.index();
    agent.previous = previous_[index];
    if (random_) agent.random = random_[index];
    if (put_aside_) {
      const PutAside lists = put_aside(index);
      agent.deferred = lists.deferred;
      agent.suspended = lists.suspended;
    }
    if (alarms() == nullptr) return;
    agent.delayed = pending_[index].delayed;
    agent.waiting = pending_[index].waiting;
  }
  void store_rest(const Agent& agent) noexcept {
    const std::uint32_t index = agent.index();
    previous_[index] = agent.previous;
    if (random_) random_[index] = agent.random;
    if (put_aside_) set_put_aside(index, {agent.deferred, agent.suspended});
    if (alarms() == nullptr) return;
    pending_[index].delayed = agent.delayed;
    pending_[index].waiting = agent.waiting;
    if (alarms_[index] != apart) alarms_[index] = alarm_for(agent.delayed);
  }
  /// `value` must be one that the type can hold.
  void set_shared(VariableId variable, double value) noexcept;
  /// Gives a range of agents the variables of this one.
  void fill_variables(std::uint32_t first, std::uint32_t count, const Agent& agent) noexcept;
  /// Zeroes all but the variables of an agent that has no events pending.
  void clear(std::uint32_t index) noexcept;

  /// Makes room for delayed events and waiting transitions. Any of the crowd's threads may.
  void add_alarms() {
    if (alarms() == nullptr) make_alarms();
  }

  /// From lane_count on, the nodes of the history records.
  [[nodiscard]] Node* lane(std::size_t lane) const noexcept { return &nodes_[lane * stride_]; }
  [[nodiscard]] Node* previous() const noexcept { return previous_.data(); }
  /// Only those that the chart observes.
  [[nodiscard]] Ticks* timer(Timer timer) const noexcept {
    return timers_.data() + timer * stride_;
  }
  [[nodiscard]] Ticks* timer_place(std::uint32_t index) const noexcept {
    return timer(0) + (timer_count_ > 0 ? index : 0);
  }
  [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
  /// Null if the chart draws no number.
  [[nodiscard]] std::uint64_t* random() const noexcept { return random_.data(); }
  /// Working memory for `var`. Null if there is none.
  [[nodiscard]] double* locals(std::uint32_t index) const noexcept {
    return locals_ ? &locals_[index] : nullptr;
  }
  /// Or a local.
  [[nodiscard]] const VariableColumn& variable(std::size_t id) const noexcept {
    return variables_[id];
  }

  /// When each agent's first delayed event is due, or `apart`. May be null.
  [[nodiscard]] const Ticks* alarms() const noexcept {
    return made_alarms_.load(std::memory_order_acquire);
  }
  /// Delayed events lie scattered in memory. This asks for those of many agents at once.
  void prefetch_due(std::span<const std::uint32_t> agents, Ticks until) const noexcept;
  /// An agent is set apart for the scalar executor while it is traced, has a waiting transition, or
  /// may have failed to settle.
  static constexpr Ticks apart = -1;
  [[nodiscard]] bool may_have_apart() const noexcept {
    return apart_count_.load(std::memory_order_acquire) > 0;
  }
  [[nodiscard]] bool is_apart(std::uint32_t index) const noexcept {
    return may_have_apart() && alarms_[index] == apart;
  }

  struct Pending {
    PendingEvent* delayed;
    PendingEvent* waiting;
  };
  /// These need alarms.
  void set_apart(std::uint32_t index) noexcept { set_alarm(index, apart); }
  [[nodiscard]] Pending pending(std::uint32_t index) const noexcept { return pending_[index]; }
  void set_pending(std::uint32_t index, Pending pending) noexcept {
    set_alarm(index, pending.waiting != nullptr ? apart : alarm_for(pending.delayed));
    pending_[index] = pending;
  }
  /// Makes the agent's delayed events due so much later, or earlier.
  void postpone(std::uint32_t index, Ticks distance) noexcept;
  void drop_pending(std::uint32_t index, EventStore& store) noexcept {
    store.release_all(pending_[index].delayed);
    store.release_all(pending_[index].waiting);
    set_alarm(index, never);
  }

  /// The scalar executor takes the moves of an agent that has either.
  struct PutAside {
    PendingEvent* deferred;
    PendingEvent* suspended;
  };
  /// Between calls. A chart that defers or pushes has them from the start.
  void add_put_aside() {
    if (put_aside_) return;
    has_put_aside_ = Column<bool>(stride_);
    put_aside_ = Column<PutAside>(stride_);
  }
  [[nodiscard]] bool may_have_put_aside() const noexcept { return static_cast<bool>(put_aside_); }
  [[nodiscard]] PutAside put_aside(std::uint32_t index) const noexcept {
    return has_put_aside(index) ? put_aside_[index] : PutAside{};
  }
  void set_put_aside(std::uint32_t index, PutAside lists) noexcept {
    has_put_aside_[index] = lists.deferred != nullptr || lists.suspended != nullptr;
    if (has_put_aside_[index]) put_aside_[index] = lists;
  }
  [[nodiscard]] bool has_put_aside(std::uint32_t index) const noexcept {
    return put_aside_ && has_put_aside_[index];
  }

 private:
  /// An overdue event can lie before the clock began, once its agent has had time of its own.
  static Ticks alarm_for(const PendingEvent* first) noexcept {
    return first != nullptr ? std::max<Ticks>(first->due, 0) : never;
  }
  void set_alarm(std::uint32_t index, Ticks alarm) noexcept {
    if ((alarm == apart) != (alarms_[index] == apart)) apart_count_ += alarm == apart ? 1 : -1;
    alarms_[index] = alarm;
  }

  void make_alarms();

  std::atomic<std::int64_t> apart_count_ = 0;
  std::atomic<const Ticks*> made_alarms_ = nullptr;
  std::mutex making_alarms_;
  std::size_t stride_;
  std::size_t node_count_;
  Timer timer_count_;
  Column<Node> nodes_;
  Column<Node> previous_;
  Column<Ticks> timers_;
  Column<std::uint64_t> random_;
  Column<PutAside> put_aside_;
  Column<bool> has_put_aside_;  // Every move asks, so it must be small enough to stay in the cache.
  Column<Pending> pending_;
  Column<Ticks> alarms_;
  Column<double> locals_;
  std::vector<VariableColumn> variables_;
  std::vector<Column<std::byte>> own_variables_;
};

}  // namespace fsm::detail
