// Putting a copy of one definition, the part, inside a state of another. Files and code share it,
// and the compiler knows nothing of parts.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "definition/definition.hpp"
#include "expression/allowance.hpp"

namespace fsm::detail {

/// What a user says about one variable of a part, in the user's names.
struct PartArgument {
  std::optional<Formula> value{};  ///< In place of its initial value.
  std::string location{};          ///< Or else the user's variable that it is.
  int line = 0;
};

/// By the name of that variable.
using PartArguments = std::map<std::string, PartArgument, std::less<>>;

/// Throws Error unless the part has this variable and `earlier` does not.
void check_parameter(const Definition& part, const PartArguments& earlier, const std::string& name);
/// Throws Error unless the user has this variable.
void check_location(const Definition& user, const std::string& location);

/// Adds `holder` to `user`, with the part's states and transitions in it, or throws Error and
/// changes nothing. Returns the part's own variables, to be added after those of the user, which
/// their values may read.
[[nodiscard]] std::vector<VariableDef> mount(Definition& user, StateDef holder,
                                             const Definition& part, const PartArguments& arguments,
                                             Allowance& allowance);

}  // namespace fsm::detail
