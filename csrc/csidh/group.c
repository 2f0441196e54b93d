#include "csidh/group.h"
#include "tuning.h"

pqiso_csidh *pqiso_csidh_new(const pqiso_field *f, const pqiso_csidh_description *description) {
    pqiso_csidh *group = pqiso_alloc(1, sizeof *group);
    if (!group)
        return NULL;
    *group = (pqiso_csidh){
        .f = f,
        .prime_count = description->prime_count,
        .batch_count = description->batch_count,
        .primes = pqiso_alloc(description->prime_count, sizeof *group->primes),
        .batches = pqiso_alloc(description->batch_count, sizeof *group->batches),
        .twos = description->twos,
        .odd_cofactor = pqiso_alloc(f->limbs, sizeof *group->odd_cofactor),
        .odd_cofactor_bits = words_bit_length_var(description->odd_cofactor, f->limbs),
        .simba_groups = description->simba_groups,
        .simba_rounds = description->simba_rounds,
        .one_point = description->one_point,
        .dummy_free = description->dummy_free,
        .test_both = description->test_both,
        .derandomised = description->derandomised,
        .wire_factor = pqiso_alloc(f->limbs, sizeof *group->wire_factor),
    };
    if (!group->primes || !group->batches || !group->wire_factor || !group->odd_cofactor) {
        pqiso_csidh_free(group);
        return NULL;
    }
    memcpy(group->wire_factor, description->wire_factor, f->limbs * sizeof *group->wire_factor);
    memcpy(group->odd_cofactor, description->odd_cofactor, f->limbs * sizeof *group->odd_cofactor);
    for (size_t i = 0; i < group->prime_count; i++)
        group->primes[i] = pqiso_csidh_with_chain(description->primes[i]);
    for (uint32_t i = 0, first = 0; i < group->batch_count; i++) {
        const uint32_t size = description->batch_sizes[i], *degrees = description->primes + first;
        group->batches[i] = (csidh_batch){
            first,
            first + size - 1,
            description->bounds[i],
            pqiso_odd_shape_for(degrees, size, TYPICAL_POINTS, PQISO_ODD_CHEAPEST),
            pqiso_odd_lanes_shape_for(degrees, size, TYPICAL_POINTS, PQISO_ODD_CHEAPEST),
        };
        first += size;
    }
    return group;
}

void pqiso_csidh_free(pqiso_csidh *group) {
    pqiso_free(group->primes);
    pqiso_free(group->batches);
    pqiso_free(group->wire_factor);
    pqiso_free(group->odd_cofactor);
    pqiso_free(group);
}

size_t pqiso_csidh_progress(const pqiso_csidh_watch *watch) {
    return __atomic_load_n(&watch->done, __ATOMIC_RELAXED);
}

void pqiso_csidh_stop(pqiso_csidh_watch *watch) {
    __atomic_store_n(&watch->stopped, 1, __ATOMIC_RELAXED);
}

/* In the units of pqiso_odd_cost. */
void pqiso_csidh_costs(const pqiso_csidh *group, int spread, double *multiply, double *evaluate) {
    const unsigned points = group->one_point ? 1 : 2;
    for (size_t i = 0; i < group->batch_count; i++) {
        const csidh_batch *batch = &group->batches[i];
        const pqiso_odd_shape *shape = spread ? &batch->spread_shape : &batch->shape;
        uint32_t steps = 0;
        for (size_t j = batch->first; j <= batch->last; j++)
            steps = group->primes[j].chain_length > steps ? group->primes[j].chain_length : steps;
        multiply[i] = !spread                       ? 52.0 * points * (steps + 2)
                      : csidh_is_on_quads(group->f) ? 14.0 * (steps + 2)
                                                    : 30.0 * word_bit_length_var(shape->most);
        evaluate[i] = (double)(pqiso_odd_cost(shape, points) - pqiso_odd_cost(shape, 0));
    }
}

/* The Edwards curve has d = (A + 2) / (A - 2), and 1 / w obeys the formulas of the Montgomery curve
 * 2 - 4 / d, or of 2 - 4d for the ratio. */
void pqiso_csidh_change_model(const pqiso_field *f, pqiso_word *curve, int model, int back) {
    const int ratio = model == PQISO_CSIDH_EDWARDS_W_RATIO;
    if (ratio && !back)
        fe_sub(f, curve, SECOND(f, curve), curve);
    if (ratio || model == PQISO_CSIDH_EDWARDS_W)
        fe_swap(f, curve, SECOND(f, curve), fe_all_lanes(f));
    if (ratio && back)
        fe_sub(f, curve, SECOND(f, curve), curve);
}

int pqiso_csidh_seed(pqiso_shake *random, const uint8_t *seed, uint64_t stream) {
    uint8_t bytes[32 + 8];
    const int status = seed ? PQISO_OK : pqiso_random(bytes, 32);
    if (seed)
        memcpy(bytes, seed, 32);
    memcpy(bytes + 32, &stream, sizeof stream);
    memset(random, 0, sizeof *random);
    pqiso_shake_absorb(random, bytes, sizeof bytes);
    pqiso_wipe(bytes, sizeof bytes);
    return status;
}
