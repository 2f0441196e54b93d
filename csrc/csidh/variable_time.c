/* The original action of Castryck, Lange, Martindale, Panny and Renes, in four curve models. They
 * differ in how they find a point and a codomain; see isogeny/odd.h for what they share. */
#include "csidh/group.h"

/* A point serves a given prime with probability at least 1 / 3. */
enum { MAX_IDLE_POINTS = 1024 };

typedef struct {
    csidh_layout layout;
    int model;
    int32_t *left;
    csidh_factor *factors;
    pqiso_word *curve, *scratch;
} state;

static int uses_w(int model) {
    return model == PQISO_CSIDH_EDWARDS_W || model == PQISO_CSIDH_EDWARDS_W_RATIO;
}

/* Kim-w Algorithm 1, with d = D / C: the point (Z : W) at this y, and whether it is on the key's
 * curve. That is the Edwards curve if p is 3 mod 8, and else its twist. */
static int w_point_at(const state *s, pqiso_word *point, uint32_t y) {
    const pqiso_field *f = s->layout.f;
    const int ratio = s->model == PQISO_CSIDH_EDWARDS_W_RATIO;
    FE_LOCALS(f, t, 4);
    pqiso_word *yy = t, *above = FE_AT(f, t, 1), *below = FE_AT(f, t, 2), *other = FE_AT(f, t, 3);
    fe_sub(f, other, SECOND(f, s->curve), s->curve);
    const pqiso_word *c = ratio ? SECOND(f, s->curve) : other;
    const pqiso_word *d = ratio ? other : SECOND(f, s->curve);
    pqiso_fe_set(f, yy, (int64_t)y * y);
    fe_sub(f, above, f->one, yy);
    fe_mul(f, below, d, yy);
    fe_mul(f, SECOND(f, point), ratio ? c : below, above);
    fe_sub(f, below, c, below); /* x^2 = C above / below */
    if (ratio)
        fe_mul(f, point, below, yy);
    else
        fe_copy(f, point, below);
    fe_mul(f, above, above, c);
    fe_mul(f, above, above, below);
    return (int)pqiso_fe_non_squares(f, above, 1) == csidh_two_is_square(s->layout.group);
}

static void take_step(const state *s, const pqiso_word *generator, uint32_t degree,
                      pqiso_word *point) {
    const pqiso_field *f = s->layout.f;
    const pqiso_odd_shape shape = pqiso_odd_shape_for(&degree, 1, 1, 0);
    pqiso_odd_kernel kernel;
    pqiso_odd_kernel_points(f, &kernel, &shape, s->scratch, generator, s->curve, NULL);
    if (point)
        pqiso_odd_evaluate(f, point, &kernel, point);
    if (s->model == PQISO_CSIDH_MONTGOMERY)
        pqiso_odd_codomain_montgomery(f, s->curve, &kernel, s->curve);
    else if (s->model == PQISO_CSIDH_HYBRID)
        pqiso_odd_codomain(f, s->curve, &kernel, s->curve);
    else
        pqiso_odd_codomain_w(f, s->curve, &kernel, s->curve);
}

/* Takes every step that one point allows, largest prime first, and returns how many. */
static size_t use_point(const state *s, uint32_t coordinate) {
    const pqiso_field *f = s->layout.f;
    const pqiso_csidh *group = s->layout.group;
    POINT_LOCAL(f, point);
    POINT_LOCAL(f, generator);
    const int rational = uses_w(s->model)
                             ? w_point_at(s, point, coordinate)
                             : pqiso_csidh_point_at_var(f, point, s->curve, coordinate);
    const int sign = rational ? 1 : -1;
    size_t count = 0, others = 0, steps = 0;
    for (size_t i = 0; i < group->prime_count; i++)
        s->factors[s->left[i] * sign > 0 ? count++ : group->prime_count - ++others] =
            csidh_public_factor(i);
    if (count)
        pqiso_csidh_multiply(&s->layout, point, 1, s->curve,
                             (csidh_scalar){s->factors + count, others, 1});
    while (count-- && !csidh_stopped(&s->layout)) {
        const uint32_t position = s->factors[count].first;
        point_copy(f, generator, point);
        pqiso_csidh_multiply(&s->layout, generator, 1, s->curve,
                             (csidh_scalar){s->factors, count, 0});
        if (fe_is_zero(f, SECOND(f, generator)))
            continue;
        take_step(s, generator, group->primes[position].value, count ? point : NULL);
        s->left[position] = s->left[position] - sign;
        csidh_advance(&s->layout);
        steps++;
    }
    return steps;
}

static int run(const state *s, uint64_t *curve, const int32_t *exponents) {
    const pqiso_field *f = s->layout.f;
    size_t steps_left = 0;
    for (size_t i = 0; i < s->layout.group->prime_count; i++) {
        s->left[i] = exponents[i];
        steps_left += (size_t)(exponents[i] < 0 ? -exponents[i] : exponents[i]);
    }
    fe_import(f, s->curve, curve, 0);
    pqiso_curve_from_coefficient(f, s->curve);
    pqiso_csidh_change_model(f, s->curve, s->model, 0);
    for (uint32_t coordinate = 2, idle = 0; steps_left; coordinate++) {
        const size_t steps = use_point(s, coordinate);
        steps_left -= steps;
        idle = steps ? 0 : idle + 1;
        if (idle == MAX_IDLE_POINTS || csidh_stopped(&s->layout))
            return PQISO_BAD_KEY;
    }
    pqiso_csidh_change_model(f, s->curve, s->model, 1);
    pqiso_curve_coefficient(f, s->curve, s->curve);
    fe_export(f, curve, 0, s->curve);
    return PQISO_OK;
}

int pqiso_csidh_act_var(const pqiso_csidh *group, uint64_t *curve, const int32_t *exponents,
                        int model, pqiso_csidh_watch *watch) {
    const pqiso_field *f = group->f->scalar;
    const uint32_t *largest = &group->primes[group->prime_count - 1].value;
    const pqiso_odd_shape shape = pqiso_odd_shape_for(largest, 1, 1, 0);
    state s = {
        .layout = {group, f, 0, 1, watch},
        .model = model,
        .left = pqiso_alloc(group->prime_count, sizeof *s.left),
        .factors = pqiso_alloc(group->prime_count, sizeof *s.factors),
        .curve = pqiso_alloc(2 * f->words, sizeof *s.curve),
        .scratch = pqiso_alloc(pqiso_odd_scratch_words(f, &shape), sizeof *s.scratch),
    };
    const int status =
        s.left && s.factors && s.curve && s.scratch ? run(&s, curve, exponents) : PQISO_NO_MEMORY;
    pqiso_free(s.left);
    pqiso_free(s.factors);
    pqiso_free(s.curve);
    pqiso_free(s.scratch);
    return status;
}
