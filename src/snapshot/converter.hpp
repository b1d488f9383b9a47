#pragma once

#include <fsm/snapshot.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/agent.hpp"
#include "rules/route.hpp"
#include "snapshot/counterparts.hpp"
#include "snapshot/parts.hpp"
#include "snapshot/restore_log.hpp"

namespace fsm::detail {

/// Reads the agents of a snapshot from another chart, matching states and variables by name.
/// The planner builds each set of active states anew, so it is legal whatever the bytes say.
class Converter {
 public:
  Converter(const SnapshotParts& parts, const CompiledChart& chart, const RestoreOptions& options,
            RestoreLog& log);

  /// With the snapshot's clock. With the notes muted, reading an agent again cannot fail, not even
  /// for lack of memory.
  void read(std::uint32_t index, Agent& agent);
  /// The same for only the shared values.
  void read_shared(Agent& agent);

  /// Root if the saved state is gone.
  [[nodiscard]] Node match(Node saved) const noexcept { return matches_[saved]; }
  [[nodiscard]] std::string_view name_of(Node saved) const noexcept {
    return schema_.states[saved].name;
  }
  /// Where the snapshot has the delay of an edge with an `after_expr`, or `no_timer`.
  [[nodiscard]] Timer saved_timer_of(Node saved_source, const Edge& edge) const noexcept {
    const auto known = deadlines_.find({saved_source, &edge});
    return known != deadlines_.end() ? known->second.timer : no_timer;
  }
  [[nodiscard]] const OldNames& old_names() const noexcept { return old_names_; }
  /// The new name, if there is one and `table` has it. `kind` is for the report.
  [[nodiscard]] std::string_view renamed(std::string_view kind, std::string_view name,
                                         const NameTable& table);

 private:
  /// The saved state that an active one continues.
  struct Origin {
    Node saved = root;
    std::uint64_t reading = 0;  ///< It holds only during this one.
  };

  /// The saved timer of an edge with an `after_expr`.
  struct Deadline {
    Counterpart::Kind kind = Counterpart::Kind::none;
    Timer timer = no_timer;
  };

  void match_states();
  void match_variables();
  void match_deadlines();

  [[nodiscard]] Node saved_node(std::size_t column, std::uint32_t index) const;
  [[nodiscard]] std::optional<Ticks> saved_timer(Timer timer, std::uint32_t index) const noexcept;
  /// The match of the state or of its nearest ancestor that has one.
  [[nodiscard]] Node survivor(Node saved, std::string_view role);
  /// Puts `targets_` in order, and drops those that cannot be active with an earlier one.
  void reconcile(std::string_view role);

  void read_variables(std::uint32_t index, Agent& agent);
  void read_value(std::size_t saved, VariableType type, double saved_value, Agent& agent);
  void read_symbol(VariableId id, VariableType saved_type, double saved, Agent& agent);
  void note_conversion(const VariableDef& variable, double saved, double converted);
  void read_history(std::uint32_t index, Agent& agent);
  void read_active_states(std::uint32_t index, Agent& agent);
  void start_timers(Node state, std::uint32_t index, Agent& agent);
  void note_deadline(const Edge& edge, std::string_view what);
  void start_deadline(const Edge& edge, Agent& agent);

  const SnapshotParts& parts_;
  const CompiledChart& chart_;
  RestoreLog& log_;
  Schema schema_;
  std::map<std::string_view, std::string_view> renames_;
  std::vector<Node> matches_;          // By saved node.
  std::vector<Node> record_owners_;    // Saved nodes.
  std::vector<VariableId> variables_;  // By saved variable.
  std::vector<SymbolId> symbols_;      // By saved id.
  OldNames old_names_;
  std::map<std::pair<Node, const Edge*>, Deadline> deadlines_;  // By saved source and edge.

  Planner planner_;
  std::vector<Node> targets_;
  std::vector<Origin> origins_;  // By the chart's node.
  std::uint64_t reading_ = 0;
};

}  // namespace fsm::detail
