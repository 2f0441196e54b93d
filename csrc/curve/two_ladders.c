#include "curve/two_ladders.h"

#include "curve/two_ladders/step.h"
#include "support/cpu.h"

enum { LOW_HALF = 0x0f, HIGH_HALF = 0xf0 };

static two_ladders_step *step_for(const pqiso_field *f) {
#if PQISO_QUADS
    if (f->backend->digits == PQISO_QUAD_DIGITS)
        return pqiso_quads_two_ladders_step;
#endif
#if PQISO_X86_64
    if (f->backend->digits == PQISO_IFMA_DIGITS)
        return pqiso_ifma_two_ladders_step(f);
#endif
    return pqiso_ifma_emulated_two_ladders_step(f);
}

static void pack_flipped(const pqiso_field *f, pqiso_word *packed, const pqiso_word *pair) {
    fe_select(f, packed, EVEN_LANES, SECOND(f, pair), pair);
}

void pqiso_two_ladders(const pqiso_field *f, pqiso_word *points, const pqiso_word *curve,
                       const pqiso_word *scalars, size_t stride, size_t bits) {
    FE_LOCALS(f, t, 3);
    pqiso_word *state = t, *flipped = FE_AT(f, t, 1), *constants = FE_AT(f, t, 2);
    point_pack(f, state, points);
    point_pack(f, flipped, POINT_AT(f, points, 1));
    fe_select(f, state, LOW_HALF, state, flipped);
    fe_permute(f, flipped, state, state, HALVES(1, 0, 3, 2));
    fe_select(f, constants, EVEN_LANES, f->one, f->zero);
    fe_select(f, state, DOUBLING_LANES, constants, state);
    pack_flipped(f, constants, curve);

    /* After a bit of 1, the larger multiple is in P's place. */
    two_ladders_step *const double_and_add = step_for(f);
    pqiso_mask swapped = 0;
    while (bits--) {
        const pqiso_mask both = scalar_bits(2, scalars, stride, bits);
        const pqiso_mask bit =
            (pqiso_mask)((ct_spread(both) & LOW_HALF) | (ct_spread(both >> 1) & HIGH_HALF));
        double_and_add(f, state, flipped, constants, bit ^ swapped);
        swapped = bit;
    }
    fe_permute(f, flipped, state, state, HALVES(2, 3, 0, 1));
    fe_select(f, state, swapped, flipped, state);
    point_unpack(f, points, state, 0);
    point_unpack(f, POINT_AT(f, points, 1), state, 2);
}

/* Places 0 to 3 are the points of a, and 4 to 7 those of b. */
#define PLACES(i, j, k, l)                                                                         \
    ((const uint8_t[]){2 * (i), 2 * (i) + 1, 2 * (j), 2 * (j) + 1, 2 * (k), 2 * (k) + 1, 2 * (l),  \
                       2 * (l) + 1})

/* `low` holds the first `known` odd multiples, and `doubles` has [2 known]P in place 0. Adds that
 * to the multiples in places i and j; the sums are in places 1 and 3, and its double in place 0. */
static void extend(const pqiso_field *f, pqiso_word *out, const pqiso_word *low,
                   const pqiso_word *doubles, const pqiso_word *constants, uint8_t known, uint8_t i,
                   uint8_t j) {
    const uint8_t first = (uint8_t)(2 * (known - 1 - i)), second = (uint8_t)(2 * (known - 1 - j));
    FE_LOCAL(f, flipped);
    fe_permute(f, flipped, low, low,
               (const uint8_t[]){0, 0, first + 1, first, 0, 0, second + 1, second});
    fe_permute(f, out, low, doubles, PLACES(4, i, 4, j));
    step_for(f)(f, out, flipped, constants, 0);
}

void pqiso_odd_multiples_in_lanes(const pqiso_field *f, pqiso_word *out, pqiso_word *next,
                                  const pqiso_word *p, const pqiso_word *curve, size_t count) {
    FE_LOCALS(f, t, 4);
    pqiso_word *low = t, *high = FE_AT(f, t, 1), *doubles = FE_AT(f, t, 2);
    pqiso_word *constants = FE_AT(f, t, 3);
    pack_flipped(f, constants, curve);
    point_pack(f, low, p);
    fe_copy(f, high, low);
    if (count > 1) {
        extend(f, doubles, low, low, constants, 1, 0, 0);
        extend(f, doubles, low, doubles, constants, 1, 0, 0);
        fe_permute(f, low, low, doubles, PLACES(0, 5, 0, 0));
    }
    if (count > 2) {
        extend(f, doubles, low, doubles, constants, 2, 0, 1);
        fe_permute(f, low, low, doubles, PLACES(0, 1, 5, 7));
    }
    if (count > 4) {
        extend(f, high, low, doubles, constants, 4, 0, 1);
        point_unpack(f, next, high, 0);
        if (count > 6)
            extend(f, doubles, low, doubles, constants, 4, 2, 3);
        fe_permute(f, high, high, doubles, PLACES(1, 3, 5, 7));
    }
    fe_permute(f, out, low, high, (const uint8_t[]){0, 2, 4, 6, 8, 10, 12, 14});
    fe_permute(f, SECOND(f, out), low, high, (const uint8_t[]){1, 3, 5, 7, 9, 11, 13, 15});
}
