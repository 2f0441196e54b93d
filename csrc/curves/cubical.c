#include "curves/cubical.h"

enum { MOST = CUBICAL_MOST_POINTS, CURVE_A = 0, CURVE_B, CURVE_A4, CURVE_A6 };

/* Bundles. In the place of a difference D, an exact addition takes (1/4, 1/(4 x(D))). */
typedef struct {
    const pqiso_machine *m;
    size_t count;
    pqiso_word *a24, *points; /* each point is (x : 1) */
    pqiso_word *differences;  /* at `count` i + j, of Pi - Pj; where i = j, of Pi itself */
    pqiso_word *work;         /* the ladder's two points, then a sum for each other point */
} pairings;

/* `t` has room for the curve, the points and three elements for each pair of them. */
static int prepare(const pairings *s, pqiso_word *t, const uint8_t *curve_in,
                   const uint8_t *points_in) {
    const pqiso_field *f = s->m->f;
    const size_t count = s->count;
    pqiso_word *curve = t, *points = FE_AT(f, t, 4),
               *tops = FE_AT(f, points, POINT_ELEMENTS * count);
    pqiso_word *bottoms = FE_AT(f, tops, count * count);
    read_elements(f, curve, curve_in, 4);
    read_elements(f, points, points_in, POINT_ELEMENTS * count);
    int fit = pqiso_fe_equal(f, FE_AT(f, curve, CURVE_A4), f->one) &&
              fe_is_zero(f, FE_AT(f, curve, CURVE_A6));
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const pqiso_word *p = FE_AT(f, points, POINT_ELEMENTS * i);
        for (size_t j = 0; j <= i; j++, pairs++) {
            pqiso_word *top = FE_AT(f, tops, pairs), *bottom = FE_AT(f, bottoms, pairs);
            fe_copy(f, top, p);
            fe_copy(f, bottom, f->one);
            if (j < i)
                pqiso_x_of_difference(f, top, bottom, curve, p,
                                      FE_AT(f, points, POINT_ELEMENTS * j));
            /* The ladder cannot take a difference that is (0, 0) or infinity. */
            fit &= !fe_is_zero(f, top) && !fe_is_zero(f, bottom);
        }
        put_pair(s->m, BUNDLE_AT(s->m, s->points, i), p, f->one);
    }
    if (!fit)
        return 0;
    pqiso_fe_invert_many(f, tops, pairs, FE_AT(f, bottoms, count * count));
    pqiso_word *quarter = curve;
    fe_sqr(f, quarter, f->half);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++, tops += f->words, bottoms += f->words) {
            pqiso_word *bundle = BUNDLE_AT(s->m, s->differences, count * i + j);
            fe_mul(f, tops, tops, bottoms);
            fe_mul(f, tops, tops, quarter);
            put_pair(s->m, bundle, quarter, tops);
            pqiso_machine_copy_point(s->m, BUNDLE_AT(s->m, s->differences, count * j + i), bundle);
        }
    }
    read_a24(f, curve, curve_in);
    pqiso_machine_put(s->m, s->a24, curve, 1);
    return 1;
}

/* Leaves [k]P first in the work, and [k]P + Q for each other Q after the ladder's second point,
 * where k is n without its lowest `dropped` bits. */
