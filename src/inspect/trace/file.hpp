// The file that a trace is streamed to.
#pragma once

#include <string>
#include <string_view>

#include "support/file.hpp"

namespace fsm::detail {

/// What is written has reached the system, so it outlives the process. Failures throw Error.
class TraceFile {
 public:
  /// Changes nothing yet, but refuses a path that holds anything other than a trace.
  explicit TraceFile(const std::string& path);

  /// A reader sees either the old contents or all of the new.
  void replace(std::string_view text);
  /// After `replace`.
  void append(std::string_view text);
  void close() noexcept { file_.reset(); }

 private:
  std::string name_;  // As it was given.
  std::string path_;  // Absolute, since the game may change its directory, and with links followed.
  File file_;
};

}  // namespace fsm::detail
