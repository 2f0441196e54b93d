/* Pairings on a Montgomery curve from cubical arithmetic: see Pope, Reijnders, Robert, Sferlazza
 * and Smith, "Simpler and Faster Pairings from the Montgomery Ladder" (2025).
 *
 * The x-only formulas, with their scaling kept exact, give [n]P and [n]P + Q as multiples of the
 * zero and of Q. The ratio of those two factors is the square of a Tate pairing. For an even n,
 * half the ladder and a translation by the point of order 2 give the pairing itself. */
#pragma once

#include "curves/ladders.h"

/* Not a failure: the curve is no Montgomery curve, or there is a point or a difference that x-only
 * formulas cannot take. Miller's algorithm can. */
enum { CUBICAL_DECLINED = 100, CUBICAL_MOST_POINTS = 3 };

/* For each of the first `rows` of `count` encoded points P, and each other point Q, writes the
 * fraction t(P, Q) as the pair at `count` i + j of `values`, in m->f. t(P, Q) / t(Q, P) is the Weil
 * pairing, and t is the Tate pairing up to n-th powers; for an odd n, they are the squares of
 * those. Returns a status. */
int pqiso_cubical_pairings_var(const pqiso_machine *m, pqiso_word *values, const uint8_t *curve,
                               const uint8_t *points, size_t rows, size_t count, const uint64_t *n,
                               size_t limbs);
