/* One-lane kernels of any size, from the strips of the assembly back ends. */
#include "field/large.h"
#include "tuning.h"

#if PQISO_ASSEMBLY

static size_t strip_width(size_t left) {
    return left < WIDEST_LIMB_STRIP ? left : WIDEST_LIMB_STRIP;
}

/* out = a + (b if the bit is set), returning the carry. */
static pqiso_word add_if(size_t n, pqiso_word *out, const pqiso_word *a, const pqiso_word *b,
                         pqiso_word bit) {
    const pqiso_word mask = ct_spread(bit);
    pqiso_word masked[n];
    if (!n)
        __builtin_unreachable(); /* so that GCC sees the loop fill the array */
    for (size_t i = 0; i < n; i++)
        masked[i] = b[i] & mask;
    return pqiso_limbs_add(out, a, masked, n);
}

/* As words_reduce, but out may be a. */
static void subtract_bound(size_t n, pqiso_word *out, const pqiso_word *a, pqiso_word top,
                           const pqiso_word *bound) {
    add_if(n, out, out, bound, pqiso_limbs_sub(out, a, bound, n) & ~top);
}

static void multiply(size_t n, pqiso_word *t, const pqiso_word *a, const pqiso_word *b);

static void multiply_by_karatsuba(size_t h, pqiso_word *t, const pqiso_word *a,
                                  const pqiso_word *b) {
    pqiso_word a_sum[h], b_sum[h], middle[3 * h];
    const pqiso_word a_carry = pqiso_limbs_add(a_sum, a, a + h, h);
    const pqiso_word b_carry = pqiso_limbs_add(b_sum, b, b + h, h);
    multiply(h, t, a, b);
    multiply(h, t + 2 * h, a + h, b + h);
    multiply(h, middle, a_sum, b_sum);
    pqiso_word top = a_carry & b_carry;
    top += add_if(h, middle + h, middle + h, b_sum, a_carry);
    top += add_if(h, middle + h, middle + h, a_sum, b_carry);
    top -= pqiso_limbs_sub(middle, middle, t, 2 * h);
    top -= pqiso_limbs_sub(middle, middle, t + 2 * h, 2 * h);
    memset(middle + 2 * h, 0, h * sizeof *t);
    middle[2 * h] = top;
    pqiso_limbs_add(t + h, t + h, middle, 3 * h);
}

/* All 2n limbs of a b. */
static void multiply(size_t n, pqiso_word *t, const pqiso_word *a, const pqiso_word *b) {
    if (n >= KARATSUBA_LIMBS && n % 2 == 0) {
        multiply_by_karatsuba(n / 2, t, a, b);
        return;
    }
    memset(t, 0, 2 * n * sizeof *t);
    for (size_t i = 0; i < n; i += WIDEST_LIMB_STRIP)
        pqiso_strips.product[strip_width(n - i)](t + i, a, n, b + i, 0);
}

static void wide_product(const pqiso_field *f, pqiso_word *t, const pqiso_word *a,
                         const pqiso_word *b, const pqiso_word *addend) {
    multiply(f->limbs, t, a, b);
    if (addend)
        pqiso_limbs_add(t, t, addend, 2 * f->limbs);
}

/* Every zero limb of p + 1 is skipped. Where a strip is no wider than the zeros, its limbs of the
 * quotient are simply those of t. */
static void reduce(const pqiso_field *f, pqiso_word *out, pqiso_word *t) {
    const size_t n = f->limbs, z = f->zero_digits;
    const pqiso_word *plus_one = f->constants + SCALAR_PLUS_ONE * n;
    const pqiso_word inverse = f->constants[SCALAR_NUMBERS * n];
    pqiso_word carry = 0;
    for (size_t i = 0; i < n; i += WIDEST_LIMB_STRIP) {
        const size_t width = strip_width(n - i);
        if (z >= width)
            carry = pqiso_strips.product[width](t + i + z, plus_one + z, n - z, t + i, carry);
        else if (z && width == WIDEST_LIMB_STRIP)
            carry = pqiso_strips.friendly_quotient[z](t + i, plus_one, n, inverse, carry);
        else
            carry = pqiso_strips.quotient[width](t + i, f->p, n, inverse, carry);
    }
    pqiso_large_store(f, out, t + n, carry);
}

static void mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    pqiso_word t[2 * f->limbs];
    multiply(f->limbs, t, a, b);
    reduce(f, out, t);
}

static void sqr(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    const size_t n = f->limbs;
    pqiso_word t[2 * n];
    memset(t, 0, sizeof t);
    for (size_t i = 0; i < n; i += WIDEST_LIMB_STRIP)
        pqiso_strips.square[strip_width(n - i)](t + 2 * i, a + i, n - i);
    pqiso_limbs_double_and_add_squares(t, a, n);
    reduce(f, out, t);
}

static void fp2_mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                    const pqiso_word *b) {
    large_fp2_mul(f, 2 * f->limbs, wide_product, reduce, out, a, b);
}

static void add(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    const size_t n = f->limbs;
    subtract_bound(n, out, out, pqiso_limbs_add(out, a, b, n), f->constants + SCALAR_BOUND * n);
}

static void sub(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b) {
    const size_t n = f->limbs;
    add_if(n, out, out, f->constants + SCALAR_BOUND * n, pqiso_limbs_sub(out, a, b, n));
}

static void add_loose(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                      const pqiso_word *b) {
    pqiso_limbs_add(out, a, b, f->limbs);
}

static void sub_loose(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                      const pqiso_word *b) {
    pqiso_limbs_sub(out, a, b, f->limbs);
    pqiso_limbs_add(out, out, f->constants + SCALAR_BOUND * f->limbs, f->limbs);
}

void pqiso_large_kernels(const pqiso_field *f, pqiso_kernels *kernels) {
    if (f->degree == 1)
        *kernels = (pqiso_kernels){mul, add, sub, add_loose, sub_loose, sqr};
    else if (scalar_spare_bits(f))
        kernels->mul = fp2_mul;
}

#endif

void pqiso_large_store(const pqiso_field *f, pqiso_word *out, const pqiso_word *value,
                       pqiso_word top) {
    if (!f->constants[SCALAR_NUMBERS * f->limbs + SCALAR_EXACT])
        memcpy(out, value, f->limbs * sizeof *out);
#if PQISO_ASSEMBLY
    else if (scalar_uses_assembly(f))
        subtract_bound(f->limbs, out, value, top, f->p);
#endif
    else
        words_reduce(f->limbs, out, value, top, f->p);
}
