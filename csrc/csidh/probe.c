/* Single isogenies from outside, to compare with the Python formulas and to time. */
#include "csidh/group.h"

/* `in` is the curve, the points and the generator; `out` gets the first two. */
static void run(const pqiso_field *f, pqiso_word *out, const pqiso_word *in, pqiso_word *scratch,
                const pqiso_odd_shape *shape, const pqiso_csidh_probe *probe) {
    const pqiso_word *generator = POINT_AT(f, in, 1 + probe->point_count);
    if (probe->model == PQISO_CSIDH_SPREAD) {
        pqiso_odd_lanes_isogeny(f, out, shape, scratch, generator, probe->degree, in,
                                probe->point_count);
        return;
    }
    uint32_t degrees[PQISO_LANES];
    for (unsigned lane = 0; lane < PQISO_LANES; lane++)
        degrees[lane] = probe->degree;
    pqiso_odd_kernel kernel;
    pqiso_odd_kernel_points(f, &kernel, shape, scratch, generator, in, degrees);
    if (probe->model == PQISO_CSIDH_MONTGOMERY)
        pqiso_odd_codomain_montgomery(f, out, &kernel, in);
    else if (probe->model == PQISO_CSIDH_EDWARDS_W)
        pqiso_odd_codomain_w(f, out, &kernel, in);
    else
        pqiso_odd_codomain(f, out, &kernel, in);
    for (size_t i = 1; i <= probe->point_count; i++)
        pqiso_odd_evaluate(f, POINT_AT(f, out, i), &kernel, POINT_AT(f, in, i));
}

int pqiso_csidh_probe_isogeny(const pqiso_field *f, uint64_t *pairs,
                              const pqiso_csidh_probe *probe) {
    const int spread = probe->model == PQISO_CSIDH_SPREAD;
    const size_t count = 2 * (2 + probe->point_count), stride = f->degree * f->limbs;
    if (spread && (f->lanes == 1 || f->degree != 1))
        return PQISO_BAD_ARGUMENT;
    pqiso_odd_shape shape = (spread ? pqiso_odd_lanes_shape_for : pqiso_odd_shape_for)(
        probe->degrees, probe->degree_count, (unsigned)probe->point_count, probe->baby);
    shape.power = probe->power < 0 ? shape.power : probe->power;
    const size_t words =
        spread ? pqiso_odd_lanes_scratch_words(f, &shape) : pqiso_odd_scratch_words(f, &shape);
    pqiso_word *in = pqiso_alloc(2 * count * f->words + words, sizeof *in);
    if (!in)
        return PQISO_NO_MEMORY;
    pqiso_word *out = FE_AT(f, in, count);
    for (size_t i = 0; i < count; i++)
        fe_import(f, FE_AT(f, in, i), pairs + i * stride, 0);
    for (size_t i = 0; i < probe->repeat; i++)
        run(f, out, in, FE_AT(f, out, count), &shape, probe);
    for (size_t i = 0; i < count - 2; i++)
        fe_export(f, pairs + i * stride, 0, FE_AT(f, out, i));
    pqiso_free(in);
    return (int)shape.baby;
}
