/* cuSOLVER's dense routines, listed once for both the header and the library.
 *
 * A row is (name, family, element type, the parameters after the handle). Routines of one family
 * take their arguments alike. _P is a name's prefix, _T its element type and _R the real type. */
#ifndef __HEDDLE_SOLVER_ROUTINES_H__
#define __HEDDLE_SOLVER_ROUTINES_H__

#define __HEDDLE_SOLVER_JACOBI_OBJECT(__X, _NAME, __name)                                          \
    __X(cusolverDnCreate##_NAME##Info, create_jacobi, __name##Info_t *)                            \
    __X(cusolverDnDestroy##_NAME##Info, destroy_object, __name##Info_t)                            \
    __X(cusolverDnX##__name##SetTolerance, accept_setting, __name##Info_t, double)                 \
    __X(cusolverDnX##__name##SetMaxSweeps, accept_setting, __name##Info_t, int)                    \
    __X(cusolverDnX##__name##SetSortEig, accept_setting, __name##Info_t, int)                      \
    __X(cusolverDnX##__name##GetResidual, get_residual, cusolverDnHandle_t, __name##Info_t,        \
        double *)                                                                                  \
    __X(cusolverDnX##__name##GetSweeps, get_sweeps, cusolverDnHandle_t, __name##Info_t, int *)

/* These rows have no element type and no implied handle. */
#define __HEDDLE_SOLVER_OBJECTS(__X)                                                               \
    __X(cusolverDnCreate, create, cusolverDnHandle_t *)                                            \
    __X(cusolverDnDestroy, destroy, cusolverDnHandle_t)                                            \
    __X(cusolverDnSetStream, set_stream, cusolverDnHandle_t, cudaStream_t)                         \
    __X(cusolverDnGetStream, get_stream, cusolverDnHandle_t, cudaStream_t *)                       \
    __X(cusolverDnSetDeterministicMode, set_determinism, cusolverDnHandle_t,                       \
        cusolverDeterministicMode_t)                                                               \
    __X(cusolverDnGetDeterministicMode, get_determinism, cusolverDnHandle_t,                       \
        cusolverDeterministicMode_t *)                                                             \
    __X(cusolverDnCreateParams, create_parameters, cusolverDnParams_t *)                           \
    __X(cusolverDnDestroyParams, destroy_object, cusolverDnParams_t)                               \
    __X(cusolverDnSetAdvOptions, accept_setting, cusolverDnParams_t, cusolverDnFunction_t,         \
        cusolverAlgMode_t)                                                                         \
    __HEDDLE_SOLVER_JACOBI_OBJECT(__X, Syevj, syevj)                                               \
    __HEDDLE_SOLVER_JACOBI_OBJECT(__X, Gesvdj, gesvdj)

/* Applies _LIST to each element type. _SY begins the symmetric or Hermitian routines, and _OR
 * the orthogonal or unitary ones. */
#define __HEDDLE_SOLVER_TYPES(_LIST, ...)                                                          \
    _LIST(__VA_ARGS__, cusolverDnS, cusolverDnSsy, cusolverDnSor, float, float)                    \
    _LIST(__VA_ARGS__, cusolverDnD, cusolverDnDsy, cusolverDnDor, double, double)                  \
    _LIST(__VA_ARGS__, cusolverDnC, cusolverDnChe, cusolverDnCun, cuComplex, float)                \
    _LIST(__VA_ARGS__, cusolverDnZ, cusolverDnZhe, cusolverDnZun, cuDoubleComplex, double)

/* A matrix and its leading dimension. */
#define __HEDDLE_MATRIX(_T) _T *, int
/* A triangle to use, the order, and the matrix. */
#define __HEDDLE_HALF_MATRIX(_T) cublasFillMode_t, int, _T *, int
#define __HEDDLE_EIG_RANGE(_R) _R, _R, int, int, int *

/* A regular row stands for two routines. NAME goes on with a workspace, its length and the info;
 * NAME_bufferSize goes on with a pointer to that length. _O qualifies what NAME writes. */
#define __HEDDLE_SOLVER_REGULAR(__X, _O) __HEDDLE_SOLVER_TYPES(__HEDDLE_SOLVER_REGULAR_OF, __X, _O)
#define __HEDDLE_SOLVER_REGULAR_OF(__X, _O, _P, _SY, _OR, _T, _R)                                  \
    __X(_P##potrf, potrf, _T, __HEDDLE_HALF_MATRIX(_O _T))                                         \
    __X(_P##potri, potri, _T, __HEDDLE_HALF_MATRIX(_O _T))                                         \
    __X(_P##lauum, lauum, _T, __HEDDLE_HALF_MATRIX(_O _T))                                         \
    __X(_P##sytri, sytri, _T, __HEDDLE_HALF_MATRIX(_O _T), const int *)                            \
    __X(_OR##gqr, orgqr, _T, int, int, int, __HEDDLE_MATRIX(_O _T), const _T *)                    \
    __X(_OR##gbr, orgbr, _T, cublasSideMode_t, int, int, int, __HEDDLE_MATRIX(_O _T),              \
        const _T *)                                                                                \
    __X(_OR##gtr, orgtr, _T, __HEDDLE_HALF_MATRIX(_O _T), const _T *)                              \
    __X(_OR##mqr, ormqr, _T, cublasSideMode_t, cublasOperation_t, int, int, int,                   \
        __HEDDLE_MATRIX(const _T), const _T *, __HEDDLE_MATRIX(_O _T))                             \
    __X(_OR##mtr, ormtr, _T, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, int, int,      \
        __HEDDLE_MATRIX(const _T), const _T *, __HEDDLE_MATRIX(_O _T))                             \
    __X(_SY##trd, sytrd, _T, __HEDDLE_HALF_MATRIX(_O _T), _O _R *, _O _R *, _O _T *)               \
    __X(_SY##evd, syevd, _T, cusolverEigMode_t, __HEDDLE_HALF_MATRIX(_O _T), _O _R *)              \
    __X(_SY##evdx, syevdx, _T, cusolverEigMode_t, cusolverEigRange_t,                              \
        __HEDDLE_HALF_MATRIX(_O _T), __HEDDLE_EIG_RANGE(_R), _O _R *)                              \
    __X(_SY##gvd, sygvd, _T, cusolverEigType_t, cusolverEigMode_t,                                 \
        __HEDDLE_HALF_MATRIX(_O _T), __HEDDLE_MATRIX(_O _T), _O _R *)                              \
    __X(_SY##gvdx, sygvdx, _T, cusolverEigType_t, cusolverEigMode_t, cusolverEigRange_t,           \
        __HEDDLE_HALF_MATRIX(_O _T), __HEDDLE_MATRIX(_O _T), __HEDDLE_EIG_RANGE(_R), _O _R *)

#define __HEDDLE_ARRAY_64(_O) cudaDataType, _O void *
#define __HEDDLE_MATRIX_64(_O) cudaDataType, _O void *, int64_t
#define __HEDDLE_SYEV_64(_O)                                                                       \
    cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t, int64_t, __HEDDLE_MATRIX_64(_O),      \
        __HEDDLE_ARRAY_64(_O), cudaDataType
/* A, S, U, V and the compute type. */
#define __HEDDLE_SVD_64(_O)                                                                        \
    __HEDDLE_MATRIX_64(_O), __HEDDLE_ARRAY_64(_O), __HEDDLE_MATRIX_64(_O), __HEDDLE_MATRIX_64(_O), \
        cudaDataType

/* The same for the 64-bit routines, which have a workspace on the device and one on the host. Their
 * rows have no element type. */
#define __HEDDLE_SOLVER_REGULAR_64(__X, _O)                                                        \
    __X(cusolverDnXpotrf, potrf_64, cusolverDnParams_t, cublasFillMode_t, int64_t,                 \
        __HEDDLE_MATRIX_64(_O), cudaDataType)                                                      \
    __X(cusolverDnXtrtri, trtri_64, cublasFillMode_t, cublasDiagType_t, int64_t,                   \
        __HEDDLE_MATRIX_64(_O))                                                                    \
    __X(cusolverDnXsytrs, sytrs_64, cublasFillMode_t, int64_t, int64_t, __HEDDLE_MATRIX_64(const), \
        const int64_t *, __HEDDLE_MATRIX_64(_O))                                                   \
    __X(cusolverDnXgeqrf, geqrf_64, cusolverDnParams_t, int64_t, int64_t, __HEDDLE_MATRIX_64(_O),  \
        __HEDDLE_ARRAY_64(_O), cudaDataType)                                                       \
    __X(cusolverDnXsyevd, syevd_64, __HEDDLE_SYEV_64(_O))                                          \
    __X(cusolverDnXsyevdx, syevdx_64, cusolverDnParams_t, cusolverEigMode_t, cusolverEigRange_t,   \
        cublasFillMode_t, int64_t, __HEDDLE_MATRIX_64(_O), void *, void *, int64_t, int64_t,       \
        int64_t *, __HEDDLE_ARRAY_64(_O), cudaDataType)                                            \
    __X(cusolverDnXgeev, geev_64, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t,        \
        int64_t, __HEDDLE_SVD_64(_O))                                                              \
    __X(cusolverDnXgesvd, gesvd_64, cusolverDnParams_t, signed char, signed char, int64_t,         \
        int64_t, __HEDDLE_SVD_64(_O))                                                              \
    __X(cusolverDnXgesvdr, gesvdr_64, cusolverDnParams_t, signed char, signed char, int64_t,       \
        int64_t, int64_t, int64_t, int64_t, __HEDDLE_SVD_64(_O))

/* A Jacobi routine ends with its settings, and a batched one then with its count. */
#define __HEDDLE_SOLVER_JACOBI(__X, __Q, _NAME, __family, _HEAD, _T, _R, _INFO)                    \
    __Q(_NAME##_bufferSize, length_then_one, _T, _HEAD(const _T, const _R), int *, _INFO)          \
    __X(_NAME, __family, _T, _HEAD(_T, _R), _T *, int, int *, _INFO)
#define __HEDDLE_SOLVER_BATCHED(__X, __Q, _NAME, __family, _HEAD, _T, _R, _INFO)                   \
    __Q(_NAME##_bufferSize, length_then_two, _T, _HEAD(const _T, const _R), int *, _INFO, int)     \
    __X(_NAME, __family, _T, _HEAD(_T, _R), _T *, int, int *, _INFO, int)
#define __HEDDLE_SYEVJ(_T, _R) cusolverEigMode_t, __HEDDLE_HALF_MATRIX(_T), _R *
#define __HEDDLE_SYGVJ(_T, _R)                                                                     \
    cusolverEigType_t, cusolverEigMode_t, __HEDDLE_HALF_MATRIX(_T), __HEDDLE_MATRIX(_T), _R *
#define __HEDDLE_SVD(_T, _R)                                                                       \
    int, int, __HEDDLE_MATRIX(_T), _R *, __HEDDLE_MATRIX(_T), __HEDDLE_MATRIX(_T)
#define __HEDDLE_GESVDJ(_T, _R) cusolverEigMode_t, int, __HEDDLE_SVD(_T, _R)
#define __HEDDLE_GESVDJ_BATCHED(_T, _R) cusolverEigMode_t, __HEDDLE_SVD(_T, _R)
#define __HEDDLE_GESVDA(_O, _T, _R)                                                                \
    cusolverEigMode_t, int, int, int, __HEDDLE_MATRIX(const _T), long long, _O _R *, long long,    \
        __HEDDLE_MATRIX(_O _T), long long, __HEDDLE_MATRIX(_O _T), long long

#define __HEDDLE_SOLVER_IRREGULAR_OF(__X, __Q, _P, _SY, _OR, _T, _R)                               \
    __X(_P##potrs, potrs, _T, cublasFillMode_t, int, int, __HEDDLE_MATRIX(const _T),               \
        __HEDDLE_MATRIX(_T), int *)                                                                \
    __X(_P##potrfBatched, potrf_batched, _T, __HEDDLE_HALF_MATRIX(_T *), int *, int)               \
    __X(_P##potrsBatched, potrs_batched, _T, cublasFillMode_t, int, int, __HEDDLE_MATRIX(_T *),    \
        __HEDDLE_MATRIX(_T *), int *, int)                                                         \
    __Q(_P##getrf_bufferSize, length_last, _T, int, int, __HEDDLE_MATRIX(_T), int *)               \
    __X(_P##getrf, getrf, _T, int, int, __HEDDLE_MATRIX(_T), _T *, int *, int *)                   \
    __X(_P##getrs, getrs, _T, cublasOperation_t, int, int, __HEDDLE_MATRIX(const _T), const int *, \
        __HEDDLE_MATRIX(_T), int *)                                                                \
    __X(_P##laswp, laswp, _T, int, __HEDDLE_MATRIX(_T), int, int, const int *, int)                \
    __Q(_P##sytrf_bufferSize, length_last, _T, int, __HEDDLE_MATRIX(_T), int *)                    \
    __X(_P##sytrf, sytrf, _T, __HEDDLE_HALF_MATRIX(_T), int *, _T *, int, int *)                   \
    __Q(_P##geqrf_bufferSize, length_last, _T, int, int, __HEDDLE_MATRIX(_T), int *)               \
    __X(_P##geqrf, geqrf, _T, int, int, __HEDDLE_MATRIX(_T), _T *, _T *, int, int *)               \
    __Q(_P##gebrd_bufferSize, length_last, _T, int, int, int *)                                    \
    __X(_P##gebrd, gebrd, _T, int, int, __HEDDLE_MATRIX(_T), _R *, _R *, _T *, _T *, _T *, int,    \
        int *)                                                                                     \
    __Q(_P##gesvd_bufferSize, length_last, _T, int, int, int *)                                    \
    __X(_P##gesvd, gesvd, _T, signed char, signed char, __HEDDLE_SVD(_T, _R), _T *, int, _R *,     \
        int *)                                                                                     \
    __HEDDLE_SOLVER_JACOBI(__X, __Q, _SY##evj, syevj, __HEDDLE_SYEVJ, _T, _R, syevjInfo_t)         \
    __HEDDLE_SOLVER_BATCHED(__X, __Q, _SY##evjBatched, syevj_batched, __HEDDLE_SYEVJ, _T, _R,      \
                            syevjInfo_t)                                                           \
    __HEDDLE_SOLVER_JACOBI(__X, __Q, _SY##gvj, sygvj, __HEDDLE_SYGVJ, _T, _R, syevjInfo_t)         \
    __HEDDLE_SOLVER_JACOBI(__X, __Q, _P##gesvdj, gesvdj, __HEDDLE_GESVDJ, _T, _R, gesvdjInfo_t)    \
    __HEDDLE_SOLVER_BATCHED(__X, __Q, _P##gesvdjBatched, gesvdj_batched, __HEDDLE_GESVDJ_BATCHED,  \
                            _T, _R, gesvdjInfo_t)                                                  \
    __Q(_P##gesvdaStridedBatched_bufferSize, length_then_one, _T, __HEDDLE_GESVDA(const, _T, _R),  \
        int *, int)                                                                                \
    __X(_P##gesvdaStridedBatched, gesvda, _T, __HEDDLE_GESVDA(, _T, _R), _T *, int, int *,         \
        double *, int)

/* _P ends with two letters: the type of the data, and the lowest precision that may be used. */
#define __HEDDLE_SOLVER_REFINED(__X, __Q, _P, _T)                                                  \
    __Q(_P##gesv_bufferSize, bytes_last, _T, int, int, __HEDDLE_MATRIX(_T), int *,                 \
        __HEDDLE_MATRIX(_T), __HEDDLE_MATRIX(_T), void *, size_t *)                                \
    __X(_P##gesv, gesv, _T, int, int, __HEDDLE_MATRIX(_T), int *, __HEDDLE_MATRIX(_T),             \
        __HEDDLE_MATRIX(_T), void *, size_t, int *, int *)                                         \
    __Q(_P##gels_bufferSize, bytes_last, _T, int, int, int, __HEDDLE_MATRIX(_T),                   \
        __HEDDLE_MATRIX(_T), __HEDDLE_MATRIX(_T), void *, size_t *)                                \
    __X(_P##gels, gels, _T, int, int, int, __HEDDLE_MATRIX(_T), __HEDDLE_MATRIX(_T),               \
        __HEDDLE_MATRIX(_T), void *, size_t, int *, int *)
#define __HEDDLE_SOLVER_REFINED_FROM(__X, __Q, _P, _T, _A, _B, _C, _D)                             \
    __HEDDLE_SOLVER_REFINED(__X, __Q, _P##_A, _T) __HEDDLE_SOLVER_REFINED(__X, __Q, _P##_B, _T)    \
    __HEDDLE_SOLVER_REFINED(__X, __Q, _P##_C, _T) __HEDDLE_SOLVER_REFINED(__X, __Q, _P##_D, _T)

#define __HEDDLE_WORKSPACES void *, size_t, void *, size_t
#define __HEDDLE_GESVDP(_O)                                                                        \
    cusolverDnParams_t, cusolverEigMode_t, int, int64_t, int64_t, __HEDDLE_SVD_64(_O)
#define __HEDDLE_LARFT(_O)                                                                         \
    cusolverDnParams_t, cusolverDirectMode_t, cusolverStorevMode_t, int64_t, int64_t,              \
        __HEDDLE_MATRIX_64(const), __HEDDLE_ARRAY_64(const), __HEDDLE_MATRIX_64(_O), cudaDataType

/* Each of these rows is one routine. __X puts work in a stream, and __Q only gives a size; its
 * family says where among the parameters. The 64-bit routines ignore their element type. */
#define __HEDDLE_SOLVER_IRREGULAR(__X, __Q)                                                        \
    __HEDDLE_SOLVER_TYPES(__HEDDLE_SOLVER_IRREGULAR_OF, __X, __Q)                                  \
    __HEDDLE_SOLVER_REFINED_FROM(__X, __Q, cusolverDn, float, SS, SH, SB, SX)                      \
    __HEDDLE_SOLVER_REFINED_FROM(__X, __Q, cusolverDn, double, DS, DH, DB, DX)                     \
    __HEDDLE_SOLVER_REFINED_FROM(__X, __Q, cusolverDn, cuComplex, CC, CK, CE, CY)                  \
    __HEDDLE_SOLVER_REFINED_FROM(__X, __Q, cusolverDn, cuDoubleComplex, ZC, ZK, ZE, ZY)            \
    __HEDDLE_SOLVER_REFINED(__X, __Q, cusolverDnDD, double)                                        \
    __HEDDLE_SOLVER_REFINED(__X, __Q, cusolverDnZZ, cuDoubleComplex)                               \
    __X(cusolverDnXpotrs, potrs_64, float, cusolverDnParams_t, cublasFillMode_t, int64_t, int64_t, \
        __HEDDLE_MATRIX_64(const), __HEDDLE_MATRIX_64(), int *)                                    \
    __Q(cusolverDnXgetrf_bufferSize, both_last, float, cusolverDnParams_t, int64_t, int64_t,       \
        __HEDDLE_MATRIX_64(const), cudaDataType, size_t *, size_t *)                               \
    __X(cusolverDnXgetrf, getrf_64, float, cusolverDnParams_t, int64_t, int64_t,                   \
        __HEDDLE_MATRIX_64(), int64_t *, cudaDataType, __HEDDLE_WORKSPACES, int *)                 \
    __X(cusolverDnXgetrs, getrs_64, float, cusolverDnParams_t, cublasOperation_t, int64_t,         \
        int64_t, __HEDDLE_MATRIX_64(const), const int64_t *, __HEDDLE_MATRIX_64(), int *)          \
    __Q(cusolverDnXsyevBatched_bufferSize, both_then_one, float, __HEDDLE_SYEV_64(const),          \
        size_t *, size_t *, int64_t)                                                               \
    __X(cusolverDnXsyevBatched, syev_batched_64, float, __HEDDLE_SYEV_64(), __HEDDLE_WORKSPACES,   \
        int *, int64_t)                                                                            \
    __Q(cusolverDnXgesvdp_bufferSize, both_last, float, __HEDDLE_GESVDP(const), size_t *,          \
        size_t *)                                                                                  \
    __X(cusolverDnXgesvdp, gesvdp_64, float, __HEDDLE_GESVDP(), __HEDDLE_WORKSPACES, int *,        \
        double *)                                                                                  \
    __Q(cusolverDnXlarft_bufferSize, both_last, float, __HEDDLE_LARFT(const), size_t *,            \
        size_t *)                                                                                  \
    __X(cusolverDnXlarft, larft_64, float, __HEDDLE_LARFT(), __HEDDLE_WORKSPACES)

#endif
