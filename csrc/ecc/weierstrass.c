/* Batches of multiplications on a short Weierstrass curve: decoding, lanes and threads. */
#include "ecc/weierstrass.h"

#include "support/threads.h"

static ec_method *const METHODS[] = {
    [PQISO_ECC_WINDOW] = pqiso_ec_window,
    [PQISO_ECC_AFFINE] = pqiso_ec_affine_var,
    [PQISO_ECC_PROJECTIVE] = pqiso_ec_projective_var,
    [PQISO_ECC_JACOBIAN] = pqiso_ec_jacobian_var,
    [PQISO_ECC_DOUBLE_AND_ADD] = pqiso_ec_double_and_add_var,
    [PQISO_ECC_BASE32] = pqiso_ec_base32_var,
};

typedef struct {
    const pqiso_field *f;
    const pqiso_weierstrass *curve;
    uint8_t *out;
    const uint8_t *scalars, *points, *addends;
    size_t count;
    int method;
} batch;

/* Infinity becomes (0 : 1 : 0). */
static void decode_points(const pqiso_field *f, pqiso_word *p, const uint8_t *bytes,
                          unsigned count) {
    pqiso_fe_decode(f, X(p), bytes, 2 * f->bytes, count);
    pqiso_fe_decode(f, Y(p), bytes + f->bytes, 2 * f->bytes, count);
    pqiso_mask infinity = fe_is_zero(f, Y(p));
    fe_select(f, Y(p), infinity, f->one, Y(p));
    fe_select(f, Z(p), infinity, f->zero, f->one);
}

static ec_curve decode_curve(const pqiso_field *f, pqiso_word *storage,
                             const pqiso_weierstrass *curve) {
    pqiso_word *a = storage, *b3 = FE_AT(f, storage, 1), *minus_3 = FE_AT(f, storage, 2);
    pqiso_fe_decode(f, a, curve->a, 0, 1);
    pqiso_fe_decode(f, b3, curve->b, 0, 1);
    ec_triple(f, b3, b3);
    pqiso_fe_set(f, minus_3, -3);
    return (ec_curve){f, a, b3, pqiso_fe_equal(f, a, minus_3) != 0};
}

static int multiply_group(void *context, size_t group) {
    const batch *job = context;
    const size_t first = group * job->f->lanes, left = job->count - first;
    const unsigned count = left < job->f->lanes ? (unsigned)left : job->f->lanes;
    const pqiso_field *f = count == 1 ? job->f->scalar : job->f;
    const size_t point_bytes = 2 * f->bytes, scalar_bytes = (job->curve->order_bits + 7) / 8;

    enum { CONSTANTS, BASE, ADDEND, SUM, TABLE, POINTS = TABLE + EC_TABLE_POINTS };
    pqiso_word *memory =
        pqiso_alloc(1, 3 * POINTS * f->words * sizeof *memory + count * scalar_bytes);
    if (!memory)
        return PQISO_NO_MEMORY;
    pqiso_word *base = EC_POINT_AT(memory, BASE), *sum = EC_POINT_AT(memory, SUM);
    pqiso_word *addend = job->addends ? EC_POINT_AT(memory, ADDEND) : NULL;
    uint8_t *scalars = (uint8_t *)EC_POINT_AT(memory, POINTS),
            *out = job->out + first * point_bytes;

    memcpy(scalars, job->scalars + first * scalar_bytes, count * scalar_bytes);
    if (job->method == PQISO_ECC_WINDOW)
        PQISO_CLASSIFY(scalars, count * scalar_bytes);
    const ec_scalars k = {scalars, scalar_bytes, job->curve->order_bits, count};
    const ec_curve c = decode_curve(f, EC_POINT_AT(memory, CONSTANTS), job->curve);
    decode_points(f, base, job->points + first * point_bytes, count);
    if (addend)
        decode_points(f, addend, job->addends + first * point_bytes, count);

    METHODS[job->method](&c, sum, &k, base, addend, EC_POINT_AT(memory, TABLE));

    pqiso_fe_encode(f, out, point_bytes, count, X(sum));
    pqiso_fe_encode(f, out + f->bytes, point_bytes, count, Y(sum));
    /* The result belongs to the caller; nothing here branches on it. */
    PQISO_DECLASSIFY(out, count * point_bytes);
    pqiso_free(memory);
    fe_burn_stack(f);
    return PQISO_OK;
}

int pqiso_weierstrass_multiply(const pqiso_field *f, const pqiso_weierstrass *curve,
                               unsigned threads, uint8_t *out, const uint8_t *scalars,
                               const uint8_t *points, const uint8_t *addends, size_t count,
                               int method) {
    if (f->degree != 1 || method < PQISO_ECC_WINDOW || method > PQISO_ECC_BASE32)
        return PQISO_BAD_ARGUMENT;
    if (method != PQISO_ECC_WINDOW ||
        !fe_lanes_pay(f, threads > 1 ? (count + threads - 1) / threads : count))
        f = f->scalar;
    batch job = {f, curve, out, scalars, points, addends, count, method};
    return pqiso_parallel_for(threads, (count + f->lanes - 1) / f->lanes, multiply_group, &job);
}
