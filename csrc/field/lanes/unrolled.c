/* The lane kernels for each size up to 1,024 bits. */
#include "support/cpu.h"

#if PQISO_X86_64
#define LANE_UNROLLED
#include "field/lanes/kernels.h"

#define DEFINE(n)                                                                                  \
    PRODUCTS(n, n, 0)                                                                              \
    PRODUCTS(one_zero_##n, n, LANE_ZEROS(n, ONE_ZERO))                                             \
    PRODUCTS(half_zeros_##n, n, LANE_ZEROS(n, HALF_ZEROS))                                         \
    PRODUCTS(most_zeros_##n, n, LANE_ZEROS(n, MOST_ZEROS))                                         \
    KERNELS(n, n, &products_##n, &products_one_zero_##n, &products_half_zeros_##n,                 \
            &products_most_zeros_##n)
LANE_SIZES(DEFINE)

#define ENTRY(n) [n] = &kernels_##n,
const lane_kernels *const pqiso_ifma_kernels[] = {LANE_SIZES(ENTRY)};
#endif
