/* Asking gcc and clang alike to unroll a loop. */
#pragma once

#define PQISO_PRAGMA(text) _Pragma(#text)

/* PQISO_UNROLL(most) unrolls the next loop in full, if it runs a constant number of times, up to
 * `most`, once its function is inlined. Given a number, clang would unroll by that factor before
 * inlining, and then never unroll the remainder. It warns of a loop whose count stays variable. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define PQISO_UNROLL(most) PQISO_PRAGMA(clang loop unroll(full))
#define PQISO_NO_UNROLL PQISO_PRAGMA(clang loop unroll(disable))
#else
#define PQISO_UNROLL(most) PQISO_PRAGMA(GCC unroll most)
#define PQISO_NO_UNROLL PQISO_PRAGMA(GCC unroll 1)
#endif
