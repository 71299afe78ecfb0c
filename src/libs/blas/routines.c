/* The exported routines, one for each row of heddle/blas_routines.h. */
#include "libs/blas/families.h"
#include "libs/blas/handle.h"
#include "libs/common/each.h"

static cudaStream_t stream_of(cublasHandle_t handle)
{
    cudaStream_t stream = NULL;
    if (handle)
        cublasGetStream_v2(handle, &stream);
    return stream;
}

#define DEFINE(symbol, name, sizes, family, T, ...)                            \
    cublasStatus_t symbol(cublasHandle_t handle, EACH(PARAMETER, __VA_ARGS__)) \
    {                                                                          \
        if (on_gpu())                                                          \
            return FORWARD_WORK(#name, stream_of(handle), nvidia_cublas,       \
                                CUBLAS_STATUS_NOT_INITIALIZED, symbol, handle, \
                                EACH(ARGUMENT, __VA_ARGS__));                  \
        if (!handle)                                                           \
            return handle_validate(#name, handle, true, NULL);                 \
        Call call;                                                             \
        call_begin(&call, handle, #name, DATA_TYPE(T));                        \
        call.size_type = sizes;                                                \
        blas_##family(&call, EACH(ARGUMENT, __VA_ARGS__));                     \
        return call_submit(&call);                                             \
    }
#define DEFINE_V2(name, ...) DEFINE(name##_v2, name, CUDA_R_32I, __VA_ARGS__)
#define DEFINE_EXTENSION(name, ...) DEFINE(name, name, CUDA_R_32I, __VA_ARGS__)
#define DEFINE_V2_64(name, ...) DEFINE(name##_v2_64, name##_64, CUDA_R_64I, __VA_ARGS__)
#define DEFINE_EXTENSION_64(name, ...) DEFINE(name##_64, name##_64, CUDA_R_64I, __VA_ARGS__)

#define __HEDDLE_INT int
__HEDDLE_BLAS_V2(DEFINE_V2)
__HEDDLE_BLAS_V2_WITHOUT_64(DEFINE_V2)
__HEDDLE_BLAS_EXTENSIONS(DEFINE_EXTENSION)
__HEDDLE_BLAS_EXTENSIONS_WITHOUT_64(DEFINE_EXTENSION)
#undef __HEDDLE_INT

#define __HEDDLE_INT int64_t
__HEDDLE_BLAS_V2(DEFINE_V2_64)
__HEDDLE_BLAS_EXTENSIONS(DEFINE_EXTENSION_64)
