/* The few AVX-512 operations that the lane code uses, on eight 64-bit lanes. With PQISO_EMULATE
 * defined they are plain C, so that any CPU can test the lane code and valgrind can check it. */
#pragma once

#include "field/backend.h"

enum { DIGIT_BITS = 52 };
#define DIGIT_MASK ((UINT64_C(1) << DIGIT_BITS) - 1)

#ifndef PQISO_EMULATE
#include <immintrin.h>

#define LANE_TARGET __attribute__((target("avx512f,avx512dq,avx512ifma")))
#define LANE_INLINE PQISO_INLINE LANE_TARGET
#define LANE_ASSERT(condition) ((void)0)
#define LANE_NAME(name) pqiso_ifma_##name

typedef __m512i vector;

#define v_splat(word) _mm512_set1_epi64((long long)(word))
#define v_add(a, b) _mm512_add_epi64(a, b)
#define v_sub(a, b) _mm512_sub_epi64(a, b)
#define v_and(a, b) _mm512_and_si512(a, b)
#define v_or(a, b) _mm512_or_si512(a, b)
#define v_carry(a) _mm512_srai_epi64(a, DIGIT_BITS)
#define v_shift_left(a, counts) _mm512_sllv_epi64(a, counts)
#define v_shift_right(a, counts) _mm512_srlv_epi64(a, counts)
#define v_add_low(sum, a, b) _mm512_madd52lo_epu64(sum, a, b)
#define v_add_high(sum, a, b) _mm512_madd52hi_epu64(sum, a, b)
#define v_add_where(mask, a, b) _mm512_mask_add_epi64(a, (__mmask8)(mask), a, b)
#define v_sub_where(mask, a, b) _mm512_mask_sub_epi64(a, (__mmask8)(mask), a, b)
#define v_permute2_public(from, a, b) _mm512_permutex2var_epi64(a, from, b)
#define v_swap_pairs(a) _mm512_shuffle_epi32(a, _MM_PERM_BADC)
#define v_swap_quarters(a) _mm512_permutex_epi64(a, _MM_PERM_BADC)
#define v_swap_halves(a) _mm512_shuffle_i64x2(a, a, _MM_PERM_BADC)
#define v_even_lanes(a) _mm512_unpacklo_epi64(a, a)
#define v_odd_lanes(a) _mm512_unpackhi_epi64(a, a)
#define v_even_of_both(a, b) _mm512_unpacklo_epi64(a, b)
#define v_odd_of_both(a, b) _mm512_unpackhi_epi64(a, b)
#define v_permute2(from, a, b) _mm512_permutex2var_epi64(a, from, b)
#define v_negative(a) ((pqiso_mask)_mm512_movepi64_mask(a))
#define v_zero_lanes(a) ((pqiso_mask)_mm512_testn_epi64_mask(a, a))
#define v_from_bytes(bytes) _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)(bytes)))

/* Keeps the compiler from folding a load into each instruction that uses it. */
LANE_INLINE vector v_in_register(vector a) {
    __asm__("" : "+v"(a));
    return a;
}

/* a - b where the mask says, and a + b elsewhere. */
LANE_INLINE vector v_subtract_or_add(pqiso_mask mask, vector a, vector b) {
    b = v_in_register(b);
    return _mm512_mask_sub_epi64(v_add(a, b), (__mmask8)mask, a, b);
}

/* The mask may be secret, so the operands are loaded first: a CPU may skip a masked-off load. */
LANE_INLINE vector v_select(pqiso_mask mask, vector a, vector b) {
    return _mm512_mask_blend_epi64((__mmask8)mask, v_in_register(b), v_in_register(a));
}

#else
#include <stdlib.h>

#define LANE_TARGET
#define LANE_INLINE static inline
#define LANE_NAME(name) pqiso_ifma_emulated_##name

/* Bounds are asserted in the emulation only, and not while secrets are being tracked. */
#define LANE_ASSERT(condition) (pqiso_secret_marker || (condition) ? (void)0 : abort())

typedef struct __attribute__((may_alias)) {
    uint64_t lane[PQISO_LANES];
} vector;

#define LANEWISE(name, parameters, expression)                                                     \
    static inline vector name parameters {                                                         \
        vector out;                                                                                \
        for (unsigned i = 0; i < PQISO_LANES; i++)                                                 \
            out.lane[i] = expression;                                                              \
        return out;                                                                                \
    }

