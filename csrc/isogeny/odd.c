#include "isogeny/sqrt_velu.h"

static pqiso_odd_shape shape_with(const uint32_t *degrees, size_t count, uint32_t baby) {
    const uint32_t most = degrees[count - 1];
    pqiso_odd_shape shape = {.least = degrees[0], .most = most, .baby = baby};
    shape.rows = baby ? most / 2 / (2 * baby) : 0;
    shape.power = pqiso_odd_cheapest_power(most);
    for (size_t i = 0; i < count; i++) {
        const uint32_t left = baby ? degrees[i] / 2 % (2 * baby) : degrees[i] / 2;
        shape.direct = left > shape.direct ? left : shape.direct;
    }
    return shape;
}

uint64_t pqiso_odd_cost(const pqiso_odd_shape *shape, unsigned points) {
    const uint64_t direct = shape->direct, multiples = direct - (direct > 0);
    return (8 * 6 + 4) * multiples + (8 * 2 + (8 * 4 + 2) * (uint64_t)points) * direct +
           (shape->baby ? pqiso_sqrt_velu_cost(shape, points) : 0) + (8 * 2 + 2) * (uint64_t)points;
}

pqiso_odd_shape pqiso_odd_shape_for(const uint32_t *degrees, size_t count, unsigned points,
                                    int baby) {
    if (baby != PQISO_ODD_CHEAPEST)
        return shape_with(degrees, count, (uint32_t)baby);
    pqiso_odd_shape best = shape_with(degrees, count, 0);
    /* More baby steps than giant steps never pay. */
    for (uint32_t b = 1; 4 * b * b < degrees[count - 1]; b += 1 + b / 32) {
        const pqiso_odd_shape shape = shape_with(degrees, count, b);
        if (pqiso_odd_cost(&shape, points) < pqiso_odd_cost(&best, points))
            best = shape;
    }
    return best;
}

static size_t scratch_elements(const pqiso_odd_shape *shape) {
    return 4 * (size_t)shape->direct + 2 * (size_t)shape->rows + 5 * (size_t)shape->baby +
           pqiso_sqrt_velu_work(shape);
}

size_t pqiso_odd_scratch_words(const pqiso_field *f, const pqiso_odd_shape *shape) {
    const size_t mask_words = (shape->direct + shape->rows) / 2 + 1;
    return (scratch_elements(shape) + (mask_words + f->words - 1) / f->words) * f->words;
}

void pqiso_odd_lay_out(const pqiso_field *f, pqiso_odd_kernel *kernel, const pqiso_odd_shape *shape,
                       pqiso_word *scratch) {
    kernel->shape = *shape;
    kernel->direct = scratch;
    kernel->direct_sums = POINT_AT(f, kernel->direct, shape->direct);
    kernel->row_y = POINT_AT(f, kernel->direct_sums, shape->direct);
    kernel->row_squares = FE_AT(f, kernel->row_y, shape->rows);
    kernel->at_zero = FE_AT(f, kernel->row_squares, shape->rows);
    kernel->at_infinity = POINT_AT(f, kernel->at_zero, shape->baby);
    kernel->mixed = POINT_AT(f, kernel->at_infinity, shape->baby);
    kernel->work = FE_AT(f, kernel->mixed, shape->baby);
    kernel->direct_used = (pqiso_mask *)FE_AT(f, scratch, scratch_elements(shape));
    kernel->row_used = kernel->direct_used + shape->direct;
}

void pqiso_odd_progression(const pqiso_field *f, pqiso_word *points, pqiso_word *sums, size_t count,
                           const pqiso_word *before, const pqiso_word *step) {
    POINT_LOCAL(f, step_sums);
    if (count > 1)
        point_sums(f, step_sums, step);
    point_sums(f, sums, points);
    for (size_t i = 1; i < count; i++) {
        pqiso_xadd_sums(f, POINT_AT(f, points, i), POINT_AT(f, sums, i - 1), step_sums, before);
        point_sums(f, POINT_AT(f, sums, i), POINT_AT(f, points, i));
        before = POINT_AT(f, points, i - 1);
    }
}

/* Which steps each lane's degree needs. The remainder comes from subtractions, since the time of a
 * division depends on its operands. */
