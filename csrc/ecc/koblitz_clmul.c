/* Koblitz163 with PCLMULQDQ, and the three-operand instructions of AVX2. */
#include "ecc/koblitz.h"

#if PQISO_X86_64
#include <immintrin.h>

#define GF4_TARGET __attribute__((target("pclmul,avx2")))
#define CLMUL(a, i, b, j) ((pair)_mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), (i) | (j) << 4))
#define CLSQR(a, i) CLMUL(a, i, a, i)
#include "ecc/gf4_pairs.h"

#include "ecc/koblitz_kernel.h"

const koblitz_kernel pqiso_koblitz_clmul = {kernel_multiply, kernel_check_var};
#endif
