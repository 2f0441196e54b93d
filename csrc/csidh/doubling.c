/* Many doublings of two points side by side in the lanes, in two products each.
 *
 * A doubling is three products deep, because the curve's constant multiplies a product. Carrying
 * Y = (A - 2) Z / 4 along with each point moves that one level up:
 *
 *     P, S, U, V = (X + Z)(X - Z), (X + Z)^2, 4XZ, 4XY
 *     X', Z', Y' = P^2, U (S + V), V (S + V)
 */
#include "csidh/group.h"
#include "curve/two_ladders.h"
#include "curve/two_ladders/step.h"

/* Each point has four lanes, which hold (X, Z, Y, X) or (P, S, U, V). */
enum { ZERO = 8, FIRST_LANES = 0x11, THIRD_LANES = 0x44, FIRST_POINT = 0x0f };

void pqiso_csidh_double_in_lanes(const csidh_layout *layout, pqiso_word *points,
                                 const pqiso_word *curve, size_t times) {
    const pqiso_field *f = layout->f;
    FE_LOCALS(f, t, 4);
    pqiso_word *state = t, *left = FE_AT(f, t, 1), *right = FE_AT(f, t, 2), *other = FE_AT(f, t, 3);
    point_pack(f, state, points);
    point_pack(f, other, POINT_AT(f, points, 1));
    fe_select(f, state, FIRST_POINT, state, other);

    FE_LOCAL(f->scalar, inverse); /* every lane has the same curve, so one will do */
    pqiso_fe_convert(f->scalar, inverse, f, SECOND(f, curve));
    pqiso_fe_invert(f->scalar, inverse, inverse);
    pqiso_fe_convert(f, left, f->scalar, inverse);
    fe_mul(f, left, left, curve);
    fe_sub(f, left, left, f->one);
    fe_select(f, left, THIRD_LANES, left, f->one);
    fe_permute(f, state, state, state, HALVES(0, 1, 1, 0));
    fe_mul(f, state, state, left);

    while (times-- && !csidh_stopped(layout)) {
        fe_permute(f, left, state, state, HALVES(0, 0, 1, 2));
        fe_permute(f, other, state, state, HALVES(1, 1, 1, 2));
        fe_add_loose(f, right, left, other);
        fe_sub_loose(f, left, left, other);
        fe_select(f, right, FIRST_LANES, left, right);
        fe_permute(f, left, state, state, HALVES(0, 0, 0, 0));
        fe_permute(f, other, state, state, HALVES(1, 1, 0, 0));
        fe_add_loose(f, left, left, other);
        fe_mul(f, state, left, right);

        fe_permute(f, right, state, state, HALVES(0, 1, 1, 0));
        fe_permute(f, other, state, f->zero, HALVES(ZERO, 3, 3, ZERO));
        fe_add_loose(f, right, right, other);
        fe_permute(f, left, state, state, HALVES(0, 2, 3, 0));
        fe_mul(f, state, left, right);
    }
    point_unpack(f, points, state, 0);
    point_unpack(f, POINT_AT(f, points, 1), state, 2);
}
