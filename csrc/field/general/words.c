/* Products of polynomials in plain C. Digits of 52 bits leave room for Karatsuba's sums, both of
 * coefficients and of digits, and for adding up products with no carries. */
#include "field/general/general.h"

#define KERNEL
#define KERNEL_INLINE PQISO_INLINE

enum { LANES = 1, LONGEST_SCHOOLBOOK = 16 };
typedef int64_t block __attribute__((may_alias));
typedef __int128 total;

/* Numbers the pairs u < v. */
#define PAIR(u, v) ((v) * ((v) - 1) / 2 + (u))

PQISO_INLINE void schoolbook(size_t n, int square, total *restrict out, const int64_t *a,
                             const int64_t *b) {
    PQISO_UNROLL(31)
    for (size_t j = 0; j < 2 * n - 1; j++) {
        total sum = 0;
        PQISO_UNROLL(16)
        for (size_t i = 0; i < n; i++)
            if (i <= j && j - i < n && (!square || 2 * i < j))
                sum += (total)a[i] * b[j - i];
        if (square)
            sum += sum + (j % 2 ? 0 : (total)a[j / 2] * a[j / 2]);
        out[j] = sum;
        __asm__ volatile("" ::: "memory"); /* or gcc moves every product ahead, and spills them */
    }
}

#define LENGTH(n)                                                                                  \
    case n:                                                                                        \
        if (a == b)                                                                                \
            schoolbook(n, 1, out, a, b);                                                           \
        else                                                                                       \
            schoolbook(n, 0, out, a, b);                                                           \
        return;

/* The 2 n - 1 coefficients of a b. Each level of the recursion adds a bit to the operands. */
static void convolve(total *restrict out, const int64_t *a, const int64_t *b, size_t n) {
    /* clang-format off */
    switch (n) {
        LENGTH(1) LENGTH(2) LENGTH(3) LENGTH(4) LENGTH(5) LENGTH(6) LENGTH(7) LENGTH(8) LENGTH(9)
        LENGTH(10) LENGTH(11) LENGTH(12) LENGTH(13) LENGTH(14) LENGTH(15) LENGTH(LONGEST_SCHOOLBOOK)
    }
    /* clang-format on */
    const size_t low = (n + 1) / 2, high = n - low;
    int64_t x[low], y[low];
    total middle[2 * low];
    x[low - 1] = a[low - 1];
    y[low - 1] = b[low - 1];
    for (size_t i = 0; i < high; i++) {
        x[i] = a[i] + a[low + i];
        y[i] = b[i] + b[low + i];
    }
    convolve(middle, x, a == b ? x : y, low);
    convolve(out, a, b, low);
    convolve(out + 2 * low, a + low, b + low, high);
    out[2 * low - 1] = middle[2 * low - 1] = 0;
    for (size_t i = 0; i < low; i++) {
        const total shared = out[low + i] - out[2 * low + i];
        const total top = 3 * low + i < 2 * n - 1 ? out[3 * low + i] : 0;
        out[low + i] = middle[i] + shared - out[i];
        out[2 * low + i] = middle[low + i] - shared - top;
    }
}

/* Adds the low digit of a sum to a word, and returns the rest for the next row. */
static inline total spill(int64_t *word, total sum) {
    *word += (int64_t)((pqiso_word)sum & ROW_MASK);
    return sum >> ROW_BITS;
}

/* The digits u < v give a_u b_u + a_v b_v - (a_u - a_v)(b_u - b_v) to the row u + v. So n digits
 * take n (n + 1) / 2 products of polynomials. A tile does so for n digits of a and n of b. */