static void ladder(const pairings *s, size_t row, const uint64_t *n, size_t limbs, size_t dropped) {
    const pqiso_machine *m = s->m;
    const pqiso_routine *add = pqiso_routine_named("montgomery.xadd");
    const pqiso_routine *step = pqiso_routine_named("montgomery.xdbladd");
    const pqiso_routine *both = pqiso_routine_named("montgomery.xadd+montgomery.xdbladd");
    const size_t count = s->count, twos = trailing_zeros(n);
    pqiso_word *multiples[2] = {s->work, BUNDLE_AT(m, s->work, 1)};
    put_pair(m, multiples[0], m->f->one, m->f->zero);
    pqiso_machine_copy_point(m, multiples[1], BUNDLE_AT(m, s->points, row));
    for (size_t j = 0; j < count; j++)
        pqiso_machine_copy_point(m, BUNDLE_AT(m, s->work, 2 + j), BUNDLE_AT(m, s->points, j));

    for (size_t bit = words_bit_length_var(n, limbs); bit-- > dropped && !asked_to_stop();) {
        const unsigned set = words_bit(n, bit);
        pqiso_word *doubled = multiples[set], *sums[MOST];
        const pqiso_word *differences[MOST];
        size_t left = 0;
        for (size_t j = 0; j < count; j++) {
            if (j == row && bit < twos) /* no later bit is set, so [k + 1]P is not needed */
                continue;
            const size_t other = set || j == row ? row : j;
            sums[left] = j == row ? multiples[!set] : BUNDLE_AT(m, s->work, 2 + j);
            differences[left++] = BUNDLE_AT(m, s->differences, count * other + j);
        }
        if (left == 3)
            machine_call(m, add, &sums[2], (const pqiso_word *[]){doubled, sums[2], differences[2]},
                         NULL);
        const pqiso_word *in[] = {doubled, sums[left > 1], differences[left > 1],
                                  doubled, sums[0],        differences[0],
                                  s->a24};
        pqiso_word *out[] = {sums[left > 1], doubled, sums[0]};
        if (left > 1)
            machine_call(m, both, out, in, NULL);
        else
            machine_call(m, step, out + 1, in + 3, NULL);
    }
}

/* Adds a point T = (a : b) whose double is zero. */
static void translate(const pqiso_field *f, pqiso_word *p, const pqiso_word *t) {
    if (fe_is_zero(f, t))
        fe_swap(f, p, SECOND(f, p), 1);
    else if (!fe_is_zero(f, SECOND(f, t)))
        pqiso_translate(f, p, p, t);
}

static int read_row(const pairings *s, pqiso_word *values, size_t row, int halved) {
    const pqiso_field *f = s->m->f;
    FE_LOCALS(f, t, 6);
    pqiso_word *end = t, *zero = POINT_AT(f, t, 1), *curve = POINT_AT(f, t, 2);
    pqiso_machine_get(s->m, end, s->work, 2);
    pqiso_machine_get(s->m, curve, s->a24, 1);
    fe_copy(f, SECOND(f, curve), f->one);
    if (halved)
        pqiso_xdbl(f, zero, end, curve);
    if (!fe_is_zero(f, SECOND(f, halved ? zero : end)))
        return PQISO_CURVES_WRONG_ORDER;
    point_copy(f, zero, end);
    if (halved)
        translate(f, zero, end);
    for (size_t j = 0; j < s->count; j++) {
        pqiso_word *value = POINT_AT(f, values, s->count * row + j);
        pqiso_machine_get(s->m, value, BUNDLE_AT(s->m, s->work, 2 + j), 2);
        if (halved)
            translate(f, value, end);
        fe_copy(f, value, SECOND(f, value));
        fe_copy(f, SECOND(f, value), zero);
    }
    return PQISO_OK;
}

int pqiso_cubical_pairings_var(const pqiso_machine *m, pqiso_word *values, const uint8_t *curve,
                               const uint8_t *points, size_t rows, size_t count, const uint64_t *n,
                               size_t limbs) {
    if (count < 2 || count > MOST || words_bit_length_var(n, limbs) < 3)
        return CUBICAL_DECLINED;
    const size_t bundles = 3 + 2 * count + count * count;
    const size_t elements = 4 + POINT_ELEMENTS * count + 3 * count * count;
    pqiso_word *memory =
        pqiso_alloc(bundles * m->bundle_words + elements * m->f->words, sizeof *memory);
    if (!memory)
        return PQISO_NO_MEMORY;
    const pairings s = {m,
                        count,
                        memory,
                        BUNDLE_AT(m, memory, 1),
                        BUNDLE_AT(m, memory, 1 + count),
                        BUNDLE_AT(m, memory, 1 + count + count * count)};
    const int halved = !(n[0] & 1);
    int status =
        prepare(&s, BUNDLE_AT(m, memory, bundles), curve, points) ? PQISO_OK : CUBICAL_DECLINED;
    for (size_t row = 0; row < rows && !status; row++) {
        ladder(&s, row, n, limbs, (size_t)halved);
        status = read_row(&s, values, row, halved);
    }
    pqiso_free(memory);
    return status;
}
