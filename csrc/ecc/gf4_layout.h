/* GF(4^163) = GF(2^163)[u] / (u^2 + u + 1), over f = z^163 + z^7 + z^6 + z^3 + 1.
 *
 * An element a + bu is three pairs, each a word of a beside the same word of b, so that one vector
 * instruction serves both. a and b are kept modulo z^29 f, which fills the three words exactly.
 *
 * The including file defines GF4_TARGET, the attribute that its instructions need. */
#pragma once

#include "ecc/koblitz.h"

#define GF4_INLINE PQISO_INLINE GF4_TARGET
#define GF4_FUNCTION static __attribute__((noinline)) GF4_TARGET

typedef uint64_t pair __attribute__((vector_size(16)));
typedef struct {
    pair w[3];
} gf4_words;

/* The two words of c z^192 = c (z^36 + z^35 + z^32 + z^29), for a vector of any width. */
#define FOLD_LOW(c) ((c) << 29 ^ (c) << 32 ^ (c) << 35 ^ (c) << 36)
#define FOLD_HIGH(c) ((c) >> 35 ^ (c) >> 32 ^ (c) >> 29 ^ (c) >> 28)
