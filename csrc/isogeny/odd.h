/* Isogenies of odd degree between Montgomery curves, over any field: kernel points, codomain and
 * evaluation. They follow pqiso.formulas' odd-degree formulas and sqrt_velu.isogeny.
 *
 *     pqiso_odd_shape shape = pqiso_odd_shape_for(&ell, 1, points, PQISO_ODD_CHEAPEST);
 *     pqiso_word *scratch = pqiso_alloc(pqiso_odd_scratch_words(f, &shape), sizeof *scratch);
 *     pqiso_odd_kernel kernel;
 *     pqiso_odd_kernel_points(f, &kernel, &shape, scratch, generator, curve, NULL);
 *     pqiso_odd_codomain(f, new_curve, &kernel, curve);
 *     pqiso_odd_evaluate(f, image, &kernel, point);
 *
 * Points and curves are as in curve/montgomery.h. The sums (X - Z : X + Z) of a point are its
 * twisted Edwards (Y : Z) on the curve (a, d) = (A + 2C, A - 2C), and kernels are kept in that
 * form. Images are Costello and Hisil's. The time depends only on the shape. */
#pragma once

#include "curve/montgomery.h"

/* How a codomain gets its l-th powers (thesis 5.1). */
enum {
    PQISO_ODD_BINARY,
    PQISO_ODD_NAF,
    PQISO_ODD_DIV8,
    PQISO_ODD_DIV8_NAF,
    PQISO_ODD_WNAF,
    PQISO_ODD_POWERS
};

enum { PQISO_ODD_CHEAPEST = -1, PQISO_ODD_MAX_DEGREE = 1 << 24 };

/* The shape of an isogeny: all that is public about it, when its degree is one of a few. Half of
 * its kernel is covered by `rows` giant steps, of 2 * `baby` points each (square-root Velu), and by
 * `direct` single points. Steps that the true degree does not need are made all the same, and
 * masked. */
typedef struct {
    uint32_t least, most; /* degrees */
    uint32_t baby, rows, direct;
    int power; /* for a public degree, least == most; any PQISO_ODD_* power may be put here */
} pqiso_odd_shape;

/* A shape for any of `count` ascending odd degrees from 3 to PQISO_ODD_MAX_DEGREE. `baby` is 0 for
 * Velu's formulas, below degree / 4 for square-root Velu, or PQISO_ODD_CHEAPEST for whichever is
 * cheapest for the codomain and `points` evaluations. */
pqiso_odd_shape pqiso_odd_shape_for(const uint32_t *degrees, size_t count, unsigned points,
                                    int baby);

/* The model behind that choice, in eighths of a multiplication: an addition counts 1. */
uint64_t pqiso_odd_cost(const pqiso_odd_shape *shape, unsigned points);

/* The power that needs the fewest multiplications and squarings. */
int pqiso_odd_cheapest_power(uint32_t degree);

size_t pqiso_odd_scratch_words(const pqiso_field *f, const pqiso_odd_shape *shape);

/* Pointers into the scratch. Evaluations write there too, so a kernel serves one thread. */
typedef struct {
    pqiso_odd_shape shape;
    uint32_t degree[PQISO_LANES];
    pqiso_word *direct, *direct_sums;          /* without giant steps: K, [2]K, ..., [s]K */
    pqiso_word *row_y, *row_squares;           /* numerators over one denominator */
    pqiso_word *at_zero, *at_infinity, *mixed; /* 2, 2 and 1 coefficients a baby step */
    pqiso_word *work;
    pqiso_mask *direct_used, *row_used;
    int masked;
} pqiso_odd_kernel;

/* `degrees` has each lane's secret degree, and may be NULL if the shape has just one. With several
 * in the shape, evaluate only points of odd order. */
void pqiso_odd_kernel_points(const pqiso_field *f, pqiso_odd_kernel *kernel,
                             const pqiso_odd_shape *shape, pqiso_word *scratch,
                             const pqiso_word *generator, const pqiso_word *curve,
                             const uint32_t *degrees);

/* By way of the twisted Edwards curve. `out` may be `curve`. */
void pqiso_odd_codomain(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                        const pqiso_word *curve);

/* The image of (X : Z). `out` may be `point`. */
void pqiso_odd_evaluate(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                        const pqiso_word *point);

/* The rest need a shape with no giant steps. */

/* Costello and Hisil's codomain, which stays on the Montgomery curve, for a public degree. */
void pqiso_odd_codomain_montgomery(const pqiso_field *f, pqiso_word *out,
                                   const pqiso_odd_kernel *kernel, const pqiso_word *curve);

/* Edwards w-coordinates (Kim-w). With d = D / C and w = d x^2 y^2 = W / Z, the point (Z : W) obeys
 * the formulas of the Montgomery curve (D - C : D); with w = x^2 / y^2, exchange C and D. Kernel
 * points and evaluation take those as they are, and this gives the codomain in the same form. */
void pqiso_odd_codomain_w(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                          const pqiso_word *curve);
