/* The few instructions that C code on quads needs beside +, - and *. This file and the generator's
 * printer are all that know the instruction set. Include it only if PQISO_QUADS. */
#pragma once

#include <immintrin.h>

#include "field/backend.h"

#define QUAD_TARGET __attribute__((target("avx2,fma")))
#define QUAD_INLINE PQISO_INLINE QUAD_TARGET

typedef __m256d quad;
typedef __m256i quad_order; /* which place each of the four places is taken from */

#define q_splat(x) _mm256_set1_pd(x)
#define q_words(a, b, c, d) _mm256_set_epi64x(d, c, b, a)
#define q_add_product(sum, a, b) _mm256_fmadd_pd(a, b, sum)
#define q_less_product(sum, a, b) _mm256_fnmadd_pd(a, b, sum)
#define q_round(a) _mm256_round_pd(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define q_or(a, b) _mm256_or_pd(a, b)
#define q_swap_pairs(a) _mm256_permute_pd(a, 5)          /* places 1, 0, 3, 2 */
#define q_swap_halves(a) _mm256_permute2f128_pd(a, a, 1) /* places 2, 3, 0, 1 */
#define q_low_halves(a, b) _mm256_insertf128_pd(a, _mm256_castpd256_pd128(b), 1)
#define q_high_halves(a, b) _mm256_permute2f128_pd(a, b, 0x31)
#define q_low_and_high(a, b) _mm256_blend_pd(a, b, 12)
#define q_even_of_both(a, b) _mm256_unpacklo_pd(a, b) /* a0, b0, a2, b2 */
#define q_odd_of_both(a, b) _mm256_unpackhi_pd(a, b)  /* a1, b1, a3, b3 */

/* A mask for q_select of the places that are zero, of either sign. */
QUAD_INLINE quad q_zero_mask(quad a) {
    return (quad)_mm256_cmpeq_epi64(_mm256_slli_epi64((__m256i)a, 1), _mm256_setzero_si256());
}

/* The same, with a bit for each place. */
QUAD_INLINE unsigned q_zero_places(quad a) {
    return (unsigned)_mm256_movemask_pd(q_zero_mask(a));
}

/* A mask for q_select, from bits 0, 2, 4 and 6 of a mask of lanes. It may be secret. */
QUAD_INLINE quad q_mask(pqiso_mask lanes) {
    const __m256i bits = _mm256_set_epi64x(64, 16, 4, 1);
    __m256i mask = _mm256_cmpeq_epi64(_mm256_set1_epi64x(lanes) & bits, bits);
    if (!__builtin_constant_p(lanes))
        __asm__("" : "+x"(mask));
    return (quad)mask;
}

/* The same, from one bit of each of four words. */
QUAD_INLINE quad q_bit(__m256i words, int bit) {
    const __m256i bits = _mm256_set1_epi64x(1 << bit);
    return (quad)_mm256_cmpeq_epi64(words & bits, bits);
}

/* mask ? a : b */
QUAD_INLINE quad q_select(quad mask, quad a, quad b) {
    return _mm256_or_pd(_mm256_and_pd(mask, a), _mm256_andnot_pd(mask, b));
}

/* Place i is to be taken from the place in the low two bits of the word from[i]. */
QUAD_INLINE quad_order q_order(__m256i from) {
    const __m256i low = _mm256_slli_epi64(from, 1) & _mm256_set1_epi64x(6);
    return low | _mm256_slli_epi64(low | _mm256_set1_epi64x(1), 32);
}

QUAD_INLINE quad q_permute(quad a, quad_order order) {
    return (quad)_mm256_permutevar8x32_ps((__m256)a, order);
}

/* Place i is to be taken from place from[2i] / 2 mod 4. */
QUAD_INLINE quad_order q_pair_order(const uint8_t from[8]) {
    const __m256i halves = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
    return (_mm256_shuffle_epi32(halves, 0xa0) & _mm256_set1_epi32(14)) |
           _mm256_set1_epi64x(INT64_C(1) << 32);
}

/* The places of a for which from[2i] was at least 8 in q_pair_order, and zero in the others. */
QUAD_INLINE quad q_where_past_eight(quad_order order, quad a) {
    return _mm256_blendv_pd(q_splat(0), a, (quad)_mm256_slli_epi64(order, 60));
}

/* Place i is sources[i][at]. */
QUAD_INLINE quad q_of_four(const double *const sources[4], size_t at) {
    const quad low = _mm256_blend_pd(_mm256_broadcast_sd(sources[0] + at),
                                     _mm256_broadcast_sd(sources[1] + at), 10);
    const quad high = _mm256_blend_pd(_mm256_broadcast_sd(sources[2] + at),
                                      _mm256_broadcast_sd(sources[3] + at), 10);
    return q_low_and_high(low, high);
}

/* The kernels need rounding to nearest, which another library may have turned off. Reading the
 * control register is slow, so this first rounds 3/4 and -3/4 to see. Pass the result to
 * quads_leave. Flushing subnormals to zero changes nothing, since there are none. */
QUAD_INLINE unsigned quads_enter(void) {
    enum { ROUNDING_BITS = 0x6000 };
    __m128i rounded;
    __asm__ volatile("vcvtpd2dq %1, %0" : "=x"(rounded) : "x"(_mm_set_pd(-0.75, 0.75)) : "memory");
    if (__builtin_expect((uint64_t)_mm_cvtsi128_si64(rounded) == UINT64_C(0xffffffff00000001), 1))
        return 0;
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode & ~(unsigned)ROUNDING_BITS);
    return mode;
}

/* The kernels leave the upper halves of the registers in use, which would slow SSE code down. */
QUAD_INLINE void quads_leave(unsigned mode) {
    if (__builtin_expect(mode != 0, 0))
        _mm_setcsr(mode);
    _mm256_zeroupper();
}
