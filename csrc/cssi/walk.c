#include "cssi/walk.h"
#include "tuning.h"

#include "support/threads.h"

/* With so few, a batch over two forests has two walks from each top node, or more. */
enum { FEW_TOPS = CSSI_BATCH / 4 };

/* For ell = 2 the top bit needs no step: it adds (0, 0), which exchanges X and Z. */
static unsigned ladder_steps(const pqiso_cssi_forest *forest) {
    return word_bit_length_var((cssi_power(forest->ell, forest->height) - 1) >> (forest->ell == 2));
}

/* The sums of Q, [2]Q, [4]Q, ..., one for each step of the ladder. */
static void list_doublings(const pqiso_field *f, pqiso_word *doublings, const pqiso_word *node,
                           unsigned steps) {
    POINT_LOCAL(f, q);
    point_sums(f, doublings, POINT_AT(f, node, NODE_Q));
    for (unsigned bit = 1; bit < steps; bit++) {
        pqiso_xdbl_sums(f, q, POINT_AT(f, doublings, bit - 1), node);
        point_sums(f, POINT_AT(f, doublings, bit), q);
    }
}

/* Turns the node's P into P + [k]Q, by the right-to-left ladder (thesis 9.3). C24 must be 1.
 * Without `doublings`, it doubles Q as it goes. */
static void add_multiple(const pqiso_field *f, pqiso_word *node, const uint64_t *k, unsigned ell,
                         unsigned steps, const pqiso_word *doublings) {
    pqiso_word *p = POINT_AT(f, node, NODE_P), *q = POINT_AT(f, node, NODE_Q);
    pqiso_word *difference = POINT_AT(f, node, NODE_DIFFERENCE);
    POINT_LOCAL(f, sums);
    pqiso_mask swapped = 0;
    for (unsigned bit = 0; bit < steps; bit++) {
        pqiso_mask clear = fe_all_lanes(f) ^ scalar_bits(f->lanes, k, 1, bit);
        point_swap(f, p, difference, swapped ^ clear);
        swapped = clear;
        if (doublings) {
            point_sums(f, sums, p);
            pqiso_xadd_sums(f, p, POINT_AT(f, doublings, bit), sums, difference);
        } else if (bit + 1 < steps) {
            pqiso_xdbladd(f, q, p, difference, node);
        } else {
            pqiso_xadd(f, p, p, q, difference);
        }
    }
    point_swap(f, p, difference, swapped);
    if (ell == 2)
        fe_swap(f, p, SECOND(f, p), scalar_bits(f->lanes, k, 1, steps));
}

/* Replaces the curve by its quotient by the first point of `stack`, of order ell^height. For
 * ell = 2 it takes two levels at a time. */
static void take_quotient(const pqiso_cssi_forest *forest, pqiso_word *curve, pqiso_word *stack) {
    const pqiso_field *f = forest->field;
    const unsigned ell = forest->ell, stride = ell == 2 ? 2 : 1;
    FE_LOCALS(f, constants, PQISO_SMALL_CONSTANTS);
    unsigned orders[forest->height + 1], saved = 1;
    orders[0] = forest->height;
    while (saved--) {
        pqiso_word *kernel = POINT_AT(f, stack, saved);
        for (; orders[saved] > stride; saved++) {
            unsigned times = forest->splits[orders[saved]];
            orders[saved + 1] = orders[saved] - times;
            point_copy(f, POINT_AT(f, kernel, 1), kernel);
            kernel = POINT_AT(f, kernel, 1);
            pqiso_cssi_scale(f, kernel, curve, ell, times);
        }
        /* A lone 2-isogeny comes last, when no point is left to evaluate. */
        pqiso_construction *construct = ell == 3             ? pqiso_isogeny3
                                        : orders[saved] == 2 ? pqiso_isogeny4
                                                             : pqiso_isogeny2;
        construct(f, curve, constants, kernel, curve);
        for (unsigned i = 0; i < saved; i++) {
            pqiso_word *point = POINT_AT(f, stack, i);
            (ell == 3 ? pqiso_eval3 : pqiso_eval4)(f, point, point, constants);
            orders[i] -= stride;
        }
    }
}

/* Takes the node down to the leaf with these digits, and gives its j-invariant as a fraction. */
static void walk(const pqiso_cssi_forest *forest, pqiso_word *fraction, pqiso_word *node,
                 const uint64_t *digits, unsigned steps, const pqiso_word *doublings) {
    const pqiso_field *f = forest->field;
    if (forest->height) {
        add_multiple(f, node, digits, forest->ell, steps, doublings);
        take_quotient(forest, node, POINT_AT(f, node, NODE_P));
    }
    pqiso_j_fraction(f, fraction, node);
}

/* A fraction for each group of lanes, then a node, whose P is also the bottom of the stack, then a
 * top node and its doublings. */
