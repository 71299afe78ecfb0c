/* cuBLAS. Link with -lcublas. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names different parameters; include only one"
#endif

#include "cublas_api.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2
#define cublasSetWorkspace cublasSetWorkspace_v2

#ifdef __cplusplus
extern "C" {
#endif

#define __HEDDLE_BLAS_ALIAS(__name, __family, _T, ...) \
    cublasStatus_t __name(cublasHandle_t, __VA_ARGS__) __asm__(#__name "_v2");
#define __HEDDLE_BLAS_ALIAS_64(__name, __family, _T, ...) \
    cublasStatus_t __name##_64(cublasHandle_t, __VA_ARGS__) __asm__(#__name "_v2_64");
#pragma GCC visibility push(default)
#define __HEDDLE_INT int
__HEDDLE_BLAS_V2(__HEDDLE_BLAS_ALIAS)
__HEDDLE_BLAS_V2_WITHOUT_64(__HEDDLE_BLAS_ALIAS)
#undef __HEDDLE_INT
#define __HEDDLE_INT int64_t
__HEDDLE_BLAS_V2(__HEDDLE_BLAS_ALIAS_64)
#undef __HEDDLE_INT
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
