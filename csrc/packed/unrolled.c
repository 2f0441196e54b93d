/* The interpreter of packed formulas, for each size up to 1,024 bits. */
#include "support/cpu.h"

#if PQISO_X86_64
#define LANE_UNROLLED
#include "packed/steps.h"

/* short.c has the sizes that are missing here. */
#define SIZES(X) X(2) X(3) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20)
#define DEFINE(n) RUNNERS_OF_SIZE(run_formula, n)
SIZES(DEFINE)

packed_runner *const pqiso_long_runners[][ZERO_LEVELS] = {SIZES(ROW_OF_RUNNERS)};
#endif
