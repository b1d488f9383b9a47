// Suspended states in a snapshot: a record for each layer.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "rules/agent.hpp"
#include "snapshot/bytes.hpp"
#include "snapshot/converter.hpp"
#include "snapshot/staged_events.hpp"

namespace fsm::detail {

void write_layer(Writer& out, const PendingEvent& layer);

/// Keeps of each layer what can be resumed in the chart, so it is legal whatever the bytes say.
class LayerReader {
 public:
  /// `converter` is null for the chart that saved it.
  LayerReader(const SnapshotParts& parts, const CompiledChart& chart, const Converter* converter,
              RestoreLog& log) noexcept
      : parts_(parts), chart_(chart), converter_(converter), log_(log) {}

  /// One agent's layers come together. `is_active(state)` asks it as it will be.
  void read(Reader& in, std::uint32_t owner, const std::function<bool(Node)>& is_active,
            EventStore& store, StagedEvents& staged);

 private:
  struct Delay {
    Timer timer;
    Ticks left;
  };
  struct State {
    Node saved;
    Node node;
    Ticks time;
    std::size_t first_delay;
    std::size_t end_delay;
  };
  /// Where a state was last found suspended.
  struct Sighting {
    std::uint32_t owner = 0;
    std::uint32_t layer = 0;  ///< From 1.
  };

  void read_states(Reader& in);
  /// `last` is the state of this layer that was kept before, or root.
  [[nodiscard]] bool has_place(Node node, Node last, std::uint32_t owner,
                               const std::function<bool(Node)>& is_active) const;
  void stage(const State& state, bool is_top, std::uint32_t owner, EventStore& store,
             StagedEvents& staged) const;

  const SnapshotParts& parts_;
  const CompiledChart& chart_;
  const Converter* converter_;
  RestoreLog& log_;
  std::vector<State> states_;
  std::vector<Delay> delays_;
  std::vector<Sighting> sightings_;  // By node.
  std::uint32_t layers_ = 0;
};

}  // namespace fsm::detail
