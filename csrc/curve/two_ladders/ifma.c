#include "support/cpu.h"

#if PQISO_X86_64
#include "curve/two_ladders/step.inc"
#endif
