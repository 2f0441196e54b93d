/* The step on quads. The even lanes are the X of (P, Q, P', Q'), and the odd lanes are their Z. So
 * sums need no shuffle, and two of the six products are squares. */
#include "support/cpu.h"

#if PQISO_QUADS
#include "curve/two_ladders/step.h"
#include "field/quads/quads.h"

QUAD_TARGET void pqiso_quads_two_ladders_step(const pqiso_field *f, pqiso_word *state,
                                              const pqiso_word *flipped_,
                                              const pqiso_word *constants_, pqiso_mask double_q) {
    const quad_constants *k = quad_constants_of(f);
    const size_t n = f->digits;
    const quad *flipped = (const quad *)flipped_, *constants = (const quad *)constants_;
    const quad takes_q = q_mask(double_q), signs = {1, -1, 1, -1};
    quad *x = (quad *)state, *z = x + n, columns[2][QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    quad t[7][QUAD_MOST_DIGITS], *squares = t[0], *cross = t[1], *left = t[2], *right = t[3];
    quad *curve = t[4], *last_x = t[5], *last_z = t[6];
    const unsigned mode = quads_enter();

    /* With A, B = XP + ZP, XP - ZP and C, D likewise for Q: (BB, AA) or (DD, CC), and (AD, CB). */
    for (size_t j = 0; j < n; j++) {
        const quad sum = x[j] + z[j], difference = x[j] - z[j];
        squares[j] =
            q_select(takes_q, q_odd_of_both(difference, sum), q_even_of_both(difference, sum));
        left[j] = sum;
        right[j] = q_swap_pairs(difference);
    }
    quads_product(k, columns[0], left, right);
    k->kernels.square(k, columns[1], squares);
    quads_reduce_two(k, cross, columns[0], squares, columns[1]);

    /* With E = AA - BB: ((AD + CB)^2, (AD - CB)^2) and (C24 BB, A24p E). */
    for (size_t j = 0; j < n; j++) {
        const quad other = q_swap_pairs(squares[j]), e = other - squares[j];
        cross[j] = q_add_product(q_swap_pairs(cross[j]), cross[j], signs);
        left[j] = q_even_of_both(squares[j], e);
        curve[j] = q_even_of_both(constants[j], constants[n + j]);
        last_x[j] = q_odd_of_both(squares[j], flipped[j]);
        last_z[j] = q_even_of_both(e, q_swap_pairs(flipped[n + j]));
    }
    k->kernels.square(k, columns[0], cross);
    quads_product(k, columns[1], left, curve);
    quads_reduce_two(k, cross, columns[0], curve, columns[1]);

    /* (C24 BB AA, (C24 BB + A24p E) E), and the sum scaled by the difference. */
    for (size_t j = 0; j < n; j++) {
        left[j] = q_even_of_both(curve[j], cross[j]);
        right[j] = q_odd_of_both(curve[j] + q_swap_pairs(curve[j]), cross[j]);
    }
    quads_product(k, columns[0], left, last_x);
    quads_product(k, columns[1], right, last_z);
    quads_reduce_two(k, x, columns[0], z, columns[1]);
    quads_leave(mode);
}
#endif
