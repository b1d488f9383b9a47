// Small helpers for names and messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fsm::detail {

/// The runs of characters between white space.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

/// `text` in double quotes, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// `; did you mean "health"?` if one of `known` is close to `name`, else nothing.
[[nodiscard]] std::string suggest(std::string_view name,
                                  const std::vector<std::string_view>& known);

/// As ECMAScript prints it: `3`, `0.1`, `NaN`, `Infinity`.
[[nodiscard]] std::string format_number(double number);

}  // namespace fsm::detail
