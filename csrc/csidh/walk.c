/* The constant-time action: MCR, OAYT, dummy-free and derandomised (thesis ch. 7), and CTIDH.
 *
 * Each batch owes as many steps as its bound. A round draws a point of the curve and one of its
 * twist, picks a secret prime and sign in every batch that still owes a step, and follows a
 * strategy down to each kernel. A step fails, in public, if its point lacks the prime's order; it
 * then waits for a later round. Keys in different lanes fail independently: a step is computed if
 * any of them can take it, and the others discard the result.
 *
 * In Edwards w-coordinates, 1 / w is the x-coordinate of another Montgomery curve, so the same code
 * draws, multiplies and maps the points. What differs is the codomain, and the signs. */
#include "csidh/group.h"

/* A step succeeds with probability at least 4/9, so a valid curve never idles this long. */
enum { MAX_IDLE_ROUNDS = 256 };

/* A batch's part in a round. The masks have a bit for each key. */
typedef struct {
    size_t batch;
    unsigned rank; /* of the boundary before it */
    pqiso_mask owing;
    pqiso_mask negative, real; /* secret */
} target;

typedef struct {
    csidh_layout layout;
    const pqiso_csidh_options *options;
    pqiso_shake *random;
    int8_t *exponents; /* secret: what is left, by key and prime */
    uint8_t *owed;     /* by key and batch */
    target *targets;
    csidh_factor *factors, *cofactors; /* the targets' primes, and all of the others */
    pqiso_word *curve, *scratch;
    pqiso_word *stack, *images; /* of the strategy's points, each with a curve before them */
    int progress;
} walk;

static pqiso_mask keys_owing(const walk *w, size_t batch) {
    pqiso_mask owing = 0;
    for (unsigned key = 0; key < w->layout.keys; key++)
        owing |= (pqiso_mask)(w->owed[key * w->layout.group->batch_count + batch] > 0) << key;
    return owing;
}

/* Each key takes its last prime with an exponent left, or else a dummy step with the first. */
static void choose(const walk *w, target *t, csidh_factor *factor) {
    const pqiso_csidh *group = w->layout.group;
    const csidh_batch *batch = &group->batches[t->batch];
    factor->first = batch->first;
    factor->last = batch->last;
    for (unsigned key = 0; key < w->layout.keys; key++) {
        uint64_t chosen = batch->first, exponent = 0;
        for (uint32_t i = batch->first; i <= batch->last; i++) {
            const uint8_t e = (uint8_t)w->exponents[key * group->prime_count + i];
            const uint64_t spent = ct_spread(ct_is_zero(e));
            chosen = ct_select(spent, chosen, i);
            exponent = ct_select(spent, exponent, e);
        }
        factor->chosen[key] = (uint32_t)chosen;
        t->negative |= (pqiso_mask)(exponent >> 7) << key;
        /* Without dummies, an exponent of 0 goes to -1 and back. */
        t->real |= (pqiso_mask)(group->dummy_free ? 1 : 1 ^ ct_is_zero(exponent)) << key;
    }
}

/* Appends the batch's primes other than the chosen one: the i-th is prime i or prime i + 1. */
static csidh_factor *unchosen(const walk *w, csidh_factor *out, const csidh_factor *factor) {
    for (uint32_t i = factor->first; i < factor->last; i++, out++) {
        out->first = i;
        out->last = i + 1;
        for (unsigned key = 0; key < w->layout.keys; key++)
            out->chosen[key] = i + 1 - (uint32_t)ct_less(ct_barrier(i), factor->chosen[key]);
    }
    return out;
}

