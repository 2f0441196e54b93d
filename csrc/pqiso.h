/* The native interface. With its includes inlined, this file is also cffi's declaration list. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "support/api.h"

#include "field/api.h"
#include "field/general/api.h"

#include "ecc/api.h"

#include "csidh/api.h"

#include "cssi/api.h"
#include "executor/api.h"
#include "protocol/api.h"

#include "curves/api.h"
#include "deuring/api.h"
