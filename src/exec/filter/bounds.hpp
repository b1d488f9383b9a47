// The keys of an atom as a test of a column, in the column's own type.
#pragma once

#include "exec/filter/bit_filter.hpp"

namespace fsm::detail {

[[nodiscard]] BitFilter::Reals::Bounds real_bounds(BitFilter::Plane plane, const Atom& atom,
                                                   bool are_floats);
/// For a bool, an int or a symbol.
[[nodiscard]] BitFilter::Range whole_range(BitFilter::Plane plane, const Atom& atom,
                                           VariableType type);
/// The moments that lie so long before the clock.
[[nodiscard]] BitFilter::Range moment_range(BitFilter::Plane plane, const Atom& atom);

}  // namespace fsm::detail
