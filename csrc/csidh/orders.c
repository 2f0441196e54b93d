/* Orders of points on public curves: key validation, and points of full order. Variable time. */
#include "csidh/group.h"
#include "support/threads.h"

/* A point has full order with probability above 1 / 20, whatever the primes. */
enum { MAX_VALIDATION_POINTS = 256, MAX_FULL_ORDER_POINTS = 8192 };

enum { RANDOM_TEST_BITS = 500, MAX_COUNTING_BITS = 12, SECURITY_BITS = 240 };

typedef struct {
    csidh_layout layout;
    pqiso_word *curve;
    pqiso_word *stack;     /* a point for each level of the product tree */
    csidh_factor *factors; /* all primes, in an order that suits the search */
    uint8_t *seen;         /* by prime: a point of that order has been found */
    int all_or_nothing;    /* stop at the first prime that the point lacks */
    int order_checked;     /* [p + 1] of the current point is known to be infinity */
} search;

enum { CARRY_ON, LACKS_A_PRIME, ORDINARY };

static int start(search *s, const pqiso_csidh *group, const uint64_t *curve,
                 pqiso_csidh_watch *watch) {
    enum { LEVELS = 18 };
    const pqiso_field *f = group->f;
    *s = (search){
        .layout = csidh_layout_for(group, 1, watch),
        .curve = pqiso_alloc(2 * (1 + LEVELS) * f->words, sizeof *s->curve),
        .factors = pqiso_alloc(group->prime_count, sizeof *s->factors),
        .seen = pqiso_alloc(group->prime_count, 1),
    };
    if (!s->curve || !s->factors || !s->seen)
        return PQISO_NO_MEMORY;
    s->stack = POINT_AT(f, s->curve, 1);
    for (size_t i = 0; i < group->prime_count; i++)
        s->factors[i] = csidh_public_factor(i);
    fe_import(f, s->curve, curve, 0);
    pqiso_curve_from_coefficient(f, s->curve);
    return PQISO_OK;
}

static int finish(search *s, int result) {
    pqiso_free(s->curve);
    pqiso_free(s->factors);
    pqiso_free(s->seen);
    return result;
}

static int is_infinity(const pqiso_field *f, const pqiso_word *point) {
    return fe_is_zero(f, SECOND(f, point)) != 0;
}

/* The point is P times p + 1 over the product of these factors. Marks those that divide P's order.
 */
static int examine(search *s, pqiso_word *point, const csidh_factor *factors, size_t count) {
    const pqiso_field *f = s->layout.f;
    if (csidh_stopped(&s->layout))
        return LACKS_A_PRIME;
    if (is_infinity(f, point))
        return s->all_or_nothing ? LACKS_A_PRIME : CARRY_ON;
    /* (0, 0) has order 2, which the cofactor removes on a supersingular curve. */
    if (fe_is_zero(f, point))
        return ORDINARY;
    if (count == 1) {
        if (!s->order_checked)
            pqiso_csidh_multiply(&s->layout, point, 1, s->curve, (csidh_scalar){factors, 1, 0});
        if (!s->order_checked && !is_infinity(f, point))
            return ORDINARY;
        s->order_checked = s->seen[factors->first] = 1;
        return CARRY_ON;
    }
    const csidh_scalar low = {factors, count / 2, 0};
    const csidh_scalar high = {factors + low.count, count - low.count, 0};
    pqiso_word *other = POINT_AT(f, point, 1);
    point_copy(f, other, point);
    /* Most points lack a small prime, and then the second multiplication is better left undone. */
    const int lazy = s->all_or_nothing && (!s->layout.spread || csidh_is_on_quads(f));
    if (lazy)
        pqiso_csidh_multiply(&s->layout, other, 1, s->curve, high);
    else
        pqiso_csidh_multiply_apart(&s->layout, point, s->curve, low, high);
    const int outcome = examine(s, other, low.factors, low.count);
    if (outcome != CARRY_ON)
        return outcome;
    if (lazy)
        pqiso_csidh_multiply(&s->layout, point, 1, s->curve, low);
    return examine(s, point, high.factors, high.count);
}

