/* What cuRAND's entries share. */
#pragma once

#include <curand.h>

#include "libs/common/device.h"

extern NvidiaLibrary nvidia_curand;
#define FORWARD_RAND(...) FORWARD(nvidia_curand, CURAND_STATUS_INITIALIZATION_FAILED, __VA_ARGS__)

static inline bool is_poisson_mean(double mean)
{
    return mean > 0 && mean <= 400000;
}

void advise_of_scrambling(void);
