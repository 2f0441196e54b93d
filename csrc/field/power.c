/* Powers, the square test and square roots. */
#include "field/backend.h"
#include "field/general/general.h"
#include "support/stop.h"
#include "tuning.h"

/* Sliding windows over a table of odd powers. Only in a field of any degree can that take long. */
void pqiso_fe_pow(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                  const pqiso_word *exponent, size_t exponent_limbs) {
    size_t left = words_bit_length_var(exponent, exponent_limbs);
    unsigned window = left > 240 ? WIDEST_POWER_WINDOW : left > 80 ? 4 : left > 24 ? 3 : 1;
    while (window > 1 && (f->words * sizeof *a << (window - 1)) > POWER_TABLE_BYTES)
        window--;
    FE_LOCALS(f, odd_powers, 1u << (window - 1));
    fe_copy(f, odd_powers, a);
    if (window > 1)
        fe_sqr(f, out, a);
    for (unsigned i = 1; i < 1u << (window - 1); i++)
        fe_mul(f, FE_AT(f, odd_powers, i), FE_AT(f, odd_powers, i - 1), out);

    fe_copy(f, out, f->one);
    for (int first = 1; left && !(f->modulus && asked_to_stop()); first = 0) {
        unsigned width = !words_bit(exponent, left - 1) ? 1
                         : left < window                ? (unsigned)left
                                                        : window;
        while (width > 1 && !words_bit(exponent, left - width))
            width--;
        unsigned digit = 0;
        while (width--) {
            digit = 2 * digit + words_bit(exponent, --left);
            if (!first)
                fe_sqr(f, out, out);
        }
        if (first)
            fe_copy(f, out, FE_AT(f, odd_powers, digit / 2));
        else if (digit)
            fe_mul(f, out, out, FE_AT(f, odd_powers, digit / 2));
    }
}

void pqiso_fe_pow_quarter_p(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    pqiso_word exponent[f->limbs];
    words_shift_down(f->limbs, exponent, f->p, 2);
    pqiso_fe_pow(f, out, a, exponent, f->limbs);
}

/* An element of an extension is a square exactly when its norm is. */
pqiso_mask pqiso_fe_is_square(const pqiso_field *f, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(fp, norm);
    if (f->modulus)
        pqiso_general_norm_var(f, norm, a);
    else if (f->degree == 2)
        pqiso_fe_norm(f, norm, a);
    return fe_all_lanes(f) ^ pqiso_fe_non_squares(fp, f->degree > 1 ? norm : a, f->lanes);
}

/* For p = 3 mod 4: a^((p+1)/4), whose square is a or -a. */
static void root_by_power(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    pqiso_fe_pow_quarter_p(f, out, a);
    fe_mul(f, out, out, a);
}

/* Cipolla's method: if d = t^2 - a is not a square, then (t + sqrt(d))^((p+1)/2) is a root of a. */
static void root_by_cipolla_var(const pqiso_field *f, pqiso_word *x, const pqiso_word *a) {
    FE_LOCALS(f, locals, 5);
    pqiso_word *t = locals, *d = FE_AT(f, locals, 1), *y = FE_AT(f, locals, 2);
    pqiso_word *u = FE_AT(f, locals, 3), *v = FE_AT(f, locals, 4);
    const pqiso_mask zero = fe_is_zero(f, a);
    pqiso_mask searching = pqiso_fe_is_square(f, a) & ~zero;
    fe_copy(f, t, f->zero);
    /* Half of all t will do, so the bound only stops a composite modulus from looping. */
    for (unsigned tries = 0; tries == 0 || (searching && tries < 1024); tries++) {
        fe_add(f, u, t, f->one);
        fe_select(f, t, searching, u, t);
        fe_sqr(f, d, t);
        fe_sub(f, d, d, a);
        searching &= pqiso_fe_is_square(f, d);
    }
    fe_copy(f, x, f->one);
    fe_copy(f, y, f->zero);
    for (size_t i = f->bits; i--;) { /* the power (p-1)/2, then one factor more */
        if (i) {
            fe_mul(f, u, x, y);
            fe_sqr(f, x, x);
            fe_sqr(f, y, y);
            fe_mul(f, y, y, d);
            fe_add(f, x, x, y);
            fe_add(f, y, u, u);
        }
        if (words_bit(f->p, i)) {
            fe_mul(f, u, y, d);
            fe_mul(f, v, y, t);
            fe_add(f, y, v, x);
            fe_mul(f, x, x, t);
            fe_add(f, x, x, u);
        }
    }
    fe_select(f, x, zero, f->zero, x);
}

/* With t = (re +- sqrt(norm)) / 2, the root is sqrt(t) + i im / (2 sqrt(t)), where sqrt(t) is real
 * or imaginary. y = t^((p-3)/4) gives both sqrt(+-t) and its inverse. */
static void root_in_extension(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    pqiso_word *re = out, *im = FE_AT(fp, out, 1);
    FE_LOCAL(fp, t);
    FE_LOCAL(fp, y);
    pqiso_fe_norm(f, y, a);
    root_by_power(fp, t, y);
    fe_add(fp, t, t, a);
    fe_mul(fp, t, t, fp->half);
    fe_select(fp, t, fe_is_zero(fp, t), a, t);
    pqiso_fe_pow_quarter_p(fp, y, t);
    fe_mul(fp, re, y, t);
    fe_mul(fp, im, y, FE_AT(fp, a, 1));
    fe_mul(fp, im, im, fp->half);
    fe_sqr(fp, y, re);
    const pqiso_mask imaginary = fe_all_lanes(f) & ~pqiso_fe_equal(fp, y, t);
    fe_neg(fp, y, im);
    fe_select(fp, im, imaginary, y, im);
    fe_swap(fp, re, im, imaginary);
}

/* In Fp[t] with t^2 = d. For a root x + y t, the numbers x^2 and d y^2 are (re +- sqrt(norm)) / 2,
 * and 2 x y = im. Whichever of the two we meet, the square test tells which it is. */
static void root_in_any_extension_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    pqiso_word *re = out, *im = FE_AT(fp, out, 1);
    FE_LOCAL(fp, t);
    FE_LOCAL(fp, u);
    pqiso_fe_norm(f, u, a);
    pqiso_fe_sqrt_var(fp, t, u);
    fe_add(fp, t, t, a);
    fe_mul(fp, t, t, fp->half);
    fe_select(fp, t, fe_is_zero(fp, t), a, t);
    const pqiso_mask met_y = fe_all_lanes(f) & ~pqiso_fe_is_square(fp, t);
    pqiso_fe_invert(fp, u, f->non_residue);
    fe_mul(fp, u, u, t);
    fe_select(fp, t, met_y, u, t);
    pqiso_fe_sqrt_var(fp, re, t);
    fe_add(fp, u, re, re);
    pqiso_fe_invert(fp, u, u);
    fe_mul(fp, im, u, FE_AT(fp, a, 1));
    fe_swap(fp, re, im, met_y);
}

pqiso_mask pqiso_fe_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    FE_LOCAL(f, root);
    FE_LOCAL(f, square);
    if (f->modulus)
        pqiso_general_sqrt_var(f, root, a);
    else if (f->non_residue)
        root_in_any_extension_var(f, root, a);
    else if (f->degree == 2)
        root_in_extension(f, root, a);
    else if (f->p[0] & 2)
        root_by_power(f, root, a);
    else
        root_by_cipolla_var(f, root, a);
    fe_sqr(f, square, root);
    const pqiso_mask found = pqiso_fe_equal(f, square, a);
    fe_copy(f, out, root);
    return found;
}
