// Executable content to statements.
#pragma once

#include "expression/syntax.hpp"
#include "scxml/element.hpp"

namespace fsm::detail {

/// The actions inside an `<onentry>`, `<onexit>`, `<fsm:onupdate>` or `<transition>`.
[[nodiscard]] Block read_actions(const Element& parent);
/// Appends the statements of a `<script>`.
void read_script(const Element& script, Block& block);

/// The variable that a required attribute names.
[[nodiscard]] std::optional<std::string> read_variable(const Element& element,
                                                       std::string_view attribute);

}  // namespace fsm::detail