/* Fills in the targets and the cofactor of a round, and returns the number of targets. */
static size_t prepare_round(walk *w, size_t round, csidh_scalar *cofactor) {
    const pqiso_csidh *group = w->layout.group;
    const int merged = round >= (size_t)group->simba_groups * group->simba_rounds;
    const size_t groups = merged ? 1 : group->simba_groups;
    const uint16_t *ranks = w->layout.spread ? w->options->spread_strategy : w->options->strategy;
    ranks += merged ? group->batch_count : 0;
    csidh_factor *next = w->cofactors;
    size_t count = 0;
    unsigned rank = UINT16_MAX;
    for (size_t b = 0; b < group->batch_count; b++) {
        const int has_turn = b % groups == round % groups;
        const pqiso_mask owing = has_turn ? keys_owing(w, b) : 0;
        if (has_turn && ranks[b] < rank)
            rank = ranks[b];
        if (owing) {
            w->targets[count] = (target){.batch = b, .rank = rank, .owing = owing};
            choose(w, &w->targets[count], &w->factors[count]);
            next = unchosen(w, next, &w->factors[count++]);
            rank = UINT16_MAX;
        }
        for (size_t i = group->batches[b].first; !owing && i <= group->batches[b].last; i++)
            *next++ = csidh_public_factor(i);
    }
    *cofactor = (csidh_scalar){w->cofactors, (size_t)(next - w->cofactors), 1};
    return count;
}

/* The points that a run of targets needs: the curve's and the twist's, or just a kernel. */
static size_t width(const walk *w, size_t targets) {
    const pqiso_csidh *group = w->layout.group;
    return group->one_point || (targets == 1 && !group->test_both) ? 1 : 2;
}

/* Copies what the targets from `first` to before `stop` need of two points. */
static void take_points(const walk *w, pqiso_word *out, const pqiso_word *points, size_t first,
                        size_t stop) {
    const pqiso_field *f = w->layout.f;
    if (w->layout.group->one_point || width(w, stop - first) == 2)
        fe_copy_many(f, out, points, 2 * width(w, stop - first));
    else
        point_select(f, out, csidh_lanes_of(&w->layout, w->targets[first].negative),
                     POINT_AT(f, points, 1), points);
}

/* The keys whose step goes ahead. A point lacks the order l with probability 1 / l, so a coin
 * lowers the odds of every prime in a batch to those of its least. */
static pqiso_mask successes(const walk *w, const target *t, const uint32_t *degrees,
                            const pqiso_word *kernel) {
    const pqiso_field *f = w->layout.f;
    const pqiso_odd_shape *shape = &w->layout.group->batches[t->batch].shape;
    pqiso_mask keys = t->owing & ~fe_is_zero(f, SECOND(f, kernel));
    if (w->layout.group->test_both)
        keys &= ~fe_is_zero(f, SECOND(f, POINT_AT(f, kernel, 1)));
    for (unsigned key = 0; shape->least != shape->most && key < w->layout.keys; key++) {
        const uint64_t ell = degrees[key], outcomes = shape->least * (ell - 1);
        const pqiso_wide draw = (pqiso_wide)csidh_random_word(w->random) * outcomes;
        const uint64_t heads = ct_less((uint64_t)(draw >> 64), ell * (shape->least - 1));
        keys &= ~((pqiso_mask)(1 ^ heads) << key);
    }
    /* Safe: with fresh secret points, these bits have the same distribution for every key. From
     * points of full order, they are always set. */
    PQISO_DECLASSIFY(&keys, sizeof keys);
    return keys;
}

static void settle(walk *w, const target *t, const csidh_factor *factor, pqiso_mask keys) {
    const pqiso_csidh *group = w->layout.group;
    for (unsigned key = 0; key < w->layout.keys; key++) {
        if (!(keys >> key & 1))
            continue;
        const uint64_t step = ct_spread(t->real >> key) & (ct_spread(t->negative >> key) | 1);
        int8_t *exponents = w->exponents + key * group->prime_count;
        for (uint32_t i = factor->first; i <= factor->last; i++) {
            const uint64_t match = ct_spread(ct_is_zero(i ^ factor->chosen[key]));
            exponents[i] = (int8_t)((uint8_t)exponents[i] - (uint8_t)(match & step));
        }
        w->owed[key * group->batch_count + t->batch]--;
        csidh_advance(&w->layout);
    }
    w->progress = 1;
}

