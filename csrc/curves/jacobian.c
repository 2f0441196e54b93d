#include "curves/jacobian.h"

void pqiso_jacobian_read_curve(const pqiso_field *f, pqiso_word *curve, const uint8_t *in) {
    pqiso_word *a2 = FE_AT(f, curve, CURVE_A2), *b = FE_AT(f, curve, CURVE_B);
    read_elements(f, a2, in, 1);
    read_elements(f, b, in + encoded_size(f), 1);
    fe_mul(f, a2, a2, b);
    pqiso_word *a4 = FE_AT(f, curve, CURVE_A4), *b_squared = FE_AT(f, curve, CURVE_B_SQUARED);
    read_elements(f, a4, in + 2 * encoded_size(f), 1);
    fe_sqr(f, b_squared, b);
    fe_mul(f, a4, a4, b_squared);
}

void pqiso_jacobian_read_points(const pqiso_field *f, pqiso_word *points, const pqiso_word *curve,
                                const uint8_t *in, size_t count) {
    read_elements(f, points, in, count * JACOBIAN_ELEMENTS);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *x = FE_AT(f, points, i * JACOBIAN_ELEMENTS), *y = FE_AT(f, x, JACOBIAN_Y);
        fe_mul(f, x, x, FE_AT(f, curve, CURVE_B));
        fe_mul(f, y, y, FE_AT(f, curve, CURVE_B_SQUARED));
    }
}

void pqiso_jacobian_add_var(const pqiso_field *f, pqiso_word *out, pqiso_word *line,
                            const pqiso_word *curve, const pqiso_word *p, const pqiso_word *q) {
    if (jacobian_is_infinity(f, p) || jacobian_is_infinity(f, q)) {
        fe_copy_many(f, out, jacobian_is_infinity(f, p) ? q : p, JACOBIAN_ELEMENTS);
        return;
    }
    if (p != q) {
        pqiso_add_with_line(f, out, line, p, q, curve);
        if (!jacobian_is_infinity(f, out) || !fe_is_zero(f, FE_AT(f, line, LINE_SLOPE)))
            return;
    }
    /* The points are equal, and a sum has replaced at most one of them. */
    pqiso_double_with_line(f, out, line, out == p ? q : p, curve);
}

void pqiso_jacobian_normalise_var(const pqiso_field *f, pqiso_word *points, size_t count,
                                  pqiso_word *scratch) {
    invert_spaced(f, scratch, FE_AT(f, points, JACOBIAN_Z), JACOBIAN_ELEMENTS, count);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *point = FE_AT(f, points, i * JACOBIAN_ELEMENTS);
        pqiso_rescale(f, point, point, FE_AT(f, scratch, i));
        if (!jacobian_is_infinity(f, point))
            fe_copy(f, FE_AT(f, point, JACOBIAN_Z), f->one);
    }
}

/* Sliding windows over a table of odd multiples. */
int pqiso_curves_jacobian_multiply_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve_in,
                                       const uint8_t *point, const uint64_t *k, size_t limbs) {
    f = f->scalar;
    FE_LOCALS(f, curve, CURVE_ELEMENTS);
    FE_LOCALS(f, line, LINE_ELEMENTS);
    FE_LOCALS(f, total, JACOBIAN_ELEMENTS);
    size_t left = words_bit_length_var(k, limbs);
    const size_t window = left > 200 ? 5 : left > 24 ? 3 : 1, entries = (size_t)1 << (window - 1);
    pqiso_word *table = new_elements(f, JACOBIAN_ELEMENTS * entries);
    if (!table)
        return PQISO_NO_MEMORY;
    pqiso_jacobian_read_curve(f, curve, curve_in);
    pqiso_jacobian_read_points(f, table, curve, point, 1);
    pqiso_jacobian_add_var(f, total, line, curve, table, table);
    for (size_t i = 1; i < entries; i++)
        pqiso_jacobian_add_var(f, FE_AT(f, table, i * JACOBIAN_ELEMENTS), line, curve,
                               FE_AT(f, table, (i - 1) * JACOBIAN_ELEMENTS), total);
    memset(total, 0, sizeof total);
    while (left && !asked_to_stop()) {
        size_t width = !words_bit(k, left - 1) ? 1 : left < window ? left : window, digit = 0;
        while (width > 1 && !words_bit(k, left - width))
            width--;
        while (width--) {
            digit = 2 * digit + words_bit(k, --left);
            pqiso_jacobian_add_var(f, total, line, curve, total, total);
        }
        if (digit)
            pqiso_jacobian_add_var(f, total, line, curve, total,
                                   FE_AT(f, table, digit / 2 * JACOBIAN_ELEMENTS));
    }
    /* Back on the given curve, the point is (X / (B Z^2), Y / (B^2 Z^3)). */
    pqiso_word *b = FE_AT(f, curve, CURVE_B), *z = FE_AT(f, total, JACOBIAN_Z);
    fe_mul(f, z, z, b);
    fe_mul(f, total, total, b);
    fe_mul(f, FE_AT(f, total, JACOBIAN_Y), FE_AT(f, total, JACOBIAN_Y), b);
    pqiso_jacobian_normalise_var(f, total, 1, table);
    write_elements(f, out, total, JACOBIAN_ELEMENTS);
    pqiso_free(table);
    return PQISO_OK;
}

int pqiso_curves_progression_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve_in,
                                 const uint8_t *points, size_t count) {
    f = f->scalar;
    FE_LOCALS(f, curve, CURVE_ELEMENTS);
    FE_LOCALS(f, line, LINE_ELEMENTS);
    FE_LOCALS(f, given, 2 * JACOBIAN_ELEMENTS);
    pqiso_word *terms = new_elements(f, (JACOBIAN_ELEMENTS + 2) * count);
    if (!terms)
        return PQISO_NO_MEMORY;
    pqiso_jacobian_read_curve(f, curve, curve_in);
    pqiso_jacobian_read_points(f, given, curve, points, 2);
    for (size_t i = 0; i < count && !asked_to_stop(); i++) {
        fe_copy_many(f, FE_AT(f, terms, i * JACOBIAN_ELEMENTS), given, JACOBIAN_ELEMENTS);
        pqiso_jacobian_add_var(f, given, line, curve, given, FE_AT(f, given, JACOBIAN_ELEMENTS));
    }
    pqiso_jacobian_normalise_var(f, terms, count, FE_AT(f, terms, JACOBIAN_ELEMENTS * count));
    pqiso_word *unscale = FE_AT(f, curve, CURVE_B);
    pqiso_fe_invert(f, unscale, unscale);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *term = FE_AT(f, terms, i * JACOBIAN_ELEMENTS);
        fe_mul(f, FE_AT(f, term, JACOBIAN_Y), term, unscale);
        write_elements(f, out + 2 * i * encoded_size(f), FE_AT(f, term, JACOBIAN_Y), 2);
    }
    pqiso_free(terms);
    return PQISO_OK;
}
