/* The functions of cuBLASLt that Heddle lacks. */
#include <cublasLt.h>

#include "libs/stand_ins/symbols.h"

#define X(name) LACKING(name, CUBLAS_STATUS_NOT_SUPPORTED)
// clang-format off
X(cublasLtEmulationDescCreate) X(cublasLtEmulationDescDestroy) X(cublasLtEmulationDescGetAttribute)
X(cublasLtEmulationDescSetAttribute) X(cublasLtGroupedMatrixLayoutCreate)
X(cublasLtMatmulAlgoCheckForStream) X(cublasLtMatmulAlgoGetHeuristicForStream)
    // clang-format on
