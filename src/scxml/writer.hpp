// Definitions to SCXML files.
#pragma once

#include <pugixml.hpp>

#include <string>
#include <vector>

#include "definition/definition.hpp"

namespace fsm::detail {

/// The definition must compile.
[[nodiscard]] std::string write_scxml(const Definition& definition);

/// The transitions in the order of that file, which is that of their ids once it is read back.
[[nodiscard]] std::vector<TransitionId> transitions_as_written(const Definition& definition);

inline constexpr const char* xml_declaration = "<?xml version=\"1.0\"?>\n";

/// The lines of an element that lies `depth` levels below the root.
[[nodiscard]] std::string to_text(pugi::xml_node element, unsigned depth);

}  // namespace fsm::detail
