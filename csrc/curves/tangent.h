/* The ring F[e] with e^2 = 0, dressed as a field: an element is a value, then its derivative.
 * Any polynomial formula that is run over it differentiates itself. Only the ring operations,
 * selection and swapping are there. */
#pragma once

#include "field/field.h"

/* NULL without memory. Release it with pqiso_free; it must not outlive f. */
pqiso_field *pqiso_tangent_ring(const pqiso_field *f);
