/* The inner loops of the Deuring correspondence. Nothing here is secret, and all of it takes
 * variable time. */
#pragma once

#include "field/api.h"
#include "support/api.h"

enum { PQISO_DEURING_MOST_RADIUS = 127 };

/* A positive definite form in (x, y, z, w), and the prime powers that its values may consist of. */
typedef struct {
    /* The coefficients of xx, xy, xz, xw, yy, yz, yw, zz, zw and ww. Each is two words, in two's
     * complement, and is below 2^105 in size. */
    const uint64_t *form;
    const uint32_t *primes; /* ascending, and below 2^16 */
    const uint32_t *exponents;
    size_t count;
} pqiso_deuring_base;

/* Sieves the box with this w, |x| <= x_radius, |y| <= y_radius and z from z_least to z_most, where
 * no coordinate exceeds PQISO_DEURING_MOST_RADIUS. Writes (x, y, z) for up to `room` values that
 * consist of the base, and returns their number or a negative status. It may miss some. */
int pqiso_deuring_sieve_var(const pqiso_deuring_base *base, int32_t *found, int room, int x_radius,
                            int y_radius, int z_least, int z_most, int w);

/* One step along every walk in the supersingular graph of 2-isogenies that does not go back. All
 * values are plain elements of Fp2. Entries 2 n and 2 n + 1 of `next` are the neighbours of the
 * j-invariant `current[n]`, apart from its neighbour `previous[n]`. */
int pqiso_deuring_neighbours_var(const pqiso_field *f, uint64_t *next, const uint64_t *current,
                                 const uint64_t *previous, size_t count);

/* In these two, f is a field of even degree above 2, and values are as pqiso_fe_encode writes them.
 * A polynomial starts with its constant term.
 *
 * The minimal polynomial of x over Fp2, which has this degree. For each of its coefficients but the
 * leading 1, this writes two coordinates: the first, and the one at `column`. */
int pqiso_deuring_minimal_polynomial_var(const pqiso_field *f, uint8_t *out, const uint8_t *x,
                                         unsigned degree, unsigned column);

/* h(x), x h'(x) and x^2 h''(x) / 2, for h over Fp2. t is the generator of Fp2 inside f. */
int pqiso_deuring_taylor_var(const pqiso_field *f, uint8_t *out, const uint8_t *x_and_t,
                             const uint8_t *polynomial, size_t length);
