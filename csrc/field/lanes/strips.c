/* The strips of large lane products, unrolled for each width. */
#include "support/cpu.h"

#if PQISO_X86_64
#define LANE_UNROLLED
#include "field/lanes/strips.h"

#define DEFINE(n) STRIPS(n, n, n >= NARROWEST_HALF)
DEFINE(1)
LANE_SIZES(DEFINE)

#define ENTRY(n) [n] = &strips_##n,
const lane_strips *const pqiso_ifma_strips[] = {ENTRY(1) LANE_SIZES(ENTRY)};
#endif