/* Examines the point (x : 1) for the last `count` of the factors. */
static int examine_at(search *s, uint32_t x, size_t count) {
    const pqiso_field *f = s->layout.f;
    const csidh_scalar cofactor = {s->factors, s->layout.group->prime_count - count, 1};
    pqiso_fe_set(f, s->stack, x);
    fe_copy(f, SECOND(f, s->stack), f->one);
    pqiso_csidh_multiply(&s->layout, s->stack, 1, s->curve, cofactor);
    return examine(s, s->stack, s->factors + cofactor.count, count);
}

/* Puts last the largest primes that would complete the proof, and one to spare. Returns how many,
 * which is 0 once the proof is complete.
 *
 * A point of order l on the curve or its twist shows that l divides the trace t, because l divides
 * p + 1. So does 4, on any Montgomery curve. Once the product exceeds 2 sqrt(p) >= |t|, t is 0. */
static size_t choose_witnesses(const search *s) {
    const pqiso_csidh *group = s->layout.group;
    const size_t limbs = group->f->limbs, enough = (group->f->bits + 1) / 2 + 2;
    pqiso_word product[limbs];
    memset(product, 0, sizeof product);
    product[0] = 4;
    for (size_t i = 0; i < group->prime_count; i++)
        if (s->seen[i])
            csidh_scale(product, limbs, group->primes[i].value);
    if (words_bit_length_var(product, limbs) >= enough)
        return 0;
    size_t witnesses = 0, others = 0;
    for (size_t i = group->prime_count, spare = 1; i--;) {
        const int wanted = !s->seen[i] && spare;
        s->factors[wanted ? group->prime_count - ++witnesses : others++] = csidh_public_factor(i);
        if (wanted) {
            spare = words_bit_length_var(product, limbs) < enough;
            csidh_scale(product, limbs, group->primes[i].value);
        }
    }
    return witnesses;
}

static int prove_supersingular(search *s) {
    for (uint32_t x = 2; x < 2 + MAX_VALIDATION_POINTS; x++) {
        const size_t witnesses = choose_witnesses(s);
        if (!witnesses)
            return 1;
        s->order_checked = 0;
        if (examine_at(s, x, witnesses) == ORDINARY)
            break;
    }
    return 0;
}

/* Whether p + 1 kills random points. One is enough from 500 bits, in a third of the time of a
 * proof.
 *
 * Only a point that N = 2 (p + 1) kills can pass. The group of an ordinary curve, or of its twist,
 * is a product of two cyclic ones. The order of one divides p - 1, so N kills 2 of its points; that
 * of the other divides p + 1 - t, so N kills at most 2 |t| <= 4 sqrt(p). So at most 8 sqrt(p) + 4
 * of the more than p / 2 choices of x pass, which is under 2^(5 - (bits - 1) / 2) of them. */
static int test_random_points(const search *s) {
    const pqiso_field *f = s->layout.f;
    const csidh_scalar order = {s->factors, s->layout.group->prime_count, 1};
    pqiso_shake random;
    const int status = pqiso_csidh_seed(&random, NULL, 0);
    if (status != PQISO_OK)
        return status;
    /* Safe: this stream serves only here, and the curve was fixed before it was drawn. */
    PQISO_DECLASSIFY(&random, sizeof random);
    for (unsigned gained = 0; gained < SECURITY_BITS; gained += (f->bits - 1) / 2 - 5) {
        pqiso_csidh_random_element(&s->layout, s->stack, &random);
        fe_copy(f, SECOND(f, s->stack), f->one);
        pqiso_csidh_multiply(&s->layout, s->stack, 1, s->curve, order);
        if (!is_infinity(f, s->stack))
            return 0;
    }
    return 1;
}

/* The curve has p + 1 points if x^3 + A x^2 + x is a non-square for half of the x that are no root.
 */
static int count_points(const search *s, unsigned roots) {
    const pqiso_field *f = s->layout.f;
    uint64_t non_squares = 0;
    for (uint32_t x = 1; x < f->p[0]; x++)
        non_squares += !pqiso_csidh_point_at_var(f, s->stack, s->curve, x);
    return 2 * non_squares + roots == f->p[0];
}