static void mark_used(const pqiso_field *f, const pqiso_odd_kernel *kernel) {
    const pqiso_odd_shape *shape = &kernel->shape;
    memset(kernel->direct_used, 0, (shape->direct + shape->rows) * sizeof(pqiso_mask));
    for (unsigned lane = 0; kernel->masked && lane < f->lanes; lane++) {
        uint64_t left = kernel->degree[lane] / 2;
        for (size_t i = 0; i < shape->rows; i++) {
            const uint64_t used = 1 ^ ct_less(left, 2 * shape->baby);
            left -= ct_spread(used) & 2 * shape->baby;
            kernel->row_used[i] |= (pqiso_mask)used << lane;
        }
        for (size_t i = 0; i < shape->direct; i++)
            kernel->direct_used[i] |= (pqiso_mask)ct_less(ct_barrier(i), left) << lane;
    }
}

void pqiso_odd_kernel_points(const pqiso_field *f, pqiso_odd_kernel *kernel,
                             const pqiso_odd_shape *shape, pqiso_word *scratch,
                             const pqiso_word *generator, const pqiso_word *curve,
                             const uint32_t *degrees) {
    pqiso_odd_lay_out(f, kernel, shape, scratch);
    kernel->masked = shape->least != shape->most;
    for (unsigned lane = 0; lane < f->lanes; lane++)
        kernel->degree[lane] = kernel->masked ? degrees[lane] : shape->most;
    mark_used(f, kernel);

    /* The giant steps cover the odd multiples up to some point. The larger odd multiples are the
     * negatives of [2]K, [4]K, and so on. */
    POINT_LOCAL(f, twice);
    if (shape->baby) {
        pqiso_xdbl(f, twice, generator, curve);
        pqiso_sqrt_velu_steps(f, kernel, generator, twice, curve);
        generator = twice;
    }
    pqiso_word *points = kernel->direct, *sums = kernel->direct_sums;
    if (shape->direct > 0) {
        point_copy(f, points, generator);
        point_sums(f, sums, generator);
    }
    if (shape->direct > 1) {
        pqiso_xdbl_sums(f, POINT_AT(f, points, 1), sums, curve);
        pqiso_odd_progression(f, POINT_AT(f, points, 1), POINT_AT(f, sums, 1), shape->direct - 1,
                              points, points);
    }
    for (size_t i = 0; kernel->masked && i < shape->direct; i++)
        odd_neutralise(f, POINT_AT(f, sums, i), kernel->direct_used[i]);
}

void pqiso_odd_codomain_products(const pqiso_field *f, pqiso_word *out,
                                 const pqiso_odd_kernel *kernel) {
    const size_t rows = kernel->shape.rows;
    FE_LOCAL(f, y);
    if (rows)
        pqiso_sqrt_velu_codomain_products(f, out, kernel);
    for (size_t i = 0; i < kernel->shape.direct; i++) {
        const pqiso_word *sums = POINT_AT(f, kernel->direct_sums, i);
        if (kernel->masked)
            fe_select(f, y, kernel->direct_used[i], sums, f->one);
        odd_gather(f, out, SECOND(f, sums), rows + i);
        odd_gather(f, SECOND(f, out), kernel->masked ? y : sums, rows + i);
    }
}

void pqiso_odd_image_products(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                              const pqiso_word *sums) {
    const size_t rows = kernel->shape.rows;
    POINT_LOCAL(f, crossed);
    if (rows)
        pqiso_sqrt_velu_image_products(f, out, kernel, sums);
    for (size_t i = 0; i < kernel->shape.direct; i++) {
        pqiso_criss_cross(f, crossed, sums, POINT_AT(f, kernel->direct_sums, i));
        odd_gather(f, out, crossed, rows + i);
        odd_gather(f, SECOND(f, out), SECOND(f, crossed), rows + i);
    }
}

/* The curve (a' : a' - d'), where (a, d) = (A24p, A24p - C24). The products are overwritten. */
static void raise_curve(const pqiso_field *f, pqiso_word *out, pqiso_word *products,
                        const pqiso_odd_kernel *kernel, const pqiso_word *curve) {
    FE_LOCALS(f, bases, 3);
    fe_copy(f, bases, curve);
    fe_sub_loose(f, SECOND(f, bases), curve, SECOND(f, curve));
    fe_copy(f, FE_AT(f, bases, 2), curve);
    pqiso_odd_raise(f, 2, products, bases, kernel);
    fe_copy(f, out, products);
    fe_sub(f, SECOND(f, out), products, SECOND(f, products));
}

