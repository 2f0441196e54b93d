/* Velu's isogenies on any curve B y^2 = g(x), from the kernel's x-coordinates or their polynomial.
 *
 * Let the kernel have n points, and let S_k be the sum of (x - x_Q)^-k over its finite points Q.
 * Then X = n x - sum(x_Q) - g' S_1 + 2 g S_2, and X' = n - g'' S_1 + 3 g' S_2 - 4 g S_3. Newton's
 * identities give the S_k from the first four terms of the kernel polynomial's Taylor series. */
#include "curves/elements.h"

enum { TAYLOR_TERMS = 4 };

void pqiso_curves_power_sums_var(const pqiso_field *f, uint8_t *out, const uint8_t *elements,
                                 size_t count) {
    f = f->scalar;
    FE_LOCALS(f, sums, 3);
    FE_LOCAL(f, x);
    FE_LOCAL(f, power);
    memset(sums, 0, sizeof sums);
    for (size_t i = 0; i < count && !asked_to_stop(); i++) {
        read_elements(f, x, elements + i * encoded_size(f), 1);
        for (size_t k = 0; k < 3; k++) {
            if (k)
                fe_mul(f, power, k == 1 ? x : power, x);
            fe_add(f, FE_AT(f, sums, k), FE_AT(f, sums, k), k ? power : x);
        }
    }
    write_elements(f, out, sums, 3);
}

/* Multiplies a series in e by x + e - value, for a root. For a coefficient, this is Horner's rule:
 * it multiplies by x + e, and adds the value. */
static void taylor_step(const pqiso_field *f, pqiso_word *series, const pqiso_word *x,
                        const pqiso_word *value, int by_roots) {
    FE_LOCAL(f, factor);
    fe_sub_loose(f, factor, x, by_roots ? value : f->zero);
    for (size_t k = TAYLOR_TERMS; k--;) {
        pqiso_word *term = FE_AT(f, series, k);
        fe_mul(f, term, term, factor);
        if (k || !by_roots)
            fe_add(f, term, term, k ? FE_AT(f, series, k - 1) : value);
    }
}

/* total += times * a * b, for a small `times`. */
static void add_product(const pqiso_field *f, pqiso_word *total, int times, const pqiso_word *a,
                        const pqiso_word *b) {
    FE_LOCAL(f, t);
    fe_mul(f, t, a, b);
    for (; times > 0; times--)
        fe_add(f, total, total, t);
    for (; times < 0; times++)
        fe_sub(f, total, total, t);
}

/* Replaces the terms 1 to 3 of a series, whose constant term has this inverse, by S_1 to S_3. */
static void to_power_sums(const pqiso_field *f, pqiso_word *series, const pqiso_word *inverse,
                          unsigned multiplicity) {
    FE_LOCALS(f, e, TAYLOR_TERMS);
    for (size_t k = 1; k < TAYLOR_TERMS; k++) {
        pqiso_word *sum = FE_AT(f, series, k);
        fe_mul(f, FE_AT(f, e, k), sum, inverse);
        fe_copy(f, sum, f->zero);
        add_product(f, sum, (int)(k * multiplicity) * (k % 2 ? 1 : -1), FE_AT(f, e, k), f->one);
        for (size_t j = 1; j < k; j++)
            add_product(f, sum, j % 2 ? 1 : -1, FE_AT(f, e, j), FE_AT(f, series, k - j));
    }
}

/* `given` is the curve, then the sum of the x_Q, then n. */
static void map_point(const pqiso_field *f, pqiso_word *point, const pqiso_word *sums,
                      const pqiso_word *given) {
    const pqiso_word *n = FE_AT(f, given, 5);
    FE_LOCALS(f, g, TAYLOR_TERMS); /* g, g', g'' / 2 and 1 */
    FE_LOCAL(f, slope);
    memset(g, 0, sizeof g);
    fe_copy(f, g, f->one);
    for (size_t k = 0; k < 3; k++)
        taylor_step(f, g, point, FE_AT(f, given, k ? k + 1 : 0), 0);
    fe_mul(f, point, point, n);
    fe_sub(f, point, point, FE_AT(f, given, 4));
    add_product(f, point, -1, FE_AT(f, g, 1), FE_AT(f, sums, 1));
    add_product(f, point, 2, g, FE_AT(f, sums, 2));
    fe_copy(f, slope, n);
    add_product(f, slope, -2, FE_AT(f, g, 2), FE_AT(f, sums, 1));
    add_product(f, slope, 3, FE_AT(f, g, 1), FE_AT(f, sums, 2));
    add_product(f, slope, -4, g, FE_AT(f, sums, 3));
    fe_mul(f, FE_AT(f, point, 1), FE_AT(f, point, 1), slope);
}

int pqiso_curves_velu_var(const pqiso_field *f, uint8_t *out, const uint8_t *curve,
                          const uint8_t *kernel, size_t degree, int by_roots, unsigned multiplicity,
                          const uint8_t *points_in, size_t count) {
    f = f->scalar;
    FE_LOCALS(f, given, 6);
    FE_LOCAL(f, value);
    pqiso_word *points = new_elements(f, (POINT_ELEMENTS + TAYLOR_TERMS + 2) * count);
    if (!points)
        return PQISO_NO_MEMORY;
    pqiso_word *series = FE_AT(f, points, POINT_ELEMENTS * count);
    pqiso_word *inverses = FE_AT(f, series, TAYLOR_TERMS * count);
    read_elements(f, given, curve, 4);
    read_elements(f, FE_AT(f, given, 4), kernel, 1);
    pqiso_fe_set(f, FE_AT(f, given, 5), (int64_t)(multiplicity * degree + 1));
    read_elements(f, points, points_in, POINT_ELEMENTS * count);
    for (size_t i = 0; i < count; i++)
        fe_copy(f, FE_AT(f, series, TAYLOR_TERMS * i), f->one);
    for (size_t k = 1; k <= degree && !asked_to_stop(); k++) {
        read_elements(f, value, kernel + k * encoded_size(f), 1);
        for (size_t i = 0; i < count; i++)
            taylor_step(f, FE_AT(f, series, TAYLOR_TERMS * i), FE_AT(f, points, POINT_ELEMENTS * i),
                        value, by_roots);
    }
    invert_spaced(f, inverses, series, TAYLOR_TERMS, count);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *point = FE_AT(f, points, POINT_ELEMENTS * i);
        pqiso_word *sums = FE_AT(f, series, TAYLOR_TERMS * i);
        if (fe_is_zero(f, sums) || fe_is_zero(f, FE_AT(f, point, 2))) {
            memset(point, 0, POINT_ELEMENTS * f->words * sizeof *point);
            continue;
        }
        to_power_sums(f, sums, FE_AT(f, inverses, i), multiplicity);
        map_point(f, point, sums, given);
    }
    write_elements(f, out, points, POINT_ELEMENTS * count);
    pqiso_free(points);
    return PQISO_OK;
}
