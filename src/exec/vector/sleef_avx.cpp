// Compiled with -mavx, without which Clang would pass the vectors in memory. So it must use no
// inline function, of which the linker might keep this copy for all.
#ifdef FSM_SLEEF_AVX
#include <immintrin.h>

#include "expression/sleef.hpp"

FSM_SLEEF(sleef_avx, __m256d, 4, d4_u10avx)
#endif
