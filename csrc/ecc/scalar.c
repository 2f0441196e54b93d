/* Private scalars: their range, and drawing them. */
#include "ecc/api.h"
#include "support/secret.h"

int pqiso_ecc_scalar_in_range(const uint8_t *scalar, const uint8_t *order, size_t size) {
    int valid = (int)(ct_less_bytes(scalar, order, size) & ~ct_is_zero_bytes(scalar, size));
    /* A scalar out of range is never used, and every key in use gives 1. */
    PQISO_DECLASSIFY(&valid, sizeof valid);
    return valid;
}

int pqiso_ecc_scalar_random(uint8_t *scalar, const uint8_t *order, size_t size) {
    uint8_t top = 0xff >> (__builtin_clz(order[size - 1]) - 24);
    do {
        int status = pqiso_random(scalar, size);
        if (status != PQISO_OK)
            return status;
        scalar[size - 1] &= top;
    } while (!pqiso_ecc_scalar_in_range(scalar, order, size));
    return PQISO_OK;
}