PQISO_INLINE void add_tile(size_t n, const pqiso_field *f, int64_t *wide, const int64_t *a,
                           const int64_t *b, size_t from, size_t to) {
    const size_t k = f->degree, stride = f->modulus->stride, out_stride = wide_stride(f);
    total products[n * (n + 1) / 2][2 * k];
    int64_t x[n * (n - 1) / 2 + 1][k], y[n * (n - 1) / 2 + 1][k];
    for (size_t i = 0; i < k; i++) {
        PQISO_UNROLL(5)
        for (size_t v = 0; v < n; v++) {
            PQISO_UNROLL(5)
            for (size_t u = 0; u < v; u++) {
                x[PAIR(u, v)][i] = a[u * stride + i] - a[v * stride + i];
                y[PAIR(u, v)][i] = b[u * stride + i] - b[v * stride + i];
            }
        }
    }
    for (size_t u = 0; u < n; u++)
        convolve(products[u], a + u * stride, b + u * stride, k);
    for (size_t pair = 0; pair < n * (n - 1) / 2; pair++)
        convolve(products[n + pair], x[pair], a == b ? x[pair] : y[pair], k);
    for (size_t j = from; j < to; j++) {
        total diagonal = 0, sum = 0;
        PQISO_UNROLL(9)
        for (size_t row = 0; row < 2 * n - 1; row++) {
            sum += diagonal += row < n ? products[row][j] : -products[row - n][j];
            PQISO_UNROLL(5)
            for (size_t v = 0; v < n; v++)
                if (v <= row && row - v < v)
                    sum -= products[n + PAIR(row - v, v)][j];
            sum = spill(wide + row * out_stride + j, sum);
        }
        wide[2 * n * out_stride + j] += (int64_t)spill(wide + (2 * n - 1) * out_stride + j, sum);
    }
}

#define TILE(n)                                                                                    \
    case n:                                                                                        \
        add_tile(n, f, wide + (u + v) * wide_stride(f), x, y, from, to);                           \
        break;

static void add_product(const pqiso_field *f, int64_t *wide, const pqiso_word *a,
                        const pqiso_word *b, size_t from, size_t to) {
    const struct pqiso_modulus *m = f->modulus;
    for (size_t u = 0; u < m->digits; u += m->tile) {
        for (size_t v = 0; v < m->digits; v += m->tile) {
            const int64_t *x = (const int64_t *)a + ROW_BLOCK + u * m->stride;
            const int64_t *y = (const int64_t *)b + ROW_BLOCK + v * m->stride;
            switch (m->tile) { TILE(1) TILE(2) TILE(3) TILE(4) TILE(5) }
        }
    }
}

static void add_images(const pqiso_field *f, int64_t *wide, const pqiso_word *a) {
    const struct pqiso_modulus *m = f->modulus;
    const size_t k = f->degree, n = m->digits;
    total sums[m->stride];
    memset(sums, 0, sizeof sums);
    for (size_t row = 0; row <= 2 * n; row++) {
        for (size_t u = row < n ? 0 : row - n + 1; u <= row && u < n; u++) {
            const pqiso_word *x = a + ROW_BLOCK + u * m->stride;
            for (size_t j = 0; j < k; j += 4) { /* the padding makes up the last four */
                const pqiso_word *y = m->powers + ROW_BLOCK + (row - u) * m->stride + j;
                pqiso_wide four[4] = {0};
                for (size_t i = 0; i < k; i++, y += m->rows_words) {
                    PQISO_UNROLL(4)
                    for (size_t c = 0; c < 4; c++)
                        four[c] += (pqiso_wide)x[i] * y[c];
                }
                PQISO_UNROLL(4)
                for (size_t c = 0; c < 4; c++)
                    sums[j + c] += (total)four[c];
            }
        }
        for (size_t j = 0; j < k; j++)
            sums[j] = spill(wide + row * wide_stride(f) + j, sums[j]);
    }
}

/* Column by column, so that each product is one addition to a running sum. */
PQISO_INLINE void divide_by_radix(const struct pqiso_modulus *m, size_t n, block *t) {
    pqiso_word factors[n + 1];
    total sum = 0;
    PQISO_UNROLL(11)
    for (size_t row = 0; row <= 2 * n; row++) {
        sum += t[row];
        PQISO_UNROLL(5)
        for (size_t d = 1; d < n; d++)
            if (d <= row && row - d <= n)
                sum += (total)((pqiso_wide)factors[row - d] * m->p[d]);
        if (row <= n) {
            factors[row] = (pqiso_word)sum * m->inverse & ROW_MASK;
            sum += (total)((pqiso_wide)factors[row] * m->p[0]);
        }
        t[row] = (int64_t)((pqiso_word)sum & ROW_MASK);
        sum >>= ROW_BITS;
    }
}

#include "field/general/product.inc"

const pqiso_general_kernels pqiso_general_word_kernels = {mul, frobenius};
