/* The constant-time method: signed 5-bit windows, with no exceptional case in a group of odd order.
 *
 * Sums use the complete projective formula of Renes, Costello and Batina. The doublings between
 * them run in Jacobian coordinates, where they are complete too, and cost 8 products instead of 13;
 * going there and back costs 6 a window. */
#include "ecc/weierstrass.h"

enum { WIDTH = 5, LARGEST_DIGIT = 1 << (WIDTH - 1) };

void pqiso_ec_jacobian_double(const ec_curve *c, pqiso_word *p) {
    if (c->a_is_minus_3)
        pqiso_jacobian_double_minus_3(c->f, p, p);
    else
        pqiso_jacobian_double(c->f, p, p, c->a);
}

static void complete_add(const ec_curve *c, pqiso_word *out, const pqiso_word *p,
                         const pqiso_word *q) {
    if (c->a_is_minus_3)
        pqiso_complete_add_minus_3(c->f, out, p, q, c->b3);
    else
        pqiso_complete_add(c->f, out, p, q, c->a, c->b3);
}

/* p = 2^WIDTH p, projective. Infinity passes through as (0, 0, 0), and is repaired at the end. */
static void shift(const ec_curve *c, pqiso_word *p) {
    const pqiso_field *f = c->f;
    FE_LOCAL(f, zz);
    fe_sqr(f, zz, Z(p));
    fe_mul(f, X(p), X(p), Z(p));
    fe_mul(f, Y(p), Y(p), zz);
    for (int i = 0; i < WIDTH; i++)
        pqiso_ec_jacobian_double(c, p);
    fe_sqr(f, zz, Z(p));
    fe_mul(f, X(p), X(p), Z(p));
    fe_mul(f, Z(p), Z(p), zz);
    fe_select(f, Y(p), fe_is_zero(f, Z(p)), f->one, Y(p));
}

/* In each lane, the multiple for Booth's digit of that window: from -16 to 16, and fixed by the
 * window's bits and the bit below. table[j] is (j + 1)P. */
static void lookup(const pqiso_field *f, pqiso_word *out, const pqiso_word *table,
                   const ec_scalars *k, int window) {
    pqiso_mask negative = 0, wanted[LARGEST_DIGIT] = {0};
    for (unsigned lane = 0; lane < k->count; lane++) {
        uint64_t bits = 0;
        for (int i = 0; i <= WIDTH; i++)
            bits |= ec_scalar_bit(k, lane, WIDTH * window - 1 + i) << i;
        uint64_t sign = ct_spread(bits >> WIDTH);
        uint64_t magnitude = (((bits ^ sign) & ((1 << WIDTH) - 1)) + 1) >> 1;
        negative |= (pqiso_mask)(sign & 1) << lane;
        for (unsigned j = 0; j < LARGEST_DIGIT; j++)
            wanted[j] |= (pqiso_mask)ct_is_zero(magnitude ^ (j + 1)) << lane;
    }
    for (int coordinate = 0; coordinate < 3; coordinate++) {
        pqiso_word *found = FE_AT(f, out, coordinate);
        const pqiso_word *so_far = coordinate == 1 ? f->one : f->zero;
        for (unsigned j = 0; j < LARGEST_DIGIT; j++, so_far = found)
            fe_select(f, found, wanted[j], FE_AT(f, EC_POINT_AT(table, j), coordinate), so_far);
    }
    FE_LOCAL(f, minus_y);
    fe_neg(f, minus_y, Y(out));
    fe_select(f, Y(out), negative, minus_y, Y(out));
}

void pqiso_ec_window(const ec_curve *c, pqiso_word *out, const ec_scalars *k, const pqiso_word *p,
                     const pqiso_word *addend, pqiso_word *table) {
    const pqiso_field *f = c->f;
    pqiso_word *term = EC_POINT_AT(table, LARGEST_DIGIT);
    ec_copy(f, table, p);
    for (int j = 1; j < LARGEST_DIGIT; j++)
        complete_add(c, EC_POINT_AT(table, j), EC_POINT_AT(table, j - 1), p);

    int window = (int)k->bits / WIDTH; /* the top window's sign bit is clear */
    lookup(f, out, table, k, window);
    while (window--) {
        shift(c, out);
        lookup(f, term, table, k, window);
        complete_add(c, out, out, term);
    }
    if (addend)
        complete_add(c, out, out, addend);
    pqiso_projective_to_affine(f, out, out);
}
