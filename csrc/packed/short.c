/* The interpreter of packed formulas, for each size from four digits to eight. */
#include "support/cpu.h"

#if PQISO_X86_64
#define LANE_UNROLLED
#include "packed/short.h"

#define SIZES(X) X(4) X(5) X(6) X(7) X(8)
#define DEFINE(n) RUNNERS_OF_SIZE(run_short_formula, n)
SIZES(DEFINE)

packed_runner *const pqiso_short_runners[][ZERO_LEVELS] = {SIZES(ROW_OF_RUNNERS)};
#endif
