/* What this CPU and its operating system can run. */
#pragma once

/* The assembly follows the System V calling convention. */
#if defined(__x86_64__) && !defined(_WIN32)
#define PQISO_X86_64 1
#else
#define PQISO_X86_64 0
#endif

#if defined(__aarch64__) && !defined(_WIN32)
#define PQISO_AARCH64 1
#else
#define PQISO_AARCH64 0
#endif

/* Whether there are kernels on four doubles: see field/quads. */
#define PQISO_QUADS PQISO_X86_64

/* Whether the field has kernels in assembly. */
#define PQISO_ASSEMBLY (PQISO_X86_64 || PQISO_AARCH64)

enum {
    PQISO_CPU_ADX = 1,      /* ADX and BMI2 */
    PQISO_CPU_IFMA = 2,     /* AVX-512 F, VL, DQ, BW and IFMA */
    PQISO_CPU_PCLMUL = 4,   /* PCLMULQDQ and SSE4.1 */
    PQISO_CPU_AVX2 = 8,     /* AVX2 */
    PQISO_CPU_VPCLMUL = 16, /* VPCLMULQDQ on 512-bit vectors */
    PQISO_CPU_FMA = 32,     /* FMA on 256-bit vectors */
    PQISO_CPU_AARCH64 = 64
};

/* Whether all of the given features are usable. */
int pqiso_cpu_has(unsigned features);
