/* Copying vectors and matrices to and from either kind of device, as two-dimensional copies. */
#include <cublas_api.h>
#include <cuda_runtime_api.h>

#include "libs/common/device.h"

/* Waits if `stream` is NULL. */
static cublasStatus_t copy(int64_t rows, int64_t columns, int64_t size, const void *from,
                           int64_t from_leading, void *to, int64_t to_leading,
                           const cudaStream_t *stream)
{
    if (size <= 0 || from_leading <= 0 || to_leading <= 0) {
        library_say("cuBLAS: invalid argument: a copy's element size, increments and leading "
                    "dimensions must be positive");
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    if (rows < 0 || columns < 0)
        return CUBLAS_STATUS_MAPPING_ERROR;
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    size_t width = (size_t)rows * size, height = columns;
    size_t from_pitch = (size_t)from_leading * size, to_pitch = (size_t)to_leading * size;
    cudaError_t error;
    if (height == 1 || (from_pitch == width && to_pitch == width))
        error = stream ? cudaMemcpyAsync(to, from, width * height, cudaMemcpyDefault, *stream)
                       : cudaMemcpy(to, from, width * height, cudaMemcpyDefault);
    else
        error =
            stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height,
                                       cudaMemcpyDefault, *stream)
                   : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

#define TRANSFERS(verb, suffix, Int)                                                            \
    cublasStatus_t verb##Vector##suffix(Int n, Int size, const void *from, Int from_step,       \
                                        void *to, Int to_step)                                  \
    {                                                                                           \
        return copy(1, n, size, from, from_step, to, to_step, NULL);                            \
    }                                                                                           \
    cublasStatus_t verb##VectorAsync##suffix(Int n, Int size, const void *from, Int from_step,  \
                                             void *to, Int to_step, cudaStream_t stream)        \
    {                                                                                           \
        return copy(1, n, size, from, from_step, to, to_step, &stream);                         \
    }                                                                                           \
    cublasStatus_t verb##Matrix##suffix(Int rows, Int columns, Int size, const void *from,      \
                                        Int from_leading, void *to, Int to_leading)             \
    {                                                                                           \
        return copy(rows, columns, size, from, from_leading, to, to_leading, NULL);             \
    }                                                                                           \
    cublasStatus_t verb##MatrixAsync##suffix(Int rows, Int columns, Int size, const void *from, \
                                             Int from_leading, void *to, Int to_leading,        \
                                             cudaStream_t stream)                               \
    {                                                                                           \
        return copy(rows, columns, size, from, from_leading, to, to_leading, &stream);          \
    }

TRANSFERS(cublasSet, , int)
TRANSFERS(cublasGet, , int)
TRANSFERS(cublasSet, _64, int64_t)
TRANSFERS(cublasGet, _64, int64_t)
