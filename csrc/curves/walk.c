/* Radical walks: each kernel follows from the one before it, with one root. */
#include "curves/step.h"
#include "field/roots.h"

/* By degree. */
static const struct {
    pqiso_unary *radicand;
    pqiso_binary *next_kernel;
    pqiso_construction *construct;
} FORMULAS[] = {
    [2] = {pqiso_radicand2, pqiso_radical2, pqiso_isogeny2},
    [3] = {pqiso_radicand3, pqiso_radical3, pqiso_isogeny3},
    [4] = {pqiso_radicand4, pqiso_radical4, pqiso_isogeny4},
};

static void write_codomain(const pqiso_field *f, uint8_t *out, uint32_t degree,
                           const pqiso_word *x) {
    FE_LOCALS(f, kernel, 2);
    FE_LOCALS(f, curve, 2);
    FE_LOCALS(f, t, 3);
    fe_copy(f, kernel, x);
    fe_copy(f, SECOND(f, kernel), f->one);
    FORMULAS[degree].construct(f, curve, t, kernel, kernel);
    pqiso_curve_coefficient(f, t, curve);
    write_elements(f, out, t, 1);
}

int pqiso_curves_walk_var(const pqiso_field *f, uint8_t *out, uint64_t *records, uint32_t degree,
                          const uint8_t *first, const uint8_t *digits, size_t steps) {
    if (degree < 2 || degree > 4 || !steps || steps > INT32_MAX)
        return PQISO_BAD_ARGUMENT;
    f = f->scalar;
    pqiso_roots *roots = degree > 2 ? pqiso_roots_new(f, degree) : NULL;
    if (degree > 2 && !roots)
        return PQISO_NO_MEMORY;
    FE_LOCAL(f, x);
    FE_LOCAL(f, root);
    read_elements(f, x, first, 1);
    size_t done = 0;
    for (;; records += record_words(f)) {
        fe_export(f, records, 0, x);
        records[f->degree * f->limbs] = 1;
        if (++done == steps || asked_to_stop())
            break;
        FORMULAS[degree].radicand(f, root, x);
        if (!(roots ? pqiso_fe_root_var(f, roots, root, root, digits[done])
                    : pqiso_fe_even_sqrt_var(f, root, root)))
            break;
        if (!roots && digits[done])
            fe_neg(f, root, root);
        FORMULAS[degree].next_kernel(f, x, x, root);
    }
    write_codomain(f, out, degree, x);
    pqiso_roots_free(roots);
    return (int)done;
}