/* One isogeny, whose kernel lies on the stack above `saved` points. */
static void take_step(walk *w, size_t index, size_t saved) {
    const csidh_layout *layout = &w->layout;
    const pqiso_field *f = layout->f;
    const target *t = &w->targets[index];
    const csidh_batch *batch = &layout->group->batches[t->batch];
    pqiso_word *kernel = POINT_AT(f, w->stack, saved), *new_curve = w->images - 2 * f->words;
    uint32_t degrees[PQISO_LANES];
    for (unsigned key = 0; key < layout->keys; key++)
        degrees[key] = pqiso_csidh_chosen(layout->group, &w->factors[index], key).value;
    const pqiso_mask keys = successes(w, t, degrees, kernel);
    if (!keys || csidh_stopped(layout))
        return;
    if (layout->group->test_both)
        point_swap(f, kernel, POINT_AT(f, kernel, 1), csidh_lanes_of(layout, t->negative));

    if (layout->spread) {
        pqiso_odd_lanes_isogeny(f, new_curve, &batch->spread_shape, w->scratch, kernel, degrees[0],
                                w->curve, saved);
    } else {
        pqiso_odd_kernel multiples;
        pqiso_odd_kernel_points(f, &multiples, &batch->shape, w->scratch, kernel, w->curve,
                                degrees);
        if (w->options->model == PQISO_CSIDH_EDWARDS_W && !batch->shape.baby)
            pqiso_odd_codomain_w(f, new_curve, &multiples, w->curve);
        else
            pqiso_odd_codomain(f, new_curve, &multiples, w->curve);
        for (size_t i = 0; i < saved && !csidh_stopped(layout); i++)
            pqiso_odd_evaluate(f, POINT_AT(f, w->images, i), &multiples, POINT_AT(f, w->stack, i));
    }

    const pqiso_mask moving = csidh_lanes_of(layout, keys & t->real);
    for (size_t i = 0; i <= saved; i++) {
        pqiso_word *pair = POINT_AT(f, w->curve, i);
        point_select(f, pair, moving, POINT_AT(f, new_curve, i), pair);
    }
    settle(w, t, &w->factors[index], keys);
}

/* Takes the steps of the targets from `first` to before `stop`, whose points lie above `saved`
 * others. The points that wait lose the earlier targets' primes first, so that it does not matter
 * to them which of those steps are real. */
static void descend(walk *w, size_t first, size_t stop, size_t saved) {
    const pqiso_field *f = w->layout.f;
    pqiso_word *later = POINT_AT(f, w->stack, saved);
    while (stop - first > 1) {
        size_t split = first + 1;
        for (size_t i = split + 1; i < stop; i++)
            split = w->targets[i].rank < w->targets[split].rank ? i : split;
        const size_t sooner_width = width(w, split - first), later_width = width(w, stop - split);
        const csidh_scalar sooner_primes = {w->factors + first, split - first, 0};
        const csidh_scalar later_primes = {w->factors + split, stop - split, 0};
        pqiso_word *sooner = POINT_AT(f, later, later_width);

        fe_copy_many(f, w->images, later, 2 * width(w, stop - first));
        take_points(w, later, w->images, split, stop);
        take_points(w, sooner, w->images, first, split);
        if (sooner_width + later_width == 2) {
            pqiso_csidh_multiply_apart(&w->layout, later, w->curve, sooner_primes, later_primes);
        } else {
            pqiso_csidh_multiply(&w->layout, later, later_width, w->curve, sooner_primes);
            pqiso_csidh_multiply(&w->layout, sooner, sooner_width, w->curve, later_primes);
        }
        descend(w, first, split, saved + later_width);
        first = split;
    }
    take_step(w, first, saved);
}

static void load_full_order(const walk *w, const uint32_t *xs, unsigned count) {
    const pqiso_field *f = w->layout.f;
    FE_LOCAL(f, x);
    for (size_t side = 0; side < 2; side++) {
        pqiso_word *point = POINT_AT(f, w->stack, side);
        for (unsigned key = 0; key < count; key++) {
            pqiso_fe_set(f, x, xs[2 * key + side]);
            fe_select(f, point, key ? 1u << key : fe_all_lanes(f), x, point);
        }
        fe_copy(f, SECOND(f, point), f->one);
    }
}

