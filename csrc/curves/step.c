#include "curves/step.h"
#include "tuning.h"

#include "curves/tangent.h"

/* The memory starts with elements of f: constants, then temporaries, which a lane back end could
 * not afford on the stack. The scratch of a large odd degree follows. */
enum { WORK = PQISO_SMALL_CONSTANTS, FIXED_ELEMENTS = WORK + 10 };

static int reserve(pqiso_step *step, size_t scratch_words) {
    const size_t words = FIXED_ELEMENTS * step->f->words + scratch_words;
    if (words > step->capacity) {
        pqiso_free(step->memory);
        step->memory = pqiso_alloc(words, sizeof(pqiso_word));
        step->capacity = step->memory ? words : 0;
    }
    return step->memory ? PQISO_OK : PQISO_NO_MEMORY;
}

static int uses_tangents(const pqiso_step *step) {
    return step->with_y && step->degree >= LEAST_TANGENT_DEGREE;
}

static int construct_large(pqiso_step *step, pqiso_word *codomain, const pqiso_word *kernel,
                           const pqiso_word *domain, size_t points) {
    const pqiso_field *f = step->f, *ring = f;
    if (uses_tangents(step)) {
        if (!step->tangents && !(step->tangents = pqiso_tangent_ring(f)))
            return PQISO_NO_MEMORY;
        ring = step->tangents;
    }
    const int baby = step->with_y && ring == f ? 0 : PQISO_ODD_CHEAPEST;
    const pqiso_odd_shape shape = pqiso_odd_shape_for(&step->degree, 1, (unsigned)points, baby);
    if (reserve(step, pqiso_odd_scratch_words(ring, &shape)))
        return PQISO_NO_MEMORY;
    if (ring != f) {
        pqiso_word *constants = FE_AT(f, step->memory, WORK);
        for (size_t i = 0; i < 4; i++) {
            fe_copy(f, FE_AT(ring, constants, i), FE_AT(f, i < 2 ? kernel : domain, i % 2));
            fe_copy(f, SECOND(f, FE_AT(ring, constants, i)), f->zero);
        }
        kernel = constants;
        domain = POINT_AT(ring, constants, 1);
    }
    pqiso_word *scratch = FE_AT(f, step->memory, FIXED_ELEMENTS);
    pqiso_odd_kernel_points(ring, &step->odd, &shape, scratch, kernel, domain, NULL);
    if (codomain)
        pqiso_odd_codomain(f, codomain, &step->odd, domain);
    return PQISO_OK;
}

int pqiso_step_construct(pqiso_step *step, pqiso_word *codomain, uint32_t degree,
                         const pqiso_word *kernel, const pqiso_word *domain, size_t points) {
    const pqiso_field *f = step->f;
    step->degree = degree;
    if (degree > 5)
        return construct_large(step, codomain, kernel, domain, points);
    if (reserve(step, 0))
        return PQISO_NO_MEMORY;
    pqiso_word *constants = step->memory;
    if (degree == 4)
        (step->with_y ? pqiso_constants4_with_y : pqiso_constants4)(f, constants, kernel);
    else
        point_sums(f, constants, kernel);
    if (degree == 5) {
        pqiso_word *twice = FE_AT(f, constants, WORK);
        pqiso_xdbl_sums(f, twice, constants, domain);
        point_sums(f, POINT_AT(f, constants, 1), twice);
    }
    return PQISO_OK;
}

/* With (n_i, d_i) the criss-cross with each of `count` kernel points, and N, D their products, the
 * image is (X N^m : Z D^m): m is 1 at degree 2, else 2. The logarithmic derivative gives the
 * Wronskian (N D)^(m-1) (N D - 4 m X Z S), where S / (N D) sums (X_i^2 - Z_i^2) / (n_i d_i). */
static void full_by_velu(const pqiso_step *step, pqiso_word *point, const pqiso_word *kernel_sums,
                         size_t count) {
    const pqiso_field *f = step->f;
    const int odd = step->degree != 2;
    pqiso_word *sums = FE_AT(f, step->memory, WORK), *products = POINT_AT(f, sums, 1);
    pqiso_word *crossed = POINT_AT(f, sums, 2), *s = FE_AT(f, sums, 6), *nd = FE_AT(f, sums, 7);
    pqiso_word *t = FE_AT(f, sums, 8), *y = FE_AT(f, point, FULL_Y);
    point_sums(f, sums, point);
    pqiso_criss_cross(f, products, sums, kernel_sums);
    fe_mul(f, s, kernel_sums, SECOND(f, kernel_sums));
    fe_mul(f, nd, products, SECOND(f, products));
    for (size_t i = 1; i < count; i++) {
        const pqiso_word *multiple = POINT_AT(f, kernel_sums, i);
        pqiso_criss_cross(f, crossed, sums, multiple);
        fe_mul(f, t, crossed, SECOND(f, crossed));
        fe_mul(f, s, s, t);
        fe_mul(f, t, multiple, SECOND(f, multiple));
        fe_mul(f, t, t, nd);
        fe_add_loose(f, s, s, t);
        fe_mul(f, products, products, crossed);
        fe_mul(f, SECOND(f, products), SECOND(f, products), SECOND(f, crossed));
        fe_mul(f, nd, products, SECOND(f, products));
    }
    fe_mul(f, t, point, SECOND(f, point));
    fe_mul(f, t, t, s);
    for (int i = 0; i < 2 + odd; i++)
        fe_add(f, t, t, t);
    fe_sub_loose(f, t, nd, t);
    fe_mul(f, y, y, t);
    if (odd)
        fe_mul(f, y, y, nd);
    for (size_t i = 0; i < 2; i++) {
        if (odd)
            fe_sqr(f, FE_AT(f, products, i), FE_AT(f, products, i));
        fe_mul(f, FE_AT(f, point, i), FE_AT(f, point, i), FE_AT(f, products, i));
    }
}

/* (X Z + Y e : Z^2) is x + y e. */
static void full_by_tangents(const pqiso_step *step, pqiso_word *point) {
    const pqiso_field *f = step->f;
    pqiso_word *x = FE_AT(f, step->memory, WORK), *z = POINT_AT(f, x, 1);
    pqiso_word *y = FE_AT(f, point, FULL_Y);
    fe_mul(f, x, point, SECOND(f, point));
    fe_copy(f, SECOND(f, x), y);
    fe_sqr(f, z, SECOND(f, point));
    fe_copy(f, SECOND(f, z), f->zero);
    pqiso_odd_evaluate(step->tangents, x, &step->odd, x);
    fe_copy(f, point, x);
    fe_copy(f, SECOND(f, point), z);
    fe_mul(f, y, SECOND(f, x), z);
    fe_mul(f, x, x, SECOND(f, z));
    fe_sub(f, y, y, x);
}

void pqiso_step_evaluate(const pqiso_step *step, pqiso_word *point) {
    static pqiso_binary *const small[] = {pqiso_eval2, pqiso_eval3, pqiso_eval4, pqiso_eval5};
    const uint32_t degree = step->degree;
    if (!step->with_y && degree <= 5)
        small[degree - 2](step->f, point, point, step->memory);
    else if (!step->with_y)
        pqiso_odd_evaluate(step->f, point, &step->odd, point);
    else if (degree == 4)
        pqiso_eval4_with_y(step->f, point, point, step->memory);
    else if (uses_tangents(step))
        full_by_tangents(step, point);
    else
        full_by_velu(step, point, degree <= 5 ? step->memory : step->odd.direct_sums, degree / 2);
}

void pqiso_step_release(pqiso_step *step) {
    pqiso_free(step->memory);
    pqiso_free(step->tangents);
}
