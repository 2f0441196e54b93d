/* The engine for digits in doubles, where a register is two numbers: its even lanes and its odd.
 *
 * These digits are signed, and a sum can be reduced without a product. So this engine ignores the
 * biases and needs no spare bits. Every register is reduced, an operand's weight (see quads.h) is
 * counted from its terms, and an operand is reduced only if it is too heavy for its product. */
#include "packed/packed.h"
#include "support/cpu.h"

#if PQISO_QUADS
#include "field/quads/quads.h"

/* A sum of reduced numbers is as large as it is heavy, and quads_shrink limits the two together. */
enum { HEAVIEST_SUM = (QUAD_EXACT_WEIGHT - 1) / 2 };
enum { HEAVIEST_SQUARED = 2, HEAVIEST_PRODUCT_OF_FP2 = QUAD_PRODUCT_WEIGHT / 2 };

typedef struct {
    const quad_constants *k;
    size_t n;
    unsigned degree;
    quad *registers[PACKED_MAX_REGISTERS];
} context;

/* Its digits are those of a register, or else lie in its own room. */
typedef struct {
    const quad *digits;
    unsigned numbers, weight;
    quad room[2 * QUAD_MOST_DIGITS];
} operand;

/* What a term over Fp2 takes from one register: its elements in another order, with signs. */
typedef struct {
    const quad *source;
    quad_order order;
    quad signs;
} piece;

/* For each lane of that parity, 1 if the term is added there, -1 if it is subtracted, or else 0. */
QUAD_INLINE quad signs_of(const packed_term *t, int is_first, unsigned parity) {
#define ONES(m) {(m) & 1, (m) >> 1 & 1, (m) >> 2 & 1, (m) >> 3}
#define FOUR(m) ONES(m), ONES(m + 1), ONES(m + 2), ONES(m + 3)
    static const quad ones[16] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
    unsigned masks = (t->add | (unsigned)t->subtract << 8) >> parity & 0x5555;
    masks = (masks | masks >> 1) & 0x3333;
    masks = (masks | masks >> 2) & 0x0f0f;
    if (is_first)
        return q_splat(1);
    return ones[masks & 15] - ones[masks >> 8];
}

QUAD_INLINE quad with_piece(quad sum, piece x, size_t j) {
    return q_add_product(sum, q_permute(x.source[j], x.order), x.signs);
}

/* A `fresh` sum is overwritten. */
QUAD_INLINE void add_pieces(size_t n, quad *sum, int fresh, piece x, const piece *other) {
    const piece y = other ? *other : x;
    size_t j = 0;
    do {
        const quad re = with_piece(fresh ? q_splat(0) : sum[j], x, j);
        const quad im = with_piece(fresh ? q_splat(0) : sum[n + j], x, n + j);
        sum[j] = other ? with_piece(re, y, j) : re;
        sum[n + j] = other ? with_piece(im, y, n + j) : im;
    } while (++j < n);
}

QUAD_INLINE piece piece_of(const context *c, const packed_term *t, int is_first) {
    return (piece){c->registers[t->first], q_pair_order(t->from), signs_of(t, is_first, 0)};
}

/* Adds one term over Fp2, or two if each reads one register, and returns how many. A pair of lanes
 * gets the whole element that its even lane names. */
QUAD_INLINE unsigned add_terms_over_fp2(const context *c, quad *sum, const packed_term *t,
                                        unsigned left, int fresh) {
    piece x = piece_of(c, t, fresh), y;
    const int has_two = t->first != t->second;
    if (!has_two && (left == 1 || t[1].first != t[1].second)) {
        add_pieces(c->n, sum, fresh, x, NULL);
        return 1;
    }
    if (has_two) {
        y = (piece){c->registers[t->second], x.order, q_where_past_eight(x.order, x.signs)};
        x.signs -= y.signs;
    } else {
        y = piece_of(c, t + 1, 0);
    }
    add_pieces(c->n, sum, fresh, x, &y);
    return 2 - has_two;
}

/* Over Fp, a lane may come from either number of either register, so each is loaded alone. */
QUAD_INLINE unsigned add_term_over_fp(const context *c, quad *sum, const packed_term *t, int fresh,
                                      int half) {
    const size_t n = c->n;
    for (unsigned parity = 0; parity < 2u - half; parity++, sum += n) {
        const quad signs = half ? q_low_halves(signs_of(t, fresh, 0), signs_of(t, fresh, 1))
                                : signs_of(t, fresh, parity);
        const double *sources[4];
        PQISO_UNROLL(4) for (unsigned i = 0; i < 4; i++) {
            const unsigned from = t->from[half ? i % 2 * 2 + i / 2 : 2 * i + parity];
            const quad *source = c->registers[from < PQISO_LANES ? t->first : t->second];
            sources[i] = (const double *)(source + from % 2 * n) + from % PQISO_LANES / 2;
        }
        for (size_t j = 0; j < n; j++)
            sum[j] = q_add_product(fresh ? q_splat(0) : sum[j], q_of_four(sources, 4 * j), signs);
    }
    return 1;
}

