/* The cuBLAS routines, listed once for both the headers and the library.
 *
 * A row is __X(name, family, element type, the parameters after the handle). Routines of one
 * family take their arguments alike. Those in __HEDDLE_BLAS_V2 are linked with a _v2 suffix.
 * A user of the lists defines __HEDDLE_INT as the type of sizes: int, or int64_t for the _64 forms.
 */
#ifndef __HEDDLE_BLAS_ROUTINES_H__
#define __HEDDLE_BLAS_ROUTINES_H__

#define __HEDDLE_OP cublasOperation_t
#define __HEDDLE_FILL cublasFillMode_t
#define __HEDDLE_TRIANGLE cublasFillMode_t, cublasOperation_t, cublasDiagType_t
#define __HEDDLE_MNK cublasOperation_t, cublasOperation_t, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_INT
/* A vector and its increment, or a matrix and its leading dimension. */
#define __HEDDLE_IN(_T) const _T *, __HEDDLE_INT
#define __HEDDLE_OUT(_T) _T *, __HEDDLE_INT
#define __HEDDLE_IN_EACH(_T) const _T *const *, __HEDDLE_INT
#define __HEDDLE_OUT_EACH(_T) _T *const *, __HEDDLE_INT
#define __HEDDLE_IN_EX const void *, cudaDataType, __HEDDLE_INT
#define __HEDDLE_OUT_EX void *, cudaDataType, __HEDDLE_INT
/* alpha, A, B, beta, C */
#define __HEDDLE_UPDATE(_T) \
    const _T *, __HEDDLE_IN(_T), __HEDDLE_IN(_T), const _T *, __HEDDLE_OUT(_T)
#define __HEDDLE_UPDATE_EACH(_T)                                                               \
    const _T *, __HEDDLE_IN_EACH(_T), __HEDDLE_IN_EACH(_T), const _T *, __HEDDLE_OUT_EACH(_T), \
        __HEDDLE_INT
#define __HEDDLE_UPDATE_STRIDED(_T)                                                 \
    const _T *, __HEDDLE_IN(_T), long long, __HEDDLE_IN(_T), long long, const _T *, \
        __HEDDLE_OUT(_T), long long, __HEDDLE_INT
#define __HEDDLE_MNK_OF_GROUPS                                                            \
    const __HEDDLE_OP *, const __HEDDLE_OP *, const __HEDDLE_INT *, const __HEDDLE_INT *, \
        const __HEDDLE_INT *
#define __HEDDLE_TYPED_GEMM(_T) \
    __HEDDLE_MNK, const _T *, __HEDDLE_IN_EX, __HEDDLE_IN_EX, const _T *, __HEDDLE_OUT_EX
#define __HEDDLE_TYPED_RANK_K(_S)                                                       \
    __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, const _S *, __HEDDLE_IN_EX, \
        const _S *, __HEDDLE_OUT_EX
#define __HEDDLE_HERKX(_T, _R)                                                           \
    __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T), \
        __HEDDLE_IN(_T), const _R *, __HEDDLE_OUT(_T)

