// Works out what the constants come to.
#pragma once

#include <cstddef>

#include "compile/findings.hpp"
#include "definition/definition.hpp"

namespace fsm::detail {

/// Settles the constants from the one at `first` on. One that is wrong is reported, and is 0.
void settle_constants(Definition& definition, Findings& findings, std::size_t first = 0);

}  // namespace fsm::detail
