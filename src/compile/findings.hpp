#pragma once

#include <fsm/error.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "definition/sources.hpp"
#include "support/error_list.hpp"

namespace fsm::detail {

/// Collects what is wrong with a chart, so that one compilation reports all of it.
class Findings {
 public:
  /// `errors` are those that reading the file gave.
  Findings(const Sources& sources, std::vector<Diagnostic> errors)
      : sources_(sources), echoes_(sources), count_(errors.size()), errors_(std::move(errors)) {}

  /// `message()` is not called once there are too many errors, since a suggestion takes long.
  template <class Message>
  void add(int line, const Message& message) {
    if (has_room_for(line)) note(line, {}, message());
  }
  /// The same for `subject: cause`. One cause is reported once in a file, whatever its subjects.
  template <class Subject, class Cause>
  void add(int line, const Subject& subject, const Cause& cause) {
    if (has_room_for(line)) note(line, subject() + ": ", cause());
  }

  /// How often `add` was called.
  [[nodiscard]] std::size_t count() const noexcept { return attempts_; }

  /// Throws ChartError, in the order of the lines, if there are any.
  void throw_if_any() const;

 private:
  [[nodiscard]] bool has_room_for(int line) {
    ++attempts_;
    return count_ < ErrorList::most && !echoes_.is_echo(line);
  }
  void note(int line, const std::string& lead, std::string cause);

  const Sources& sources_;
  Echoes echoes_;
  std::size_t count_;
  ErrorList errors_;
  std::size_t attempts_ = 0;
};

}  // namespace fsm::detail
