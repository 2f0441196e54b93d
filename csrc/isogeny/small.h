/* Isogenies of degree 2 to 5 between Montgomery curves, with the signs of SIKE. They are generated
 * from the formulas montgomery.isogenyN and montgomery.evalN.
 *
 * pqiso_isogenyN takes a kernel point of order N, and writes the codomain and up to four elements
 * of `constants` for pqiso_evalN, which also takes loose ones. The kernel of degree 2 must not be
 * (0, 0), nor that of degree 4 lie above it. Only degree 5 reads the domain. The codomain may
 * replace the domain or the kernel point, and an image its point. */
#pragma once

#include "curve/montgomery.h"

enum { PQISO_SMALL_CONSTANTS = 4 };

typedef void pqiso_construction(const pqiso_field *f, pqiso_word *codomain, pqiso_word *constants,
                                const pqiso_word *kernel, const pqiso_word *domain);
