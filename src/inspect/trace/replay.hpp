// Putting an agent where a trace says that it stood.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/trace/reader.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

/// It runs no step: each record says what changed. Its times never go back.
class Replay {
 public:
  /// As `Status` in viewer/data.js.
  enum class Status : std::uint8_t { inactive, active, suspended };

  /// A state was entered, perhaps again, or left, or suspended.
  struct Move {
    Node state = root;
    Status status = Status::inactive;
    Ticks since = 0;  ///< For a suspended state: how long it had been active.
  };

  explicit Replay(const TraceHead& head);

  /// Traces of the first format went back in time at a restore.
  [[nodiscard]] bool goes_back(const TraceRecord& record) const noexcept {
    return later(record.time, shift_) < now_;
  }
  [[nodiscard]] Ticks time_of(const TraceRecord& record) const noexcept {
    return goes_back(record) ? now_ : later(record.time, shift_);
  }
  /// The result is valid until the next call.
  const std::vector<Move>& apply(const TraceRecord& record);
  void set_time(Ticks time) noexcept { agent_.clock = elapsed(clock_start_, time); }

  [[nodiscard]] const Agent& agent() const noexcept { return agent_; }
  [[nodiscard]] Ticks clock_start() const noexcept { return clock_start_; }
  /// Not if the chart was edited later so that these states cannot be active together.
  [[nodiscard]] bool fits_chart() const noexcept { return fits_chart_; }

 private:
  void activate(const std::vector<Node>& leaves);
  void guess_reentry(const Edge& edge);
  void enter(Node state, Ticks since);
  void seat(const std::vector<Node>& leaves);
  void start_timers();
  void wait(const std::vector<TraceRecord::Wait>& waiting);
  void link_waiting();
  void suspend(const std::vector<TraceRecord::Suspended>& suspended);
  void defer(const std::vector<std::string>& events);

  const CompiledChart& chart_;
  bool has_entries_;
  Agent agent_;
  Ticks now_ = 0;
  Ticks shift_ = 0;  // From the file's times to ours.
  Ticks clock_start_ = 0;
  bool fits_chart_ = true;
  std::vector<Node> active_;  // Sorted, with the machine itself.
  std::vector<Ticks> since_;  // By node.
  std::map<const Edge*, Ticks> dues_;
  std::deque<PendingEvent> waiting_;
  std::deque<PendingEvent> suspended_;
  std::deque<PendingEvent> deferred_;
  NameTable deferred_names_;
  std::vector<Move> moves_;
};

/// Reads an event's data back from the words in which a trace has it.
void read_event_data(const CompiledChart& chart, std::string_view text, OwnedData& data);

}  // namespace fsm::detail
