/* Short Weierstrass curves over Fp. Their doublings and sums are generated from pqiso.formulas.
 *
 * A point is three consecutive elements X, Y, Z, with Z = 0 at infinity. An affine point has Z = 1
 * unless it is infinity. Outputs may be the same as inputs. */
#pragma once

#include "ecc/api.h"
#include "field/field.h"
#include "formulas.h"

typedef struct {
    const pqiso_field *f;
    const pqiso_word *a, *b3; /* b3 = 3b */
    int a_is_minus_3;
} ec_curve;

/* For functions that have the field in a variable f. */
#define X(point) (point)
#define Y(point) FE_AT(f, point, 1)
#define Z(point) FE_AT(f, point, 2)
#define EC_POINT_AT(array, index) FE_AT(f, array, 3 * (index))

static inline void ec_copy(const pqiso_field *f, pqiso_word *out, const pqiso_word *p) {
    fe_copy_many(f, out, p, 3);
}

static inline void ec_triple(const pqiso_field *f, pqiso_word *out, const pqiso_word *x) {
    FE_LOCAL(f, twice);
    fe_add(f, twice, x, x);
    fe_add(f, out, twice, x);
}

/* p = 2p in Jacobian coordinates, for every point. */
void pqiso_ec_jacobian_double(const ec_curve *c, pqiso_word *p);

/* The scalars of one group of lanes: `count` of them, each of `size` bytes and below 2^bits. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    unsigned bits, count;
} ec_scalars;

/* Bit `position` of a scalar; zero beyond both ends. */
static inline unsigned ec_scalar_bit(const ec_scalars *k, unsigned lane, int position) {
    if (position < 0 || (unsigned)position >= k->bits)
        return 0;
    return k->bytes[lane * k->size + (unsigned)position / 8] >> position % 8 & 1;
}

/* The bit length of the first scalar. */
static inline int ec_scalar_length_var(const ec_scalars *k) {
    int length = (int)k->bits;
    while (length && !ec_scalar_bit(k, 0, length - 1))
        length--;
    return length;
}

/* A method sets out = addend + [k]p, for affine p and addend, and leaves x and y of the result in
 * X and Y: zeros for infinity. `table` has room for EC_TABLE_POINTS. `addend` may be NULL. */
enum { EC_TABLE_POINTS = 33 };
typedef void ec_method(const ec_curve *c, pqiso_word *out, const ec_scalars *k, const pqiso_word *p,
                       const pqiso_word *addend, pqiso_word *table);

ec_method pqiso_ec_window;

/* These take one lane. */
ec_method pqiso_ec_affine_var, pqiso_ec_projective_var, pqiso_ec_jacobian_var;
ec_method pqiso_ec_double_and_add_var, pqiso_ec_base32_var;

/* Follows an incomplete p += q, which leaves Y = Z = 0 if the points were equal. If so, it copies q
 * to p and returns 1, and the caller doubles p. Opposite points leave Z = 0 too, but not Y = 0. */
static inline int ec_restore_if_equal_var(const pqiso_field *f, pqiso_word *p,
                                          const pqiso_word *q) {
    if (!fe_is_zero(f, Z(p)) || !fe_is_zero(f, Y(p)))
        return 0;
    ec_copy(f, p, q);
    return 1;
}

/* Settles p += q if either is infinity, and says whether it did. */
static inline int ec_add_infinity_var(const pqiso_field *f, pqiso_word *p, const pqiso_word *q) {
    if (!q || fe_is_zero(f, Z(q)))
        return 1;
    if (!fe_is_zero(f, Z(p)))
        return 0;
    ec_copy(f, p, q);
    return 1;
}
