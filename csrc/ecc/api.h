#pragma once

#include "field/api.h"

/* Numbers are little-endian and of fixed length. A point is x, then y; all zeros is infinity, since
 * (0, 0) never has odd order. The multiplications set out[i] = addends[i] + [scalars[i]]points[i]
 * for every i below `count`, and return a status. Points must lie in the curve's subgroup, and
 * `addends` may be NULL. */

/* 1 if 0 < scalar < order, else 0. Nothing else about the scalar leaks. */
int pqiso_ecc_scalar_in_range(const uint8_t *scalar, const uint8_t *order, size_t size);

/* A uniform scalar in that range. The order is at least 2, and its last byte is not zero. */
int pqiso_ecc_scalar_random(uint8_t *scalar, const uint8_t *order, size_t size);

/* y^2 + xy = x^3 + ux^2 + 1 over GF(4^163). The coordinate a + bu is the number a + 2^163 b. */
enum { PQISO_KOBLITZ_BYTES = 41, PQISO_KOBLITZ_SCALAR_BYTES = 40, PQISO_KOBLITZ_MAX_DIGITS = 321 };
enum { PQISO_POINT_VALID, PQISO_POINT_OFF_CURVE, PQISO_POINT_OUTSIDE_SUBGROUP };

/* Constant-time in the scalars. `width` is from 2 to 5. */
int pqiso_koblitz_multiply(int backend, unsigned threads, uint8_t *out, const uint8_t *scalars,
                           const uint8_t *points, const uint8_t *addends, size_t count,
                           unsigned width, int right_to_left);

/* One of PQISO_POINT_*, for a finite point with coordinates below 2^326. */
int pqiso_koblitz_check_var(int backend, const uint8_t *point);

/* The regular tau-NAF as pairs a, b for a + b tau-bar, lowest first; returns how many, or a status.
 */
int pqiso_koblitz_digits_var(int8_t *pairs, const uint8_t *scalar, unsigned width);

/* y^2 = x^3 + ax + b over Fp, with a subgroup of odd order below 2^order_bits. */
typedef struct {
    const uint8_t *a, *b;
    unsigned order_bits; /* scalars are below 2^order_bits, in (order_bits + 7) / 8 bytes */
} pqiso_weierstrass;

/* Only the window method is constant-time, and only it uses lanes. The Jacobian method is right
 * outside the subgroup too, for any point with y != 0. */
enum {
    PQISO_ECC_WINDOW,
    PQISO_ECC_AFFINE,
    PQISO_ECC_PROJECTIVE,
    PQISO_ECC_JACOBIAN,
    PQISO_ECC_DOUBLE_AND_ADD,
    PQISO_ECC_BASE32
};
int pqiso_weierstrass_multiply(const pqiso_field *f, const pqiso_weierstrass *curve,
                               unsigned threads, uint8_t *out, const uint8_t *scalars,
                               const uint8_t *points, const uint8_t *addends, size_t count,
                               int method);
