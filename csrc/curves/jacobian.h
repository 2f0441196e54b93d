/* The complete group law, with branches, on one lane.
 *
 * (x, y) -> (B x, B^2 y) takes any curve to y^2 = x^3 + a2 x^2 + a4 x + a6, whose a6 no formula
 * needs. A point there is three elements X, Y, Z, meaning (X / Z^2, Y / Z^3); infinity has
 * Z = 0. Outputs may be the same as inputs. */
#pragma once

#include "curves/elements.h"

enum { JACOBIAN_X, JACOBIAN_Y, JACOBIAN_Z, JACOBIAN_ELEMENTS };
/* The generated formulas take the first two of these. */
enum { CURVE_A2, CURVE_A4, CURVE_B, CURVE_B_SQUARED, CURVE_ELEMENTS };

/* A sum leaves its line's slope, as SLOPE / Z, and Z^2, for Miller's algorithm. */
enum { LINE_SLOPE, LINE_Z_SQUARED, LINE_ELEMENTS };

void pqiso_jacobian_read_curve(const pqiso_field *f, pqiso_word *curve, const uint8_t *in);

/* A finite point gets Z = 1. */
void pqiso_jacobian_read_points(const pqiso_field *f, pqiso_word *points, const pqiso_word *curve,
                                const uint8_t *in, size_t count);

static inline int jacobian_is_infinity(const pqiso_field *f, const pqiso_word *point) {
    return (int)fe_is_zero(f, FE_AT(f, point, JACOBIAN_Z));
}

/* out = p + q. `line` is set unless p, q or the sum is infinity. */
void pqiso_jacobian_add_var(const pqiso_field *f, pqiso_word *out, pqiso_word *line,
                            const pqiso_word *curve, const pqiso_word *p, const pqiso_word *q);

/* Gives finite points Z = 1, and makes infinity all zeros. `scratch` holds 2 * count elements. */
void pqiso_jacobian_normalise_var(const pqiso_field *f, pqiso_word *points, size_t count,
                                  pqiso_word *scratch);
