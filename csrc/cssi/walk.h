/* From a top node straight to one leaf, in each lane. */
#pragma once

#include "cssi/nodes.h"
#include "tuning.h"

/* Scratch for one thread, to be released with pqiso_free; NULL if memory runs out. */
pqiso_word *pqiso_cssi_walk_scratch(const pqiso_cssi_forest *forest);

/* The prints of 1 to CSSI_BATCH leaves. The routes may lead into any forests of this shape. */
void pqiso_cssi_walk_batch_var(const pqiso_cssi_forest *forest, uint64_t *prints,
                               const pqiso_cssi_route *routes, unsigned count, pqiso_word *scratch);
