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

/// What a user says about one constant or variable of a part, in the user's names.
struct PartArgument {
  std::optional<Formula> value{};  ///< In place of its initial value.
  std::string location{};          ///< Or else the user's variable that it is.
  int line = 0;
};

/// By its name.
using PartArguments = std::map<std::string, PartArgument, std::less<>>;

/// What one use of a part has of its own.
struct PartValues {
  std::vector<ConstantDef> constants;
  std::vector<VariableDef> variables;
};

/// Throws Error unless the part has this name and `earlier` does not.
void check_parameter(const Definition& part, const PartArguments& earlier, const std::string& name);
/// Throws Error unless the user has this variable or constant.
void check_location(const Definition& user, const std::string& location);

/// Adds `holder` to `user`, with the part's states and transitions in it, or throws Error and
/// changes nothing. What it returns is to be added after the user's variables, which it may read.
[[nodiscard]] PartValues mount(Definition& user, StateDef holder, const Definition& part,
                               const PartArguments& arguments, Allowance& allowance);

/// What `mount` would return, with lines that belong to `user`.
[[nodiscard]] PartValues values_of_use(Definition& user, const std::string& holder,
                                       const Definition& part, const PartArguments& arguments);

}  // namespace fsm::detail
