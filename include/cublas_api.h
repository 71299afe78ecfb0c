/* cuBLAS: types, and the functions under their linked names. Programs include cublas_v2.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <stddef.h>
#include <stdint.h>

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "heddle/blas_routines.h"
#include "library_types.h"

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
    CUBLAS_OP_N = 0,
    CUBLAS_OP_T = 1,
    CUBLAS_OP_C = 2,
    CUBLAS_OP_HERMITAN = 2,
    CUBLAS_OP_CONJG = 3
} cublasOperation_t;

typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_ALGO0,
    CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_ALGO2,
    CUBLAS_GEMM_ALGO3,
    CUBLAS_GEMM_ALGO4,
    CUBLAS_GEMM_ALGO5,
    CUBLAS_GEMM_ALGO6,
    CUBLAS_GEMM_ALGO7,
    CUBLAS_GEMM_ALGO8,
    CUBLAS_GEMM_ALGO9,
    CUBLAS_GEMM_ALGO10,
    CUBLAS_GEMM_ALGO11,
    CUBLAS_GEMM_ALGO12,
    CUBLAS_GEMM_ALGO13,
    CUBLAS_GEMM_ALGO14,
    CUBLAS_GEMM_ALGO15,
    CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18,
    CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20,
    CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22,
    CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO1_TENSOR_OP,
    CUBLAS_GEMM_ALGO2_TENSOR_OP,
    CUBLAS_GEMM_ALGO3_TENSOR_OP,
    CUBLAS_GEMM_ALGO4_TENSOR_OP,
    CUBLAS_GEMM_ALGO5_TENSOR_OP,
    CUBLAS_GEMM_ALGO6_TENSOR_OP,
    CUBLAS_GEMM_ALGO7_TENSOR_OP,
    CUBLAS_GEMM_ALGO8_TENSOR_OP,
    CUBLAS_GEMM_ALGO9_TENSOR_OP,
    CUBLAS_GEMM_ALGO10_TENSOR_OP,
    CUBLAS_GEMM_ALGO11_TENSOR_OP,
    CUBLAS_GEMM_ALGO12_TENSOR_OP,
    CUBLAS_GEMM_ALGO13_TENSOR_OP,
    CUBLAS_GEMM_ALGO14_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP,
    CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;

typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_EMULATION_STRATEGY_DEFAULT,
    CUBLAS_EMULATION_STRATEGY_PERFORMANT,
    CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef void (*cublasLogCallback)(const char *);

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
    CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78
} cublasComputeType_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cublasStatus_t cublasCreate_v2(cublasHandle_t *);
cublasStatus_t cublasDestroy_v2(cublasHandle_t);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int *);
cublasStatus_t cublasGetProperty(libraryPropertyType, int *);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t);
const char *cublasGetStatusString(cublasStatus_t);

cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasGetStream_v2(cublasHandle_t, cudaStream_t *);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t, cublasPointerMode_t *);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t *);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t *);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t, int);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t, int *);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t, void *, size_t);
cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t, cublasEmulationStrategy_t);
cublasStatus_t cublasGetEmulationStrategy(cublasHandle_t, cublasEmulationStrategy_t *);

cublasStatus_t cublasLoggerConfigure(int __on, int __to_stdout, int __to_stderr, const char *__file);
cublasStatus_t cublasSetLoggerCallback(cublasLogCallback);
cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *);

/* The count or the rows and columns, the element size, then the source and the destination. */
#define __HEDDLE_BLAS_TRANSFERS(__verb, __suffix, _I) \
    cublasStatus_t __verb##Vector##__suffix(_I, _I, const void *, _I, void *, _I); \
    cublasStatus_t __verb##Matrix##__suffix(_I, _I, _I, const void *, _I, void *, _I); \
    cublasStatus_t __verb##VectorAsync##__suffix(_I, _I, const void *, _I, void *, _I, cudaStream_t); \
    cublasStatus_t __verb##MatrixAsync##__suffix(_I, _I, _I, const void *, _I, void *, _I, cudaStream_t);
__HEDDLE_BLAS_TRANSFERS(cublasSet, , int)
__HEDDLE_BLAS_TRANSFERS(cublasGet, , int)
__HEDDLE_BLAS_TRANSFERS(cublasSet, _64, int64_t)
__HEDDLE_BLAS_TRANSFERS(cublasGet, _64, int64_t)

