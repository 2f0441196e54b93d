/* Multiples of points, by Montgomery's ladder. */
#include "curves/ladders.h"

/* Writes `coordinates` elements over the one after them, then 1; or all zeros. */
static void write_affine(const pqiso_field *f, uint8_t *out, pqiso_word *point,
                         size_t coordinates) {
    pqiso_word *z = FE_AT(f, point, coordinates);
    pqiso_fe_invert(f, z, z);
    for (size_t i = 0; i < coordinates; i++)
        fe_mul(f, FE_AT(f, point, i), FE_AT(f, point, i), z);
    fe_copy(f, z, fe_is_zero(f, z) ? f->zero : f->one);
    write_elements(f, out, point, coordinates + 1);
}

/* (P, Q) = ([2]P, P + Q). */
static void double_and_add(const pqiso_machine *m, const pqiso_routine *step, pqiso_word *p,
                           pqiso_word *q, const pqiso_word *difference, const pqiso_word *a24) {
    machine_call(m, step, (pqiso_word *[]){p, q}, (const pqiso_word *[]){p, q, difference, a24},
                 NULL);
}

/* pair = ([k]P, [k+1]P), for k > 0 and x = x(P) other than 0. If only the first is `wanted`, the
 * zeros at the end of k take a doubling each. */
static void ladder(const pqiso_machine *m, pqiso_word *pair, size_t wanted, const pqiso_word *x,
                   const uint8_t *curve_in, const uint64_t *k, size_t limbs) {
    const pqiso_field *f = m->f;
    const pqiso_routine *step = pqiso_routine_named("montgomery.xdbladd");
    const pqiso_routine *twice = pqiso_routine_named("montgomery.xdbl");
    BUNDLE_LOCALS(m, t, 4);
    pqiso_word *p = BUNDLE_AT(m, t, 2), *curve = BUNDLE_AT(m, t, 3), *low = t;
    read_a24(f, pair, curve_in);
    put_pair(m, curve, pair, f->one);
    put_pair(m, p, x, f->one);
    pqiso_machine_copy_point(m, low, p);
    size_t bit = words_bit_length_var(k, limbs) - 1;
    const size_t twos = wanted == 1 ? trailing_zeros(k) : 0;
    pqiso_word *high = BUNDLE_AT(m, t, 1);
    machine_call(m, twice, &high, (const pqiso_word *[]){p, curve}, NULL);
    while (bit-- && !asked_to_stop()) {
        if (bit < twos)
            machine_call(m, twice, &low, (const pqiso_word *[]){low, curve}, NULL);
        else if (words_bit(k, bit))
            double_and_add(m, step, high, low, p, curve);
        else
            double_and_add(m, step, low, high, p, curve);
    }
    for (size_t i = 0; i < wanted; i++)
        pqiso_machine_get(m, POINT_AT(f, pair, i), BUNDLE_AT(m, t, i), 2);
}

void pqiso_curves_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve_in,
                               const uint8_t *point, const uint64_t *k, size_t limbs) {
    pqiso_machine m;
    ladder_machine(&m, f);
    f = m.f;
    FE_LOCALS(f, p, 3);
    FE_LOCALS(f, result, 3);
    FE_LOCALS(f, pair, 4);
    FE_LOCALS(f, curve, 2);
    read_elements(f, p, point, 3);
    memset(result, 0, sizeof result);
    if (fe_is_zero(f, SECOND(f, p)) ||
        !words_bit_length_var(k, limbs)) { /* order 1 or 2, or k = 0 */
        write_elements(f, out, k[0] & 1 ? p : result, 3);
        return;
    }
    read_elements(f, curve, curve_in, 2);
    ladder(&m, pair, 2, p, curve_in, k, limbs);
    if (fe_is_zero(f, FE_AT(f, pair, 3))) { /* [k]P = -P */
        fe_neg(f, SECOND(f, p), SECOND(f, p));
        write_elements(f, out, p, 3);
        return;
    }
    pqiso_recover_y(f, result, curve, p, pair);
    write_affine(f, out, result, 2);
}

