/* What the files behind odd.h share. */
#pragma once

#include "isogeny/odd.h"

/* Takes factor number `index` into a product. The product stays loose if its only factor is. */
static inline void odd_gather(const pqiso_field *f, pqiso_word *product, const pqiso_word *factor,
                              size_t index) {
    if (index)
        fe_mul(f, product, product, factor);
    else
        fe_copy(f, product, factor);
}

/* The same for a factor, which is overwritten, that counts only in the lanes of `used`. */
static inline void odd_gather_used(const pqiso_field *f, const pqiso_odd_kernel *kernel,
                                   pqiso_word *product, pqiso_word *factor, size_t index,
                                   pqiso_mask used) {
    if (kernel->masked)
        fe_select(f, factor, used, factor, f->one);
    odd_gather(f, product, factor, index);
}

/* Outside `used`, makes sums (0 : 1): a kernel point with y = 0 scales X and Z of an image alike.
 */
static inline void odd_neutralise(const pqiso_field *f, pqiso_word *sums, pqiso_mask used) {
    fe_select(f, sums, used, sums, f->zero);
    fe_select(f, SECOND(f, sums), used, SECOND(f, sums), f->one);
}

/* Points the kernel into the scratch. */
void pqiso_odd_lay_out(const pqiso_field *f, pqiso_odd_kernel *kernel, const pqiso_odd_shape *shape,
                       pqiso_word *scratch);

/* Given points[0], adds `step` until there are `count` points, and stores the sums of them all.
 * `before` is points[0] - step. */
void pqiso_odd_progression(const pqiso_field *f, pqiso_word *points, pqiso_word *sums, size_t count,
                           const pqiso_word *before, const pqiso_word *step);

/* The products of X + Z and of X - Z over half of the kernel, up to a common factor; loose. */
void pqiso_odd_codomain_products(const pqiso_field *f, pqiso_word *out,
                                 const pqiso_odd_kernel *kernel);

/* The loose (u, v) for which the point with these sums has the image (X u^2 : Z v^2). */
void pqiso_odd_image_products(const pqiso_field *f, pqiso_word *out, const pqiso_odd_kernel *kernel,
                              const pqiso_word *sums);

/* Turns the products (Ba, Bd) into (a^l Ba^8 : d^l Bd^8). A pair is `width` elements: two, or one
 * with a and d in different lanes. The pair (a, d) is at `bases`, and (d, a) one element on. */
void pqiso_odd_raise(const pqiso_field *f, size_t width, pqiso_word *products,
                     const pqiso_word *bases, const pqiso_odd_kernel *kernel);
