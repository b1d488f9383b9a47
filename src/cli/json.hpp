#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace fsm::cli {

[[nodiscard]] inline std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    static_cast<unsigned char>(c) < ' ' ? json += fmt::format("\\u{:04x}", static_cast<int>(c))
                                        : json += c;
  }
  return json + '"';
}

}  // namespace fsm::cli
