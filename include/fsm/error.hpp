// What the library throws. An exception from a hook reaches the caller as itself.
#pragma once

#include <fsm/export.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace fsm {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< A bad `dt`, an id out of range, a value that its variable cannot hold.
  unknown_name,      ///< No such state, event, variable or action, or a call that is not bound.
  bad_chart,         ///< A file, an expression or a set of states that cannot be compiled.
  edit_refused,      ///< A duplicate state or transition, or the removal of an active state.
  wrong_moment,      ///< The call is not possible now, such as `update` from a hook.
  step_failed,       ///< A statement failed. The step ran to its end.
  runaway,           ///< Stepping did not settle and was stopped.
  stale_agent,       ///< The agent was despawned, or never belonged to this crowd.
  limit,             ///< A full crowd, or one of the values in <fsm/limits.hpp>.
  io,                ///< A file could not be read or written.
  bad_snapshot,      ///< Truncated, damaged, foreign, newer, or of the wrong kind.
  mismatch,          ///< Part of a snapshot has no place in this chart. The message lists what.
};

class FSM_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message);
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

/// Gets an Error in place of the caller, for a game that is built without exceptions.
using ErrorListener = std::function<void(const Error&)>;

/// One finding about a chart.
struct FSM_API Diagnostic {
  std::string file;  ///< Empty for a chart built in code.
  int line = 0;      ///< From 1; 0 where there is none.
  std::string message;

  /// `file:line: message`, without the parts that are missing.
  [[nodiscard]] std::string to_string() const;
};

/// All that is wrong with a chart. `what()` has one line per diagnostic.
class FSM_API ChartError : public Error {
 public:
  explicit ChartError(std::vector<Diagnostic> diagnostics);
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const noexcept { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace fsm
