#pragma once

#include <fsm/snapshot.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "snapshot/converter.hpp"
#include "snapshot/image.hpp"
#include "snapshot/notes.hpp"
#include "step/agent.hpp"
#include "step/inbox.hpp"

namespace fsm::detail {

/// What a machine or a crowd lends to the restoring of its events.
class EventHome {
 public:
  [[nodiscard]] virtual EventStore& event_store() = 0;
  /// Makes the name known if it is not.
  virtual EventName add_newcomer(const Name& event) = 0;

 protected:
  EventHome() = default;
  EventHome(const EventHome&) = default;
  EventHome& operator=(const EventHome&) = default;
  ~EventHome() = default;
};

/// Restores in two halves. Constructing checks all of the snapshot and allocates all that it needs,
/// without touching the target; what is left cannot fail.
class Restoration {
 public:
  struct Pending {
    std::uint32_t index = 0;
    Held* delayed = nullptr;
    Held* waiting = nullptr;
  };
  struct Object {
    StateName state;
    SnapshotView bytes;
  };

  /// `clock` is the target's, afterwards: all moments are shifted to it.
  Restoration(const Image& image, const CompiledChart& chart, const RestoreOptions& options,
              Ticks clock, EventHome& home);
  Restoration(const Restoration&) = delete;
  Restoration& operator=(const Restoration&) = delete;
  ~Restoration() = default;

  /// Whether the image's columns are the chart's own, and can be copied.
  [[nodiscard]] bool is_same_chart() const noexcept { return !converter_; }
  /// All but its delayed events and waiting transitions.
  void read_agent(std::uint32_t index, Agent& agent);

  /// Hands the agents' events over.
  template <class Take>
  void give_pending(const Take& take) noexcept {
    for (const Pending& pending : staged_.agents) take(pending);
    staged_.agents.clear();
  }
  [[nodiscard]] bool has_pending() const noexcept { return !staged_.agents.empty(); }

  Notes notes;
  Inbox::Posts posts;
  std::vector<Object> objects;

 private:
  /// Gives back what was never handed over.
  struct Staged {
    Staged() = default;
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged();

    std::vector<Pending> agents;
    EventStore* store = nullptr;
  };

  void copy_agent(std::uint32_t index, Agent& agent) const noexcept;
  void read_records();
  Pending& pending_of(Reader& in);
  void read_delayed(Reader& in);
  void read_waiting(Reader& in);
  void read_post(Reader& in);
  void read_object(Reader& in);
  /// Empty for a direct change, and nothing if the chart no longer has it.
  std::optional<EventName> read_event(Reader& in, OwnedData& data);
  [[nodiscard]] Ticks shifted(Ticks moment) const noexcept;
  [[nodiscard]] Node match(Node saved) const noexcept;
  [[nodiscard]] std::string name_of(Node saved) const;
  [[nodiscard]] const Agent& look_at(std::uint32_t index);

  const Image& image_;
  const CompiledChart& chart_;
  EventHome& home_;
  Ticks clock_;
  std::unique_ptr<Converter> converter_;
  Staged staged_;

  // Of the agent whose records are being read.
  Held* last_delayed_ = nullptr;
  Held* last_waiting_ = nullptr;
  std::size_t delayed_count_ = 0;
  std::size_t waiting_count_ = 0;
  std::optional<Agent> looked_at_;
  std::optional<std::uint32_t> looked_at_index_;
};

}  // namespace fsm::detail
