/* Ending a long call early, for Ctrl-C. */
#pragma once

#include "support/api.h"

/* The flag that this thread watches, never NULL. Every long loop ends early once it is set. */
const volatile int *pqiso_stop_flag(void);

static inline int asked_to_stop(void) {
    return *pqiso_stop_flag();
}
