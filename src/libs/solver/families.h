/* The families of heddle/solver_routines.h. Each describes its routines' arguments to a Call. */
#pragma once

#include "libs/solver/call.h"

/* handle.c */
cusolverStatus_t solver_create(Call *call, cusolverDnHandle_t *handle);
cusolverStatus_t solver_destroy(Call *call, cusolverDnHandle_t handle);
cusolverStatus_t solver_create_parameters(Call *call, cusolverDnParams_t *result);
cusolverStatus_t solver_create_jacobi(Call *call, void *result);
cusolverStatus_t solver_destroy_object(Call *call, void *object);
cusolverStatus_t solver_accept_setting(Call *call, void *object, ...);
cusolverStatus_t solver_get_residual(Call *call, cusolverDnHandle_t handle, void *settings,
                                     double *residual);
cusolverStatus_t solver_get_sweeps(Call *call, cusolverDnHandle_t handle, void *settings,
                                   int *sweeps);
cusolverStatus_t solver_set_stream(Call *call, cusolverDnHandle_t handle, cudaStream_t value);
cusolverStatus_t solver_get_stream(Call *call, cusolverDnHandle_t handle, cudaStream_t *value);
cusolverStatus_t solver_set_determinism(Call *call, cusolverDnHandle_t handle,
                                        cusolverDeterministicMode_t value);
cusolverStatus_t solver_get_determinism(Call *call, cusolverDnHandle_t handle,
                                        cusolverDeterministicMode_t *value);

/* cholesky.c */
void solver_potrf(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t lda);
void solver_potri(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t lda);
void solver_lauum(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t lda);
void solver_potrf_64(Call *call, cusolverDnParams_t parameters, cublasFillMode_t fill, int64_t n,
                     cudaDataType type, const void *a, int64_t lda, cudaDataType compute);
void solver_potrf_batched(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                          int *info, int count);
void solver_potrs(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides, const void *a,
                  int64_t lda, void *b, int64_t ldb, int *info);
void solver_potrs_64(Call *call, cusolverDnParams_t parameters, cublasFillMode_t fill, int64_t n,
                     int64_t sides, cudaDataType type, const void *a, int64_t lda,
                     cudaDataType type_b, void *b, int64_t ldb, int *info);
void solver_potrs_batched(Call *call, cublasFillMode_t fill, int n, int sides, const void *a,
                          int lda, void *b, int ldb, int *info, int count);
void solver_trtri_64(Call *call, cublasFillMode_t fill, cublasDiagType_t diagonal, int64_t n,
                     cudaDataType type, const void *a, int64_t lda);

/* lu.c */
void solver_getrf(Call *call, int64_t m, int64_t n, void *a, int64_t lda, void *workspace,
                  void *pivots, int *info);
void solver_getrf_64(Call *call, cusolverDnParams_t parameters, int64_t m, int64_t n,
                     cudaDataType type, void *a, int64_t lda, int64_t *pivots, cudaDataType compute,
                     void *workspace, size_t bytes, void *on_host, size_t host_bytes, int *info);
void solver_getrs(Call *call, cublasOperation_t op, int64_t n, int64_t sides, const void *a,
                  int64_t lda, const void *pivots, void *b, int64_t ldb, int *info);
void solver_getrs_64(Call *call, cusolverDnParams_t parameters, cublasOperation_t op, int64_t n,
                     int64_t sides, cudaDataType type, const void *a, int64_t lda,
                     const int64_t *pivots, cudaDataType type_b, void *b, int64_t ldb, int *info);
void solver_laswp(Call *call, int n, void *a, int lda, int first, int last, const int *pivots,
                  int step);
void solver_gesv(Call *call, int n, int sides, void *a, int lda, int *pivots, void *b, int ldb,
                 void *x, int ldx, void *workspace, size_t bytes, int *refinements, int *info);
void solver_sytrf(Call *call, cublasFillMode_t fill, int n, void *a, int lda, int *pivots,
                  void *workspace, int length, int *info);
void solver_sytrs_64(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides, cudaDataType type,
                     const void *a, int64_t lda, const int64_t *pivots, cudaDataType type_b,
                     const void *b, int64_t ldb);
void solver_sytri(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                  const int *pivots);

/* householder.c */
void solver_geqrf(Call *call, int m, int n, void *a, int lda, void *tau, void *workspace,
                  int length, int *info);
void solver_geqrf_64(Call *call, cusolverDnParams_t parameters, int64_t m, int64_t n,
                     cudaDataType type, const void *a, int64_t lda, cudaDataType type_tau,
                     const void *tau, cudaDataType compute);
void solver_gebrd(Call *call, int m, int n, void *a, int lda, void *diagonal, void *off_diagonal,
                  void *left_tau, void *right_tau, void *workspace, int length, int *info);
void solver_sytrd(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                  const void *diagonal, const void *off_diagonal, const void *tau);
void solver_orgqr(Call *call, int m, int n, int k, const void *a, int lda, const void *tau);
void solver_orgbr(Call *call, cublasSideMode_t side, int m, int n, int k, const void *a, int lda,
                  const void *tau);
void solver_orgtr(Call *call, cublasFillMode_t fill, int n, const void *a, int lda,
                  const void *tau);
void solver_ormqr(Call *call, cublasSideMode_t side, cublasOperation_t op, int m, int n, int k,
                  const void *a, int lda, const void *tau, const void *c, int ldc);
void solver_ormtr(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
                  int m, int n, const void *a, int lda, const void *tau, const void *c, int ldc);
