// Which elements and attributes a chart file may have, and where. Names in urn:libfsm are spelled
// with `fsm:` here, whatever prefix a file gives them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace fsm::detail {

using Words = std::vector<std::string_view>;

[[nodiscard]] inline bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

struct ElementRule {
  std::string_view name;
  Words attributes{};
  Words children{};
  bool has_text = false;
};

/// Null if there is no such element.
[[nodiscard]] const ElementRule* find_rule(std::string_view element);

inline constexpr std::string_view advice_on_parts =
    "; to use another chart as a part, write <state id=\"Name\" fsm:src=\"file.scxml\">";
/// What to write in place of an element of another namespace; empty unless it may be an action.
[[nodiscard]] std::string advise_on_foreign(const ElementRule& parent, std::string_view local_name);

/// Why `parent` cannot have this child, and what may have been meant.
[[nodiscard]] std::string explain_child(const ElementRule& parent, std::string_view child);
[[nodiscard]] std::string explain_attribute(const ElementRule& element, std::string_view attribute);

/// Whether an attribute that the element cannot have is an editor's own, and no slip for one that
/// means something.
[[nodiscard]] bool is_editor_attribute(const ElementRule& element, std::string_view attribute);

/// Whether an element of another namespace is an editor's note to itself. Among actions it could
/// also be an action, which must not be skipped.
[[nodiscard]] bool is_editor_data(const ElementRule& parent, std::string_view local_name);

}  // namespace fsm::detail
