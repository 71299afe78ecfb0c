/* The families of heddle/blas_routines.h. Each describes its routines' arguments to a Call. */
#pragma once

#include "libs/blas/call.h"

/* Kernels in plain C, for the cases in which OpenBLAS differs from cuBLAS. */
Kernel scale_vector, plain_gemv, plain_syr2;

/* The place of the first zero on the diagonal, counting from one; else zero. */
int first_zero_pivot(cudaDataType type, const void *lu, int n, ptrdiff_t leading);

/* The family of the routines that only a GPU has. */
static inline void blas_lacking(Call *call, ...)
{
    call_refuse(call, "the CPU device; it needs a GPU");
}

void blas_asum_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result,
                  cudaDataType result_type, cudaDataType execution);
void blas_asum(Call *call, Size n, const void *x, Size incx, void *result);
void blas_nrm2_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result,
                  cudaDataType result_type, cudaDataType execution);
void blas_nrm2(Call *call, Size n, const void *x, Size incx, void *result);
void blas_dot_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, const void *y,
                 cudaDataType type_y, Size incy, void *result, cudaDataType result_type,
                 cudaDataType execution);
void blas_dotc_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, const void *y,
                  cudaDataType type_y, Size incy, void *result, cudaDataType result_type,
                  cudaDataType execution);
void blas_dot(Call *call, Size n, const void *x, Size incx, const void *y, Size incy, void *result);
void blas_dotc(Call *call, Size n, const void *x, Size incx, const void *y, Size incy,
               void *result);
void blas_amax_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result);
void blas_amin_ex(Call *call, Size n, const void *x, cudaDataType type, Size incx, void *result);
void blas_amax(Call *call, Size n, const void *x, Size incx, void *result);
void blas_amin(Call *call, Size n, const void *x, Size incx, void *result);

void blas_axpy(Call *call, Size n, const void *alpha, const void *x, Size incx, void *y, Size incy);
void blas_copy(Call *call, Size n, const void *x, Size incx, void *y, Size incy);
void blas_swap(Call *call, Size n, void *x, Size incx, void *y, Size incy);
void blas_scal(Call *call, Size n, const void *alpha, void *x, Size incx);
void blas_real_scal(Call *call, Size n, const void *alpha, void *x, Size incx);
void blas_rot(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *c,
              const void *s);
void blas_real_rot(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *c,
                   const void *s);
void blas_rotm(Call *call, Size n, void *x, Size incx, void *y, Size incy, const void *parameters);
void blas_rotg(Call *call, void *a, void *b, void *c, void *s);
void blas_rotmg(Call *call, void *d1, void *d2, void *x1, const void *y1, void *parameters);

void blas_axpy_ex(Call *call, Size n, const void *alpha, cudaDataType alpha_type, const void *x,
                  cudaDataType type_x, Size incx, void *y, cudaDataType type_y, Size incy,
                  cudaDataType execution);
void blas_scal_ex(Call *call, Size n, const void *alpha, cudaDataType alpha_type, void *x,
                  cudaDataType type_x, Size incx, cudaDataType execution);
void blas_copy_ex(Call *call, Size n, const void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy);
void blas_swap_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy);
void blas_rot_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                 cudaDataType type_y, Size incy, const void *c, const void *s,
                 cudaDataType scalar_type, cudaDataType execution);
void blas_rotm_ex(Call *call, Size n, void *x, cudaDataType type_x, Size incx, void *y,
                  cudaDataType type_y, Size incy, const void *parameters, cudaDataType scalar_type,
                  cudaDataType execution);

void blas_gemv(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy);
void blas_gemv_batched(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                       const void *a, Size lda, const void *x, Size incx, const void *beta,
                       const void *y, Size incy, Size count);
void blas_gemv_strided(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                       const void *a, Size lda, long long stride_a, const void *x, Size incx,
                       long long stride_x, const void *beta, void *y, Size incy, long long stride_y,
                       Size count);
void blas_narrow_gemv_batched(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                              const void *a, Size lda, const void *x, Size incx, const void *beta,
                              const void *y, Size incy, Size count);
void blas_narrow_gemv_strided(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                              const void *a, Size lda, long long stride_a, const void *x, Size incx,
                              long long stride_x, const void *beta, void *y, Size incy,
                              long long stride_y, Size count);
void blas_gbmv(Call *call, cublasOperation_t op, Size m, Size n, Size below, Size above,
               const void *alpha, const void *a, Size lda, const void *x, Size incx,
               const void *beta, void *y, Size incy);
void blas_symv(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy);
void blas_sbmv(Call *call, cublasFillMode_t fill, Size n, Size k, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy);
void blas_spmv(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *a,
               const void *x, Size incx, const void *beta, void *y, Size incy);
void blas_ger(Call *call, Size m, Size n, const void *alpha, const void *x, Size incx,
              const void *y, Size incy, void *a, Size lda);
void blas_syr(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a, Size lda);
void blas_her(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a, Size lda);
void blas_spr(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a);
void blas_syr2(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
               Size incx, const void *y, Size incy, void *a, Size lda);
void blas_spr2(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
               Size incx, const void *y, Size incy, void *a);
