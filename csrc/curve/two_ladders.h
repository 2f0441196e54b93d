/* Two Montgomery ladders side by side over Fp on a lane back end, in three products a bit.
 *
 * A "packed" element holds four points, with X in an even lane and Z in the next. Everything else
 * here is the same in every lane. */
#pragma once

#include "curve/montgomery.h"

enum { EVEN_LANES = 0x55 };

/* Copies a point, or a curve, to all four places. */
static inline void point_pack(const pqiso_field *f, pqiso_word *packed, const pqiso_word *point) {
    fe_select(f, packed, EVEN_LANES, point, SECOND(f, point));
}

static inline void fe_broadcast(const pqiso_field *f, pqiso_word *out, const pqiso_word *a,
                                size_t lane) {
    uint8_t from[PQISO_LANES];
    memset(from, (int)lane, sizeof from);
    fe_permute(f, out, a, a, from);
}

/* `point` must not overlap `packed`. */
static inline void point_unpack(const pqiso_field *f, pqiso_word *point, const pqiso_word *packed,
                                size_t place) {
    fe_broadcast(f, point, packed, 2 * place);
    fe_broadcast(f, SECOND(f, point), packed, 2 * place + 1);
}

/* Multiplies two consecutive points by scalars of `bits` bits, `stride` words apart, in constant
 * time. Infinity and (0, 0) give Z = 0. */
void pqiso_two_ladders(const pqiso_field *f, pqiso_word *points, const pqiso_word *curve,
                       const pqiso_word *scalars, size_t stride, size_t bits);

/* Puts [2j + 1]P in lane j of the point `out`, for j below `count`; other lanes get something
 * valid. If `count` is above 4, `next` is [16]P. */
void pqiso_odd_multiples_in_lanes(const pqiso_field *f, pqiso_word *out, pqiso_word *next,
                                  const pqiso_word *p, const pqiso_word *curve, size_t count);
