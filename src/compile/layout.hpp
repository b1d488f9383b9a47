// Where an agent keeps what it knows about each state.
#pragma once

#include "chart/compiled_chart.hpp"

namespace fsm::detail {

/// Numbers the states in document order, and gives them their lanes and history records.
void lay_out_states(const Definition& definition, CompiledChart& chart);

/// Once all is linked: gives out the timers, those that the chart reads first. An edge asks for its
/// source's timer by having any other than no_timer.
void lay_out_timers(CompiledChart& chart);

}  // namespace fsm::detail