static inline pqiso_wide digit_product(uint64_t a, uint64_t b) {
    return (pqiso_wide)(a & DIGIT_MASK) * (b & DIGIT_MASK);
}

/* Reads every lane, as the instruction does: the index may be secret. */
static inline uint64_t pick(const vector *a, uint64_t index) {
    uint64_t picked = 0;
    for (unsigned i = 0; i < PQISO_LANES; i++)
        picked |= a->lane[i] & ct_spread(ct_is_zero(i ^ (index & 7)));
    return picked;
}

/* clang-format off */
LANEWISE(v_splat, (uint64_t word), word)
LANEWISE(v_in_register, (vector a), a.lane[i])
LANEWISE(v_add, (vector a, vector b), a.lane[i] + b.lane[i])
LANEWISE(v_sub, (vector a, vector b), a.lane[i] - b.lane[i])
LANEWISE(v_and, (vector a, vector b), a.lane[i] & b.lane[i])
LANEWISE(v_or, (vector a, vector b), a.lane[i] | b.lane[i])
LANEWISE(v_carry, (vector a), (uint64_t)((int64_t)a.lane[i] >> DIGIT_BITS))
LANEWISE(v_shift_left, (vector a, vector counts), a.lane[i] << counts.lane[i])
LANEWISE(v_shift_right, (vector a, vector counts), a.lane[i] >> counts.lane[i])
LANEWISE(v_add_low, (vector sum, vector a, vector b),
         sum.lane[i] + (a.lane[i] * b.lane[i] & DIGIT_MASK))
LANEWISE(v_add_high, (vector sum, vector a, vector b),
         sum.lane[i] + (uint64_t)(digit_product(a.lane[i], b.lane[i]) >> DIGIT_BITS))
LANEWISE(v_select, (pqiso_mask mask, vector a, vector b),
         ct_select(ct_spread(mask >> i), a.lane[i], b.lane[i]))
LANEWISE(v_add_where, (pqiso_mask mask, vector a, vector b),
         a.lane[i] + (b.lane[i] & ct_spread(mask >> i)))
LANEWISE(v_sub_where, (pqiso_mask mask, vector a, vector b),
         a.lane[i] - (b.lane[i] & ct_spread(mask >> i)))
LANEWISE(v_permute2_public, (vector from, vector a, vector b),
         (from.lane[i] & 8 ? &b : &a)->lane[from.lane[i] & 7])
LANEWISE(v_swap_pairs, (vector a), a.lane[i ^ 1])
LANEWISE(v_swap_quarters, (vector a), a.lane[i ^ 2])
LANEWISE(v_subtract_or_add, (pqiso_mask mask, vector a, vector b),
         mask >> i & 1 ? a.lane[i] - b.lane[i] : a.lane[i] + b.lane[i])
LANEWISE(v_swap_halves, (vector a), a.lane[i ^ 4])
LANEWISE(v_even_lanes, (vector a), a.lane[i & 6])
LANEWISE(v_odd_lanes, (vector a), a.lane[i | 1])
LANEWISE(v_even_of_both, (vector a, vector b), (i & 1 ? &b : &a)->lane[i & 6])
LANEWISE(v_odd_of_both, (vector a, vector b), (i & 1 ? &b : &a)->lane[i | 1])
LANEWISE(v_permute2, (vector from, vector a, vector b),
         ct_select(ct_spread(from.lane[i] >> 3), pick(&b, from.lane[i]), pick(&a, from.lane[i])))
LANEWISE(v_from_bytes, (const uint8_t *bytes), bytes[i])
/* clang-format on */

static inline pqiso_mask v_negative(vector a) {
    pqiso_mask mask = 0;
    for (unsigned i = 0; i < PQISO_LANES; i++)
        mask |= (pqiso_mask)(a.lane[i] >> 63) << i;
    return mask;
}

static inline pqiso_mask v_zero_lanes(vector a) {
    pqiso_mask mask = 0;
    for (unsigned i = 0; i < PQISO_LANES; i++)
        mask |= (pqiso_mask)ct_is_zero(a.lane[i]) << i;
    return mask;
}

#endif
