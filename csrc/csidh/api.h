#pragma once

#include "field/api.h"

/* A parameter set, with p = 2^twos * odd_cofactor * (the product of the primes) - 1. A batch is a
 * run of primes whose exponents' absolute values add up to at most its bound; only CTIDH has
 * batches of several. */
typedef struct {
    size_t prime_count, batch_count;
    const uint32_t *primes;               /* ascending, below 2^16 */
    const uint32_t *batch_sizes, *bounds; /* at most 127, and at most 2^63 keys a batch */
    uint32_t twos;                        /* at least 2 */
    const uint64_t *odd_cofactor;         /* in as many words as p */
    uint32_t simba_groups, simba_rounds;
    int one_point;    /* exponents are not negative */
    int dummy_free;   /* exponents have the parity of their bounds, and no step is a dummy */
    int test_both;    /* a step waits until both the curve and its twist have a kernel point */
    int derandomised; /* bounds are at most 1, and actions start from points of full order */
    const uint64_t *wire_factor; /* results are A times this, in plain words */
} pqiso_csidh_description;

typedef struct pqiso_csidh pqiso_csidh;

/* Copies the description. The field, of degree 1, must outlive the result, which never changes.
 * Returns NULL without memory. */
pqiso_csidh *pqiso_csidh_new(const pqiso_field *f, const pqiso_csidh_description *description);
void pqiso_csidh_free(pqiso_csidh *group);

/* For the planner: what it costs, in each batch, to multiply the torsion points by its prime and to
 * push them through its isogeny. `spread` is for one action spread over the lanes. */
void pqiso_csidh_costs(const pqiso_csidh *group, int spread, double *multiply, double *evaluate);

/* How many additions follow the doubling in the chain that multiplies by this odd prime. */
unsigned pqiso_csidh_chain_additions(uint32_t prime);

/* Exponents are one signed byte a prime. These four take constant time. A key is derived from the
 * SHAKE256 of a public label and a seed, as docs/csidh.md specifies; that returns a status. */
int pqiso_csidh_derive(const pqiso_csidh *group, int8_t *exponents, const uint8_t *label,
                       size_t label_size, const uint8_t *seed, size_t seed_size);
int pqiso_csidh_in_key_space(const pqiso_csidh *group, const int8_t *exponents);
void pqiso_csidh_encode_nibbles(uint8_t *out, const int8_t *exponents, size_t count);
void pqiso_csidh_decode_nibbles(int8_t *exponents, const uint8_t *in, size_t count);

/* Lets another thread follow a long call, and end it early. The results of a call that was stopped
 * mean nothing. Every function that takes a watch also takes NULL. */
typedef struct pqiso_csidh_watch {
    size_t done, stopped;
} pqiso_csidh_watch;

/* The isogenies taken so far, or the curves searched. */
size_t pqiso_csidh_progress(const pqiso_csidh_watch *watch);
void pqiso_csidh_stop(pqiso_csidh_watch *watch);

enum {
    PQISO_CSIDH_MONTGOMERY,
    PQISO_CSIDH_HYBRID,
    PQISO_CSIDH_EDWARDS_W,       /* w = d x^2 y^2 */
    PQISO_CSIDH_EDWARDS_W_RATIO, /* w = x^2 / y^2 */
    PQISO_CSIDH_SPREAD           /* for pqiso_csidh_probe_isogeny only */
};

/* A strategy has a rank for the boundary before each batch: a run of batches splits where the rank
 * is least. Any ranks give the same result. The first batch_count are for SIMBA's groups, where
 * batch i follows batch i - simba_groups; as many again are for the merged rounds. */
typedef struct {
    const uint16_t *strategy, *spread_strategy;
    const uint32_t *full_order; /* if derandomised: two values a key, from the function below */
    int model;                  /* PQISO_CSIDH_HYBRID or PQISO_CSIDH_EDWARDS_W */
    int hashed;                 /* give SHAKE256 of each result */
    unsigned threads;
    const uint8_t *seed; /* to count operations: 32 bytes in place of the operating system's */
} pqiso_csidh_options;

/* `count` constant-time actions. The curves are plain coefficients, which must be valid keys, and
 * the exponents must be in the key space. Each result has 8 bytes for a word of p. Returns a
 * status; whatever the input, the number of rounds is bounded. */
int pqiso_csidh_act(const pqiso_csidh *group, uint8_t *out, const uint64_t *curves,
                    const int8_t *const *exponents, size_t count,
                    const pqiso_csidh_options *options, pqiso_csidh_watch *watch);

/* A supersingular curve is on the floor of its volcano of 2-isogenies if (0, 0) is its only
 * rational point of order 2. Only those are valid keys. */
enum { PQISO_CSIDH_ORDINARY, PQISO_CSIDH_FLOOR, PQISO_CSIDH_SURFACE };

/* Which of those a curve is, or a negative status. It must not be singular. With the cofactor 4
 * and below 500 bits that is proved; else an ordinary curve passes with probability under 2^-240.
 */
int pqiso_csidh_classify_var(const pqiso_csidh *group, const uint64_t *curve,
                             pqiso_csidh_watch *watch);

/* For each of `count` valid curves, the least x-coordinates of points whose order every prime
 * divides: on the curve that the options' model computes with, and on its twist. Returns a status.
 */
int pqiso_csidh_full_order_var(const pqiso_csidh *group, uint32_t *xs, const uint64_t *curves,
                               size_t count, const pqiso_csidh_options *options,
                               pqiso_csidh_watch *watch);

/* The action of any exponents on a plain coefficient, in place. Returns a status. */
int pqiso_csidh_act_var(const pqiso_csidh *group, uint64_t *curve, const int32_t *exponents,
                        int model, pqiso_csidh_watch *watch);

/* For tests and calibration: one isogeny of isogeny/odd.h over any field, `repeat` times. */
typedef struct {
    int model, baby, power; /* -1 for the cheapest */
    uint32_t degree;
    const uint32_t *degrees; /* that the shape allows */
    size_t degree_count, point_count, repeat;
} pqiso_csidh_probe;

/* `pairs` holds plain coordinates: the curve, the points and the kernel's generator. The curve and
 * the points are replaced by their images. Returns the number of baby steps, or a status. */
int pqiso_csidh_probe_isogeny(const pqiso_field *f, uint64_t *pairs,
                              const pqiso_csidh_probe *probe);
