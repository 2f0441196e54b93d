/* Points through a recorded chain: a point to a lane, and a run of points to a thread. */
#include "curves/step.h"
#include "support/threads.h"
#include "tuning.h"

typedef struct {
    const pqiso_field *f;
    uint8_t *out;
    const uint8_t *points;
    const uint32_t *degrees;
    const uint64_t *records;
    size_t steps, count, points_a_task;
    int with_y;
    const volatile int *stop; /* the calling thread's */
} push;

/* Where each of X, Z, Y lies in an encoded point. */
static size_t offset_of(const push *job, size_t coordinate) {
    const size_t place = coordinate == FULL_Z ? 1 + job->with_y : coordinate == FULL_Y;
    return place * encoded_size(job->f);
}

static unsigned lanes_in_use(const push *job, size_t first) {
    return job->count - first < job->f->lanes ? (unsigned)(job->count - first) : job->f->lanes;
}

static int walk(const push *job, pqiso_word *groups, size_t group_count, pqiso_word *record) {
    const pqiso_field *f = job->f;
    pqiso_step step = {.f = f, .with_y = job->with_y};
    int status = PQISO_OK;
    for (size_t i = 0; i < job->steps && !status && !*job->stop; i++) {
        const uint64_t *plain = job->records + i * record_words(f);
        for (size_t k = 0; k < recorded_elements(job->degrees[i]); k++)
            fe_import(f, FE_AT(f, record, k), plain + k * f->degree * f->limbs, 0);
        status = pqiso_step_construct(&step, NULL, job->degrees[i], record, POINT_AT(f, record, 1),
                                      group_count);
        for (size_t group = 0; group < group_count && !status; group++)
            pqiso_step_evaluate(&step, FE_AT(f, groups, group * FULL_ELEMENTS));
    }
    pqiso_step_release(&step);
    return status;
}

/* `scratch` holds two elements a group. Infinity becomes all zeros. */
static void make_affine(const push *job, pqiso_word *groups, size_t count, pqiso_word *scratch) {
    const pqiso_field *f = job->f;
    invert_spaced(f, scratch, FE_AT(f, groups, FULL_Z), FULL_ELEMENTS, count);
    for (size_t i = 0; i < count; i++) {
        pqiso_word *x = FE_AT(f, groups, i * FULL_ELEMENTS), *inverse = FE_AT(f, scratch, i);
        fe_mul(f, x, x, inverse);
        fe_select(f, SECOND(f, x), fe_is_zero(f, inverse), f->zero, f->one);
        for (int twice = 0; twice < 2 * job->with_y; twice++)
            fe_mul(f, FE_AT(f, x, FULL_Y), FE_AT(f, x, FULL_Y), inverse);
    }
}

static int push_task(void *context, size_t index) {
    const push *job = context;
    const pqiso_field *f = job->f;
    const size_t width = 2 + (size_t)job->with_y, size = width * encoded_size(f);
    const size_t first = index * job->points_a_task, left = job->count - first;
    const size_t count =
        ((left < job->points_a_task ? left : job->points_a_task) - 1) / f->lanes + 1;
    pqiso_word *groups =
        new_elements(f, (FULL_ELEMENTS + 2) * count + PQISO_CURVES_RECORD_ELEMENTS);
    if (!groups)
        return PQISO_NO_MEMORY;
    pqiso_word *scratch = FE_AT(f, groups, FULL_ELEMENTS * count);
    for (size_t i = 0, at = first; i < count; i++, at += f->lanes)
        for (size_t k = 0; k < width; k++)
            pqiso_fe_decode(f, FE_AT(f, groups, i * FULL_ELEMENTS + k),
                            job->points + at * size + offset_of(job, k), size,
                            lanes_in_use(job, at));
    const int status = walk(job, groups, count, scratch);
    make_affine(job, groups, count, scratch);
    for (size_t i = 0, at = first; i < count; i++, at += f->lanes)
        for (size_t k = 0; k < width; k++)
            pqiso_fe_encode(f, job->out + at * size + offset_of(job, k), size,
                            lanes_in_use(job, at), FE_AT(f, groups, i * FULL_ELEMENTS + k));
    pqiso_free(groups);
    return status;
}

int pqiso_curves_push_var(const pqiso_field *f, uint8_t *out, const uint32_t *degrees,
                          const uint64_t *records, size_t steps, const uint8_t *points,
                          size_t count, int with_y, unsigned threads) {
    if (!count || !threads)
        return count ? PQISO_BAD_ARGUMENT : PQISO_OK;
    for (size_t i = 0; i < steps; i++)
        if (with_y && degrees[i] >= LEAST_TANGENT_DEGREE && f->bits > PQISO_MAX_LANE_BITS / 2)
            f = f->scalar;
    if (!fe_lanes_pay(f, count))
        f = f->scalar;
    const size_t share = (count - 1) / (f->lanes * threads) + 1;
    const size_t points_a_task =
        f->lanes * (share < MOST_GROUPS_A_TASK ? share : MOST_GROUPS_A_TASK);
    push job = {f,     out,   points,        degrees,     records,
                steps, count, points_a_task, with_y != 0, pqiso_stop_flag()};
    return pqiso_parallel_for(threads, (count - 1) / points_a_task + 1, push_task, &job);
}
