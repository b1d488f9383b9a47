// What a crowd's last call has to tell.
#pragma once

#include <fsm/crowd.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "chart/compiled_chart.hpp"
#include "columns/rows.hpp"
#include "columns/valued_rows.hpp"

namespace fsm::detail {

/// A call goes over the agents in one or more passes, each of which appends its rows.
class Reports {
 public:
  enum class Call : std::uint8_t { update, other };

  /// Ends the failure of an agent that does not have all its rows.
  static constexpr std::string_view cut_short = " (its rows are cut short)";

  explicit Reports(const CompiledChart& chart) noexcept
      : actions(chart.most_arguments), events(chart.host_fields.size()) {}

  Rows<AgentChange> changes;
  ValuedRows<AgentAction> actions;
  ValuedRows<AgentEvent> events;
  Rows<AgentMessage> failures;
  Rows<AgentMessage> logs;

  [[nodiscard]] std::size_t size() const noexcept {
    return changes.size() + actions.size() + events.size() + failures.size() + logs.size();
  }
  /// Begins a call. The rows of an update stay in place until the next update, for hosts that have
  /// only a pointer to them.
  void clear(Call call = Call::other) noexcept;
  /// `is_ascending`: the pass takes the agents in order.
  void begin_pass(bool is_ascending = true) noexcept;
  void disorder() noexcept { is_ordered_ = false; }
  /// The pass has finished with all agents up to some index. Their rows are put in order now, while
  /// they are in the cache.
  void seal();
  [[nodiscard]] std::size_t unsealed() const noexcept { return changes.size() - sealed_[0]; }
  /// Puts the rows in order, and keeps only the first failure of each agent.
  void finish();
  /// Takes another thread's finished rows of this pass, whose agents come after all before.
  void append(Reports& later);

 private:
  void sort();

  RowOrder order_;
  Rows<AgentChange> spare_changes_;
  Rows<AgentMessage> spare_messages_;
  std::tuple<Report<AgentChange>, Report<AgentAction>, RowValues, Report<AgentEvent>, RowValues,
             Report<AgentMessage>, Report<AgentMessage>>
      last_update_;
  Call call_ = Call::other;
  std::array<std::size_t, 5> sealed_{};  // Rows of each kind that are in their final places.
  bool is_ordered_ = true;               // The others are.
  bool is_one_pass_ = true;              // An ascending one.
};

}  // namespace fsm::detail
