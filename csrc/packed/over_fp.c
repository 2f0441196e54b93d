/* The interpreter of packed formulas over Fp, for each size up to 1,024 bits. */
#include "support/cpu.h"

#if PQISO_X86_64
#define LANE_UNROLLED
#include "packed/over_fp.h"

#define DEFINE(n) PACKED_RUNNER(run_##n, run_formula_over_fp, n)
LANE_SIZES(DEFINE)

#define ENTRY(n) [n] = run_##n,
packed_runner *const pqiso_runners_over_fp[] = {LANE_SIZES(ENTRY)};
#endif
