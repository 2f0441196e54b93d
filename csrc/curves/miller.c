/* Miller's algorithm. It is slower than cubical.c, but takes every curve and every point.
 *
 * Where a line vanishes at the point of evaluation, its leading coefficient there stands in for its
 * value. Such zeros cancel in a Weil pairing, and change a Tate pairing by an n-th power, so
 * dependent points need no auxiliary point (a small group may not have one). The local parameter
 * at (x0, y0) is x - x0, or y if y0 = 0. */
#include "curves/miller.h"

#include "curves/jacobian.h"

/* A value is a fraction. */
enum { NUMERATOR, DENOMINATOR, FRACTION_ELEMENTS };

typedef struct {
    const pqiso_field *f;
    const pqiso_word *curve;
    const pqiso_word *points; /* where to evaluate: each has Z = 1, or is infinity */
    pqiso_word *values;       /* one for each point */
    size_t count, skipped;    /* the value at index `skipped` stays 1 */
} evaluation;

/* g'(x) for the curve y^2 = g(x). */
static void cubic_slope(const evaluation *e, pqiso_word *out, const pqiso_word *x) {
    const pqiso_field *f = e->f;
    fe_add(f, out, x, FE_AT(f, e->curve, CURVE_A2));
    fe_add(f, out, out, out);
    fe_add(f, out, out, x);
    fe_mul(f, out, out, x);
    fe_add(f, out, out, FE_AT(f, e->curve, CURVE_A4));
}

/* top / bottom gains the factor x - X / zz, given as gap = x zz - X at the point `at`. */
static void times_vertical(const evaluation *e, pqiso_word *top, pqiso_word *bottom,
                           const pqiso_word *at, const pqiso_word *gap, const pqiso_word *zz) {
    const pqiso_field *f = e->f;
    if (!fe_is_zero(f, gap)) {
        fe_mul(f, top, top, gap);
        fe_mul(f, bottom, bottom, zz);
    } else if (fe_is_zero(f, FE_AT(f, at, JACOBIAN_Y))) { /* x - x0 = y^2 / g'(x0) + ... */
        FE_LOCAL(f, t);
        cubic_slope(e, t, at);
        fe_mul(f, bottom, bottom, t);
    }
}

/* The value gains the leading coefficient of a line through `at`, whose slope m is slope / z.
 * With t = x - x0, the line is (g(x0 + t) - (y0 + m t)^2) / (2 y0 + ...). */
static void times_vanishing_line(const evaluation *e, pqiso_word *value, const pqiso_word *at,
                                 const pqiso_word *slope, const pqiso_word *z) {
    const pqiso_field *f = e->f;
    FE_LOCAL(f, twice_y);
    FE_LOCAL(f, m);
    FE_LOCAL(f, leading);
    FE_LOCAL(f, t);
    fe_add(f, twice_y, FE_AT(f, at, JACOBIAN_Y), FE_AT(f, at, JACOBIAN_Y));
    if (fe_is_zero(f, twice_y))
        return;
    pqiso_fe_invert(f, m, z);
    fe_mul(f, m, m, slope);
    cubic_slope(e, leading, at);
    fe_mul(f, t, twice_y, m);
    fe_sub(f, leading, leading, t);
    if (fe_is_zero(f, leading)) { /* a tangent: 3 x0 + a2 - m^2 */
        fe_add(f, leading, at, at);
        fe_add(f, leading, leading, at);
        fe_add(f, leading, leading, FE_AT(f, e->curve, CURVE_A2));
        fe_sqr(f, t, m);
        fe_sub(f, leading, leading, t);
    }
    if (!fe_is_zero(f, leading)) /* else an inflection, and the coefficient of t^3 is 1 */
        fe_mul(f, value, value, leading);
    fe_mul(f, FE_AT(f, value, DENOMINATOR), FE_AT(f, value, DENOMINATOR), twice_y);
}

