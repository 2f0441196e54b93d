#include "curve/montgomery.h"

void pqiso_ladder(const pqiso_field *f, pqiso_word *out, const pqiso_word *p,
                  const pqiso_word *curve, const pqiso_word *scalars, size_t stride, size_t bits) {
    FE_LOCALS(f, t, 8);
    pqiso_word *low = t, *high = POINT_AT(f, t, 1);
    pqiso_word *low_sums = POINT_AT(f, t, 2), *high_sums = POINT_AT(f, t, 3);
    fe_copy(f, low, f->one);
    fe_copy(f, SECOND(f, low), f->zero);
    point_copy(f, high, p);
    pqiso_mask swapped = 0;
    while (bits--) {
        const pqiso_mask bit = scalar_bits(f->lanes, scalars, stride, bits);
        point_swap(f, low, high, swapped ^ bit);
        swapped = bit;
        point_sums(f, low_sums, low);
        point_sums(f, high_sums, high);
        pqiso_xadd_sums(f, high, low_sums, high_sums, p);
        pqiso_xdbl_sums(f, low, low_sums, curve);
    }
    point_select(f, out, swapped, high, low);
}

void pqiso_curve_from_coefficient(const pqiso_field *f, pqiso_word *curve) {
    pqiso_word *two = SECOND(f, curve);
    fe_add(f, two, f->one, f->one);
    fe_add(f, curve, curve, two);
    fe_add(f, two, two, two);
}

void pqiso_curve_coefficient(const pqiso_field *f, pqiso_word *out, const pqiso_word *curve) {
    FE_LOCAL(f, a24);
    pqiso_fe_invert(f, a24, SECOND(f, curve));
    fe_mul(f, a24, a24, curve);
    fe_add(f, out, a24, a24);
    fe_sub(f, out, out, f->one);
    fe_add(f, out, out, out);
}

void pqiso_affine3(const pqiso_field *f, pqiso_word *xs, const pqiso_word *p, const pqiso_word *q,
                   const pqiso_word *r) {
    const pqiso_word *points[] = {p, q, r};
    FE_LOCALS(f, t, 6);
    for (size_t i = 0; i < 3; i++)
        fe_copy(f, FE_AT(f, t, i), SECOND(f, points[i]));
    pqiso_fe_invert_many(f, t, 3, FE_AT(f, t, 3));
    for (size_t i = 0; i < 3; i++)
        fe_mul(f, FE_AT(f, t, i), FE_AT(f, t, i), points[i]);
    fe_copy_many(f, xs, t, 3);
}
