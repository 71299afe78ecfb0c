/* The functions of cuRAND that Heddle lacks. */
#include <curand.h>

#include "libs/stand_ins/symbols.h"

/* cuRAND has no status for "not supported". */
#define X(name) LACKING(name, CURAND_STATUS_INTERNAL_ERROR)
// clang-format off
X(curandGenerateBinomial) X(curandGenerateBinomialMethod) X(curandGeneratePoissonMethod)
    // clang-format on
