// From the options of the C++ interface to a Definition's terms. Text is parsed; a callable is
// bound, and replaced by a call to it.
#pragma once

#include <fsm/options.hpp>

#include <span>
#include <string>
#include <vector>

#include "definition/definition.hpp"
#include "definition/mounting.hpp"
#include "machine/bindings.hpp"

namespace fsm::detail {

[[nodiscard]] StateDef translate(Name name, const StateOptions& options,
                                 const Definition& definition, Bindings& bindings);
[[nodiscard]] TransitionDef translate(const Transition& transition, const Definition& definition,
                                      Bindings& bindings);
/// Without the empty ones.
[[nodiscard]] std::vector<std::string> translate(const Labels& labels);

[[nodiscard]] PartArguments translate(std::span<const Param> params, const Definition& user,
                                      const Definition& part);

}  // namespace fsm::detail
