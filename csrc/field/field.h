/* The one field interface. Code above it never looks inside an element.
 *
 * An element is f->words words, aligned to 64 bytes on a lane back end (FE_LOCAL and pqiso_alloc
 * see to that). It holds f->lanes independent values; a mask has one bit for each. An element of
 * Fp2 is two of f->base: the real part, then the imaginary. All-zero words are the value zero.
 *
 * Elements are "reduced", and valid everywhere, unless they come from fe_add_loose or fe_sub_loose.
 * Those are "loose": cheaper, and valid only as factors of fe_mul and fe_sqr (or to be copied,
 * selected, swapped and permuted on the way there). A value has several reduced forms, so compare
 * with pqiso_fe_equal. Outputs may be the same as inputs. Everything here takes time independent of
 * the values and masks, except where its name ends in _var, and except in a field with a `modulus`,
 * which is for public values only. */
#pragma once

#include <stdatomic.h>
#include <string.h>

#include "field/api.h"
#include "support/words.h"

typedef unsigned pqiso_mask;

typedef void pqiso_unary(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);
typedef void pqiso_binary(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                          const pqiso_word *b);

/* The Hadamard transform of 4 or 16 elements: out[r] is the sum of all in[i], of which those are
 * negated whose i shares an odd number of bits with r. Any output may be any input. */
enum { PQISO_SMALLEST_TRANSFORM = 4, PQISO_LARGEST_TRANSFORM = 16 };
typedef void pqiso_transform(const pqiso_field *f, pqiso_word *const out[],
                             const pqiso_word *const in[], unsigned size, int loose);

struct pqiso_field {
    const pqiso_word *constants; /* the back end's own; first, because assembly reads it */
    pqiso_binary *mul, *add, *sub, *add_loose, *sub_loose;
    pqiso_unary *sqr;
    pqiso_transform *hadamard; /* or NULL, where ordinary sums do as well */
    void (*select)(const pqiso_field *f, pqiso_word *out, pqiso_mask mask, const pqiso_word *a,
                   const pqiso_word *b);
    void (*swap)(const pqiso_field *f, pqiso_word *a, pqiso_word *b, pqiso_mask mask);
    void (*permute)(const pqiso_field *f, pqiso_word *out, const pqiso_word *a, const pqiso_word *b,
                    const uint8_t from[PQISO_LANES]);
    pqiso_mask (*is_zero)(const pqiso_field *f, const pqiso_word *a);
    void (*from_plain)(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                       size_t stride);
    void (*to_plain)(const pqiso_field *f, pqiso_word *plain, size_t stride, const pqiso_word *a);

    const pqiso_backend *backend;
    unsigned lanes_cost; /* about how long an operation takes, in percent of one on `scalar` */
    unsigned degree, lanes, bits, digit_bits;
    size_t words;               /* of an element */
    size_t limbs;               /* 64-bit words of p, and of each plain coordinate */
    size_t bytes;               /* of each encoded coordinate */
    size_t digits, zero_digits; /* of `digit_bits` bits: of an Fp element; low zeros of p + 1 */
    const pqiso_word *p;        /* plain */
    unsigned least_transform;   /* below this size, sums are quicker than `hadamard` */
    pqiso_word top_reciprocal;  /* of p, for Hadamard transforms: see hadamard.h */
    const pqiso_word *zero, *one, *half;
    const pqiso_word *non_residue; /* t^2, an element of `base`; NULL for i^2 = -1, and in Fp */
    int small_non_residue;         /* the same as an integer, if sums multiply by it; else 0 */
    const struct pqiso_modulus *modulus; /* set on the fields of general/general.h only */
    const pqiso_field *base;             /* Fp with the same lanes; itself at degree 1 */
    const pqiso_field *scalar; /* the same field with one lane; itself on a scalar back end */

    const pqiso_field *counted; /* set on a counting field only */
    atomic_uint_fast64_t *counts;
};

/* FE_LOCAL(f, name) declares an element on the stack, and FE_LOCALS `count` in a row. An element
 * takes up to 18 KiB, so anything more than a formula's temporaries belongs in pqiso_alloc. */
#define FE_LOCALS(f, name, count) _Alignas(64) pqiso_word name[(count) * (f)->words]
#define FE_LOCAL(f, name) FE_LOCALS(f, name, 1)
#define FE_AT(f, array, index) ((array) + (size_t)(index) * (f)->words)

static inline void fe_mul(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                          const pqiso_word *b) {
    f->mul(f, out, a, b);
}

static inline void fe_sqr(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    f->sqr(f, out, a);
}

static inline void fe_add(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                          const pqiso_word *b) {
    f->add(f, out, a, b);
}

static inline void fe_sub(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                          const pqiso_word *b) {
    f->sub(f, out, a, b);
}

static inline void fe_add_loose(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                                const pqiso_word *b) {
    f->add_loose(f, out, a, b);
}

static inline void fe_sub_loose(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                                const pqiso_word *b) {
    f->sub_loose(f, out, a, b);
}

static inline void fe_neg(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    f->sub(f, out, f->zero, a);
}

pqiso_transform pqiso_fe_hadamard_by_sums; /* for the largest size */

