// Updates that give agents different amounts of time.
//
// Nothing that an agent does depends on the clock itself, only on how far its moments lie from it.
// So a crowd has one clock, which its filters need, and an agent that is to have another `dt` than
// the clock has its moments moved by the difference.
#pragma once

#include <cstdint>

#include "columns/batch.hpp"
#include "exec/column/crowd_state.hpp"

namespace fsm::detail {

/// Before a frame of this length, for agents that are to have only their own `lengths` of it.
void hold_back(CrowdState& crowd, Batch range, const Ticks* lengths, Ticks frame) noexcept;
/// After a frame that the chosen agents have had, and the clock has not.
void rewind_chosen(CrowdState& crowd, Batch range, Ticks frame) noexcept;

}  // namespace fsm::detail
