/* The two choices of SQIsign that depend on how elements of Fp[i] are written, so that no formula
 * can make them. The rest of verification is a program: see pqiso/sqisign/_writing.py. Everything
 * here is public, and takes variable time. */
#pragma once

#include "field/field.h"

/* From (a, d) to (conj(a), r), where r is the square root of conj(a)^2 d that the specification
 * takes. If there is none, r is some other element. */
pqiso_unary pqiso_sqisign_root_var;

/* The largest of three elements and their negatives, comparing imaginary parts first. */
pqiso_unary pqiso_sqisign_largest_var;
