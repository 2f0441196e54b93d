/* Integer arithmetic on private keys, in constant time. */
#pragma once

#include "executor/api.h"

/* The scalar that `spec` and its four `numbers` make of a key, in `limbs` words. */
void pqiso_secret_scalar(uint64_t *out, size_t limbs, const pqiso_scalar_spec *spec,
                         const uint64_t *numbers, const uint8_t *key);
