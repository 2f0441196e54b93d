/* The powers (a^l Ba^8 : d^l Bd^8) of an Edwards codomain (thesis 5.1). Only the ratio matters, so
 * a digit -1 of l multiplies by (d : a). */
#include "isogeny/odd_parts.h"
#include "tuning.h"

/* The number plus - minus, with one bit for each digit. */
typedef struct {
    uint32_t plus, minus;
} digits;

static digits recode(uint32_t n, int power) {
    if (power == PQISO_ODD_BINARY || power == PQISO_ODD_DIV8)
        return (digits){n, 0};
    const uint32_t triple = n + (n >> 1), differing = triple ^ (n >> 1);
    return (digits){triple & differing, (n >> 1) & differing};
}

/* A width-w non-adjacent form, lowest digit first. */
typedef struct {
    int8_t digit[32];
    unsigned length, weight, largest;
} window_digits;

static window_digits recode_window(uint32_t n, unsigned window) {
    window_digits form = {{0}, 0, 0, 1};
    for (; n; n >>= 1) {
        const uint32_t low = n & 1 ? n & ((1u << window) - 1) : 0, negative = low >> (window - 1);
        const uint32_t size = negative ? (1u << window) - low : low;
        form.digit[form.length++] = (int8_t)(negative ? -(int)size : (int)size);
        form.weight += size != 0;
        form.largest = size > form.largest ? size : form.largest;
        n = negative ? n + size : n - size;
    }
    return form;
}

/* The table has the square of the base, so it also serves a leading 1 and the 0 after it. */
static int starts_from_square(const window_digits *form) {
    return form->largest > 1 && form->digit[form->length - 1] == 1 && form->length > 4;
}

static unsigned window_cost(uint32_t degree, unsigned window) {
    const window_digits form = recode_window(degree, window);
    const unsigned table = form.largest > 1 ? 1 + form.largest / 2 : 0;
    const unsigned squarings = form.length - 1 - (unsigned)starts_from_square(&form);
    return table + squarings + form.weight + (form.length < 4 ? 3 : 0);
}

static unsigned cheapest_window(uint32_t degree) {
    unsigned best = NARROWEST_ODD_WINDOW;
    for (unsigned window = best + 1; window <= WIDEST_ODD_WINDOW; window++)
        if (window_cost(degree, window) < window_cost(degree, best))
            best = window;
    return best;
}

/* Multiplications and squarings, for one half of the pair. */
static unsigned power_cost(uint32_t degree, int power) {
    if (power == PQISO_ODD_WNAF)
        return window_cost(degree, cheapest_window(degree));
    const int div8 = power >= PQISO_ODD_DIV8;
    const digits n = recode(div8 ? degree / 8 : degree, power);
    const unsigned tail = div8 && degree % 8 == 1 ? 4 : div8 ? 5 : 3;
    return n.plus ? word_bit_length_var(n.plus) + (unsigned)__builtin_popcount(n.plus | n.minus) -
                        1 + tail
                  : tail;
}

int pqiso_odd_cheapest_power(uint32_t degree) {
    int best = PQISO_ODD_BINARY;
    for (int power = best + 1; power < PQISO_ODD_POWERS; power++)
        if (power_cost(degree, power) < power_cost(degree, best))
            best = power;
    return best;
}

static void square_pair(const pqiso_field *f, size_t width, pqiso_word *pair) {
    for (size_t i = 0; i < width; i++)
        fe_sqr(f, FE_AT(f, pair, i), FE_AT(f, pair, i));
}

static void multiply_pair(const pqiso_field *f, size_t width, pqiso_word *pair,
                          const pqiso_word *by) {
    for (size_t i = 0; i < width; i++)
        fe_mul(f, FE_AT(f, pair, i), FE_AT(f, pair, i), FE_AT(f, by, i));
}

/* Goes on with a power through the lowest `count` digits. */
static void take_digits(const pqiso_field *f, size_t width, pqiso_word *pair,
                        const pqiso_word *bases, digits n, unsigned count) {
    while (count--) {
        square_pair(f, width, pair);
        if ((n.plus | n.minus) >> count & 1)
            multiply_pair(f, width, pair, FE_AT(f, bases, n.minus >> count & 1));
    }
}

