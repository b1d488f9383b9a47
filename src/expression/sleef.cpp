#include "expression/sleef.hpp"

FSM_SLEEF(sleef_scalars, double, 1, d1_u10purec)

#if defined(__x86_64__)
#include <emmintrin.h>
FSM_SLEEF(sleef_vectors, __m128d, 2, d2_u10sse2)
#elif defined(__aarch64__)
#include <arm_neon.h>
FSM_SLEEF(sleef_vectors, float64x2_t, 2, d2_u10advsimdnofma)
#else
FSM_SLEEF(sleef_vectors, double, 1, d1_u10purec)
#endif