QUAD_INLINE void shrink(const context *c, quad *out, const operand *x) {
    if (x->numbers == 1)
        quads_shrink(c->k, c->n, out, x->digits);
    else
        quads_shrink_two(c->k, c->n, out, x->digits, 0, NULL);
}

QUAD_TARGET static void lighten(const context *c, operand *x) {
    shrink(c, x->room, x);
    x->digits = x->room;
    x->weight = 1;
}

QUAD_INLINE unsigned add_terms(const context *c, operand *x, const packed_term *t, unsigned left,
                               int fresh) {
    if (c->degree == 2)
        return add_terms_over_fp2(c, x->room, t, left, fresh);
    return x->numbers == 1 ? add_term_over_fp(c, x->room, t, fresh, 1)
                           : add_term_over_fp(c, x->room, t, fresh, 0);
}

QUAD_TARGET static void sum_terms(const context *c, operand *x, const packed_term *terms,
                                  unsigned count) {
    unsigned done = x->weight = add_terms(c, x, terms, count, 1);
    while (done < count) {
        if (x->weight + 2 > HEAVIEST_SUM)
            lighten(c, x);
        const unsigned added = add_terms(c, x, terms + done, count - done, 0);
        x->weight += added;
        done += added;
    }
}

QUAD_INLINE quad hadamard(quad x) {
    const quad in_pairs = {1, -1, 1, -1}, in_halves = {1, 1, -1, -1};
    x = q_add_product(q_swap_pairs(x), x, in_pairs);
    return q_add_product(q_swap_halves(x), x, in_halves);
}

QUAD_TARGET static void transform(const context *c, operand *x, const packed_term *terms,
                                  unsigned count) {
    const size_t n = c->n;
    const quad *first = c->registers[terms[0].first], *last = c->registers[terms[count - 1].first];
    const quad sign = q_splat(count == 1 ? 0 : terms[1].subtract ? -1 : 1);
    x->weight = c->degree == 1 ? count * PQISO_LANES : PQISO_LANES / 2;
    for (size_t j = 0; c->degree == 2 && j < 2 * n; j++)
        x->room[j] = hadamard(first[j]);
    for (size_t j = 0; c->degree == 1 && j < n; j++) {
        const quad even = q_add_product(first[j], last[j], sign);
        const quad odd = q_add_product(first[n + j], last[n + j], sign);
        x->room[j] = hadamard(even + odd);
        x->room[n + j] = hadamard(even - odd);
    }
}

/* For `half` a step over Fp, it puts lanes 0, 2, 1 and 3 in one number. */
QUAD_INLINE void gather(const context *c, operand *x, const packed_term *terms, unsigned count,
                        int half) {
    x->digits = x->room;
    x->numbers = 2 - half;
    x->weight = 1;
    if (terms->second < PACKED_HADAMARD) {
        sum_terms(c, x, terms, count);
        return;
    }
    if (terms->second == PACKED_HADAMARD)
        transform(c, x, terms, count);
    else
        x->digits = c->registers[terms->first];
    for (size_t j = 0; half && j < c->n; j++)
        x->room[j] = q_low_halves(x->digits[j], x->digits[c->n + j]);
    x->digits = half ? x->room : x->digits;
}

/* Reduces the columns of such a number, and fills a register with its lanes, twice over. */
QUAD_INLINE void widen(const context *c, quad *target, quad *columns) {
    quads_reduce(c->k, target, columns);
    for (size_t j = 0, n = c->n; j < n; j++) {
        const quad x = target[j];
        target[j] = q_low_halves(x, x);
        target[n + j] = q_high_halves(x, x);
    }
}

