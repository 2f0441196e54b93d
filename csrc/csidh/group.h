/* A parameter set in native form, and what the files of this folder share. */
#pragma once

#include "csidh/api.h"
#include "isogeny/odd_lanes.h"
#include "support/shake.h"

enum { CSIDH_MAX_CHAIN_STEPS = 32 };

/* A prime and its addition chain: how many steps follow (1, 2, 3), and a bit for each, first step
 * lowest, which is set if the step keeps the larger of the first two. */
typedef struct {
    uint32_t value, chain_length, chain_steps;
} csidh_prime;

csidh_prime pqiso_csidh_with_chain(uint32_t prime);

typedef struct {
    uint32_t first, last; /* positions among the primes */
    uint32_t bound;
    pqiso_odd_shape shape, spread_shape;
} csidh_batch;

struct pqiso_csidh {
    const pqiso_field *f;
    size_t prime_count, batch_count, odd_cofactor_bits;
    csidh_prime *primes;
    csidh_batch *batches;
    uint32_t twos, simba_groups, simba_rounds;
    int one_point, dummy_free, test_both, derandomised;
    pqiso_word *wire_factor, *odd_cofactor;
};

/* How a computation uses its field. Either each lane has a key of its own, or one key is "spread":
 * every lane then holds the same values, and ladders and isogenies share their work among them. */
typedef struct {
    const pqiso_csidh *group;
    const pqiso_field *f;
    int spread;
    unsigned keys;
    pqiso_csidh_watch *watch;
} csidh_layout;

static inline csidh_layout csidh_layout_for(const pqiso_csidh *group, int one_key,
                                            pqiso_csidh_watch *watch) {
    const pqiso_field *f = group->f;
    return (csidh_layout){group, f, one_key && f->lanes > 1, one_key ? 1 : f->lanes, watch};
}

/* Whether half of the lanes cost half as much, so that a spread layout should leave none idle. */
static inline int csidh_is_on_quads(const pqiso_field *f) {
    return f->backend->digits == PQISO_QUAD_DIGITS;
}

static inline int csidh_stopped(const csidh_layout *layout) {
    return layout->watch && __atomic_load_n(&layout->watch->stopped, __ATOMIC_RELAXED);
}

static inline void csidh_advance(const csidh_layout *layout) {
    if (layout->watch)
        __atomic_fetch_add(&layout->watch->done, 1, __ATOMIC_RELAXED);
}

static inline int csidh_has_cofactor_four(const pqiso_csidh *group) {
    return group->twos == 2 && group->odd_cofactor_bits == 1;
}

/* Whether p is 7 mod 8 rather than 3 mod 8. A + 2 is then a square for every key, and A - 2 is not.
 */
static inline int csidh_two_is_square(const pqiso_csidh *group) {
    return group->twos > 2;
}

/* The mask of lanes for a mask of keys. */
static inline pqiso_mask csidh_lanes_of(const csidh_layout *layout, pqiso_mask keys) {
    return layout->spread ? (pqiso_mask)ct_spread(keys) & fe_all_lanes(layout->f) : keys;
}

/* One of the primes at positions first to last. Each key's choice is secret. */
typedef struct {
    uint32_t first, last, chosen[PQISO_LANES];
} csidh_factor;

static inline csidh_factor csidh_public_factor(size_t position) {
    csidh_factor factor = {.first = (uint32_t)position, .last = (uint32_t)position};
    for (unsigned key = 0; key < PQISO_LANES; key++)
        factor.chosen[key] = factor.first;
    return factor;
}

/* The prime that a key has chosen, read without a secret address. */
csidh_prime pqiso_csidh_chosen(const pqiso_csidh *group, const csidh_factor *factor, unsigned key);

/* The product of `count` factors, times the set's cofactor if that is asked for. */
typedef struct {
    const csidh_factor *factors;
    size_t count;
    int with_cofactor;
} csidh_scalar;

/* Replaces one or two consecutive points by generators of the groups that their multiples generate.
 * Z = 0 marks infinity, and X may then be 0 too. Only a point of order 2 can wrongly give that. */
void pqiso_csidh_multiply(const csidh_layout *layout, pqiso_word *points, size_t count,
                          const pqiso_word *curve, csidh_scalar scalar);

/* The same for two points with a scalar each, which leaves the cofactor out. */
void pqiso_csidh_multiply_apart(const csidh_layout *layout, pqiso_word *points,
                                const pqiso_word *curve, csidh_scalar first, csidh_scalar second);

/* Doubles two points of a spread layout many times. */
void pqiso_csidh_double_in_lanes(const csidh_layout *layout, pqiso_word *points,
                                 const pqiso_word *curve, size_t times);

/* Between a Montgomery curve and the curve whose formulas the model's points obey. */
void pqiso_csidh_change_model(const pqiso_field *f, pqiso_word *curve, int model, int back);

/* For each key, a uniform value below 2^(bits - 1), which is more than p / 2. */
void pqiso_csidh_random_element(const csidh_layout *layout, pqiso_word *out, pqiso_shake *random);

/* A random point of the curve, then one of its twist. */
void pqiso_csidh_elligator(const csidh_layout *layout, pqiso_word *points, const pqiso_word *curve,
                           pqiso_shake *random);

/* One constant-time action for each of the layout's keys. The first `count` have exponents. */
int pqiso_csidh_walk(const csidh_layout *layout, pqiso_word *curve, const int8_t *const *exponents,
                     unsigned count, const uint32_t *full_order, pqiso_shake *random,
                     const pqiso_csidh_options *options);

/* Whether the point (x : 1), which is stored, is on the curve and not its twist. */
int pqiso_csidh_point_at_var(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                             uint32_t x);

/* A random stream from 32 seed bytes, or from the operating system. Returns a status. */
int pqiso_csidh_seed(pqiso_shake *random, const uint8_t *seed, uint64_t stream);

static inline uint64_t csidh_random_word(pqiso_shake *random) {
    uint64_t word;
    pqiso_shake_squeeze(random, (uint8_t *)&word, sizeof word);
    return word;
}

/* number *= small, for a product that fits. */
static inline void csidh_scale(pqiso_word *number, size_t limbs, uint32_t small) {
    pqiso_wide carry = 0;
    for (size_t i = 0; i < limbs; i++, carry >>= 64)
        number[i] = (pqiso_word)(carry += (pqiso_wide)number[i] * small);
}
