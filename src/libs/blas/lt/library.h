/* cuBLASLt. It shares a library with cuBLAS, as a cuBLAS handle may serve as one of its own. On a
 * GPU every handle and descriptor is NVIDIA's. */
#pragma once

#include <cublasLt.h>

#include "libs/blas/handle.h"

extern NvidiaLibrary nvidia_cublaslt;

/* On a GPU, returns the result of NVIDIA's version of the function. */
#define RETURN_IF_FORWARDED(...) \
    if (on_gpu())                \
    return FORWARD(nvidia_cublaslt, CUBLAS_STATUS_NOT_INITIALIZED, __VA_ARGS__)

/* Says which rule a call of `function` broke, and returns CUBLAS_STATUS_INVALID_VALUE. */
cublasStatus_t lt_invalid(const char *function, const char *rule);

/* The handle keeps no stream and no pointer mode, so each call brings its own `settings`. */
void lt_begin(Call *call, const char *name, cublasLtHandle_t handle,
              struct cublasContext *settings);
