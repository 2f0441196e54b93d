/* What multiply.c shares with its counterpart for a spread layout on quads. */
#pragma once

#include "csidh/group.h"

/* The chains of all keys, padded to the longest that the factor allows. */
typedef struct {
    uint32_t shortest, longest;
    uint32_t always, ever; /* the steps that keep the larger point in every chain, and in some */
    pqiso_mask keep_larger[CSIDH_MAX_CHAIN_STEPS], running[CSIDH_MAX_CHAIN_STEPS];
} csidh_chains;

void pqiso_csidh_pad_chains(const csidh_layout *layout, csidh_chains *chain,
                            const csidh_factor *factor);

/* Multiplies two consecutive points. Of the cofactor, it takes only the power of two. */
void pqiso_csidh_chains_on_quads(const csidh_layout *layout, pqiso_word *points,
                                 const pqiso_word *curve, csidh_scalar scalar);

/* Multiplies one point by a scalar of `bits` bits. Infinity and (0, 0) give Z = 0. */
void pqiso_csidh_ladder_on_quads(const pqiso_field *f, pqiso_word *point, const pqiso_word *curve,
                                 const pqiso_word *scalar, size_t bits);
