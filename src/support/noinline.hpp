#pragma once

/// Keeps a slower path out of its caller, which then has fewer registers to save.
#ifdef _MSC_VER
#define FSM_NOINLINE __declspec(noinline)
#else
#define FSM_NOINLINE __attribute__((noinline))
#endif
