#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "rules/agent.hpp"
#include "rules/inbox.hpp"
#include "snapshot/parts.hpp"

namespace fsm::detail {

/// Writes the parts of a snapshot that machines and crowds share.
class Saver {
 public:
  /// Writes the header and the schema. A host object is an error only if the bytes are kept.
  Saver(Writer& out, bool is_kept, const CompiledChart& chart, Header header);

  /// The columns and the records of a snapshot of one.
  void write_agent(const Agent& agent);
  /// These two come in ascending order of index.
  void write_put_aside(std::uint32_t index, const PendingEvent* deferred,
                       const PendingEvent* suspended);
  void write_pending(std::uint32_t index, const PendingEvent* delayed, const PendingEvent* waiting);
  /// `agents`: those of a crowd that it reaches, unless it reaches all.
  void write_post(const Inbox::Post& post, const NameTable& events,
                  std::optional<std::span<const AgentId>> agents = {});
  /// For one agent, with its own data.
  void write_post(const Inbox::Post& post, const NameTable& events, const EventData& data);
  /// Just before a post to a list: what differs among its agents.
  void write_post_values(const AgentValues& each);
  void write_object(Node state, SnapshotView bytes);

 private:
  void write_event(std::string_view name, const EventData& data);

  Writer& out_;
  bool is_kept_;
  const CompiledChart& chart_;
  Header header_;
};

}  // namespace fsm::detail