/* With `loose`, the results may be loose. */
static inline void fe_hadamard(const pqiso_field *f, pqiso_word *const out[],
                               const pqiso_word *const in[], unsigned size, int loose) {
    if (f->hadamard && size >= f->least_transform && !f->counted) {
        f->hadamard(f, out, in, size, loose && f->add_loose != f->add);
    } else if (size == PQISO_LARGEST_TRANSFORM) {
        pqiso_fe_hadamard_by_sums(f, out, in, size, loose);
    } else {
        FE_LOCALS(f, t, PQISO_SMALLEST_TRANSFORM);
        fe_add(f, t, in[0], in[1]);
        fe_sub(f, FE_AT(f, t, 1), in[0], in[1]);
        fe_add(f, FE_AT(f, t, 2), in[2], in[3]);
        fe_sub(f, FE_AT(f, t, 3), in[2], in[3]);
        (loose ? f->add_loose : f->add)(f, out[0], t, FE_AT(f, t, 2));
        (loose ? f->add_loose : f->add)(f, out[1], FE_AT(f, t, 1), FE_AT(f, t, 3));
        (loose ? f->sub_loose : f->sub)(f, out[2], t, FE_AT(f, t, 2));
        (loose ? f->sub_loose : f->sub)(f, out[3], FE_AT(f, t, 1), FE_AT(f, t, 3));
    }
}

/* Copies `count` consecutive elements. */
static inline void fe_copy_many(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                                size_t count) {
    memmove(out, a, count * f->words * sizeof *a);
}

static inline void fe_copy(const pqiso_field *f, pqiso_word *out, const pqiso_word *a) {
    fe_copy_many(f, out, a, 1);
}

static inline pqiso_mask fe_all_lanes(const pqiso_field *f) {
    return (1u << f->lanes) - 1;
}

static inline int fe_is_fp2(const pqiso_field *f) {
    return f->degree == 2 && !f->modulus;
}

/* Whether that many items go faster side by side in the lanes than one by one on f->scalar. */
static inline int fe_lanes_pay(const pqiso_field *f, size_t count) {
    return (count + PQISO_LANES - 1) / PQISO_LANES * f->lanes_cost < 100 * count && f->lanes > 1;
}

/* out = mask ? a : b, in each lane. */
static inline void fe_select(const pqiso_field *f, pqiso_word *out, pqiso_mask mask,
                             const pqiso_word *a, const pqiso_word *b) {
    f->select(f, out, mask, a, b);
}

/* Exchanges a and b in the lanes of the mask. */
static inline void fe_swap(const pqiso_field *f, pqiso_word *a, pqiso_word *b, pqiso_mask mask) {
    f->swap(f, a, b, mask);
}

/* Lane back ends only: lane i of out is lane from[i] of a, or lane from[i] - 8 of b. */
static inline void fe_permute(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                              const pqiso_word *b, const uint8_t from[PQISO_LANES]) {
    f->permute(f, out, a, b, from);
}

static inline pqiso_mask fe_is_zero(const pqiso_field *f, const pqiso_word *a) {
    return f->is_zero(f, a);
}

/* A plain value is f->degree coordinates of f->limbs words each. Lane i uses the one at
 * plain + i * stride, so a stride of 0 imports one value into every lane. Imported coordinates
 * must be below 2^f->bits; exported ones are below p. */
static inline void fe_import(const pqiso_field *f, pqiso_word *out, const pqiso_word *plain,
                             size_t stride) {
    f->from_plain(f, out, plain, stride);
}

static inline void fe_export(const pqiso_field *f, pqiso_word *plain, size_t stride,
                             const pqiso_word *a) {
    f->to_plain(f, plain, stride, a);
}

/* The same with f->bytes little-endian bytes a coordinate, for the first `count` lanes, `stride`
 * bytes apart; decoding fills the other lanes like the first. Decoding returns the lanes whose
 * coordinates are below p, and gives the others some valid element. */
pqiso_mask pqiso_fe_decode(const pqiso_field *f, pqiso_word *out, const uint8_t *bytes,
                           size_t stride, unsigned count);
void pqiso_fe_encode(const pqiso_field *f, uint8_t *bytes, size_t stride, unsigned count,
                     const pqiso_word *a);

/* Moves a value that is the same in every lane to another form of the field, such as f->scalar. */
void pqiso_fe_convert(const pqiso_field *to, pqiso_word *out, const pqiso_field *from,
                      const pqiso_word *a);

/* out = value, which is public, in every lane. */
void pqiso_fe_set(const pqiso_field *f, pqiso_word *out, int64_t value);

pqiso_mask pqiso_fe_equal(const pqiso_field *f, const pqiso_word *a, const pqiso_word *b);

/* Fp2 only: re^2 - t^2 im^2, an element of f->base. */
void pqiso_fe_norm(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* The inverse of zero is zero. */
void pqiso_fe_invert(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* Inverts `count` consecutive elements in place with one inversion; zeros stay zero and harm no
 * others. `scratch` holds `count` elements. */
void pqiso_fe_invert_many(const pqiso_field *f, pqiso_word *elements, size_t count,
                          pqiso_word *scratch);

/* The time depends on the exponent, which must be public, but not on a. */
void pqiso_fe_pow(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                  const pqiso_word *exponent, size_t exponent_limbs);

/* a^floor(p / 4). */
void pqiso_fe_pow_quarter_p(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* Fp only: those of the first `lanes` lanes that hold a non-square. It takes no power, and so only
 * a few microseconds at 512 bits. */
pqiso_mask pqiso_fe_non_squares(const pqiso_field *f, const pqiso_word *a, unsigned lanes);

/* The lanes that hold a square, zero included. */
pqiso_mask pqiso_fe_is_square(const pqiso_field *f, const pqiso_word *a);

/* Either square root; returns the lanes that have one. Variable-time only for p = 1 mod 4. */
pqiso_mask pqiso_fe_sqrt_var(const pqiso_field *f, pqiso_word *out, const pqiso_word *a);

/* Wipes the stack that formulas over f may have used below the caller. */
static inline void fe_burn_stack(const pqiso_field *f) {
    pqiso_burn_stack((f->lanes > 1 ? 16384 : 4096) + 48 * f->words * sizeof(pqiso_word));
}
