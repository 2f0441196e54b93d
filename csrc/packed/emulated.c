#define PQISO_EMULATE
#include "packed/engine.inc"
