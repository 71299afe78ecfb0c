/* The functions of cuBLAS that Heddle lacks. */
#include <cublas_v2.h>

#include "libs/stand_ins/symbols.h"

#define X(name) LACKING(name, CUBLAS_STATUS_NOT_SUPPORTED)
// clang-format off
X(cublasGetEmulationSpecialValuesSupport) X(cublasGetFixedPointEmulationMantissaBitCountPointer)
X(cublasGetFixedPointEmulationMantissaBitOffset) X(cublasGetFixedPointEmulationMantissaControl)
X(cublasGetFixedPointEmulationMaxMantissaBitCount) X(cublasSetEmulationSpecialValuesSupport)
X(cublasSetFixedPointEmulationMantissaBitCountPointer)
X(cublasSetFixedPointEmulationMantissaBitOffset) X(cublasSetFixedPointEmulationMantissaControl)
X(cublasSetFixedPointEmulationMaxMantissaBitCount) X(cublasUint8gemmBias)
    // clang-format on