void pqiso_odd_codomain(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                        const pqiso_word *curve) {
    POINT_LOCAL(f, products);
    pqiso_odd_codomain_products(f, products, kernel);
    raise_curve(f, out, products, kernel, curve);
}

void pqiso_odd_evaluate(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                        const pqiso_word *point) {
    POINT_LOCAL(f, sums);
    POINT_LOCAL(f, products);
    point_sums(f, sums, point);
    pqiso_odd_image_products(f, products, kernel, sums);
    for (size_t i = 0; i < 2; i++)
        fe_sqr(f, FE_AT(f, products, i), FE_AT(f, products, i));
    for (size_t i = 0; i < 2; i++)
        fe_mul(f, FE_AT(f, out, i), FE_AT(f, point, i), FE_AT(f, products, i));
}

/* A' = pi^2 (A - 6 sigma), where pi is the product of the kernel's x and sigma the sum of x - 1/x.
 * With Px = prod X, N = prod X Z and sigma = S / N: (A' : C') = (Px^4 (A N - 6 C S) : C N^3). */
void pqiso_odd_codomain_montgomery(const pqiso_field *f, pqiso_word *out,
                                   const pqiso_odd_kernel *kernel, const pqiso_word *curve) {
    FE_LOCALS(f, t, 5);
    pqiso_word *px = t, *n = FE_AT(f, t, 1), *sum = FE_AT(f, t, 2);
    pqiso_word *u = FE_AT(f, t, 3), *v = FE_AT(f, t, 4);
    for (size_t i = 0; i < kernel->shape.direct; i++) {
        const pqiso_word *point = POINT_AT(f, kernel->direct, i);
        const pqiso_word *sums = POINT_AT(f, kernel->direct_sums, i);
        fe_mul(f, i ? u : sum, sums, SECOND(f, sums));
        fe_mul(f, v, point, SECOND(f, point));
        if (i) {
            fe_mul(f, sum, sum, v);
            fe_mul(f, u, u, n);
            fe_add(f, sum, sum, u);
        }
        odd_gather(f, px, point, i);
        odd_gather(f, n, v, i);
    }
    /* (A : C) = (2 (2 A24p - C24) : C24), so u becomes A' / 2 and v becomes C'. */
    fe_add(f, u, curve, curve);
    fe_sub_loose(f, u, u, SECOND(f, curve));
    fe_mul(f, u, u, n);
    fe_mul(f, sum, sum, SECOND(f, curve));
    for (int i = 0; i < 3; i++)
        fe_sub(f, u, u, sum);
    fe_sqr(f, px, px);
    fe_sqr(f, px, px);
    fe_mul(f, u, u, px);
    fe_sqr(f, v, n);
    fe_mul(f, v, v, n);
    fe_mul(f, v, v, SECOND(f, curve));
    fe_add(f, out, u, v);
    fe_add(f, SECOND(f, out), v, v);
}

/* D' = D^l prod (W + Z)^8 and C' = C^l prod (2 Z)^8. The curve (D - C : D), read backwards, has
 * (a, d) = (D, C). */
void pqiso_odd_codomain_w(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                          const pqiso_word *curve) {
    FE_LOCALS(f, t, 5);
    pqiso_word *products = t, *twice = FE_AT(f, t, 2), *edwards = FE_AT(f, t, 3);
    for (size_t i = 0; i < kernel->shape.direct; i++) {
        const pqiso_word *z = POINT_AT(f, kernel->direct, i);
        fe_add_loose(f, twice, z, z);
        if (kernel->masked)
            fe_select(f, twice, kernel->direct_used[i], twice, f->one);
        odd_gather(f, products, SECOND(f, POINT_AT(f, kernel->direct_sums, i)), i);
        odd_gather(f, SECOND(f, products), twice, i);
    }
    fe_copy(f, edwards, SECOND(f, curve));
    fe_copy(f, SECOND(f, edwards), curve);
    raise_curve(f, edwards, products, kernel, edwards);
    fe_copy(f, out, SECOND(f, edwards));
    fe_copy(f, SECOND(f, out), edwards);
}
