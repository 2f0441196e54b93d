/* Multiplying points by products of the small primes: by addition chains, as in
 * chains.multiply, or by lane-packed ladders. The time depends only on the factors' ranges. */
#include "csidh/quads.h"
#include "curve/two_ladders.h"
#include "support/cpu.h"
#include "tuning.h"

csidh_prime pqiso_csidh_chosen(const pqiso_csidh *group, const csidh_factor *factor, unsigned key) {
    csidh_prime chosen = {0, 0, 0};
    for (uint32_t i = factor->first; i <= factor->last; i++) {
        const uint32_t match = (uint32_t)ct_spread(ct_is_zero(i ^ factor->chosen[key]));
        chosen.value |= match & group->primes[i].value;
        chosen.chain_length |= match & group->primes[i].chain_length;
        chosen.chain_steps |= match & group->primes[i].chain_steps;
    }
    return chosen;
}

void pqiso_csidh_pad_chains(const csidh_layout *layout, csidh_chains *chain,
                            const csidh_factor *factor) {
    const csidh_prime *primes = layout->group->primes;
    chain->shortest = chain->always = UINT32_MAX;
    chain->longest = chain->ever = 0;
    for (uint32_t i = factor->first; i <= factor->last; i++) {
        const uint32_t length = primes[i].chain_length;
        chain->shortest = length < chain->shortest ? length : chain->shortest;
        chain->longest = length > chain->longest ? length : chain->longest;
        chain->always &= primes[i].chain_steps | UINT32_MAX << length;
        chain->ever |= primes[i].chain_steps;
    }
    for (uint32_t step = 0; step < chain->longest; step++)
        chain->keep_larger[step] = chain->running[step] = 0;
    for (unsigned key = 0; factor->first != factor->last && key < layout->keys; key++) {
        const csidh_prime chosen = pqiso_csidh_chosen(layout->group, factor, key);
        for (uint32_t step = 0; step < chain->longest; step++) {
            chain->keep_larger[step] |= (chosen.chain_steps >> step & 1) << key;
            chain->running[step] |= (pqiso_mask)ct_less(ct_barrier(step), chosen.chain_length)
                                    << key;
        }
    }
}

static void run_chain(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                      const csidh_chains *chain) {
    /* Three links of the chain, each a point followed by its sums. */
    FE_LOCALS(f, links, 12);
    POINT_LOCAL(f, result);
    pqiso_word *kept = links, *dropped = FE_AT(f, links, 4), *total = FE_AT(f, links, 8);
    point_copy(f, kept, point);
    point_sums(f, POINT_AT(f, kept, 1), point);
    pqiso_xdbl_sums(f, dropped, POINT_AT(f, kept, 1), curve);
    point_sums(f, POINT_AT(f, dropped, 1), dropped);
    pqiso_xadd_sums(f, total, POINT_AT(f, dropped, 1), POINT_AT(f, kept, 1), point);
    for (uint32_t step = 0; step < chain->longest; step++) {
        if (step == chain->shortest)
            point_copy(f, result, total);
        if (chain->always >> step & 1) {
            pqiso_word *larger = dropped;
            dropped = kept;
            kept = larger;
        } else if (chain->ever >> step & 1) {
            for (size_t i = 0; i < 4; i++)
                fe_swap(f, FE_AT(f, kept, i), FE_AT(f, dropped, i), chain->keep_larger[step]);
        }
        pqiso_word *next = dropped, *sums = POINT_AT(f, total, 1);
        point_sums(f, sums, total);
        pqiso_xadd_sums(f, next, sums, POINT_AT(f, kept, 1), dropped);
        dropped = total;
        total = next;
        if (step >= chain->shortest)
            point_select(f, result, chain->running[step], total, result);
    }
    /* A difference of infinity or (0, 0) leaves (0 : 0). The point's order then divides twice a
     * number below the prime, so the point generates the same group as its multiple. */
    const pqiso_word *multiple = chain->shortest < chain->longest ? result : total;
    const pqiso_mask broken = fe_is_zero(f, multiple) & fe_is_zero(f, SECOND(f, multiple));
    point_select(f, point, broken, point, multiple);
}

static void clear_cofactor(const csidh_layout *layout, pqiso_word *point, const pqiso_word *curve) {
    const pqiso_csidh *group = layout->group;
    for (size_t i = 0; i < group->twos && !csidh_stopped(layout); i++)
        pqiso_xdbl(layout->f, point, point, curve);
    if (group->odd_cofactor_bits > 1)
        pqiso_ladder(layout->f, point, point, curve, group->odd_cofactor, 0,
                     group->odd_cofactor_bits);
}

