// Recording what a machine or an agent does, and viewing the record.
#pragma once

#include <fsm/export.h>
#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/system.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace fsm {

namespace detail {
struct TraceContents;
}

inline constexpr std::size_t default_trace_records = 100'000;

/// Begins a new trace, which keeps the last so many `records`: events, transitions and changes of
/// variables. Tracing never changes behaviour, but what is traced steps more slowly.
FSM_API void start_trace(FSMSystem& machine, std::size_t records = default_trace_records);
/// Each of the agents gets a trace of its own, which outlasts the agent.
FSM_API void start_trace(Crowd& crowd, const Agents& agents,
                         std::size_t records = default_trace_records);

/// Discards the trace, if there is one.
FSM_API void stop_trace(FSMSystem& machine) noexcept;
FSM_API void stop_trace(Crowd& crowd, const Agents& agents = {}) noexcept;

/// The trace so far, with its chart, as the contents of a file. Tracing goes on. The oldest records
/// are dropped if it would exceed limits::trace_size. Throws Error if there is no trace.
[[nodiscard]] FSM_API std::string trace_text(FSMSystem& machine);
[[nodiscard]] FSM_API std::string trace_text(Crowd& crowd, AgentId agent);

/// A trace that was read back.
class FSM_API Trace {
 public:
  /// Throws Error, with the line and the cause, for a bad one. `file` stands for it in messages.
  [[nodiscard]] static Trace parse(std::string_view text, std::string_view file = "<trace>");

  [[nodiscard]] const Chart& chart() const noexcept;

  /// One HTML page that needs no other file. `svg` is what Graphviz made of this chart's diagram;
  /// without it, the page shows the states as nested boxes.
  [[nodiscard]] std::string page(std::string_view svg = {}) const;

  // There is no empty Trace, so moving one copies it.
  Trace(const Trace&) = default;
  Trace& operator=(const Trace&) = default;
  ~Trace() = default;

 private:
  explicit Trace(std::shared_ptr<const detail::TraceContents> contents) noexcept;

  std::shared_ptr<const detail::TraceContents> contents_;
};

}  // namespace fsm
