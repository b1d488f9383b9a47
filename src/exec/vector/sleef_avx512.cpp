// As sleef_avx.cpp, with -mavx512f.
#ifdef FSM_SLEEF_AVX
#include <immintrin.h>

#include "expression/sleef.hpp"

FSM_SLEEF(sleef_avx512, __m512d, 8, d8_u10avx512fnofma)
#endif
