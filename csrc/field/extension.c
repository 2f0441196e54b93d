/* Fp2 in terms of Fp. Fp[i] uses this where a back end has no fused kernel. The fused kernels all
 * assume i^2 = -1, so Fp[t] with another t^2 always multiplies here. */
#include "field/backend.h"
#include "tuning.h"

#define IM(f, a) FE_AT((f)->base, a, 1)

static void add(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    fe_add(f->base, out, a, b);
    fe_add(f->base, IM(f, out), IM(f, a), IM(f, b));
}

static void sub(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    fe_sub(f->base, out, a, b);
    fe_sub(f->base, IM(f, out), IM(f, a), IM(f, b));
}

/* out = t^2 a, for elements of f->base. a is reduced. */
static void times_non_residue(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    const int d = f->small_non_residue;
    if (!f->non_residue) {
        fe_neg(fp, out, a);
    } else if (!d) {
        fe_mul(fp, out, a, f->non_residue);
    } else {
        const unsigned size = (unsigned)(d < 0 ? -d : d);
        const pqiso_word *so_far = a;
        FE_LOCAL(fp, total);
        for (int bit = 31 - __builtin_clz(size); bit--; so_far = total) {
            fe_add(fp, total, so_far, so_far);
            if (size >> bit & 1)
                fe_add(fp, total, total, a);
        }
        if (d < 0)
            fe_neg(fp, out, so_far);
        else
            fe_copy(fp, out, so_far);
    }
}

/* Karatsuba: three products. */
static void mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(fp, cross);
    FE_LOCAL(fp, real);
    FE_LOCAL(fp, imaginary);
    fe_add_loose(fp, cross, a, IM(f, a));
    fe_add_loose(fp, real, b, IM(f, b));
    fe_mul(fp, cross, cross, real);
    fe_mul(fp, real, a, b);
    fe_mul(fp, imaginary, IM(f, a), IM(f, b));
    fe_sub(fp, cross, cross, real);
    fe_sub(fp, IM(f, out), cross, imaginary);
    if (f->non_residue) {
        times_non_residue(f, imaginary, imaginary);
        fe_add(fp, out, real, imaginary);
    } else {
        fe_sub(fp, out, real, imaginary);
    }
}

static void sqr(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(fp, sum);
    FE_LOCAL(fp, difference);
    FE_LOCAL(fp, twice);
    fe_add_loose(fp, sum, a, IM(f, a));
    fe_sub_loose(fp, difference, a, IM(f, a));
    fe_add_loose(fp, twice, a, a);
    fe_mul(fp, IM(f, out), twice, IM(f, a));
    fe_mul(fp, out, sum, difference);
}

/* Two products: re^2 + d im^2 = (re + im)(re + d im) - (1 + d) re im. */
static void sqr_any(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(fp, sum);
    FE_LOCAL(fp, other);
    FE_LOCAL(fp, cross);
    fe_add_loose(fp, sum, a, IM(f, a));
    times_non_residue(f, other, IM(f, a));
    fe_add_loose(fp, other, other, a);
    fe_mul(fp, cross, a, IM(f, a));
    fe_mul(fp, sum, sum, other);
    fe_sub(fp, sum, sum, cross);
    times_non_residue(f, other, cross);
    fe_sub(fp, out, sum, other);
    fe_add(fp, IM(f, out), cross, cross);
}

void pqiso_fe_norm(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const pqiso_field *fp = f->base;
    FE_LOCAL(fp, square);
    fe_sqr(fp, square, IM(f, a));
    times_non_residue(f, square, square);
    fe_sqr(fp, out, a);
    fe_sub(fp, out, out, square);
}

static pqiso_mask is_zero(const pqiso_field *f, const pqiso_word *a) {
    return fe_is_zero(f->base, a) & fe_is_zero(f->base, IM(f, a));
}

static void from_plain(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride) {
    fe_import(f->base, out, plain, stride);
    fe_import(f->base, IM(f, out), plain + f->limbs, stride);
}

static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride, const pqiso_word *a) {
    fe_export(f->base, plain, stride, a);
    fe_export(f->base, plain + f->limbs, stride, IM(f, a));
}

void pqiso_extension_setup(pqiso_field *f) {
    const pqiso_field *fp = f->base;
    f->constants = fp->constants;
    f->words = 2 * fp->words;
    f->lanes_cost = fp->lanes_cost;
    f->digits = fp->digits;
    f->digit_bits = fp->digit_bits;
    f->zero_digits = fp->zero_digits;
    f->mul = mul;
    f->sqr = sqr;
    f->add = f->add_loose = add;
    f->sub = f->sub_loose = sub;
    f->is_zero = is_zero;
    f->from_plain = from_plain;
    f->to_plain = to_plain;
    f->select = fp->select; /* these three go by f->words */
    f->swap = fp->swap;
    f->permute = fp->permute;
}

int pqiso_extension_set_non_residue(pqiso_field *f, const pqiso_word *d) {
    pqiso_word *element = pqiso_alloc(f->base->words, sizeof *element), negated[f->limbs];
    if (!element)
        return PQISO_NO_MEMORY;
    fe_import(f->base, element, d, 0);
    words_sub(f->limbs, negated, f->p, d);
    const int too_large = LARGEST_SMALL_NON_RESIDUE + 1;
    const int plus = words_capped_var(d, f->limbs, too_large);
    const int minus = words_capped_var(negated, f->limbs, too_large);
    f->non_residue = element;
    f->small_non_residue = plus < too_large ? plus : minus < too_large ? -minus : 0;
    f->mul = mul;
    f->sqr = sqr_any;
    f->add_loose = f->add; /* the products add their operands' parts, which must be reduced */
    f->sub_loose = f->sub;
    return PQISO_OK;
}
