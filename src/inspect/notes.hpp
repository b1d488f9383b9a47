// What `explain` says of an agent apart from its transitions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rules/agent.hpp"

namespace fsm::detail {

/// The present scores of each choice that is active or that one of `edges` leads to, the suspended
/// states and the deferred events.
[[nodiscard]] std::vector<std::string> notes_on(const Agent& agent,
                                                std::span<const Edge* const> edges);

}  // namespace fsm::detail