/* The value gains the line that gave `sum`, over the vertical through `sum`. */
static void times_line_over_vertical(const evaluation *e, pqiso_word *value, const pqiso_word *at,
                                     const pqiso_word *sum, const pqiso_word *line,
                                     const pqiso_word *zzz) {
    const pqiso_field *f = e->f;
    const pqiso_word *slope = FE_AT(f, line, LINE_SLOPE), *zz = FE_AT(f, line, LINE_Z_SQUARED);
    const pqiso_word *z = FE_AT(f, sum, JACOBIAN_Z);
    pqiso_word *top = value, *bottom = FE_AT(f, value, DENOMINATOR);
    FE_LOCAL(f, gap);
    FE_LOCAL(f, height); /* of `at` above the line, which passes through -sum; times Z^3 */
    FE_LOCAL(f, t);
    fe_mul(f, gap, at, zz);
    fe_sub(f, gap, gap, sum);
    fe_mul(f, height, FE_AT(f, at, JACOBIAN_Y), zzz);
    fe_add(f, height, height, FE_AT(f, sum, JACOBIAN_Y));
    fe_mul(f, t, slope, gap);
    fe_sub(f, height, height, t);
    if (fe_is_zero(f, height)) {
        times_vanishing_line(e, value, at, slope, z);
        times_vertical(e, bottom, top, at, gap, zz);
        return;
    }
    fe_mul(f, top, top, height);
    if (fe_is_zero(f, gap)) {
        fe_mul(f, bottom, bottom, zzz);
        times_vertical(e, bottom, top, at, gap, zz);
    } else {
        fe_mul(f, t, gap, z);
        fe_mul(f, bottom, bottom, t);
    }
}

/* total += addend, and each value gains the function that accounts for it. */
static void miller_step(const evaluation *e, pqiso_word *total, const pqiso_word *addend) {
    const pqiso_field *f = e->f;
    FE_LOCALS(f, sum, JACOBIAN_ELEMENTS);
    FE_LOCALS(f, line, LINE_ELEMENTS);
    FE_LOCAL(f, z_power);
    FE_LOCAL(f, gap);
    pqiso_jacobian_add_var(f, sum, line, e->curve, total, addend);
    const int has_line = !jacobian_is_infinity(f, total), vertical = jacobian_is_infinity(f, sum);
    if (vertical)
        fe_sqr(f, z_power, FE_AT(f, total, JACOBIAN_Z));
    else if (has_line)
        fe_mul(f, z_power, FE_AT(f, line, LINE_Z_SQUARED), FE_AT(f, sum, JACOBIAN_Z));
    for (size_t i = 0; has_line && i < e->count; i++) {
        const pqiso_word *at = FE_AT(f, e->points, i * JACOBIAN_ELEMENTS);
        pqiso_word *value = FE_AT(f, e->values, i * FRACTION_ELEMENTS);
        if (i == e->skipped || jacobian_is_infinity(f, at))
            continue;
        if (vertical) {
            fe_mul(f, gap, at, z_power);
            fe_sub(f, gap, gap, total);
            times_vertical(e, value, FE_AT(f, value, DENOMINATOR), at, gap, z_power);
        } else {
            times_line_over_vertical(e, value, at, sum, line, z_power);
        }
    }
    fe_copy_many(f, total, sum, JACOBIAN_ELEMENTS);
}

/* Evaluates the monic function with divisor n (P) - n (O), for P the skipped point. */
static int miller(const evaluation *e, const uint64_t *n, size_t limbs) {
    const pqiso_field *f = e->f;
    const pqiso_word *p = FE_AT(f, e->points, e->skipped * JACOBIAN_ELEMENTS);
    FE_LOCALS(f, total, JACOBIAN_ELEMENTS);
    memset(total, 0, sizeof total);
    for (size_t i = 0; i < e->count * FRACTION_ELEMENTS; i++)
        fe_copy(f, FE_AT(f, e->values, i), f->one);
    for (size_t bit = words_bit_length_var(n, limbs); bit-- && !asked_to_stop();) {
        for (size_t i = 0; i < e->count * FRACTION_ELEMENTS; i++)
            if (i / FRACTION_ELEMENTS != e->skipped)
                fe_sqr(f, FE_AT(f, e->values, i), FE_AT(f, e->values, i));
        miller_step(e, total, total);
        if (words_bit(n, bit))
            miller_step(e, total, p);
    }
    return jacobian_is_infinity(f, total) ? PQISO_OK : PQISO_CURVES_WRONG_ORDER;
}

int pqiso_miller_pairings_var(const pqiso_field *f, pqiso_word *values, const uint8_t *curve_in,
                              const uint8_t *points_in, size_t rows, size_t count,
                              const uint64_t *n, size_t limbs) {
    FE_LOCALS(f, curve, CURVE_ELEMENTS);
    pqiso_word *points = new_elements(f, count * JACOBIAN_ELEMENTS);
    if (!points)
        return PQISO_NO_MEMORY;
    pqiso_jacobian_read_curve(f, curve, curve_in);
    pqiso_jacobian_read_points(f, points, curve, points_in, count);
    int status = PQISO_OK;
    for (size_t i = 0; i < rows && !status; i++) {
        pqiso_word *row = FE_AT(f, values, i * count * FRACTION_ELEMENTS);
        status = miller(&(evaluation){f, curve, points, row, count, i}, n, limbs);
    }
    pqiso_free(points);
    return status;
}
