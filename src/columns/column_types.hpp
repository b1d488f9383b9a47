// What the host's arrays must be to stand for a variable.
#pragma once

#include <fsm/host_column.hpp>
#include <fsm/options.hpp>

#include <cstdint>

#include "rules/variable_column.hpp"

namespace fsm::detail {

/// For messages.
[[nodiscard]] const char* column_type_name(VariableType type);

/// Throws Error for a shared value, which has no place for each agent.
void check_not_shared(VariableName variable, const VariableColumn& column);

/// Throws Error if what is known about the array shows that it cannot be the variable's column.
void check_host_array(const HostArray& array, VariableName variable, VariableType type,
                      std::uint32_t capacity);

}  // namespace fsm::detail
