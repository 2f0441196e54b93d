#include "support/cpu.h"

#if PQISO_X86_64
#include "packed/engine.inc"
#endif
