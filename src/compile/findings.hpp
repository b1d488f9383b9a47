#pragma once

#include <fsm/error.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace fsm::detail {

/// Collects what is wrong with a chart, so that one compilation reports all of it.
class Findings {
 public:
  /// `errors` are those that reading the file gave.
  Findings(std::string file, std::vector<Diagnostic> errors)
      : file_(std::move(file)), errors_(std::move(errors)) {}

  /// `message()` is not called once there are too many errors, since a suggestion takes long.
  template <class Message>
  void add(int line, const Message& message) {
    if (errors_.size() < max_errors) errors_.push_back({line > 0 ? file_ : "", line, message()});
  }

  /// Throws ChartError, in the order of the lines, if there are any.
  void throw_if_any();

 private:
  static constexpr std::size_t max_errors = 100;

  std::string file_;
  std::vector<Diagnostic> errors_;
};

}  // namespace fsm::detail
