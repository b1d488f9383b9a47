#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <utility>

namespace fsm::detail {

/// The base of the writers of diagrams, whose text is indented lines.
class LineWriter {
 protected:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_.append(2 * depth_, ' ');
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  std::string text_;
  std::size_t depth_ = 1;
};

}  // namespace fsm::detail
