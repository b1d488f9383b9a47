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
                                                std::span<const Edge* const> edges,
                                                bool leaves_blanks);

/// The first few states whose scores are known before their choices are made. In blanks, these
/// scores are numbered as if they were variables after the chart's own.
[[nodiscard]] std::vector<Node> foreseeable_scores(const CompiledChart& chart);

}  // namespace fsm::detail
