// The little of JSON that the viewer's data needs.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace fsm::detail {

/// Without `<`, so that nothing in it can end the element that holds it.
[[nodiscard]] inline std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\' || c == '<') {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + '"';
}

class JsonArray {
 public:
  /// The format may give several items.
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    text_ += text_.empty() ? '[' : ',';
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }
  /// Leaves it empty.
  [[nodiscard]] std::string take() { return text_.empty() ? "[]" : std::exchange(text_, {}) + ']'; }

 private:
  std::string text_;
};

}  // namespace fsm::detail
