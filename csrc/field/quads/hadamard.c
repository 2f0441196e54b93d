/* A Hadamard transform of whole elements: sums of digits, and then one reduction of each row. */
#include "field/hadamard.h"

#if PQISO_QUADS
#include "field/quads/quads.h"

/* A row has a weight and a size of at most 16. */
QUAD_INLINE void coordinate(const pqiso_field *f, pqiso_word *const out[],
                            const pqiso_word *const in[], size_t at, unsigned size, int loose) {
    const size_t n = f->digits;
    (void)loose;
    for (size_t j = 0; j < 2 * n; j++) {
        quad x[PQISO_LARGEST_TRANSFORM];
        EACH_OF(size) x[i] = ((const quad *)(in[i] + at))[j];
        HADAMARD_IN_PLACE(x, size);
        EACH_OF(size)((quad *)(out[i] + at))[j] = x[i];
    }
    for (unsigned i = 0; i < 2 * size; i++) {
        quad *number = (quad *)(out[i / 2] + at) + i % 2 * n;
        quads_shrink(quad_constants_of(f), n, number, number);
    }
}

HADAMARD_OF_COORDINATES(QUAD_TARGET, pqiso_quads_hadamard, coordinate)
#endif
