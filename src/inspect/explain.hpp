#pragma once

#include <fsm/inspect.hpp>

#include <functional>
#include <vector>

#include "inspect/grounds.hpp"
#include "rules/agent.hpp"

namespace fsm::detail {

/// As fsm::explain, but with blanks in its lines.
[[nodiscard]] std::vector<Explanation> explain_on_grounds(const Agent& agent,
                                                          std::function<bool(StateId)> has_can_exit,
                                                          Grounds& grounds);

}  // namespace fsm::detail
