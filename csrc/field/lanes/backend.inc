/* The lane back end, compiled twice: by ifma.c and by emulated.c. */
#include "field/lanes/hadamard.inc"
#include "field/lanes/kernels.h"
#include "field/lanes/large.inc"

PRODUCTS(looped, f->digits, f->zero_digits)
KERNELS(looped, f->digits, &products_looped, &products_looped, &products_looped, &products_looped)

LANE_TARGET static void select_lanes(const pqiso_field *f, pqiso_word *out, pqiso_mask mask,
                                     const pqiso_word *a, const pqiso_word *b) {
    for (size_t j = 0, count = f->words / PQISO_LANES; j < count; j++)
        ((vector *)out)[j] = v_select(mask, ((const vector *)a)[j], ((const vector *)b)[j]);
}

LANE_TARGET static void swap_lanes(const pqiso_field *f, pqiso_word *a, pqiso_word *b,
                                   pqiso_mask mask) {
    for (size_t j = 0, count = f->words / PQISO_LANES; j < count; j++) {
        const vector x = ((vector *)a)[j], y = ((vector *)b)[j];
        ((vector *)a)[j] = v_select(mask, y, x);
        ((vector *)b)[j] = v_select(mask, x, y);
    }
}

LANE_TARGET static void permute_lanes(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                                      const pqiso_word *b, const uint8_t from[PQISO_LANES]) {
    const vector index = v_from_bytes(from);
    for (size_t j = 0, count = f->words / PQISO_LANES; j < count; j++)
        ((vector *)out)[j] = v_permute2(index, ((const vector *)a)[j], ((const vector *)b)[j]);
}

LANE_TARGET static pqiso_mask is_zero(const pqiso_field *f, const pqiso_word *words) {
    const vector *a = (const vector *)words, *p = lane_constant(f, f->digits, LANE_P);
    LANE_ASSERT(lanes_below(f, f->digits, a, LANE_2P));
    vector unlike_zero = v_splat(0), unlike_p = unlike_zero;
    for (size_t j = 0; j < f->digits; j++) {
        unlike_zero = v_or(unlike_zero, a[j]);
        unlike_p = v_or(unlike_p, v_sub(a[j], p[j]));
    }
    return v_zero_lanes(unlike_zero) | v_zero_lanes(unlike_p);
}

static void split_digits(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                         size_t stride) {
    for (size_t j = 0; j < f->digits; j++)
        for (size_t lane = 0; lane < PQISO_LANES; lane++)
            *out++ = plain_digit(plain + lane * stride, f->limbs, DIGIT_BITS, j);
}

static void from_plain(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride) {
    split_digits(f, out, plain, stride);
    fe_mul(f, out, out, FE_AT(f, f->constants, LANE_R_SQUARED));
}

LANE_TARGET static void to_plain(const pqiso_field *f, pqiso_word *plain, size_t stride,
                                 const pqiso_word *a) {
    const size_t n = f->digits;
    const vector *p = lane_constant(f, n, LANE_P);
    FE_LOCAL(f, digits);
    vector *x = (vector *)digits;
    memset(digits, 0, sizeof digits);
    x[0] = v_splat(1);
    fe_mul(f, digits, digits, a);
    for (size_t j = 0; j < n; j++)
        x[j] = v_sub(x[j], p[j]);
    lanes_correct(n, x, x, p);

    for (size_t lane = 0; lane < PQISO_LANES; lane++) {
        pqiso_word *out = plain + lane * stride;
        memset(out, 0, f->limbs * sizeof *out);
        for (size_t j = 0; j * DIGIT_BITS < f->bits; j++)
            plain_put_digit(out, f->limbs, DIGIT_BITS, j, digits[j * PQISO_LANES + lane]);
    }
}

LANE_TARGET static int set_constants(pqiso_field *f, unsigned headroom) {
    headroom = headroom < LANE_HEADROOM ? LANE_HEADROOM : headroom;
    const size_t n = (f->bits + headroom + DIGIT_BITS - 1) / DIGIT_BITS;
    vector *k = pqiso_alloc(LANE_NUMBERS * n + 1, sizeof *k);
    if (!k)
        return PQISO_NO_MEMORY;
    f->constants = (const pqiso_word *)k;
    f->lanes_cost = 200; /* measured at 130 to 200, from 64 to 1,024 bits */
    f->digits = n;
    f->digit_bits = DIGIT_BITS;
    f->words = n * PQISO_LANES;

    split_digits(f, (pqiso_word *)k, f->p, 0);
    for (vector *x = k; x < k + LANE_LARGEST_MULTIPLE * n; x += n)
        LANE_COMBINE(n, x + n, v_add(x[j], x[j]));
    vector *plus_one = k + LANE_PLUS_ONE * n;
    LANE_COMBINE(n, plus_one, v_add(k[j], v_splat(j == 0)));
    while (v_zero_lanes(plus_one[f->zero_digits]))
        f->zero_digits++;
    pqiso_word r_squared[f->limbs];
    pqiso_plain_power_of_two(r_squared, 2 * DIGIT_BITS * n, f->p, f->limbs);
    split_digits(f, (pqiso_word *)(k + LANE_R_SQUARED * n), r_squared, 0);
    k[LANE_NUMBERS * n] = v_splat(word_negated_inverse(f->p[0]));
    return PQISO_OK;
}

int LANE_NAME(setup)(pqiso_field *f, unsigned headroom) {
    if (f->degree == 1) {
        if (set_constants(f, headroom))
            return PQISO_NO_MEMORY;
        f->top_reciprocal = pqiso_top_reciprocal(f);
        f->select = select_lanes;
        f->swap = swap_lanes;
        f->permute = permute_lanes;
        f->is_zero = is_zero;
        f->from_plain = from_plain;
        f->to_plain = to_plain;
    }
    const lane_kernels *kernels = &kernels_looped;
#ifndef PQISO_EMULATE
    if (lane_is_unrolled(f))
        kernels = pqiso_ifma_kernels[f->digits];
#endif
    static const lane_products large = {large_mul, large_fp2_mul, pqiso_square_by_product,
                                        large_fp2_sqr};
    const lane_products *products =
        f->digits > LANE_MOST_UNROLLED ? &large : kernels->products[lane_zero_level(f)];
    f->mul = f->degree == 1 ? products->mul : products->fp2_mul;
    f->sqr = f->degree == 2                     ? products->fp2_sqr
             : f->digits < LEAST_SQUARED_DIGITS ? pqiso_square_by_product
                                                : products->sqr;
    f->hadamard = transform;
    f->add = kernels->add;
    f->sub = kernels->sub;
    f->add_loose = kernels->add_loose;
    f->sub_loose = kernels->sub_loose;
    return PQISO_OK;
}
