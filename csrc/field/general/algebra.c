/* Inverses, norms and square roots in a field of any degree. */
#include "field/general/general.h"

void pqiso_general_times(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                         const pqiso_word *factor) {
    for (size_t i = 0; i < f->degree; i++)
        fe_mul(f->base, FE_AT(f->base, out, i), FE_AT(f->base, a, i), factor);
}

/* The number of coefficients, without the leading zeros. */
static size_t trimmed(const pqiso_field *fp, const pqiso_word *polynomial, size_t length) {
    while (length && fe_is_zero(fp, FE_AT(fp, polynomial, length - 1)))
        length--;
    return length;
}

static void subtract_multiple(const pqiso_field *fp, pqiso_word *out, const pqiso_word *a,
                              size_t length, const pqiso_word *factor) {
    FE_LOCAL(fp, product);
    for (size_t i = 0; i < length; i++) {
        fe_mul(fp, product, FE_AT(fp, a, i), factor);
        fe_sub(fp, FE_AT(fp, out, i), FE_AT(fp, out, i), product);
    }
}

/* Each remainder r is s times the polynomial, modulo m. If r0 = q r1 + r2 with degrees d0, d1, d2,
 * then Res(r0, r1) = (-1)^(d0 d1) lead(r1)^(d0 - d2) Res(r1, r2). */
void pqiso_general_euclid_var(const pqiso_field *f, pqiso_word *resultant, pqiso_word *inverse,
                              const pqiso_word *polynomial) {
    const pqiso_field *fp = f->base;
    const size_t k = f->degree;
    FE_LOCALS(fp, room, 4 * (k + 1));
    FE_LOCAL(fp, scale);
    FE_LOCAL(fp, factor);
    memset(room, 0, sizeof room);
    pqiso_word *r0 = room, *r1 = FE_AT(fp, r0, k + 1), *swap;
    pqiso_word *s0 = FE_AT(fp, r1, k + 1), *s1 = FE_AT(fp, s0, k + 1);
    fe_copy_many(fp, r0, f->modulus->polynomial, k + 1);
    fe_copy_many(fp, r1, polynomial, k);
    fe_copy(fp, s1, fp->one);
    fe_copy(fp, resultant, fp->one);
    for (size_t n0 = k + 1, n1 = trimmed(fp, r1, k); n1;) {
        const pqiso_word *lead = FE_AT(fp, r1, n1 - 1);
        if (n1 > 1 || inverse)
            pqiso_fe_invert(fp, scale, lead);
        for (size_t shift = n0 - n1 + 1; n1 > 1 && shift--;) {
            fe_mul(fp, factor, FE_AT(fp, r0, shift + n1 - 1), scale);
            subtract_multiple(fp, FE_AT(fp, r0, shift), r1, n1 - 1, factor);
            if (inverse)
                subtract_multiple(fp, FE_AT(fp, s0, shift), s1, k + 2 - n0, factor);
        }
        const size_t n2 = n1 > 1 ? trimmed(fp, r0, n1 - 1) : 1;
        for (size_t i = n2; i < n0; i++)
            fe_mul(fp, resultant, resultant, lead);
        if (n1 == 1) {
            if (inverse)
                pqiso_general_times(f, inverse, s1, scale);
            return;
        }
        if (n0 % 2 == 0 && n1 % 2 == 0)
            fe_neg(fp, resultant, resultant);
        swap = r0, r0 = r1, r1 = swap;
        swap = s0, s0 = s1, s1 = swap;
        n0 = n1, n1 = n2;
    }
    fe_copy(fp, resultant, fp->zero);
    if (inverse)
        fe_copy(f, inverse, f->zero);
}

void pqiso_general_norm_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    FE_LOCAL(f, polynomial);
    pqiso_general_times(f, polynomial, a, f->modulus->unscale);
    pqiso_general_euclid_var(f, out, NULL, polynomial);
}

void pqiso_general_invert_var(const pqiso_field *f, uint64_t *out, const uint64_t *a) {
    FE_LOCAL(f->base, factor);
    pqiso_general_euclid_var(f, factor, out, a);
    fe_sqr(f->base, factor, f->modulus->scale);
    pqiso_general_times(f, out, out, factor);
}

/* Doliskani and Schost ("Taking roots over high extensions of finite fields", 2014). A root s has
 * s^p = u s with u = a^((p-1)/2). So the trace of c s is s h, with h = c + u (c + u (...)^p)^p, and
 * it is a root in Fp of a h^2. For some c = t^j it is not zero. */
void pqiso_general_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(f, u);
    FE_LOCAL(f, c);
    FE_LOCAL(fp, trace);
    pqiso_word exponent[f->limbs], *h = out;
    words_shift_down(f->limbs, exponent, f->p, 1);
    pqiso_fe_pow(f, u, a, exponent, f->limbs);
    fe_copy(f, h, f->zero);
    for (size_t j = 0; j < f->degree && fe_is_zero(f, h); j++) {
        fe_copy(f, c, f->zero);
        fe_copy(fp, FE_AT(fp, c, j ? f->degree - j : 0), f->one);
        fe_copy(f, h, c);
        for (size_t i = 1; i < f->degree; i++) {
            f->modulus->frobenius(f, h, h);
            fe_mul(f, h, h, u);
            fe_add(f, h, h, c);
        }
    }
    fe_sqr(f, c, h);
    fe_mul(f, c, c, a);
    fe_mul(fp, trace, c, f->modulus->unscale);
    pqiso_fe_sqrt_var(fp, trace, trace);
    pqiso_general_invert_var(f, h, h);
    pqiso_general_times(f, out, h, trace);
}