int pqiso_curves_multiply_lanes_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve_in,
                                    const uint8_t *points, unsigned count, const uint64_t *k,
                                    size_t limbs) {
    if (!count || count > f->lanes)
        return PQISO_BAD_ARGUMENT;
    const size_t size = encoded_size(f);
    FE_LOCALS(f, p, 2);
    FE_LOCALS(f, result, 3);
    FE_LOCALS(f, pair, 4);
    FE_LOCALS(f, curve, 2);
    FE_LOCAL(f, a24);
    for (size_t i = 0; i < 2; i++)
        pqiso_fe_decode(f, FE_AT(f, p, i), points + i * size, 3 * size, count);
    read_elements(f, curve, curve_in, 2);
    read_a24(f, a24, curve_in);

    pqiso_word *x_only = result, *next = POINT_AT(f, pair, 1);
    fe_copy(f, x_only, p);
    fe_copy(f, SECOND(f, x_only), f->one);
    fe_copy(f, pair, f->one);
    fe_copy(f, SECOND(f, pair), f->zero);
    point_copy(f, next, x_only);
    size_t bits = 0;
    for (unsigned lane = 0; lane < count; lane++)
        if (words_bit_length_var(k + lane * limbs, limbs) > bits)
            bits = words_bit_length_var(k + lane * limbs, limbs);
    pqiso_mask swapped = 0;
    while (bits--) {
        const pqiso_mask set = scalar_bits(count, k, limbs, bits);
        point_swap(f, pair, next, swapped ^ set);
        swapped = set;
        pqiso_xdbladd(f, pair, next, x_only, a24);
    }
    point_swap(f, pair, next, swapped);

    pqiso_recover_y(f, result, curve, p, pair);
    const pqiso_mask opposite = fe_is_zero(f, SECOND(f, next)); /* [k]P = -P */
    pqiso_word *z = FE_AT(f, result, 2);
    fe_neg(f, SECOND(f, p), SECOND(f, p));
    point_select(f, result, opposite, p, result);
    fe_select(f, z, opposite, f->one, z);
    pqiso_fe_invert(f, z, z);
    fe_mul(f, result, result, z);
    fe_mul(f, SECOND(f, result), SECOND(f, result), z);
    fe_select(f, z, fe_is_zero(f, z), f->zero, f->one);
    for (size_t i = 0; i < 3; i++)
        pqiso_fe_encode(f, out + i * size, 3 * size, count, FE_AT(f, result, i));
    return PQISO_OK;
}

void pqiso_curves_x_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve_in,
                                 const uint8_t *point, const uint64_t *k, size_t limbs) {
    pqiso_machine m;
    ladder_machine(&m, f);
    f = m.f;
    POINT_LOCAL(f, p);
    POINT_LOCAL(f, pair);
    read_elements(f, p, point, 2);
    const size_t bits = words_bit_length_var(k, limbs);
    if (fe_is_zero(f, p) || !bits) { /* infinity or (0, 0), or k = 0 */
        memset(pair, 0, sizeof pair);
        write_elements(f, out, k[0] & 1 ? p : pair, 2);
        return;
    }
    ladder(&m, pair, 1, p, curve_in, k, limbs);
    write_affine(f, out, pair, 1);
}

int pqiso_curves_x_add_multiple_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                                    const uint8_t *points, const uint64_t *k, size_t limbs) {
    pqiso_machine m;
    ladder_machine(&m, f);
    f = m.f;
    const pqiso_routine *routine = pqiso_routine_named("montgomery.xdbladd");
    POINT_LOCAL(f, sum);
    BUNDLE_LOCALS(&m, t, 4);
    pqiso_word *step = BUNDLE_AT(&m, t, 1), *difference = BUNDLE_AT(&m, t, 2);
    pqiso_word *a24 = BUNDLE_AT(&m, t, 3);
    for (size_t i = 0; i < 3; i++) {
        read_elements(f, sum, points + 2 * i * encoded_size(f), 2);
        const pqiso_word *z = SECOND(f, sum);
        put_pair(&m, BUNDLE_AT(&m, t, i), fe_is_zero(f, z) ? f->one : sum, z);
    }
    read_a24(f, sum, curve);
    pqiso_machine_put(&m, a24, sum, 1);
    for (size_t bit = 0, bits = words_bit_length_var(k, limbs); bit < bits && !asked_to_stop();
         bit++) {
        const unsigned set = words_bit(k, bit);
        double_and_add(&m, routine, step, set ? t : difference, set ? difference : t, a24);
    }
    pqiso_machine_get(&m, sum, t, 2);
    /* A bad difference gives (0 : 0), and so does every sum that depends on that. */
    if (fe_is_zero(f, sum) && fe_is_zero(f, SECOND(f, sum)))
        return PQISO_CURVES_NO_SOLUTION;
    write_affine(f, out, sum, 1);
    return PQISO_OK;
}
