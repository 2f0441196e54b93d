#define PQISO_EMULATE
#include "curve/two_ladders/step.inc"
