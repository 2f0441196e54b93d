/* Compiled twice: by ifma.c and by emulated.c. */
#include "curve/two_ladders/step.h"
#include "field/lanes/arithmetic.h"

/* A column of a + b, or of a + 2p - b in the lanes of `subtract`: a loose value either way. */
LANE_INLINE vector plus_or_minus(pqiso_mask subtract, vector a, vector b, vector twice_p) {
    return v_add(a, v_select(subtract, v_sub(twice_p, b), b));
}

LANE_INLINE void step(const pqiso_field *f, size_t n, vector *state, const vector *flipped,
                      const vector *constants, pqiso_mask double_q) {
    const vector *twice_p = lane_constant(f, n, LANE_2P), zero = v_splat(0), one = v_splat(1);
    vector left[n], right[n], first[n], last[n], carry = zero, other_carry = zero;
    if (!n)
        __builtin_unreachable(); /* so that GCC sees the loops fill the arrays */

    /* With A, B = XP + ZP, XP - ZP and C, D likewise for Q: (BB, AA, AD, BC), or (DD, CC, ...). */
    const vector p = v_from_bytes(HALVES(0, 0, 0, 0)), q = v_from_bytes(HALVES(2, 2, 2, 2));
    const vector left_x = v_select(DOUBLING_LANES & double_q, q, p), left_z = v_add(left_x, one);
    const vector right_x = v_select(DOUBLING_LANES, left_x, q), right_z = v_add(right_x, one);
    LANE_UNROLL for (size_t j = 0; j < n; j++) {
        const vector s = state[j];
        left[j] = lane_digit(&carry, plus_or_minus(0x99, v_permute2(left_x, s, s),
                                                   v_permute2(left_z, s, s), twice_p[j]));
        right[j] = lane_digit(&other_carry, plus_or_minus(0x55, v_permute2(right_x, s, s),
                                                          v_permute2(right_z, s, s), twice_p[j]));
    }
    fe_mul(f, (pqiso_word *)first, (pqiso_word *)left, (pqiso_word *)right);

    /* With E = AA - BB: (C24 BB, A24p E, (AD + BC)^2, (AD - BC)^2). */
    const vector partners = v_from_bytes(HALVES(8, 0, 3, 2));
    const vector aa_and_e = v_from_bytes(HALVES(1, 9, 0, 0));
    carry = zero;
    LANE_UNROLL for (size_t j = 0; j < n; j++) {
        const vector partner = v_permute2_public(partners, first[j], zero);
        left[j] = lane_digit(&carry, plus_or_minus(0xaa, first[j], partner, twice_p[j]));
        right[j] = v_select(DOUBLING_LANES, constants[j], left[j]);
        last[j] =
            v_select(DOUBLING_LANES, v_permute2_public(aa_and_e, first[j], left[j]), flipped[j]);
    }
    fe_mul(f, (pqiso_word *)first, (pqiso_word *)left, (pqiso_word *)right);

    /* (C24 BB AA, (C24 BB + A24p E) E), and the sum scaled by the difference. */
    LANE_COMBINE(n, left, v_add_where(0x22, first[j], v_swap_pairs(first[j])));
    fe_mul(f, (pqiso_word *)state, (pqiso_word *)last, (pqiso_word *)left);
}

#define STEP(id, n)                                                                                \
    LANE_TARGET static void step_##id(const pqiso_field *f, pqiso_word *state,                     \
                                      const pqiso_word *flipped, const pqiso_word *constants,      \
                                      pqiso_mask double_q) {                                       \
        step(f, n, (vector *)state, (const vector *)flipped, (const vector *)constants, double_q); \
    }
#define UNROLLED(n) STEP(n, n)
LANE_SIZES(UNROLLED)
STEP(looped, f->digits)

#define ENTRY(n) [n] = step_##n,
two_ladders_step *LANE_NAME(two_ladders_step)(const pqiso_field *f) {
    static two_ladders_step *const unrolled[] = {LANE_SIZES(ENTRY)};
    return lane_is_unrolled(f) ? unrolled[f->digits] : step_looped;
}