static void multiply_by_chains(const csidh_layout *layout, pqiso_word *points, size_t count,
                               const pqiso_word *curve, csidh_scalar scalar) {
    const pqiso_field *f = layout->f;
    csidh_chains chain;
    for (size_t i = 0; scalar.with_cofactor && i < count; i++)
        clear_cofactor(layout, POINT_AT(f, points, i), curve);
    for (size_t k = 0; k < scalar.count && !csidh_stopped(layout); k++) {
        pqiso_csidh_pad_chains(layout, &chain, &scalar.factors[k]);
        for (size_t i = 0; i < count; i++)
            run_chain(f, POINT_AT(f, points, i), curve, &chain);
    }
}

/* Multiplies a scalar out, with 2^twos in place of the cofactor's power of two, and returns a
 * public bound on its bits. It is at most p + 1. */
static size_t multiply_out(const csidh_layout *layout, pqiso_word *number, csidh_scalar scalar,
                           size_t twos) {
    const size_t limbs = layout->f->limbs;
    pqiso_word largest[limbs];
    for (size_t i = 0; i < limbs; i++)
        number[i] = scalar.with_cofactor ? layout->group->odd_cofactor[i] : i == 0;
    for (size_t shift; twos; twos -= shift)
        csidh_scale(number, limbs, 1u << (shift = twos < 31 ? twos : 31));
    memcpy(largest, number, sizeof largest);
    for (const csidh_factor *at = scalar.factors; at < scalar.factors + scalar.count; at++) {
        csidh_scale(number, limbs, pqiso_csidh_chosen(layout->group, at, 0).value);
        csidh_scale(largest, limbs, layout->group->primes[at->last].value);
    }
    return words_bit_length_var(largest, limbs);
}

/* Returns whether the back end multiplies four lanes at a time, and so has done the work. */
static int multiply_on_quads(const csidh_layout *layout, pqiso_word *points, size_t count,
                             const pqiso_word *curve, csidh_scalar scalar) {
#if PQISO_QUADS
    const pqiso_field *f = layout->f;
    if (!csidh_is_on_quads(f))
        return 0;
    csidh_scalar rest = scalar;
    size_t twos = scalar.with_cofactor ? layout->group->twos : 0;
    if (count == 2) {
        pqiso_csidh_chains_on_quads(layout, points, curve, scalar);
        rest.count = twos = 0;
    }
    pqiso_word number[f->limbs];
    const size_t bits = multiply_out(layout, number, rest, twos);
    for (size_t i = 0; bits > 1 && i < count && !csidh_stopped(layout); i++)
        pqiso_csidh_ladder_on_quads(f, POINT_AT(f, points, i), curve, number, bits);
    return 1;
#else
    (void)layout, (void)points, (void)count, (void)curve, (void)scalar;
    return 0;
#endif
}

void pqiso_csidh_multiply(const csidh_layout *layout, pqiso_word *points, size_t count,
                          const pqiso_word *curve, csidh_scalar scalar) {
    const pqiso_field *f = layout->f;
    if (!layout->spread) {
        multiply_by_chains(layout, points, count, curve, scalar);
        return;
    }
    if (multiply_on_quads(layout, points, count, curve, scalar))
        return;
    FE_LOCALS(f, both, 4);
    pqiso_word number[f->limbs];
    point_copy(f, both, points);
    point_copy(f, POINT_AT(f, both, 1), POINT_AT(f, points, count - 1));
    size_t twos = scalar.with_cofactor ? layout->group->twos : 0;
    if (twos >= FEWEST_SEPARATE_DOUBLINGS) {
        pqiso_csidh_double_in_lanes(layout, both, curve, twos);
        twos = 0;
    }
    if (!csidh_stopped(layout))
        pqiso_two_ladders(f, both, curve, number, 0, multiply_out(layout, number, scalar, twos));
    fe_copy_many(f, points, both, 2 * count);
}

void pqiso_csidh_multiply_apart(const csidh_layout *layout, pqiso_word *points,
                                const pqiso_word *curve, csidh_scalar first, csidh_scalar second) {
    const pqiso_field *f = layout->f;
    if (!layout->spread || csidh_is_on_quads(f)) {
        pqiso_csidh_multiply(layout, points, 1, curve, first);
        pqiso_csidh_multiply(layout, POINT_AT(f, points, 1), 1, curve, second);
        return;
    }
    pqiso_word numbers[2 * f->limbs];
    const size_t bits = multiply_out(layout, numbers, first, 0);
    const size_t other_bits = multiply_out(layout, numbers + f->limbs, second, 0);
    pqiso_two_ladders(f, points, curve, numbers, f->limbs, bits > other_bits ? bits : other_bits);
}
