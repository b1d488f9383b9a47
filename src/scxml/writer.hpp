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

[[nodiscard]] std::string to_text(const pugi::xml_document& document);

}  // namespace fsm::detail
