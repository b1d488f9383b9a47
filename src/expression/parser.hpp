// Text to syntax. Each function throws SyntaxError, and is given the line on which its text starts
// (0 for text from code).
#pragma once

#include <fsm/error.hpp>

#include <string>
#include <string_view>
#include <utility>

#include "expression/allowance.hpp"
#include "expression/syntax.hpp"

namespace fsm::detail {

/// Its message gives the cause and quotes the offending text; the caller adds the place.
class SyntaxError : public Error {
 public:
  SyntaxError(const std::string& message, int line, std::string cause = {})
      : Error(ErrorCode::bad_chart, message), line_(line), cause_(std::move(cause)) {}
  [[nodiscard]] int line() const noexcept { return line_; }
  /// Equal for the errors that one habit leads to; empty for a mere slip.
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  int line_;
  std::string cause_;
};

enum class Dialect : std::uint8_t {
  file,  ///< Assignments and calls. A file has elements for the rest.
  code,  ///< Also `if`, `raise`, `send`, `send_host`, `cancel` and `log`.
};

[[nodiscard]] Formula parse_expression(std::string_view text, int line, Allowance& allowance);
[[nodiscard]] Block parse_statements(std::string_view text, int line, Allowance& allowance,
                                     Dialect dialect);
/// An expression in which `+` also joins string literals.
[[nodiscard]] Log parse_log(std::string_view text, int line, Allowance& allowance);

/// Whether an expression can use this as the name of a variable or of a call.
[[nodiscard]] bool is_identifier(std::string_view name);
/// The same, or a part's variable, such as `Slam/hits`, which is written in backticks.
[[nodiscard]] bool is_variable_name(std::string_view name);

}  // namespace fsm::detail
