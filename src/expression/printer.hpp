// Syntax to text.
#pragma once

#include <string>

#include "expression/syntax.hpp"

namespace fsm::detail {

/// The name of a variable as an expression has it.
[[nodiscard]] std::string spell_variable(const std::string& name);

/// With only the parentheses that it needs. It parses back to the same tree.
[[nodiscard]] std::string to_text(const Expression& expression);
[[nodiscard]] std::string to_text(const Assign& assign);
/// For `parse_log`.
[[nodiscard]] std::string to_text(const Log& log);

[[nodiscard]] std::string to_text(const Call& call);

}  // namespace fsm::detail
