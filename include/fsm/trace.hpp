// Recording what a machine or an agent does, and viewing the record.
#pragma once

#include <fsm/export.h>
#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/system.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace fsm {

namespace detail {
struct TraceContents;
struct FollowedTrace;
}  // namespace detail

inline constexpr std::size_t default_trace_records = 100'000;

/// Begins a new trace, which keeps the last so many `records`: events, transitions and changes of
/// variables. Tracing never changes behaviour, but what is traced steps more slowly.
FSM_API void start_trace(FSMSystem& machine, std::size_t records = default_trace_records);
/// Each of the agents gets a trace of its own, which outlasts the agent.
FSM_API void start_trace(Crowd& crowd, const Agents& agents,
                         std::size_t records = default_trace_records);

/// Begins a new trace that also goes to a file, at the end of each call that steps, so that a crash
/// loses nothing before that call. The file holds the last `records` (at most half of
/// limits::trace_records), and up to as many again. Throws Error if the path cannot be written, or
/// holds something other than a trace.
FSM_API void stream_trace(FSMSystem& machine, const std::filesystem::path& path,
                          std::size_t records = default_trace_records);
FSM_API void stream_trace(Crowd& crowd, AgentId agent, const std::filesystem::path& path,
                          std::size_t records = default_trace_records);

/// Marks a failure of the host's own. Those of a step are recorded anyway. Throws Error if there is
/// no trace.
FSM_API void trace_failure(FSMSystem& machine, std::string_view message);

/// Discards the trace, if there is one. A streamed file is closed, and stays.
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

  /// One HTML page that needs no other file. It draws its own diagram, and ignores `svg`.
  [[nodiscard]] std::string page(std::string_view svg = {}) const;

  // There is no empty Trace, so moving one copies it.
  Trace(const Trace&) = default;
  Trace& operator=(const Trace&) = default;
  ~Trace() = default;

 private:
  explicit Trace(std::shared_ptr<const detail::TraceContents> contents) noexcept;

  std::shared_ptr<const detail::TraceContents> contents_;
};

/// Reads a trace file while it grows, for a server such as `fsm view --live`.
class FSM_API TraceFollower {
 public:
  /// `file` stands for it in messages.
  explicit TraceFollower(std::string_view file = "<trace>");
  TraceFollower(const TraceFollower&) = delete;
  TraceFollower& operator=(const TraceFollower&) = delete;
  ~TraceFollower();

  /// The viewer without a trace, which asks its server for the results of `read`.
  [[nodiscard]] static std::string page();

  /// Takes the file's next bytes, cut anywhere, and gives JSON for the records that they complete,
  /// or nothing. Throws Error for a bad trace, and is of no use afterwards.
  [[nodiscard]] std::string read(std::string_view more);

 private:
  std::unique_ptr<detail::FollowedTrace> trace_;
};

}  // namespace fsm