/* A square has no `b`. */
QUAD_TARGET static void multiply_in_fp(const context *c, quad *target, const operand *a,
                                       const operand *b) {
    const int half = a->numbers == 1;
    const quad_constants *k = c->k;
    quad columns[2][QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    for (size_t i = 0; i < 2u - half; i++) {
        if (b)
            quads_product(k, columns[i], a->digits + i * c->n, b->digits + i * c->n);
        else
            k->kernels.square(k, columns[i], a->digits + i * c->n);
    }
    if (half) {
        widen(c, target, columns[0]);
        return;
    }
    quads_reduce_two(k, target, columns[0], target + c->n, columns[1]);
}

/* The two products of quads_fp2_sqr, side by side in one number. */
QUAD_TARGET static void square_two(const context *c, quad *target, const operand *a) {
    quad left[QUAD_MOST_DIGITS], right[QUAD_MOST_DIGITS], columns[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    size_t j = 0;
    do {
        const quad re = a->digits[j], im = a->digits[c->n + j];
        left[j] = q_low_halves(re + im, re + re);
        right[j] = q_low_halves(re - im, im);
    } while (++j < c->n);
    quads_product(c->k, columns, left, right);
    widen(c, target, columns);
}

/* Each operand has been gathered as its two elements, twice over. Their product
 * is (re, re) (re', im') + (im, im) (-im', re'). */
QUAD_TARGET static void multiply_two(const context *c, quad *target, const operand *a,
                                     const operand *b) {
    quad straight[QUAD_MOST_DIGITS], swapped[QUAD_MOST_DIGITS];
    quad columns[QUAD_COLUMNS(QUAD_MOST_DIGITS)];
    size_t j = 0;
    do {
        const quad real = b->digits[j], imaginary = b->digits[c->n + j];
        straight[j] = q_low_and_high(real, imaginary);
        swapped[j] = q_low_and_high(-imaginary, real);
    } while (++j < c->n);
    quads_product(c->k, columns, a->digits, straight);
    c->k->kernels.add_product(c->k, columns, a->digits + c->n, swapped, columns);
    widen(c, target, columns);
}

QUAD_TARGET static void square_four(const context *c, quad *target, const operand *a) {
    quads_fp2_sqr(c->k, c->n, c->n, target, a->digits);
}

QUAD_TARGET static void multiply_four(const context *c, quad *target, const operand *a,
                                      const operand *b) {
    quads_fp2_mul(c->k, c->n, c->n, target, a->digits, b->digits);
}

QUAD_INLINE void take_step(const context *c, const packed_step *step, const packed_term *terms) {
    const unsigned kind = packed_kind(step);
    const int half = (step->kind & PACKED_HALF) != 0;
    const int narrow = half && (kind == PACKED_SQUARE8 || kind == PACKED_MUL8);
    quad *target = c->registers[step->target];
    operand a, b;
    if (kind == PACKED_GATHER && c->degree == 2 && step->terms[0] == 1 &&
        terms->second < PACKED_HADAMARD) {
        add_terms_over_fp2(c, target, terms, 1, 1); /* each digit is read before it is written */
        return;
    }
    gather(c, &a, terms, step->terms[0], narrow);
    if (kind == PACKED_GATHER || kind == PACKED_REDUCE) {
        if (a.weight > 1)
            shrink(c, target, &a);
        else
            memmove(target, a.digits, 2 * c->n * sizeof *target);
    } else if (kind == PACKED_SQUARE4 || kind == PACKED_SQUARE8) {
        if (a.weight > HEAVIEST_SQUARED)
            lighten(c, &a);
        if (kind == PACKED_SQUARE8)
            multiply_in_fp(c, target, &a, NULL);
        else
            (half ? square_two : square_four)(c, target, &a);
    } else {
        const unsigned most = kind == PACKED_MUL8 ? QUAD_PRODUCT_WEIGHT : HEAVIEST_PRODUCT_OF_FP2;
        gather(c, &b, terms + step->terms[0], step->terms[1], narrow);
        while (a.weight * b.weight > most)
            lighten(c, a.weight > b.weight ? &a : &b);
        if (kind == PACKED_MUL8)
            multiply_in_fp(c, target, &a, &b);
        else
            (kind == PACKED_MUL2 ? multiply_two : multiply_four)(c, target, &a, &b);
    }
}

QUAD_TARGET static void run(const pqiso_field *f, unsigned degree, const packed_formula *formula,
                            pqiso_word *const out[], const pqiso_word *const in[]) {
    quad temporaries[PACKED_MAX_TEMPORARIES * 2 * f->digits];
    context c;
    c.k = quad_constants_of(f);
    c.n = f->digits;
    c.degree = degree;
    quad **next = c.registers;
    for (unsigned i = 0; i < formula->inputs + formula->outputs; i++)
        *next++ = i < formula->inputs ? (quad *)in[i] : (quad *)out[i - formula->inputs];
    for (unsigned i = 0; i < formula->temporaries; i++)
        *next++ = temporaries + 2 * i * c.n;

    const unsigned mode = quads_enter();
    const packed_term *terms = formula->terms;
    for (const packed_step *step = formula->steps, *end = step + formula->length; step < end;
         terms += step->terms[0] + step->terms[1], step++)
        take_step(&c, step, terms);
    quads_leave(mode);
}

static void run_over_fp(const pqiso_field *f, const packed_formula *formula,
                        pqiso_word *const out[], const pqiso_word *const in[]) {
    run(f, 1, formula, out, in);
}

static void run_over_fp2(const pqiso_field *f, const packed_formula *formula,
                         pqiso_word *const out[], const pqiso_word *const in[]) {
    run(f, 2, formula, out, in);
}

packed_engine pqiso_quads_packed(const pqiso_field *fp, unsigned degree) {
    return (packed_engine){degree == 1 ? run_over_fp : run_over_fp2, fe_copy, fp->is_zero};
}
#endif
