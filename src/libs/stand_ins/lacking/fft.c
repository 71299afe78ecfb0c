/* The functions of cuFFT that Heddle lacks. */
#include <cufft.h>

#include "libs/stand_ins/symbols.h"

#define X(name) LACKING(name, CUFFT_NOT_SUPPORTED)
// clang-format off
X(__cufftXtSetJITCallback_12_7) X(cufftGetPlanPropertyInt64) X(cufftResetPlanProperty)
X(cufftSetPlanPropertyInt64) X(cufftXtClearCallback) X(cufftXtQueryPlan)
X(cufftXtSetCallbackSharedSize) X(cufftXtSetJITCallback) X(cufftXtSetSubformatDefault)
X(cufftXtSetWorkArea) X(cufftXtSetWorkAreaPolicy)
    // clang-format on
