/* Private keys: deriving them from seeds, the key space's test, and nibbles. All in constant time.
 */
#include "csidh/group.h"

/* floor(limit x / 2^256) for the next 32 bytes x. With a limit of at most 2^63, that is within
 * 2^-193 of uniform; and unlike rejection, it takes the same time for every seed. */
static uint64_t random_below(pqiso_shake *random, uint64_t limit) {
    uint64_t high = 0;
    for (int word = 0; word < 4; word++)
        high = (uint64_t)(((pqiso_wide)csidh_random_word(random) * limit + high) >> 64);
    return high;
}

/* ways[n * (bound + 1) + r] = the vectors of n integers whose absolute values add up to at most r:
 * the Delannoy numbers. */
static void count_vectors(uint64_t *ways, size_t size, size_t bound) {
    const size_t row = bound + 1;
    for (size_t at = 0; at < (size + 1) * row; at++)
        ways[at] =
            at < row || at % row == 0 ? 1 : ways[at - 1] + ways[at - row] + ways[at - row - 1];
}

/* The vector with a given rank. Each entry is found by a scan over what it may leave of the bound,
 * so that no address depends on the rank. */
static void unrank(int8_t *exponents, const uint64_t *ways, size_t size, size_t bound,
                   uint64_t rank) {
    for (uint64_t left = bound; size--;) {
        uint64_t searching = UINT64_MAX, exponent = 0, next = 0;
        for (uint64_t option = 0; option < 2 * (bound + 1); option++) {
            const uint64_t rest = ct_barrier(option / 2), negative = option % 2;
            const uint64_t possible = searching & ct_spread(ct_less(rest + negative, left + 1));
            const uint64_t weight = possible & ways[size * (bound + 1) + option / 2];
            const uint64_t found = ct_spread(ct_less(rank, weight));
            exponent |= found & (negative ? rest - left : left - rest);
            next |= found & rest;
            rank -= ~found & weight;
            searching &= ~found;
        }
        exponents[size] = (int8_t)(uint8_t)exponent;
        left = next;
    }
}

/* Not inlined, so that the caller can burn its frame. */
__attribute__((noinline)) static int derive(const pqiso_csidh *group, int8_t *exponents,
                                            const uint8_t *label, size_t label_size,
                                            const uint8_t *seed, size_t seed_size) {
    pqiso_shake random = {0};
    pqiso_shake_absorb(&random, label, label_size);
    pqiso_shake_absorb(&random, seed, seed_size);
    int status = PQISO_OK;
    for (size_t b = 0; status == PQISO_OK && b < group->batch_count; b++) {
        const csidh_batch *batch = &group->batches[b];
        const size_t size = batch->last - batch->first + 1, bound = batch->bound;
        if (group->one_point || group->dummy_free) {
            const uint64_t rank = random_below(&random, bound + 1);
            exponents[batch->first] = (int8_t)(uint8_t)(group->one_point ? rank : 2 * rank - bound);
            continue;
        }
        const size_t entries = (size + 1) * (bound + 1);
        uint64_t *ways = pqiso_alloc(entries, sizeof *ways);
        if (ways) {
            count_vectors(ways, size, bound);
            unrank(exponents + batch->first, ways, size, bound,
                   random_below(&random, ways[entries - 1]));
        }
        status = ways ? PQISO_OK : PQISO_NO_MEMORY;
        pqiso_free(ways);
    }
    return status;
}

int pqiso_csidh_derive(const pqiso_csidh *group, int8_t *exponents, const uint8_t *label,
                       size_t label_size, const uint8_t *seed, size_t seed_size) {
    const int status = derive(group, exponents, label, label_size, seed, seed_size);
    pqiso_burn_stack(4096);
    return status;
}

int pqiso_csidh_in_key_space(const pqiso_csidh *group, const int8_t *exponents) {
    uint64_t outside = 0;
    for (size_t b = 0; b < group->batch_count; b++) {
        const csidh_batch *batch = &group->batches[b];
        uint64_t total = 0, signs = 0;
        for (size_t i = batch->first; i <= batch->last; i++) {
            const uint64_t e = (uint64_t)(int64_t)exponents[i], negative = ct_spread(e >> 63);
            total += (e ^ negative) - negative;
            signs |= negative;
        }
        outside |= ct_less(batch->bound, total);
        outside |= group->one_point ? signs & 1 : 0;
        outside |= group->dummy_free ? (total ^ batch->bound) & 1 : 0;
    }
    /* Safe: it is 0 for every key that is kept. */
    PQISO_DECLASSIFY(&outside, sizeof outside);
    return !outside;
}

/* The even positions are in the high nibbles. */
void pqiso_csidh_encode_nibbles(uint8_t *out, const int8_t *exponents, size_t count) {
    memset(out, 0, (count + 1) / 2);
    for (size_t i = 0; i < count; i++)
        out[i / 2] |= (uint8_t)((exponents[i] & 15) << (i % 2 ? 0 : 4));
}

void pqiso_csidh_decode_nibbles(int8_t *exponents, const uint8_t *in, size_t count) {
    for (size_t i = 0; i < count; i++)
        exponents[i] = (int8_t)(((in[i / 2] >> (i % 2 ? 0 : 4) & 15) ^ 8) - 8);
}
