/* Products and Frobenius in a field of any degree, on `block`s of LANES signed words.
 *
 * A "wide" polynomial is like one in rows, but has 2 digits + 1 signed rows of `wide_stride` words,
 * which need not be carried. The including file provides these, and KERNEL for their target:
 *   add_product(f, wide, a, b, from, to)  adds at least the coefficients from..to-1 of a b
 *   add_images(f, wide, a)                adds the sum of a_i times the rows of t^(p i)
 *   divide_by_radix(m, n, t)              adds the multiple of p that clears t[0..n], for n digits
 * The first two leave every word below 2^59. */

#define AT(words) (*(block *)(words))

/* Takes `count` coefficients out of a wide polynomial, with each word's excess carried. */
KERNEL_INLINE void take(int64_t *out, size_t out_stride, int64_t *wide, size_t stride, size_t rows,
                        size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        block word = {0};
        for (size_t row = 0; row < rows; row++) {
            word = AT(wide + row * stride + i) + (word >> ROW_BITS);
            AT(wide + row * stride + i) = (block){0};
            AT(out + row * out_stride + i) = word & (int64_t)ROW_MASK;
        }
        AT(out + (rows - 1) * out_stride + i) = word;
    }
}

/* Replaces t^k by the sparse t^k - m, until the degree is below k. Each pass adds under 2^60. The
 * terms go outermost, since a block that overlaps one just stored would wait for it. */
KERNEL_INLINE void fold(const pqiso_field *f, int64_t *wide) {
    const struct pqiso_modulus *m = f->modulus;
    const size_t k = f->degree, stride = wide_stride(f), rows = 2 * m->digits + 1, step = m->stride;
    _Alignas(64) int64_t high[rows * step];
    for (size_t count = k - 1;; count -= k - m->second_degree) {
        take(high, step, wide + k, stride, rows, count);
        for (size_t j = 0; j < m->terms; j++) {
            int64_t *target = wide + m->term[j].exponent;
            const int64_t coefficient = m->term[j].coefficient;
            for (size_t i = 0; i < count; i += LANES)
                for (size_t row = 0; row < rows; row++)
                    AT(target + row * stride + i) += AT(high + row * step + i) * coefficient;
        }
        if (count + m->second_degree <= k)
            return;
    }
}

/* Montgomery's reduction of one block of coefficients, each within p R' / 2 of zero, to below p. */
KERNEL_INLINE void reduce_block(const struct pqiso_modulus *m, size_t n, pqiso_word *rows,
                                const int64_t *wide, size_t stride) {
    const block zero = {0};
    block t[2 * n + 1], less[n], excess = zero;
    PQISO_UNROLL(17)
    for (size_t row = 0; row <= 2 * n; row++) /* plus p R' / 2, to make it positive */
        t[row] = AT(wide + row * stride) + (int64_t)(row > n    ? m->half_p[row - n - 1]
                                                     : row == n ? UINT64_C(1) << (ROW_BITS - 1)
                                                                : 0);
    divide_by_radix(m, n, t);
    block *result = t + n + 1, borrow = zero;
    PQISO_UNROLL(8)
    for (size_t d = 0; d < n; d++) {
        result[d] += excess;
        excess = result[d] >> ROW_BITS;
        result[d] &= (int64_t)ROW_MASK;
        less[d] = result[d] - (int64_t)m->p[d] + borrow;
        borrow = less[d] >> ROW_BITS;
    }
    PQISO_UNROLL(8)
    for (size_t d = 0; d < n; d++)
        AT(rows + d * m->stride) = (result[d] & borrow) | (less[d] & ~borrow & (int64_t)ROW_MASK);
}

#define REDUCE(n)                                                                                  \
    for (size_t i = 0; i < f->degree; i += LANES)                                                  \
        reduce_block(m, n, rows + ROW_BLOCK + i, wide + i, stride);                                \
    return

KERNEL static void reduce(const pqiso_field *f, pqiso_word *rows, const int64_t *wide) {
    const struct pqiso_modulus *m = f->modulus;
    const size_t stride = wide_stride(f);
    /* clang-format off */
    switch (m->digits) {
    case 1: REDUCE(1);
    case 2: REDUCE(2);
    case 3: REDUCE(3);
    case 4: REDUCE(4);
    case 5: REDUCE(5);
    default: REDUCE(m->digits);
    }
    /* clang-format on */
}

/* Barrett's reduction by any m: the quotient is the top of (wide div t^k) (t^(2k-1) div m). The
 * padding of `rows` must be zero, and it stays so. */
KERNEL static void divide(const pqiso_field *f, int64_t *wide, pqiso_word *rows) {
    const size_t k = f->degree;
    _Alignas(64) int64_t estimate[wide_words(f)];
    memset(estimate, 0, sizeof estimate);
    reduce(f, rows, wide + k);
    add_product(f, estimate, rows, f->modulus->reciprocal, k - 1, 2 * k - 2);
    reduce(f, rows, estimate + k - 1);
    add_product(f, wide, rows, f->modulus->negated, 0, k);
}

KERNEL_INLINE void join_rows(const pqiso_field *f, pqiso_word *out, const pqiso_word *rows) {
    const size_t n = f->limbs, k = f->degree, stride = f->modulus->stride;
    for (size_t limb = 0, digits = f->modulus->digits; limb < n; limb++) {
        const size_t d = 64 * limb / ROW_BITS, shift = 64 * limb % ROW_BITS;
        const pqiso_word *low = rows + ROW_BLOCK + d * stride;
        /* A limb meets up to three digits. A missing one is read from anywhere, and masked. */
        const pqiso_word *middle = d + 1 < digits ? low + stride : low;
        const pqiso_word *high = d + 2 < digits ? middle + stride : low;
        const pqiso_word has_middle = d + 1 < digits ? UINT64_MAX : 0;
        if (shift > 2 * ROW_BITS - 64 && d + 2 < digits) {
            for (size_t i = 0; i < k; i++)
                out[i * n + limb] = low[i] >> shift | middle[i] << (ROW_BITS - shift) |
                                    high[i] << (2 * ROW_BITS - shift);
        } else {
            for (size_t i = 0; i < k; i++)
                out[i * n + limb] = low[i] >> shift | (middle[i] & has_middle)
                                                          << (ROW_BITS - shift);
        }
    }
}

KERNEL static void mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                       const pqiso_word *b) {
    const struct pqiso_modulus *m = f->modulus;
    _Alignas(64) pqiso_word rows[2 * m->rows_words], *other = a == b ? rows : rows + m->rows_words;
    _Alignas(64) int64_t wide[wide_words(f)];
    memset(rows, 0, sizeof rows);
    split_into_rows(f, rows, a);
    if (a != b)
        split_into_rows(f, other, b);
    memset(wide, 0, sizeof wide);
    add_product(f, wide, rows, other, 0, 2 * f->degree - 1);
    if (m->terms)
        fold(f, wide);
    else
        divide(f, wide, rows);
    reduce(f, rows, wide);
    join_rows(f, out, rows);
}

KERNEL static void frobenius(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    _Alignas(64) pqiso_word rows[f->modulus->rows_words];
    _Alignas(64) int64_t wide[wide_words(f)];
    split_into_rows(f, rows, a);
    memset(wide, 0, sizeof wide);
    add_images(f, wide, rows);
    reduce(f, rows, wide);
    join_rows(f, out, rows);
}
