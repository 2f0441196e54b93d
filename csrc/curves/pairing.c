/* The Weil and Tate pairings, from cubical arithmetic or else from Miller's algorithm. */
#include "curves/cubical.h"
#include "curves/miller.h"

/* As the two methods' own functions. Sets `cubical` if that method answered. */
static int fractions(const pqiso_machine *m, pqiso_word *values, int *cubical, const uint8_t *curve,
                     const uint8_t *points, size_t rows, size_t count, const uint64_t *n,
                     size_t limbs) {
    const int status = pqiso_cubical_pairings_var(m, values, curve, points, rows, count, n, limbs);
    *cubical = status != CUBICAL_DECLINED;
    return *cubical ? status
                    : pqiso_miller_pairings_var(m->f, values, curve, points, rows, count, n, limbs);
}

/* For an odd n, the n-th root of unity whose square this is: its power (n + 1) / 2. */
static void halve_exponent(const pqiso_field *f, pqiso_word *square, const uint64_t *n,
                           size_t limbs) {
    pqiso_word half[limbs];
    FE_LOCAL(f, power);
    words_shift_down(limbs, half, n, 1);
    pqiso_fe_pow(f, power, square, half, limbs);
    fe_mul(f, square, square, power);
}

static int is_infinity(const pqiso_field *f, const uint8_t *point) {
    return !point[2 * encoded_size(f)];
}

/* e(P, Q) = (-1)^n f_P(Q) / f_Q(P), for distinct finite points (Miller, 2004, Proposition 8). */
int pqiso_curves_weil_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *points, size_t count, const uint64_t *n, size_t limbs) {
    pqiso_machine m;
    ladder_machine(&m, f);
    f = m.f;
    FE_LOCAL(f, pairing);
    const size_t size = POINT_ELEMENTS * encoded_size(f);
    pqiso_word *values = new_elements(f, 2 * count * count);
    if (!values)
        return PQISO_NO_MEMORY;
    int cubical;
    const int status = fractions(&m, values, &cubical, curve, points, count, count, n, limbs);
    for (size_t i = 0; i < count && !status; i++) {
        for (size_t j = i + 1; j < count; j++, out += encoded_size(f)) {
            const uint8_t *p = points + i * size, *q = points + j * size;
            if (is_infinity(f, p) || is_infinity(f, q) || !memcmp(p, q, size)) {
                write_elements(f, out, f->one, 1);
                continue;
            }
            const pqiso_word *p_at_q = POINT_AT(f, values, i * count + j);
            const pqiso_word *q_at_p = POINT_AT(f, values, j * count + i);
            fe_mul(f, pairing, SECOND(f, p_at_q), q_at_p);
            pqiso_fe_invert(f, pairing, pairing);
            fe_mul(f, pairing, pairing, p_at_q);
            fe_mul(f, pairing, pairing, SECOND(f, q_at_p));
            if (n[0] & 1 && cubical)
                halve_exponent(f, pairing, n, limbs);
            else if (n[0] & 1)
                fe_neg(f, pairing, pairing);
            write_elements(f, out, pairing, 1);
        }
    }
    pqiso_free(values);
    return status;
}

int pqiso_curves_tate_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *points, const uint64_t *n, size_t limbs, int unitary,
                          const uint64_t *exponent, size_t exponent_limbs) {
    pqiso_machine m;
    ladder_machine(&m, f);
    f = m.f;
    FE_LOCALS(f, values, 4);
    int cubical;
    const int status = fractions(&m, values, &cubical, curve, points, 1, 2, n, limbs);
    if (status)
        return status;
    pqiso_word *top = POINT_AT(f, values, 1), *bottom = SECOND(f, top);
    if (unitary) { /* t^p is the conjugate, so t^(p-1) = conj(u) / u with u = top conj(bottom) */
        fe_neg(f->base, FE_AT(f->base, bottom, 1), FE_AT(f->base, bottom, 1));
        fe_mul(f, bottom, bottom, top);
        fe_copy(f, top, bottom);
        fe_neg(f->base, FE_AT(f->base, top, 1), FE_AT(f->base, top, 1));
    }
    pqiso_fe_invert(f, bottom, bottom);
    fe_mul(f, top, top, bottom);
    pqiso_fe_pow(f, top, top, exponent, exponent_limbs);
    if (n[0] & 1 && cubical)
        halve_exponent(f, top, n, limbs);
    /* x-only formulas do not see B, and for an even n they miss the factor B^(n/2). */
    read_elements(f, bottom, curve + encoded_size(f), 1);
    if (!(n[0] & 1) && cubical && !pqiso_fe_equal(f, bottom, f->one) &&
        !pqiso_fe_is_square(f, bottom))
        fe_neg(f, top, top);
    write_elements(f, out, top, 1);
    return PQISO_OK;
}