void blas_trmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, const void *a, Size lda, void *x, Size incx);
void blas_tbmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, Size k, const void *a, Size lda, void *x, Size incx);
void blas_tpmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, const void *a, void *x, Size incx);
void blas_tpttr(Call *call, cublasFillMode_t fill, Size n, const void *packed, void *a, Size lda);
void blas_trttp(Call *call, cublasFillMode_t fill, Size n, const void *a, Size lda, void *packed);

void blas_symm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, Size m, Size n,
               const void *alpha, const void *a, Size lda, const void *b, Size ldb,
               const void *beta, void *c, Size ldc);
void blas_syrk(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *beta, void *c, Size ldc);
void blas_herk(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *beta, void *c, Size ldc);
void blas_syrk_ex(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                  const void *alpha, const void *a, cudaDataType type_a, Size lda, const void *beta,
                  void *c, cudaDataType type_c, Size ldc);
void blas_herk_ex(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                  const void *alpha, const void *a, cudaDataType type_a, Size lda, const void *beta,
                  void *c, cudaDataType type_c, Size ldc);
void blas_syr2k(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc);
void blas_her2k(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc);
void blas_trsm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
               cublasDiagType_t diagonal, Size m, Size n, const void *alpha, const void *a,
               Size lda, void *b, Size ldb);
void blas_trsm_batched(Call *call, cublasSideMode_t side, cublasFillMode_t fill,
                       cublasOperation_t op, cublasDiagType_t diagonal, Size m, Size n,
                       const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                       Size count);
void blas_trmm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
               cublasDiagType_t diagonal, Size m, Size n, const void *alpha, const void *a,
               Size lda, const void *b, Size ldb, void *c, Size ldc);
void blas_syrkx(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc);
void blas_herkx(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc);

void blas_gemm(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *b, Size ldb,
               const void *beta, void *c, Size ldc);
void blas_gemm_batched(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                       Size k, const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                       const void *beta, const void *c, Size ldc, Size count);
void blas_gemm_strided(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                       Size k, const void *alpha, const void *a, Size lda, long long stride_a,
                       const void *b, Size ldb, long long stride_b, const void *beta, void *c,
                       Size ldc, long long stride_c, Size count);
void blas_gemm_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                  Size k, const void *alpha, const void *a, cudaDataType type_a, Size lda,
                  const void *b, cudaDataType type_b, Size ldb, const void *beta, void *c,
                  cudaDataType type_c, Size ldc, cublasComputeType_t compute,
                  cublasGemmAlgo_t algorithm);
void blas_typed_gemm(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                     Size k, const void *alpha, const void *a, cudaDataType type_a, Size lda,
                     const void *b, cudaDataType type_b, Size ldb, const void *beta, void *c,
                     cudaDataType type_c, Size ldc);
void blas_gemm_batched_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m,
                          Size n, Size k, const void *alpha, const void *a, cudaDataType type_a,
                          Size lda, const void *b, cudaDataType type_b, Size ldb, const void *beta,
                          const void *c, cudaDataType type_c, Size ldc, Size count,
                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
void blas_gemm_strided_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m,
                          Size n, Size k, const void *alpha, const void *a, cudaDataType type_a,
                          Size lda, long long stride_a, const void *b, cudaDataType type_b,
                          Size ldb, long long stride_b, const void *beta, void *c,
                          cudaDataType type_c, Size ldc, long long stride_c, Size count,
                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

void blas_gemm_grouped_ex(Call *call, const cublasOperation_t *on_a, const cublasOperation_t *on_b,
                          const void *m, const void *n, const void *k, const void *alphas,
                          const void *a, cudaDataType type_a, const void *lda, const void *b,
                          cudaDataType type_b, const void *ldb, const void *betas, const void *c,
                          cudaDataType type_c, const void *ldc, Size groups, const void *sizes,
                          cublasComputeType_t compute);
void blas_gemm_grouped(Call *call, const cublasOperation_t *on_a, const cublasOperation_t *on_b,
                       const void *m, const void *n, const void *k, const void *alphas,
                       const void *a, const void *lda, const void *b, const void *ldb,
                       const void *betas, const void *c, const void *ldc, Size groups,
                       const void *sizes);

void blas_geam(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
               const void *alpha, const void *a, Size lda, const void *beta, const void *b,
               Size ldb, void *c, Size ldc);
void blas_dgmm(Call *call, cublasSideMode_t side, Size m, Size n, const void *a, Size lda,
               const void *x, Size incx, void *c, Size ldc);

void blas_getrf(Call *call, Size n, const void *a, Size lda, int *pivots, int *info, Size count);
void blas_getrs(Call *call, cublasOperation_t op, Size n, Size columns, const void *a, Size lda,
                const int *pivots, const void *b, Size ldb, int *info, Size count);
void blas_getri(Call *call, Size n, const void *a, Size lda, const int *pivots, const void *inverse,
                Size leading, int *info, Size count);
void blas_matinv(Call *call, Size n, const void *a, Size lda, const void *inverse, Size leading,
                 int *info, Size count);

void blas_geqrf(Call *call, Size m, Size n, const void *a, Size lda, const void *tau, int *info,
                Size count);
void blas_gels(Call *call, cublasOperation_t op, Size m, Size n, Size sides, const void *a,
               Size lda, const void *c, Size ldc, int *info, int *infos, Size count);
