#pragma once

#include <fsm/limits.hpp>
#include <fsm/snapshot.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "exec/scalar/step_state.hpp"
#include "rules/agent.hpp"
#include "rules/inbox.hpp"
#include "snapshot/converter.hpp"
#include "snapshot/layers.hpp"
#include "snapshot/parts.hpp"
#include "snapshot/restore_log.hpp"
#include "snapshot/staged_events.hpp"

namespace fsm::detail {

/// Restores in two halves. Constructing checks all of the snapshot and allocates all that it needs,
/// without touching the target; reading agents and giving their events then cannot fail.
class Restoration {
 public:
  struct Object {
    StateName state;
    SnapshotView bytes;
  };

  /// `step` is the target's, and lends its chart and its event records. `clock` is the target's
  /// afterwards: all moments are shifted to it.
  Restoration(const SnapshotParts& parts, const RestoreOptions& options, StepState& step,
              Ticks clock);
  Restoration(const Restoration&) = delete;
  Restoration& operator=(const Restoration&) = delete;
  ~Restoration() = default;

  /// Whether the snapshot's columns are the chart's own, and can be copied.
  [[nodiscard]] bool is_same_chart() const noexcept { return !converter_; }
  /// All but its records of events, waiting transitions and suspended states.
  void read_agent(std::uint32_t index, Agent& agent);
  /// Only the shared values, which a crowd has even without agents.
  void read_shared(Agent& agent);

  /// Names the events that the chart does not list, with `add(name)`. It comes before
  /// `give_pending`.
  template <class Add>
  void add_late_events(const Add& add) {
    for (const auto& [record, name] : late_events_) record->event = add(name);
  }
  /// Calls `take(index, delayed, waiting)` for each agent that has either.
  template <class Take>
  void give_pending(const Take& take) noexcept {
    while (has_pending()) {
      const std::uint32_t index = std::min(delayed_.first_owner(), waiting_.first_owner());
      take(index, delayed_.take(index), waiting_.take(index));
    }
  }
  [[nodiscard]] bool has_pending() const noexcept { return !delayed_.empty() || !waiting_.empty(); }
  /// The same with `take(index, deferred, suspended)`.
  template <class Take>
  void give_put_aside(const Take& take) noexcept {
    while (has_put_aside()) {
      const std::uint32_t index = std::min(deferred_.first_owner(), suspended_.first_owner());
      take(index, deferred_.take(index), suspended_.take(index));
    }
  }
  [[nodiscard]] bool has_put_aside() const noexcept {
    return !deferred_.empty() || !suspended_.empty();
  }

  RestoreLog log;
  Inbox::Posts posts;
  std::vector<Object> objects;

 private:
  struct SavedEvent {
    std::string_view name;  ///< Empty for a direct change.
    EventName known;        ///< Empty unless the chart lists it.
  };

  void copy_agent(std::uint32_t index, Agent& agent) const noexcept;
  void read_records();
  [[nodiscard]] std::uint32_t read_owner(Reader& in) const;
  void read_delayed(Reader& in);
  void read_waiting(Reader& in);
  void read_post(Reader& in, std::unique_ptr<Inbox::Post> post);
  void read_post_with_values(Reader& in);
  void read_deferred(Reader& in);
  void read_layer(Reader& in);
  void read_object(Reader& in);
  /// Nothing if the chart no longer has it.
  std::optional<SavedEvent> read_event(Reader& in, OwnedData& data);
  void stage(StagedEvents& list, Lease& record, const SavedEvent& event);
  [[nodiscard]] Ticks shifted(Ticks moment) const noexcept;
  [[nodiscard]] Node match(Node saved) const noexcept;
  [[nodiscard]] std::string name_of(Node saved) const;
  [[nodiscard]] bool is_active(std::uint32_t index, Node state);

  const SnapshotParts& parts_;
  const CompiledChart& chart_;
  StepState& step_;
  Ticks clock_;
  std::unique_ptr<Converter> converter_;
  StagedEvents delayed_;
  StagedEvents waiting_;
  StagedEvents deferred_{limits::deferred_events};
  StagedEvents suspended_{limits::states + limits::transitions};
  std::optional<LayerReader> layers_;
  std::vector<std::pair<PendingEvent*, std::string_view>> late_events_;
  std::optional<Agent> trial_;                // Only with a converter.
  std::optional<std::uint32_t> trial_index_;  // The agent that `trial_` holds.
};

}  // namespace fsm::detail