/* Whether A^2 - 4, which is 16 A24p (A24p - C24) over a square, is a square. */
static int has_three_roots(const search *s) {
    const pqiso_field *f = s->layout.f;
    fe_sub(f, s->stack, s->curve, SECOND(f, s->curve));
    fe_mul(f, s->stack, s->stack, s->curve);
    return !pqiso_fe_non_squares(f, s->stack, 1);
}

int pqiso_csidh_classify_var(const pqiso_csidh *group, const uint64_t *curve,
                             pqiso_csidh_watch *watch) {
    search s;
    if (start(&s, group, curve, watch) != PQISO_OK)
        return finish(&s, PQISO_NO_MEMORY);
    /* If p is 3 mod 8, every supersingular Montgomery curve is on the floor. */
    const int surface = csidh_two_is_square(group) && has_three_roots(&s);
    /* A proof needs the primes to multiply to more than sqrt(p), which a cofactor may prevent. */
    const int provable = csidh_has_cofactor_four(group) && group->f->bits < RANDOM_TEST_BITS;
    const int supersingular = provable ? prove_supersingular(&s)
                              : group->f->bits <= MAX_COUNTING_BITS
                                  ? count_points(&s, has_three_roots(&s) ? 3 : 1)
                                  : test_random_points(&s);
    if (supersingular <= 0)
        return finish(&s, supersingular ? supersingular : PQISO_CSIDH_ORDINARY);
    return finish(&s, surface ? PQISO_CSIDH_SURFACE : PQISO_CSIDH_FLOOR);
}

int pqiso_csidh_point_at_var(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                             uint32_t x) {
    /* C x (C (x - 1)^2 + 4 A24p x) is C^2 (x^3 + A x^2 + x), for C = C24. */
    FE_LOCAL(f, t);
    FE_LOCAL(f, u);
    pqiso_fe_set(f, point, x);
    fe_copy(f, SECOND(f, point), f->one);
    fe_sub(f, t, point, f->one);
    fe_sqr(f, t, t);
    fe_mul(f, t, t, SECOND(f, curve));
    fe_mul(f, u, point, curve);
    fe_add(f, u, u, u);
    fe_add(f, u, u, u);
    fe_add(f, t, t, u);
    fe_mul(f, t, t, point);
    fe_mul(f, t, t, SECOND(f, curve));
    return !pqiso_fe_non_squares(f, t, 1);
}

typedef struct {
    const pqiso_csidh *group;
    uint32_t *xs;
    const uint64_t *curves;
    int model;
    pqiso_csidh_watch *watch;
} full_order_job;

static int find_full_order(void *context, size_t index) {
    const full_order_job *job = context;
    const pqiso_field *f = job->group->f;
    uint32_t *xs = job->xs + 2 * index;
    search s;
    if (start(&s, job->group, job->curves + index * f->limbs, job->watch) != PQISO_OK)
        return finish(&s, PQISO_NO_MEMORY);
    pqiso_csidh_change_model(f, s.curve, job->model, 0);
    s.all_or_nothing = s.order_checked = 1;
    xs[0] = xs[1] = 0;
    for (uint32_t x = 2; x < MAX_FULL_ORDER_POINTS && !(xs[0] && xs[1]); x++) {
        if (csidh_stopped(&s.layout))
            break;
        uint32_t *found = &xs[!pqiso_csidh_point_at_var(f, s.stack, s.curve, x)];
        if (!*found && examine_at(&s, x, job->group->prime_count) == CARRY_ON)
            *found = x;
    }
    csidh_advance(&s.layout);
    return finish(&s, xs[0] && xs[1] ? PQISO_OK : PQISO_BAD_KEY);
}

int pqiso_csidh_full_order_var(const pqiso_csidh *group, uint32_t *xs, const uint64_t *curves,
                               size_t count, const pqiso_csidh_options *options,
                               pqiso_csidh_watch *watch) {
    full_order_job job = {group, xs, curves, options->model, watch};
    return pqiso_parallel_for(options->threads, count, find_full_order, &job);
}
