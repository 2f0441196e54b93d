/* Whole operations on public data, over any field. All of them take variable time.
 *
 * An element is what pqiso_fe_encode writes. A curve B y^2 = x^3 + A x^2 + a4 x + a6 is the
 * elements A, B, a4, a6; it is a Montgomery curve if a4 = 1 and a6 = 0.
 * A point is x, y, 1 and an x-only point is x, 1; infinity is all zeros. An integer is `limbs`
 * little-endian words. Functions return a status: one of support/api.h, or one of these. */
#pragma once

#include "field/api.h"

enum { PQISO_CURVES_WRONG_ORDER = 1, PQISO_CURVES_NO_SOLUTION, PQISO_CURVES_ABOVE_ORIGIN };

void pqiso_curves_power_var(const pqiso_field *f, uint8_t *out, const uint8_t *a,
                            const uint64_t *exponent, size_t limbs);
int pqiso_curves_invert_var(const pqiso_field *f, uint8_t *out, const uint8_t *in, size_t count);
int pqiso_curves_sqrt_var(const pqiso_field *f, uint8_t *out, const uint8_t *a);

/* These three need a Montgomery curve. They, and the pairings, fill the lanes with their own
 * products if f is a field that the executor can pack. */
void pqiso_curves_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                               const uint8_t *point, const uint64_t *k, size_t limbs);
void pqiso_curves_x_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                 const uint8_t *point, const uint64_t *k, size_t limbs);

/* [k]P for up to f->lanes points, each with a scalar of its own. No point may have y = 0. */
int pqiso_curves_multiply_lanes_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                    const uint8_t *points, unsigned count, const uint64_t *k,
                                    size_t limbs);

/* x(P + k Q) from x(P), x(Q), x(P - Q). No solution if a difference is infinity or (0, 0). */
int pqiso_curves_x_add_multiple_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                    const uint8_t *points, const uint64_t *k, size_t limbs);

/* The multiple of a point on any curve. */
int pqiso_curves_jacobian_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                       const uint8_t *point, const uint64_t *k, size_t limbs);

/* The sums of the elements, of their squares and of their cubes. */
void pqiso_curves_power_sums_var(const pqiso_field *f, uint8_t *out, const uint8_t *elements,
                                 size_t count);

/* The images of `count` full points under Velu's isogeny (x, y) -> (X(x), y X'(x)), on any curve.
 * The x-coordinates of the kernel's finite points are the roots of h^multiplicity, where h is monic
 * of degree `degree`. `kernel` is their sum, then the roots of h if `by_roots` is set, and else its
 * coefficients from the second highest down. */
int pqiso_curves_velu_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *kernel, size_t degree, int by_roots, unsigned multiplicity,
                          const uint8_t *points, size_t count);

/* From the points P, Q: the x-only points P + k Q, for k below `count`. */
int pqiso_curves_progression_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                 const uint8_t *points, size_t count);

/* e_n of each pair of `count` points of E[n]: (0, 1), (0, 2), ..., (1, 2), ... */
int pqiso_curves_weil_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *points, size_t count, const uint64_t *n, size_t limbs);

/* From the points P, Q: t = f_{n,P}(Q), or t^(p-1) if `unitary` (Fp2 only), to the `exponent`. */
int pqiso_curves_tate_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *points, const uint64_t *n, size_t limbs, int unitary,
                          const uint64_t *exponent, size_t exponent_limbs);

/* `elements` is a base g, whose order must be the product of the prime `radices`, then `targets`
 * more: points of the curve or, if that is NULL, elements of the field. For each target h, writes
 * the digits, least significant first, of the k with h g^k = 1. `splits` is a strategy with a leaf
 * for each radix, which saves at most `saved` < 64 powers at once. */
int pqiso_curves_negated_logs_var(const pqiso_field *f, uint32_t *digits, const uint8_t *curve,
                                  const uint8_t *elements, size_t targets, const uint32_t *radices,
                                  size_t radix_count, const uint32_t *splits, size_t saved);

/* A chain leaves a record of each step: this many plain elements, as fe_export writes them. */
enum { PQISO_CURVES_RECORD_ELEMENTS = 4 };

/* The chain of `steps` isogenies, each of degree 4 or a prime, with equal degrees adjacent. `in` is
 * A, then `extra` x-only points, then the generator of the kernel, whose order must be the product
 * of the degrees. `splits` is a strategy that saves at most `saved` points at once. `out` gets A
 * and the images. If the first even step's kernel is (0, 0) or lies above it, the status says so.
 * A `packed` chain needs degrees up to 5, and a field that the executor can pack. */
int pqiso_curves_chain_var(const pqiso_field *f, int packed, uint8_t *out, uint64_t *records,
                           const uint32_t *degrees, const uint32_t *splits, size_t steps,
                           size_t saved, const uint8_t *in, size_t extra);

/* The same `out` and records, from what a program stored: each kernel (X : Z), followed at degree 5
 * by its domain (A24p : C24); then the codomain and the images, in those forms. */
int pqiso_curves_adopt_chain_var(const pqiso_field *f, uint8_t *out, uint64_t *records,
                                 const uint32_t *degrees, size_t steps, const uint8_t *in,
                                 size_t extra);

/* A walk of `steps` isogenies of degree 2, 3 or 4, from the kernel with the x-coordinate `first`.
 * Each later digit picks a root: at degree 2 the even one or its negative, and otherwise by its
 * index in field/roots.h. `records` starts zeroed, and `out` gets the last curve's A.
 * Returns a negative status, or the number of steps before a root was missing. */
int pqiso_curves_walk_var(const pqiso_field *f, uint8_t *out, uint64_t *records, uint32_t degree,
                          const uint8_t *first, const uint8_t *digits, size_t steps);

/* The limit of f(x) / x for a recorded chain with no degree above 4: a numerator, then a
 * denominator. */
int pqiso_curves_leading_var(const pqiso_field *f, uint8_t *out, const uint32_t *degrees,
                             const uint64_t *records, size_t steps);

/* The images of `count` points, x-only or full, under (x, y) -> (f(x), y f'(x)). */
int pqiso_curves_push_var(const pqiso_field *f, uint8_t *out, const uint32_t *degrees,
                          const uint64_t *records, size_t steps, const uint8_t *points,
                          size_t count, int with_y, unsigned threads);
