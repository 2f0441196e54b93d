#pragma once

#include <stddef.h>
#include <stdint.h>

/* The back ends, slowest first, each lane back end after its one-lane partner. A striped partner
 * fills the lanes with the digits of one large value. */
enum {
    PQISO_IFMA_EMULATED_STRIPED,
    PQISO_IFMA_EMULATED,
    PQISO_PORTABLE,
    PQISO_ARM64,
    PQISO_ADX,
    PQISO_AVX2_SCALAR,
    PQISO_AVX2,
    PQISO_IFMA_STRIPED,
    PQISO_IFMA,
    PQISO_BACKENDS
};
enum { PQISO_MAX_BITS = 10240, PQISO_MAX_LANE_BITS = 4096, PQISO_MAX_QUAD_BITS = 1053 };
enum { PQISO_LANES = 8 };

/* How an element holds its values: see field/scalar.h, field/lanes and field/quads. */
enum { PQISO_LIMBS, PQISO_IFMA_DIGITS, PQISO_EMULATED_DIGITS, PQISO_QUAD_DIGITS };
enum { PQISO_FOR_USERS, PQISO_FOR_TESTS, PQISO_AS_PARTNER };

typedef struct {
    const char *name;
    int use;
    unsigned needs; /* features of the CPU */
    int digits;
    unsigned lanes;          /* values in an element */
    unsigned width;          /* values that one instruction multiplies */
    unsigned most_lane_bits; /* a larger prime gets the one-lane partner */
    int scalar;              /* the one-lane partner, or itself */
    int has_assembly;        /* one lane: whether to take assembly kernels if the CPU runs them */
    int stripes;             /* one lane: the digits in which it multiplies large values */
} pqiso_backend;

/* NULL if there is none. */
const pqiso_backend *pqiso_backend_numbered(int backend);

/* Whether this CPU runs it, and whether it is also faster here than those before it. */
int pqiso_backend_available(int backend);
int pqiso_backend_gains(int backend);

typedef struct pqiso_field pqiso_field;

/* Fp (degree 1), or Fp2 = Fp[i] (degree 2, for p = 3 mod 4). p is an odd prime in `limbs`
 * little-endian words. Lanes of integer digits keep at least `headroom` spare bits above p (0 for
 * the usual number). No other back end has a use for them.
 * Returns NULL for a bad argument or without memory. A field never changes once it is made. */
pqiso_field *pqiso_field_new(const uint64_t *p, size_t limbs, unsigned degree, int backend,
                             unsigned headroom);

/* Fp2 = Fp[t] with t^2 = d, for any odd prime. d is a non-square below p, in `limbs` words. The
 * executor cannot pack such a field. */
pqiso_field *pqiso_field_new_extension(const uint64_t *p, size_t limbs, const uint64_t *d,
                                       int backend, unsigned headroom);
void pqiso_field_free(pqiso_field *f);

unsigned pqiso_field_lanes(const pqiso_field *f);
unsigned pqiso_field_lanes_cost(const pqiso_field *f);
unsigned pqiso_field_digits(const pqiso_field *f);
unsigned pqiso_field_digit_bits(const pqiso_field *f);

/* What taking n-th roots in a field needs. It must not outlive the field. NULL for a bad n, or
 * without memory. */
enum { PQISO_MAX_ROOT_DEGREE = 65535 };
typedef struct pqiso_roots pqiso_roots;
pqiso_roots *pqiso_roots_new(const pqiso_field *f, unsigned n);
void pqiso_roots_free(pqiso_roots *roots);

/* Whether an encoded element has such a root. `out` gets one, and then a generator of the roots of
 * unity by which the others differ from it. */
int pqiso_roots_find_var(const pqiso_roots *roots, uint8_t *out, const uint8_t *a);

/* The same field, but counting. It must not outlive f. Powers count as the products they are made
 * of; an inversion on one lane counts as just one inversion. Reading the counts resets them. */
enum { PQISO_COUNT_MUL, PQISO_COUNT_SQR, PQISO_COUNT_ADD, PQISO_COUNT_INV, PQISO_COUNT_KINDS };
pqiso_field *pqiso_field_counting(const pqiso_field *f);
void pqiso_field_take_counts(const pqiso_field *f, uint64_t *counts);

/* For tests and calibration: one operation on plain values, one for each lane, `repeat` times. */
enum {
    PQISO_PROBE_ADD,
    PQISO_PROBE_SUB,
    PQISO_PROBE_MUL,
    PQISO_PROBE_SQR,
    PQISO_PROBE_LOOSE_MUL,   /* (a + b)(a - b) */
    PQISO_PROBE_LOOSE_SQR,   /* (a + b)^2 + (a - b)^2 */
    PQISO_PROBE_DOUBLED_MUL, /* (a + a)(b + b) */
    PQISO_PROBE_TRANSFORMS,  /* a - 2b, by a Hadamard transform of each size */
    PQISO_PROBE_INV,
    PQISO_PROBE_SQRT,     /* zero where there is none */
    PQISO_PROBE_IS_SQUARE /* one or zero */
};
void pqiso_field_probe(const pqiso_field *f, int operation, uint64_t *out, const uint64_t *a,
                       const uint64_t *b, size_t repeat);