/* d is not a square, so the points of the Edwards curve have their 1 / w on the twist of the curve
 * 2 - 4 / d. The Edwards curve is the key's own if p is 3 mod 8, and else its twist. */
static int sides_are_exchanged(const walk *w) {
    return w->options->model == PQISO_CSIDH_EDWARDS_W && !csidh_two_is_square(w->layout.group);
}

static int run_rounds(walk *w, const uint32_t *full_order, unsigned keys) {
    const pqiso_field *f = w->layout.f;
    const pqiso_csidh *group = w->layout.group;
    for (size_t round = 0, idle = 0; idle < MAX_IDLE_ROUNDS && !csidh_stopped(&w->layout);
         round++) {
        csidh_scalar cofactor;
        const size_t count = prepare_round(w, round, &cofactor);
        if (!count && round >= (size_t)group->simba_groups * group->simba_rounds)
            return PQISO_OK;
        if (!count)
            continue;
        if (group->derandomised && round)
            break;
        if (group->derandomised)
            load_full_order(w, full_order, keys);
        else
            pqiso_csidh_elligator(&w->layout, w->stack, w->curve, w->random);
        if (sides_are_exchanged(w))
            point_swap(f, w->stack, POINT_AT(f, w->stack, 1), fe_all_lanes(f));
        take_points(w, w->stack, w->stack, 0, count);
        pqiso_csidh_multiply(&w->layout, w->stack, width(w, count), w->curve, cofactor);
        w->progress = 0;
        descend(w, 0, count, 0);
        idle = w->progress ? 0 : idle + 1;
    }
    return PQISO_BAD_KEY;
}

static size_t scratch_words(const csidh_layout *layout) {
    size_t most = 1;
    for (size_t b = 0; b < layout->group->batch_count; b++) {
        const csidh_batch *batch = &layout->group->batches[b];
        const size_t words = layout->spread
                                 ? pqiso_odd_lanes_scratch_words(layout->f, &batch->spread_shape)
                                 : pqiso_odd_scratch_words(layout->f, &batch->shape);
        most = batch->bound && words > most ? words : most;
    }
    return most;
}

int pqiso_csidh_walk(const csidh_layout *layout, pqiso_word *curve, const int8_t *const *exponents,
                     unsigned count, const uint32_t *full_order, pqiso_shake *random,
                     const pqiso_csidh_options *options) {
    const pqiso_csidh *group = layout->group;
    const pqiso_field *f = layout->f;
    const size_t primes = group->prime_count, batches = group->batch_count;
    const size_t pairs = 1 + 2 * batches; /* a curve, and two points a batch at the deepest */
    walk w = {
        .layout = *layout,
        .options = options,
        .random = random,
        .exponents = pqiso_alloc(layout->keys, primes + batches),
        .targets = pqiso_alloc(batches, sizeof *w.targets),
        .factors = pqiso_alloc(batches + primes, sizeof *w.factors),
        .curve = pqiso_alloc(4 * pairs * f->words + scratch_words(layout), sizeof *w.curve),
    };
    int status = PQISO_NO_MEMORY;
    if (w.exponents && w.targets && w.factors && w.curve) {
        w.owed = (uint8_t *)w.exponents + layout->keys * primes;
        w.cofactors = w.factors + batches;
        w.stack = POINT_AT(f, w.curve, 1);
        w.images = POINT_AT(f, w.stack, pairs);
        w.scratch = POINT_AT(f, w.curve, 2 * pairs);
        for (unsigned key = 0; key < count; key++) {
            memcpy(w.exponents + key * primes, exponents[key], primes);
            for (size_t b = 0; b < batches; b++)
                w.owed[key * batches + b] = (uint8_t)group->batches[b].bound;
        }
        point_copy(f, w.curve, curve);
        status = run_rounds(&w, full_order, count);
        point_copy(f, curve, w.curve);
    }
    pqiso_free(w.exponents);
    pqiso_free(w.targets);
    pqiso_free(w.factors);
    pqiso_free(w.curve);
    return status;
}