#define __HEDDLE_BLAS_LEVEL_3(__X, _P, _T)                                                      \
    __X(_P##gemm, gemm, _T, __HEDDLE_MNK, __HEDDLE_UPDATE(_T))                                  \
    __X(_P##symm, symm, _T, cublasSideMode_t, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_INT,        \
        __HEDDLE_UPDATE(_T))                                                                    \
    __X(_P##syrk, syrk, _T, __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, const _T *, \
        __HEDDLE_IN(_T), const _T *, __HEDDLE_OUT(_T))                                          \
    __X(_P##syr2k, syr2k, _T, __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT,           \
        __HEDDLE_UPDATE(_T))                                                                    \
    __X(_P##trmm, trmm, _T, cublasSideMode_t, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_INT,    \
        const _T *, __HEDDLE_IN(_T), __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                         \
    __X(_P##trsm, trsm, _T, cublasSideMode_t, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_INT,    \
        const _T *, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))

#define __HEDDLE_BLAS_HERMITIAN_3(__X, _P, _T, _R)                                              \
    __X(_P##hemm, symm, _T, cublasSideMode_t, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_INT,        \
        __HEDDLE_UPDATE(_T))                                                                    \
    __X(_P##herk, herk, _T, __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, const _R *, \
        __HEDDLE_IN(_T), const _R *, __HEDDLE_OUT(_T))                                          \
    __X(_P##her2k, her2k, _T, __HEDDLE_HERKX(_T, _R))

/* _P is the prefix, _I that of the index routines, _N that of the norms, and _R the real type. */
#define __HEDDLE_BLAS_ANY(__X, _P, _I, _N, _T, _R)                                               \
    __HEDDLE_BLAS_LEVEL_3(__X, _P, _T)                                                           \
    __X(_I##amax, amax, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_INT *)                       \
    __X(_I##amin, amin, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_INT *)                       \
    __X(_N##asum, asum, _T, __HEDDLE_INT, __HEDDLE_IN(_T), _R *)                                 \
    __X(_N##nrm2, nrm2, _T, __HEDDLE_INT, __HEDDLE_IN(_T), _R *)                                 \
    __X(_P##axpy, axpy, _T, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))         \
    __X(_P##copy, copy, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                     \
    __X(_P##swap, swap, _T, __HEDDLE_INT, __HEDDLE_OUT(_T), __HEDDLE_OUT(_T))                    \
    __X(_P##scal, scal, _T, __HEDDLE_INT, const _T *, __HEDDLE_OUT(_T))                          \
    __X(_P##rot, rot, _T, __HEDDLE_INT, __HEDDLE_OUT(_T), __HEDDLE_OUT(_T), const _R *,          \
        const _T *)                                                                              \
    __X(_P##gemv, gemv, _T, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_UPDATE(_T))        \
    __X(_P##gbmv, gbmv, _T, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_INT, \
        __HEDDLE_UPDATE(_T))                                                                     \
    __X(_P##symv, symv, _T, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_UPDATE(_T))                    \
    __X(_P##syr, syr, _T, __HEDDLE_FILL, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),              \
        __HEDDLE_OUT(_T))                                                                        \
    __X(_P##syr2, syr2, _T, __HEDDLE_FILL, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),            \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                                                       \
    __X(_P##trmv, trmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))  \
    __X(_P##trsv, trmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))  \
    __X(_P##tbmv, tbmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_IN(_T),      \
        __HEDDLE_OUT(_T))                                                                        \
    __X(_P##tbsv, tbmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_IN(_T),      \
        __HEDDLE_OUT(_T))                                                                        \
    __X(_P##tpmv, tpmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, const _T *, __HEDDLE_OUT(_T))       \
    __X(_P##tpsv, tpmv, _T, __HEDDLE_TRIANGLE, __HEDDLE_INT, const _T *, __HEDDLE_OUT(_T))

/* The symmetric routines of the real types, and their Hermitian twins. */
#define __HEDDLE_BLAS_SELF_ADJOINT(__X, _BANDED, _PACKED, _T, _R)                              \
    __X(_BANDED##mv, sbmv, _T, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_UPDATE(_T)) \
    __X(_PACKED##mv, spmv, _T, __HEDDLE_FILL, __HEDDLE_INT, const _T *, const _T *,            \
        __HEDDLE_IN(_T), const _T *, __HEDDLE_OUT(_T))                                         \
    __X(_PACKED##r, spr, _T, __HEDDLE_FILL, __HEDDLE_INT, const _R *, __HEDDLE_IN(_T), _T *)   \
    __X(_PACKED##r2, spr2, _T, __HEDDLE_FILL, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),       \
        __HEDDLE_IN(_T), _T *)

#define __HEDDLE_BLAS_REAL(__X, _P, _T)                                                   \
    __HEDDLE_BLAS_SELF_ADJOINT(__X, _P##sb, _P##sp, _T, _T)                               \
    __X(_P##dot, dot, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_IN(_T), _T *)           \
    __X(_P##rotm, rotm, _T, __HEDDLE_INT, __HEDDLE_OUT(_T), __HEDDLE_OUT(_T), const _T *) \
    __X(_P##ger, ger, _T, __HEDDLE_INT, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),        \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))

/* _M is the prefix of the routines that mix complex vectors with real scalars. */
#define __HEDDLE_BLAS_COMPLEX(__X, _P, _M, _T, _R)                                           \
    __HEDDLE_BLAS_HERMITIAN_3(__X, _P, _T, _R)                                               \
    __HEDDLE_BLAS_SELF_ADJOINT(__X, _P##hb, _P##hp, _T, _R)                                  \
    __X(_P##dotu, dot, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_IN(_T), _T *)             \
    __X(_P##dotc, dotc, _T, __HEDDLE_INT, __HEDDLE_IN(_T), __HEDDLE_IN(_T), _T *)            \
    __X(_M##scal, real_scal, _T, __HEDDLE_INT, const _R *, __HEDDLE_OUT(_T))                 \
    __X(_M##rot, real_rot, _T, __HEDDLE_INT, __HEDDLE_OUT(_T), __HEDDLE_OUT(_T), const _R *, \
        const _R *)                                                                          \
    __X(_P##geru, ger, _T, __HEDDLE_INT, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),          \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                                                   \
    __X(_P##gerc, ger, _T, __HEDDLE_INT, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),          \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                                                   \
    __X(_P##hemv, symv, _T, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_UPDATE(_T))                \
    __X(_P##her, her, _T, __HEDDLE_FILL, __HEDDLE_INT, const _R *, __HEDDLE_IN(_T),          \
        __HEDDLE_OUT(_T))                                                                    \
    __X(_P##her2, syr2, _T, __HEDDLE_FILL, __HEDDLE_INT, const _T *, __HEDDLE_IN(_T),        \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))

#define __HEDDLE_BLAS_V2(__X)                                                    \
    __HEDDLE_BLAS_ANY(__X, cublasS, cublasIs, cublasS, float, float)             \
    __HEDDLE_BLAS_ANY(__X, cublasD, cublasId, cublasD, double, double)           \
    __HEDDLE_BLAS_ANY(__X, cublasC, cublasIc, cublasSc, cuComplex, float)        \
    __HEDDLE_BLAS_ANY(__X, cublasZ, cublasIz, cublasDz, cuDoubleComplex, double) \
    __HEDDLE_BLAS_REAL(__X, cublasS, float)                                      \
    __HEDDLE_BLAS_REAL(__X, cublasD, double)                                     \
    __HEDDLE_BLAS_COMPLEX(__X, cublasC, cublasCs, cuComplex, float)              \
    __HEDDLE_BLAS_COMPLEX(__X, cublasZ, cublasZd, cuDoubleComplex, double)

#define __HEDDLE_BLAS_BATCHED_GEMM(__X, _GEMM, _T)                                \
    __X(_GEMM##Batched, gemm_batched, _T, __HEDDLE_MNK, __HEDDLE_UPDATE_EACH(_T)) \
    __X(_GEMM##StridedBatched, gemm_strided, _T, __HEDDLE_MNK, __HEDDLE_UPDATE_STRIDED(_T))

#define __HEDDLE_BLAS_GROUPED_GEMM(__X, _P, _T)                                           \
    __X(_P##gemmGroupedBatched, gemm_grouped, _T, __HEDDLE_MNK_OF_GROUPS, const _T *,     \
        const _T *const *, const __HEDDLE_INT *, const _T *const *, const __HEDDLE_INT *, \
        const _T *, _T *const *, const __HEDDLE_INT *, __HEDDLE_INT, const __HEDDLE_INT *)

/* _T is the type of A and x, and _Y that of y. */
#define __HEDDLE_BLAS_NARROW_GEMV(__X, _P, _T, _Y)                                            \
    __X(_P##gemvBatched, narrow_gemv_batched, float, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, \
        const float *, __HEDDLE_IN_EACH(_T), __HEDDLE_IN_EACH(_T), const float *,             \
        __HEDDLE_OUT_EACH(_Y), __HEDDLE_INT)                                                  \
    __X(_P##gemvStridedBatched, narrow_gemv_strided, float, __HEDDLE_OP, __HEDDLE_INT,        \
        __HEDDLE_INT, const float *, __HEDDLE_IN(_T), long long, __HEDDLE_IN(_T), long long,  \
        const float *, __HEDDLE_OUT(_Y), long long, __HEDDLE_INT)

#define __HEDDLE_BLAS_EXTENDED(__X, _P, _T)                                                   \
    __HEDDLE_BLAS_BATCHED_GEMM(__X, _P##gemm, _T)                                             \
    __X(_P##gemvBatched, gemv_batched, _T, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT,           \
        __HEDDLE_UPDATE_EACH(_T))                                                             \
    __X(_P##gemvStridedBatched, gemv_strided, _T, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT,    \
        __HEDDLE_UPDATE_STRIDED(_T))                                                          \
    __X(_P##trsmBatched, trsm_batched, _T, cublasSideMode_t, __HEDDLE_TRIANGLE, __HEDDLE_INT, \
        __HEDDLE_INT, const _T *, __HEDDLE_IN_EACH(_T), __HEDDLE_OUT_EACH(_T), __HEDDLE_INT)  \
    __X(_P##geam, geam, _T, __HEDDLE_OP, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT, const _T *, \
        __HEDDLE_IN(_T), const _T *, __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                       \
    __X(_P##dgmm, dgmm, _T, cublasSideMode_t, __HEDDLE_INT, __HEDDLE_INT, __HEDDLE_IN(_T),    \
        __HEDDLE_IN(_T), __HEDDLE_OUT(_T))                                                    \
    __X(_P##syrkx, syrkx, _T, __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT,         \
        __HEDDLE_UPDATE(_T))

#define __HEDDLE_BLAS_EXTENSIONS(__X)                                                             \
    __HEDDLE_BLAS_EXTENDED(__X, cublasS, float)                                                   \
    __HEDDLE_BLAS_EXTENDED(__X, cublasD, double)                                                  \
    __HEDDLE_BLAS_EXTENDED(__X, cublasC, cuComplex)                                               \
    __HEDDLE_BLAS_EXTENDED(__X, cublasZ, cuDoubleComplex)                                         \
    __HEDDLE_BLAS_BATCHED_GEMM(__X, cublasHgemm, __HEDDLE_HALF)                                   \
    __X(cublasHgemm, gemm, __HEDDLE_HALF, __HEDDLE_MNK, __HEDDLE_UPDATE(__HEDDLE_HALF))           \
    __X(cublasCgemm3m, gemm, cuComplex, __HEDDLE_MNK, __HEDDLE_UPDATE(cuComplex))                 \
    __X(cublasZgemm3m, gemm, cuDoubleComplex, __HEDDLE_MNK, __HEDDLE_UPDATE(cuDoubleComplex))     \
    __X(cublasCherkx, herkx, cuComplex, __HEDDLE_HERKX(cuComplex, float))                         \
    __X(cublasZherkx, herkx, cuDoubleComplex, __HEDDLE_HERKX(cuDoubleComplex, double))            \
    __HEDDLE_BLAS_BATCHED_GEMM(__X, cublasCgemm3m, cuComplex)                                     \
    __X(cublasSgemmEx, typed_gemm, float, __HEDDLE_TYPED_GEMM(float))                             \
    __X(cublasCgemmEx, typed_gemm, cuComplex, __HEDDLE_TYPED_GEMM(cuComplex))                     \
    __X(cublasCgemm3mEx, typed_gemm, cuComplex, __HEDDLE_TYPED_GEMM(cuComplex))                   \
    __X(cublasCsyrkEx, syrk_ex, cuComplex, __HEDDLE_TYPED_RANK_K(cuComplex))                      \
    __X(cublasCsyrk3mEx, syrk_ex, cuComplex, __HEDDLE_TYPED_RANK_K(cuComplex))                    \
    __X(cublasCherkEx, herk_ex, cuComplex, __HEDDLE_TYPED_RANK_K(float))                          \
    __X(cublasCherk3mEx, herk_ex, cuComplex, __HEDDLE_TYPED_RANK_K(float))                        \
    __HEDDLE_BLAS_NARROW_GEMV(__X, cublasHSH, __HEDDLE_HALF, __HEDDLE_HALF)                       \
    __HEDDLE_BLAS_NARROW_GEMV(__X, cublasHSS, __HEDDLE_HALF, float)                               \
    __HEDDLE_BLAS_NARROW_GEMV(__X, cublasTST, __HEDDLE_BFLOAT, __HEDDLE_BFLOAT)                   \
    __HEDDLE_BLAS_NARROW_GEMV(__X, cublasTSS, __HEDDLE_BFLOAT, float)                             \
    __HEDDLE_BLAS_GROUPED_GEMM(__X, cublasS, float)                                               \
    __HEDDLE_BLAS_GROUPED_GEMM(__X, cublasD, double)                                              \
    __X(cublasGemmGroupedBatchedEx, gemm_grouped_ex, float, __HEDDLE_MNK_OF_GROUPS, const void *, \
        const void *const *, cudaDataType, const __HEDDLE_INT *, const void *const *,             \
        cudaDataType, const __HEDDLE_INT *, const void *, void *const *, cudaDataType,            \
        const __HEDDLE_INT *, __HEDDLE_INT, const __HEDDLE_INT *, cublasComputeType_t)            \
    __X(cublasGemmEx, gemm_ex, float, __HEDDLE_MNK, const void *, __HEDDLE_IN_EX, __HEDDLE_IN_EX, \
        const void *, __HEDDLE_OUT_EX, cublasComputeType_t, cublasGemmAlgo_t)                     \
    __X(cublasGemmBatchedEx, gemm_batched_ex, float, __HEDDLE_MNK, const void *,                  \
        const void *const *, cudaDataType, __HEDDLE_INT, const void *const *, cudaDataType,       \
        __HEDDLE_INT, const void *, void *const *, cudaDataType, __HEDDLE_INT, __HEDDLE_INT,      \
        cublasComputeType_t, cublasGemmAlgo_t)                                                    \
    __X(cublasGemmStridedBatchedEx, gemm_strided_ex, float, __HEDDLE_MNK, const void *,           \
        __HEDDLE_IN_EX, long long, __HEDDLE_IN_EX, long long, const void *, __HEDDLE_OUT_EX,      \
        long long, __HEDDLE_INT, cublasComputeType_t, cublasGemmAlgo_t)                           \
    __X(cublasAxpyEx, axpy_ex, float, __HEDDLE_INT, const void *, cudaDataType, __HEDDLE_IN_EX,   \
        __HEDDLE_OUT_EX, cudaDataType)                                                            \
    __X(cublasScalEx, scal_ex, float, __HEDDLE_INT, const void *, cudaDataType, __HEDDLE_OUT_EX,  \
        cudaDataType)                                                                             \
    __X(cublasDotEx, dot_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, __HEDDLE_IN_EX, void *,         \
        cudaDataType, cudaDataType)                                                               \
    __X(cublasDotcEx, dotc_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, __HEDDLE_IN_EX, void *,       \
        cudaDataType, cudaDataType)                                                               \
    __X(cublasNrm2Ex, nrm2_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, void *, cudaDataType,         \
        cudaDataType)                                                                             \
    __X(cublasAsumEx, asum_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, void *, cudaDataType,         \
        cudaDataType)                                                                             \
    __X(cublasIamaxEx, amax_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, __HEDDLE_INT *)              \
    __X(cublasIaminEx, amin_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, __HEDDLE_INT *)              \
    __X(cublasCopyEx, copy_ex, float, __HEDDLE_INT, __HEDDLE_IN_EX, __HEDDLE_OUT_EX)              \
    __X(cublasSwapEx, swap_ex, float, __HEDDLE_INT, __HEDDLE_OUT_EX, __HEDDLE_OUT_EX)             \
    __X(cublasRotEx, rot_ex, float, __HEDDLE_INT, __HEDDLE_OUT_EX, __HEDDLE_OUT_EX, const void *, \
        const void *, cudaDataType, cudaDataType)                                                 \
    __X(cublasRotmEx, rotm_ex, float, __HEDDLE_INT, __HEDDLE_OUT_EX, __HEDDLE_OUT_EX,             \
        const void *, cudaDataType, cudaDataType)

#define __HEDDLE_BLAS_V2_WITHOUT_64(__X)                                                    \
    __X(cublasSrotg, rotg, float, float *, float *, float *, float *)                       \
    __X(cublasDrotg, rotg, double, double *, double *, double *, double *)                  \
    __X(cublasCrotg, rotg, cuComplex, cuComplex *, cuComplex *, float *, cuComplex *)       \
    __X(cublasZrotg, rotg, cuDoubleComplex, cuDoubleComplex *, cuDoubleComplex *, double *, \
        cuDoubleComplex *)                                                                  \
    __X(cublasSrotmg, rotmg, float, float *, float *, float *, const float *, float *)      \
    __X(cublasDrotmg, rotmg, double, double *, double *, double *, const double *, double *)

#define __HEDDLE_BLAS_LAPACK(__X, _P, _T)                                                       \
    __X(_P##tpttr, tpttr, _T, __HEDDLE_FILL, int, const _T *, __HEDDLE_OUT(_T))                 \
    __X(_P##trttp, trttp, _T, __HEDDLE_FILL, int, __HEDDLE_IN(_T), _T *)                        \
    __X(_P##getrfBatched, getrf, _T, int, __HEDDLE_OUT_EACH(_T), int *, int *, int)             \
    __X(_P##getrsBatched, getrs, _T, __HEDDLE_OP, int, int, __HEDDLE_IN_EACH(_T), const int *,  \
        __HEDDLE_OUT_EACH(_T), int *, int)                                                      \
    __X(_P##getriBatched, getri, _T, int, __HEDDLE_IN_EACH(_T), const int *,                    \
        __HEDDLE_OUT_EACH(_T), int *, int)                                                      \
    __X(_P##matinvBatched, matinv, _T, int, __HEDDLE_IN_EACH(_T), __HEDDLE_OUT_EACH(_T), int *, \
        int)                                                                                    \
    __X(_P##geqrfBatched, geqrf, _T, int, int, __HEDDLE_OUT_EACH(_T), _T *const *, int *, int)  \
    __X(_P##gelsBatched, gels, _T, __HEDDLE_OP, int, int, int, __HEDDLE_OUT_EACH(_T),           \
        __HEDDLE_OUT_EACH(_T), int *, int *, int)

#define __HEDDLE_BLAS_EXTENSIONS_WITHOUT_64(__X)                                                  \
    __HEDDLE_BLAS_LAPACK(__X, cublasS, float)                                                     \
    __HEDDLE_BLAS_LAPACK(__X, cublasD, double)                                                    \
    __HEDDLE_BLAS_LAPACK(__X, cublasC, cuComplex)                                                 \
    __HEDDLE_BLAS_LAPACK(__X, cublasZ, cuDoubleComplex)                                           \
    __X(cublasRotgEx, lacking, float, void *, void *, cudaDataType, void *, void *, cudaDataType, \
        cudaDataType)                                                                             \
    __X(cublasRotmgEx, lacking, float, void *, cudaDataType, void *, cudaDataType, void *,        \
        cudaDataType, const void *, cudaDataType, void *, cudaDataType, cudaDataType)

#define __HEDDLE_BLAS_XT_ANY(__X, _P, _T)                                                   \
    __HEDDLE_BLAS_LEVEL_3(__X, _P, _T)                                                      \
    __X(_P##syrkx, syrkx, _T, __HEDDLE_FILL, __HEDDLE_OP, __HEDDLE_INT, __HEDDLE_INT,       \
        __HEDDLE_UPDATE(_T))                                                                \
    __X(_P##spmm, lacking, _T, cublasSideMode_t, __HEDDLE_FILL, __HEDDLE_INT, __HEDDLE_INT, \
        const _T *, const _T *, __HEDDLE_IN(_T), const _T *, __HEDDLE_OUT(_T))

#define __HEDDLE_BLAS_XT_COMPLEX(__X, _P, _T, _R) \
    __HEDDLE_BLAS_XT_ANY(__X, _P, _T)             \
    __HEDDLE_BLAS_HERMITIAN_3(__X, _P, _T, _R)    \
    __X(_P##herkx, herkx, _T, __HEDDLE_HERKX(_T, _R))

#define __HEDDLE_BLAS_XT(__X)                                  \
    __HEDDLE_BLAS_XT_ANY(__X, cublasXtS, float)                \
    __HEDDLE_BLAS_XT_ANY(__X, cublasXtD, double)               \
    __HEDDLE_BLAS_XT_COMPLEX(__X, cublasXtC, cuComplex, float) \
    __HEDDLE_BLAS_XT_COMPLEX(__X, cublasXtZ, cuDoubleComplex, double)

#ifdef __cplusplus
#define __HEDDLE_HALF __half
#define __HEDDLE_BFLOAT __nv_bfloat16
#else
#define __HEDDLE_HALF __half_raw
#define __HEDDLE_BFLOAT __nv_bfloat16_raw
#endif

#endif
