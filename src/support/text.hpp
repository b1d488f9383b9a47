// Small helpers for names and messages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fsm::detail {

struct CodePoint {
  char32_t value = 0;
  std::size_t size = 0;  ///< In bytes; 0 where the text is empty or is not UTF-8.
};

[[nodiscard]] CodePoint first_code_point(std::string_view text);
void append_code_point(std::string& text, char32_t letter);

/// `text` without the white space around it.
[[nodiscard]] std::string_view trim(std::string_view text);

/// The runs of characters between white space.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);

/// `text` in double quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// `; did you mean "health"?` if one of `known` is close to `name`, else nothing.
[[nodiscard]] std::string suggest(std::string_view name,
                                  const std::vector<std::string_view>& known);

/// As ECMAScript prints it: `3`, `0.1`, `NaN`, `Infinity`.
[[nodiscard]] std::string format_number(double number);

/// The size of the unsigned decimal number, such as `12`, `.5` or `1e-3`, that `text` starts with.
[[nodiscard]] std::size_t decimal_size(std::string_view text);

/// The value of such a number, in any locale.
[[nodiscard]] double decimal_value(std::string_view decimal);

}  // namespace fsm::detail
