/* Koblitz163 in plain C, with no table look-ups. */
#define GF4_TARGET
#include "ecc/gf4_layout.h"

/* Integer products of operands that keep only every fourth bit: carries die in the gaps, provided
 * that at most 15 terms meet. So the top four bits of a are multiplied apart, where none meet. */
static pair clmul(uint64_t a, uint64_t b) {
    const uint64_t comb = 0x1111111111111111, low = UINT64_MAX >> 4;
    pqiso_wide result = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        pqiso_wide sum = 0;
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            sum ^= (pqiso_wide)(a & low & comb << j) * (b & comb << ((i - j) & 3));
        result ^= sum & ((pqiso_wide)comb << 64 | comb) << i;
        result ^= (pqiso_wide)(a & ~low) * (b & comb << i);
    }
    return (pair){(uint64_t)result, (uint64_t)(result >> 64)};
}

/* A square has the same bits with zeros between them. */
static inline pair clsqr(uint64_t a) {
    pair spread = {a & UINT32_MAX, a >> 32};
    spread = (spread | spread << 16) & 0x0000ffff0000ffff;
    spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
    spread = (spread | spread << 4) & 0x0f0f0f0f0f0f0f0f;
    spread = (spread | spread << 2) & 0x3333333333333333;
    return (spread | spread << 1) & 0x5555555555555555;
}

#define CLMUL(a, i, b, j) clmul((a)[i], (b)[j])
#define CLSQR(a, i) clsqr((a)[i])
#include "ecc/gf4_pairs.h"

#include "ecc/koblitz_kernel.h"

const koblitz_kernel pqiso_koblitz_portable = {kernel_multiply, kernel_check_var};