pqiso_word *pqiso_cssi_walk_scratch(const pqiso_cssi_forest *forest) {
    const pqiso_field *f = forest->field;
    size_t pairs = CSSI_BATCH / f->lanes + 2 * NODE_PAIRS + forest->height + ladder_steps(forest);
    return pqiso_alloc(2 * pairs * f->words, sizeof(pqiso_word));
}

static unsigned at_most(size_t count, unsigned most) {
    return count < most ? (unsigned)count : most;
}

static void walk_in_groups(const pqiso_cssi_forest *forest, pqiso_word *fractions, pqiso_word *node,
                           const pqiso_cssi_route *routes, unsigned count) {
    const pqiso_field *f = forest->field;
    const unsigned lanes = f->lanes, steps = ladder_steps(forest);
    /* In a large table, each top node is a cache miss. */
    for (unsigned i = 0; i < count; i++)
        for (size_t word = 0; word < NODE_PAIRS * cssi_plain_words(f); word += 8)
            __builtin_prefetch(routes[i].top + word);
    for (unsigned first = 0; first < count; first += lanes) {
        uint64_t digits[PQISO_LANES];
        pqiso_cssi_load(f, node, digits, routes + first, at_most(count - first, lanes));
        walk(forest, POINT_AT(f, fractions, first / lanes), node, digits, steps, NULL);
    }
}

/* On one lane. The walks that start from one top node load it, and double its Q, only once. */
static void walk_top_by_top(const pqiso_cssi_forest *forest, pqiso_word *fractions,
                            pqiso_word *node, const pqiso_cssi_route *routes, unsigned count) {
    const pqiso_field *f = forest->field;
    const unsigned steps = ladder_steps(forest);
    pqiso_word *top = POINT_AT(f, node, NODE_PAIRS + forest->height);
    pqiso_word *doublings = POINT_AT(f, top, NODE_PAIRS);
    uint8_t done[CSSI_BATCH] = {0};
    for (unsigned first = 0; first < count; first++) {
        if (done[first])
            continue;
        uint64_t unused;
        pqiso_cssi_load(f, top, &unused, routes + first, 1);
        list_doublings(f, doublings, top, steps);
        for (unsigned i = first; i < count; i++) {
            if (routes[i].top != routes[first].top)
                continue;
            fe_copy_many(f, node, top, 2 * NODE_PAIRS);
            walk(forest, POINT_AT(f, fractions, i), node, &routes[i].digits, steps, doublings);
            done[i] = 1;
        }
    }
}

void pqiso_cssi_walk_batch_var(const pqiso_cssi_forest *forest, uint64_t *prints,
                               const pqiso_cssi_route *routes, unsigned count,
                               pqiso_word *scratch) {
    const pqiso_field *f = forest->field;
    const unsigned lanes = f->lanes, groups = (count + lanes - 1) / lanes;
    pqiso_word *fractions = scratch, *node = POINT_AT(f, scratch, CSSI_BATCH / lanes);
    if (lanes == 1 && forest->count <= FEW_TOPS && ladder_steps(forest) > 1)
        walk_top_by_top(forest, fractions, node, routes, count);
    else
        walk_in_groups(forest, fractions, node, routes, count);
    pqiso_cssi_divide(f, fractions, groups);
    for (unsigned i = 0; i < groups; i++)
        pqiso_cssi_store_prints(f, prints + i * lanes, POINT_AT(f, fractions, i),
                                at_most(count - i * lanes, lanes));
}

typedef struct {
    const pqiso_cssi_forest *forest;
    uint64_t *prints;
    const uint64_t *leaves;
    size_t count;
} job;

static int walk_task(void *context, size_t task) {
    const job *work = context;
    pqiso_word *scratch = pqiso_cssi_walk_scratch(work->forest);
    if (!scratch)
        return PQISO_NO_MEMORY;
    size_t first = task * BATCHES_A_TASK * CSSI_BATCH;
    for (unsigned batch = 0; batch < BATCHES_A_TASK && first < work->count; batch++) {
        pqiso_cssi_route routes[CSSI_BATCH];
        unsigned count = at_most(work->count - first, CSSI_BATCH);
        for (unsigned i = 0; i < count; i++)
            routes[i] = cssi_route(work->forest, work->leaves[first + i]);
        pqiso_cssi_walk_batch_var(work->forest, work->prints + first, routes, count, scratch);
        first += count;
    }
    pqiso_free(scratch);
    return PQISO_OK;
}

int pqiso_cssi_walk_var(const pqiso_cssi_forest *forest, uint64_t *prints, const uint64_t *leaves,
                        size_t count, unsigned threads) {
    const size_t task_size = BATCHES_A_TASK * CSSI_BATCH;
    job work = {forest, prints, leaves, count};
    if (!forest->nodes)
        return PQISO_BAD_ARGUMENT;
    return pqiso_parallel_for(threads, (count + task_size - 1) / task_size, walk_task, &work);
}
