// `_x20_` for the bytes that XML, or a list of names, cannot hold.
#pragma once

#include <string>
#include <string_view>

namespace fsm::detail {

[[nodiscard]] std::string escape_text(std::string_view text);
/// Escapes spaces too.
[[nodiscard]] std::string escape_name(std::string_view name);
[[nodiscard]] std::string unescape(std::string_view text);

}  // namespace fsm::detail
