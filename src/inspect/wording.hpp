// How names, values and transitions are shown to people.
#pragma once

#include <string>
#include <string_view>

#include "definition/definition.hpp"

namespace fsm::detail {

/// As one line of UTF-8: control characters and stray bytes become `\x1B`. Past about `longest`
/// bytes it ends in `...`.
[[nodiscard]] std::string printable(std::string_view text, std::size_t longest = 200);

/// `true`, or a number with as many digits as its type holds.
[[nodiscard]] std::string show_value(VariableType type, double value);
/// The same, and a symbol as `'grunt'`.
[[nodiscard]] std::string show_value(const Definition& definition, VariableType type, double value);
/// `1.25 s`, to the millisecond unless that would hide it.
[[nodiscard]] std::string show_seconds(double seconds);

/// Its descriptors other than `fsm.update`, separated by commas.
[[nodiscard]] std::string show_events(const TransitionDef& transition);
/// `Idle -> Chase on see`, `any -> Dead`
[[nodiscard]] std::string show_transition(const TransitionDef& transition);

}  // namespace fsm::detail