#define __HEDDLE_BLAS_DECLARE(__name, __family, _T, ...) \
    cublasStatus_t __name(cublasHandle_t, __VA_ARGS__);
#define __HEDDLE_BLAS_DECLARE_V2(__name, ...) __HEDDLE_BLAS_DECLARE(__name##_v2, __VA_ARGS__)
#define __HEDDLE_BLAS_DECLARE_64(__name, ...) __HEDDLE_BLAS_DECLARE(__name##_64, __VA_ARGS__)
#define __HEDDLE_BLAS_DECLARE_V2_64(__name, ...) __HEDDLE_BLAS_DECLARE(__name##_v2_64, __VA_ARGS__)

#define __HEDDLE_INT int
__HEDDLE_BLAS_V2(__HEDDLE_BLAS_DECLARE_V2)
__HEDDLE_BLAS_V2_WITHOUT_64(__HEDDLE_BLAS_DECLARE_V2)
__HEDDLE_BLAS_EXTENSIONS(__HEDDLE_BLAS_DECLARE)
__HEDDLE_BLAS_EXTENSIONS_WITHOUT_64(__HEDDLE_BLAS_DECLARE)
#undef __HEDDLE_INT

#define __HEDDLE_INT int64_t
__HEDDLE_BLAS_V2(__HEDDLE_BLAS_DECLARE_V2_64)
__HEDDLE_BLAS_EXTENSIONS(__HEDDLE_BLAS_DECLARE_64)
#undef __HEDDLE_INT

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11, the type to compute in was given as a data type. */
inline cublasComputeType_t __heddle_compute_type(cudaDataType __type)
{
    return __type == CUDA_R_16F                           ? CUBLAS_COMPUTE_16F
           : __type == CUDA_R_32I                         ? CUBLAS_COMPUTE_32I
           : __type == CUDA_R_32F || __type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
           : __type == CUDA_R_64F || __type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                          : cublasComputeType_t();
}

#define __HEDDLE_GEMM_WITH_DATA_TYPE(__name, __parameters, __arguments)                   \
    inline cublasStatus_t __name(cublasHandle_t __handle, cublasOperation_t __on_a,       \
                                 cublasOperation_t __on_b, int __m, int __n, int __k,     \
                                 const void *__alpha, __HEDDLE_BLAS_UNWRAP __parameters,  \
                                 cudaDataType __compute, cublasGemmAlgo_t __algorithm)    \
    {                                                                                     \
        return __name(__handle, __on_a, __on_b, __m, __n, __k, __alpha,                   \
                      __HEDDLE_BLAS_UNWRAP __arguments, __heddle_compute_type(__compute), \
                      __algorithm);                                                       \
    }
#define __HEDDLE_BLAS_UNWRAP(...) __VA_ARGS__
__HEDDLE_GEMM_WITH_DATA_TYPE(cublasGemmEx,
                             (const void *__a, cudaDataType __ta, int __lda, const void *__b,
                              cudaDataType __tb, int __ldb, const void *__beta, void *__c,
                              cudaDataType __tc, int __ldc),
                             (__a, __ta, __lda, __b, __tb, __ldb, __beta, __c, __tc, __ldc))
__HEDDLE_GEMM_WITH_DATA_TYPE(cublasGemmBatchedEx,
                             (const void *const *__a, cudaDataType __ta, int __lda,
                              const void *const *__b, cudaDataType __tb, int __ldb,
                              const void *__beta, void *const *__c, cudaDataType __tc, int __ldc,
                              int __count),
                             (__a, __ta, __lda, __b, __tb, __ldb, __beta, __c, __tc, __ldc,
                              __count))
__HEDDLE_GEMM_WITH_DATA_TYPE(cublasGemmStridedBatchedEx,
                             (const void *__a, cudaDataType __ta, int __lda, long long __sa,
                              const void *__b, cudaDataType __tb, int __ldb, long long __sb,
                              const void *__beta, void *__c, cudaDataType __tc, int __ldc,
                              long long __sc, int __count),
                             (__a, __ta, __lda, __sa, __b, __tb, __ldb, __sb, __beta, __c, __tc,
                              __ldc, __sc, __count))
#endif

#endif
