/* x-only arithmetic on Montgomery curves, over any field. The straight-line formulas, such as
 * pqiso_xdbl and pqiso_eval4, are in formulas.h, which pqiso/_models/built_in.py generates.
 *
 * A point is two consecutive elements (X : Z), with infinity (1 : 0). A curve is two as well:
 * (A24p : C24) = (A + 2C : 4C). Inputs and outputs are reduced, and an output may be any input. */
#pragma once

#include "formulas.h"

#define POINT_LOCAL(f, name) FE_LOCALS(f, name, 2)
#define POINT_AT(f, array, index) FE_AT(f, array, 2 * (size_t)(index))
#define SECOND(f, pair) FE_AT(f, pair, 1)

static inline void point_copy(const pqiso_field *f, pqiso_word *out, const pqiso_word *p) {
    fe_copy_many(f, out, p, 2);
}

static inline void point_swap(const pqiso_field *f, pqiso_word *p, pqiso_word *q, pqiso_mask mask) {
    fe_swap(f, p, q, mask);
    fe_swap(f, SECOND(f, p), SECOND(f, q), mask);
}

static inline void point_select(const pqiso_field *f, pqiso_word *out, pqiso_mask mask,
                                const pqiso_word *p, const pqiso_word *q) {
    fe_select(f, out, mask, p, q);
    fe_select(f, SECOND(f, out), mask, SECOND(f, p), SECOND(f, q));
}

/* (X - Z, X + Z), loose. `out` must not be `p`. */
static inline void point_sums(const pqiso_field *f, pqiso_word *out, const pqiso_word *p) {
    fe_sub_loose(f, out, p, SECOND(f, p));
    fe_add_loose(f, SECOND(f, out), p, SECOND(f, p));
}

/* (P, Q) = ([2]P, P + Q), given the one element a24 = (A + 2) / 4. */
static inline void pqiso_xdbladd(const pqiso_field *f, pqiso_word *p, pqiso_word *q,
                                 const pqiso_word *difference, const pqiso_word *a24) {
    pqiso_xdbladd_apart(f, p, q, p, q, difference, a24);
}

/* [k]P by Montgomery's ladder over the low `bits` bits of k, in constant time. Lane i uses the
 * words at scalars + i * stride. P must be neither infinity nor (0, 0). */
void pqiso_ladder(const pqiso_field *f, pqiso_word *out, const pqiso_word *p,
                  const pqiso_word *curve, const pqiso_word *scalars, size_t stride, size_t bits);

/* Bit `index` of each lane's scalar. */
static inline pqiso_mask scalar_bits(unsigned lanes, const pqiso_word *scalars, size_t stride,
                                     size_t index) {
    pqiso_mask mask = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        mask |= words_bit(scalars + lane * stride, index) << lane;
    return mask;
}

/* From A, in the first element, to the curve (A + 2 : 4); and from any curve back to its A. */
void pqiso_curve_from_coefficient(const pqiso_field *f, pqiso_word *curve);
void pqiso_curve_coefficient(const pqiso_field *f, pqiso_word *out, const pqiso_word *curve);

/* X / Z of three points with one inversion. Unlike the formula for a shared inversion, it gives 0
 * for a point at infinity and does no harm to the others, so it is not generated. */
void pqiso_affine3(const pqiso_field *f, pqiso_word *xs, const pqiso_word *p, const pqiso_word *q,
                   const pqiso_word *r);