static void raise_public(const pqiso_field *f, size_t width, pqiso_word *products,
                         const pqiso_word *bases, uint32_t degree, int power) {
    const int div8 = power >= PQISO_ODD_DIV8;
    const digits high = recode(div8 ? degree / 8 : degree, power);
    if (!div8)
        take_digits(f, width, products, bases, (digits){0, 0}, 3);
    if (high.plus) {
        POINT_LOCAL(f, pair);
        fe_copy_many(f, pair, bases, width);
        take_digits(f, width, pair, bases, high, word_bit_length_var(high.plus) - 1);
        multiply_pair(f, width, products, pair);
    }
    if (div8 && degree % 8 == 7) {
        multiply_pair(f, width, products, bases);
        take_digits(f, width, products, bases, (digits){0, 1}, 3);
    } else if (div8) {
        take_digits(f, width, products, bases, (digits){degree % 8, 0}, 3);
    }
}

/* Multiplies by a pair of the table, or by its two halves exchanged. */
static void multiply_signed(const pqiso_field *f, size_t width, pqiso_word *pair,
                            const pqiso_word *by, int negative) {
    FE_LOCAL(f, exchanged);
    if (negative && width == 1)
        fe_permute(f, exchanged, by, by, (const uint8_t[]){1, 0, 3, 2, 5, 4, 7, 6});
    for (size_t i = 0; i < width; i++)
        fe_mul(f, FE_AT(f, pair, i), FE_AT(f, pair, i),
               negative && width == 1 ? exchanged : FE_AT(f, by, i ^ (size_t)negative));
}

/* As in div8, the products join before the last three squarings. Not inlined, so that the other
 * powers do not carry its table on their stack. */
__attribute__((noinline)) static void raise_by_windows(const pqiso_field *f, size_t width,
                                                       pqiso_word *products,
                                                       const pqiso_word *bases, uint32_t degree) {
    const window_digits form = recode_window(degree, cheapest_window(degree));
    FE_LOCALS(f, table, (form.largest / 2 + 1) * width);
    FE_LOCALS(f, pair, width);
    fe_copy_many(f, table, bases, width);
    fe_copy_many(f, pair, bases, width);
    if (form.largest > 1)
        square_pair(f, width, pair);
    for (size_t k = 1; k <= form.largest / 2; k++) {
        fe_copy_many(f, FE_AT(f, table, k * width), pair, width);
        multiply_pair(f, width, FE_AT(f, table, k * width), FE_AT(f, table, (k - 1) * width));
    }
    unsigned left = form.length - 1;
    if (starts_from_square(&form))
        left--;
    else
        fe_copy_many(f, pair, FE_AT(f, table, (size_t)(form.digit[left] >> 1) * width), width);
    while (left--) {
        if (left == 2)
            multiply_pair(f, width, pair, products);
        square_pair(f, width, pair);
        const int digit = form.digit[left], size = digit < 0 ? -digit : digit;
        if (digit)
            multiply_signed(f, width, pair, FE_AT(f, table, (size_t)(size >> 1) * width),
                            digit < 0);
    }
    if (form.length < 4) {
        take_digits(f, width, products, bases, (digits){0, 0}, 3);
        multiply_pair(f, width, pair, products);
    }
    fe_copy_many(f, products, pair, width);
}

/* As div8, but with no zero digit: digit i of an odd l is +1 or -1 as bit i + 1 is set or not,
 * and the top digit is +1. */
static void raise_secret(const pqiso_field *f, size_t width, pqiso_word *products,
                         const pqiso_word *bases, const pqiso_odd_kernel *kernel) {
    POINT_LOCAL(f, pair);
    POINT_LOCAL(f, factor);
    fe_copy_many(f, pair, bases, width);
    for (unsigned digit = word_bit_length_var(kernel->shape.most | 8) - 1; digit--;) {
        if (digit == 2)
            multiply_pair(f, width, pair, products);
        pqiso_mask plus = 0;
        for (unsigned lane = 0; lane < f->lanes; lane++)
            plus |= (kernel->degree[lane] >> (digit + 1) & 1) << lane;
        for (size_t i = 0; i < width; i++)
            fe_select(f, FE_AT(f, factor, i), plus, FE_AT(f, bases, i), FE_AT(f, bases, i + 1));
        square_pair(f, width, pair);
        multiply_pair(f, width, pair, factor);
    }
    fe_copy_many(f, products, pair, width);
}

void pqiso_odd_raise(const pqiso_field *f, size_t width, pqiso_word *products,
                     const pqiso_word *bases, const pqiso_odd_kernel *kernel) {
    const pqiso_odd_shape *shape = &kernel->shape;
    if (shape->least == shape->most && shape->power == PQISO_ODD_WNAF)
        raise_by_windows(f, width, products, bases, shape->most);
    else if (shape->least == shape->most)
        raise_public(f, width, products, bases, shape->most, shape->power);
    else
        raise_secret(f, width, products, bases, kernel);
}