void solver_larft_64(Call *call, cusolverDnParams_t parameters, cusolverDirectMode_t direction,
                     cusolverStorevMode_t storage, int64_t n, int64_t k, cudaDataType type,
                     const void *v, int64_t ldv, cudaDataType type_tau, const void *tau,
                     cudaDataType type_t, const void *t, int64_t ldt, cudaDataType compute, ...);
void solver_gels(Call *call, int m, int n, int sides, void *a, int lda, void *b, int ldb, void *x,
                 int ldx, void *workspace, size_t bytes, int *refinements, int *info);

/* eigen.c */
void solver_syevd(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int64_t n,
                  const void *a, int64_t lda, const void *values);
void solver_syevdx(Call *call, cusolverEigMode_t mode, cusolverEigRange_t range,
                   cublasFillMode_t fill, int64_t n, const void *a, int64_t lda, double low,
                   double high, int64_t first, int64_t last, void *count, const void *values);
void solver_sygvd(Call *call, cusolverEigType_t form, cusolverEigMode_t mode, cublasFillMode_t fill,
                  int n, const void *a, int lda, const void *b, int ldb, const void *values);
void solver_sygvdx(Call *call, cusolverEigType_t form, cusolverEigMode_t mode,
                   cusolverEigRange_t range, cublasFillMode_t fill, int n, const void *a, int lda,
                   const void *b, int ldb, double low, double high, int first, int last, int *count,
                   const void *values);
void solver_syevj(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int n, const void *a,
                  int lda, const void *values, void *workspace, int length, int *info,
                  void *settings);
void solver_syevj_batched(Call *call, cusolverEigMode_t mode, cublasFillMode_t fill, int n,
                          const void *a, int lda, const void *values, void *workspace, int length,
                          int *info, void *settings, int count);
void solver_sygvj(Call *call, cusolverEigType_t form, cusolverEigMode_t mode, cublasFillMode_t fill,
                  int n, const void *a, int lda, const void *b, int ldb, const void *values,
                  void *workspace, int length, int *info, void *settings);
void solver_syevd_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                     cublasFillMode_t fill, int64_t n, cudaDataType type, const void *a,
                     int64_t lda, cudaDataType real, const void *values, cudaDataType compute);
void solver_syevdx_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                      cusolverEigRange_t range, cublasFillMode_t fill, int64_t n, cudaDataType type,
                      const void *a, int64_t lda, const void *low, const void *high, int64_t first,
                      int64_t last, int64_t *count, cudaDataType real, const void *values,
                      cudaDataType compute);
void solver_syev_batched_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                            cublasFillMode_t fill, int64_t n, cudaDataType type, const void *a,
                            int64_t lda, cudaDataType real, const void *values,
                            cudaDataType compute, void *workspace, size_t bytes, void *on_host,
                            size_t host_bytes, int *info, int64_t count);
void solver_geev_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t left_mode,
                    cusolverEigMode_t right_mode, int64_t n, cudaDataType type, const void *a,
                    int64_t lda, cudaDataType values_type, const void *values,
                    cudaDataType left_type, const void *left, int64_t ld_left,
                    cudaDataType right_type, const void *right, int64_t ld_right,
                    cudaDataType compute);

/* svd.c */
void solver_gesvd(Call *call, signed char left, signed char right, int m, int n, void *a, int lda,
                  void *values, void *u, int ldu, void *vt, int ldvt, void *workspace, int length,
                  void *unconverged, int *info);
void solver_gesvd_64(Call *call, cusolverDnParams_t parameters, signed char left, signed char right,
                     int64_t m, int64_t n, cudaDataType type, const void *a, int64_t lda,
                     cudaDataType real, const void *values, cudaDataType type_u, const void *u,
                     int64_t ldu, cudaDataType type_v, const void *vt, int64_t ldvt,
                     cudaDataType compute);
void solver_gesvdj(Call *call, cusolverEigMode_t mode, int economy, int m, int n, const void *a,
                   int lda, const void *values, const void *u, int ldu, const void *v, int ldv,
                   void *workspace, int length, int *info, void *settings);
void solver_gesvdj_batched(Call *call, cusolverEigMode_t mode, int m, int n, const void *a, int lda,
                           const void *values, const void *u, int ldu, const void *v, int ldv,
                           void *workspace, int length, int *info, void *settings, int count);
void solver_gesvda(Call *call, cusolverEigMode_t mode, int rank, int m, int n, const void *a,
                   int lda, long long stride_a, const void *values, long long stride_values,
                   const void *u, int ldu, long long stride_u, const void *v, int ldv,
                   long long stride_v, void *workspace, int length, int *info, double *residuals,
                   int count);
void solver_gesvdp_64(Call *call, cusolverDnParams_t parameters, cusolverEigMode_t mode,
                      int economy, int64_t m, int64_t n, cudaDataType type, const void *a,
                      int64_t lda, cudaDataType real, const void *values, cudaDataType type_u,
                      const void *u, int64_t ldu, cudaDataType type_v, const void *v, int64_t ldv,
                      cudaDataType compute, void *workspace, size_t bytes, void *on_host,
                      size_t host_bytes, int *info, double *perturbation);
void solver_gesvdr_64(Call *call, cusolverDnParams_t parameters, signed char left,
                      signed char right, int64_t m, int64_t n, int64_t rank, int64_t oversampling,
                      int64_t iterations, cudaDataType type, const void *a, int64_t lda,
                      cudaDataType real, const void *values, cudaDataType type_u, const void *u,
                      int64_t ldu, cudaDataType type_v, const void *v, int64_t ldv,
                      cudaDataType compute);
