#include "sqisign/choices.h"

/* The root of Aardal et al., "Optimized One-Dimensional SQIsign Verification on Intel and
 * Cortex-M4" (2024). */
void pqiso_sqisign_root_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *in) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(f, square);
    FE_LOCALS(fp, t, 3);
    pqiso_word *u = t, *w = FE_AT(fp, t, 1), *twice = FE_AT(fp, t, 2);
    pqiso_word *re = FE_AT(f, out, 1), *im = FE_AT(fp, re, 1);
    const pqiso_word *imaginary = FE_AT(fp, square, 1);
    fe_copy(fp, out, in);
    fe_neg(fp, FE_AT(fp, out, 1), FE_AT(fp, in, 1));
    fe_sqr(f, square, out);
    fe_mul(f, square, square, FE_AT(f, in, 1));

    pqiso_fe_norm(f, w, square);
    pqiso_fe_pow_quarter_p(fp, u, w);
    fe_mul(fp, u, u, w);
    fe_select(fp, u, fe_is_zero(fp, imaginary), square, u);
    fe_add(fp, u, u, square);
    fe_add(fp, twice, u, u);
    pqiso_fe_pow_quarter_p(fp, w, twice);
    fe_mul(fp, re, u, w);
    fe_mul(fp, im, imaginary, w);

    fe_sqr(fp, w, w);
    fe_mul(fp, w, w, twice);
    const pqiso_mask turned = fe_all_lanes(f) ^ pqiso_fe_equal(fp, w, fp->one);
    fe_neg(fp, u, re);
    fe_select(fp, re, turned, u, re);
    fe_swap(fp, re, im, turned);
}

/* The lanes in which a is above b. The imaginary part is the high half of a plain value. */
static pqiso_mask above(const pqiso_field *f, const pqiso_word *a, const pqiso_word *b) {
    const size_t words = 2 * f->limbs;
    pqiso_word x[f->lanes * words], y[f->lanes * words];
    fe_export(f, x, words, a);
    fe_export(f, y, words, b);
    pqiso_mask mask = 0;
    for (unsigned lane = 0; lane < f->lanes; lane++) {
        size_t i = lane * words + words - 1;
        while (i > lane * words && x[i] == y[i])
            i--;
        mask |= (pqiso_mask)(x[i] > y[i]) << lane;
    }
    return mask;
}

void pqiso_sqisign_largest_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *in) {
    FE_LOCAL(f, best);
    FE_LOCAL(f, negated);
    fe_copy(f, best, f->zero);
    for (size_t i = 0; i < 3; i++) {
        const pqiso_word *candidate = FE_AT(f, in, i);
        fe_neg(f, negated, candidate);
        fe_select(f, best, above(f, candidate, best), candidate, best);
        fe_select(f, best, above(f, negated, best), negated, best);
    }
    fe_copy(f, out, best);
}
