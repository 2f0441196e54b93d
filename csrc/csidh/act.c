/* Shares constant-time actions among lanes and threads, and puts the results in wire form. */
#include "csidh/group.h"
#include "support/threads.h"
#include "tuning.h"

typedef struct {
    const pqiso_csidh *group;
    uint8_t *out;
    const uint64_t *curves;
    const int8_t *const *exponents;
    const pqiso_csidh_options *options;
    pqiso_csidh_watch *watch;
    size_t side_by_side,
        bundles; /* the first keys go in bundles of a key a lane; the rest, singly */
} job;

static void write_results(const job *j, const pqiso_field *f, const pqiso_word *curve, size_t first,
                          unsigned count) {
    const size_t size = 8 * f->limbs;
    pqiso_word plain[f->lanes * f->limbs];
    FE_LOCAL(f, coefficient);
    FE_LOCAL(f, factor);
    pqiso_curve_coefficient(f, coefficient, curve);
    fe_import(f, factor, j->group->wire_factor, 0);
    fe_mul(f, coefficient, coefficient, factor);
    fe_export(f, plain, f->limbs, coefficient);
    uint8_t *out = j->out + first * size;
    memcpy(out, plain, count * size);
    for (; j->options->hashed && count--; out += size)
        pqiso_shake256(out, size, out, size);
}

/* Not inlined, so that the caller can burn its frame. */
__attribute__((noinline)) static int act(const job *j, size_t task) {
    const int single = task >= j->bundles;
    const csidh_layout layout = csidh_layout_for(j->group, single, j->watch);
    const pqiso_field *f = layout.f;
    const size_t first = single ? j->side_by_side + task - j->bundles : task * f->lanes;
    const size_t left = single ? 1 : j->side_by_side - first;
    const unsigned count = left < f->lanes ? (unsigned)left : f->lanes;
    const uint32_t *full_order = j->group->derandomised ? j->options->full_order + 2 * first : NULL;

    POINT_LOCAL(f, curve);
    pqiso_word plain[f->lanes * f->limbs];
    for (unsigned lane = 0; lane < f->lanes; lane++)
        memcpy(plain + lane * f->limbs, j->curves + (first + lane % count) * f->limbs,
               f->limbs * sizeof *plain);
    fe_import(f, curve, plain, f->limbs);
    pqiso_curve_from_coefficient(f, curve);
    pqiso_csidh_change_model(f, curve, j->options->model, 0);

    pqiso_shake random = {0};
    int status =
        j->group->derandomised ? PQISO_OK : pqiso_csidh_seed(&random, j->options->seed, task);
    if (status == PQISO_OK)
        status = pqiso_csidh_walk(&layout, curve, j->exponents + first, count, full_order, &random,
                                  j->options);
    pqiso_csidh_change_model(f, curve, j->options->model, 1);
    if (status == PQISO_OK && layout.spread) {
        POINT_LOCAL(f->scalar, narrow);
        pqiso_fe_convert(f->scalar, narrow, f, curve);
        pqiso_fe_convert(f->scalar, SECOND(f->scalar, narrow), f, SECOND(f, curve));
        write_results(j, f->scalar, narrow, first, 1);
    } else if (status == PQISO_OK) {
        write_results(j, f, curve, first, count);
    }
    return status;
}

static int act_and_burn(void *context, size_t task) {
    const job *j = context;
    const int status = act(j, task);
    /* A formula's temporaries, an inversion's, and the strategy's recursion. The estimate is
     * generous, and on wide lanes its margin alone would overflow a stack of 256 KiB. The widest
     * lanes use 140 KiB. */
    const size_t element = j->group->f->words * sizeof(pqiso_word), most = 200 * 1024;
    const size_t generous = 40960 + 64 * element + 256 * j->group->batch_count;
    pqiso_burn_stack(generous < most ? generous : most);
    return status;
}

int pqiso_csidh_act(const pqiso_csidh *group, uint8_t *out, const uint64_t *curves,
                    const int8_t *const *exponents, size_t count,
                    const pqiso_csidh_options *options, pqiso_csidh_watch *watch) {
    const size_t lanes = group->f->lanes, odd = count % lanes;
    const size_t fewest = csidh_is_on_quads(group->f) ? FEWEST_ON_QUADS : FEWEST_SIDE_BY_SIDE;
    const size_t side_by_side = odd < fewest ? count - odd : count;
    job j = {group,   out,   curves,       exponents,
             options, watch, side_by_side, (side_by_side + lanes - 1) / lanes};
    return pqiso_parallel_for(options->threads, j.bundles + count - side_by_side, act_and_burn, &j);
}
