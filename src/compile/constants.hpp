// Works out what the constants come to.
#pragma once

#include <cstddef>
#include <string_view>

#include "compile/findings.hpp"
#include "definition/definition.hpp"

namespace fsm::detail {

/// Settles the constants from the one at `first` on. One that is wrong is reported, and is 0.
void settle_constants(Definition& definition, Findings& findings, std::size_t first = 0);

/// For one that is given in code, and can use only the earlier ones. Throws Error.
void add_constant(Definition& definition, std::string_view name, std::string_view expression);

}  // namespace fsm::detail
