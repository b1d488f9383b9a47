// The whole C++ interface of libfsm.
#pragma once

#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#error "<fsm/fsm.hpp> needs C++20: compile with -std=c++20 or /std:c++20, or use <fsm/fsm.h>"
#else
#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/error.hpp>
#include <fsm/inspect.hpp>
#include <fsm/limits.hpp>
#include <fsm/no_throw.hpp>
#include <fsm/part.hpp>
#include <fsm/snapshot.hpp>
#include <fsm/state.hpp>
#include <fsm/system.hpp>
#include <fsm/trace.hpp>
#include <fsm/values.hpp>
#endif
