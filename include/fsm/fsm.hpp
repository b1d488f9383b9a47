// The whole C++ interface of libfsm.
#pragma once

#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/error.hpp>
#include <fsm/inspect.hpp>
#include <fsm/limits.hpp>
#include <fsm/snapshot.hpp>
#include <fsm/state.hpp>
#include <fsm/system.hpp>
#include <fsm/trace.hpp>
