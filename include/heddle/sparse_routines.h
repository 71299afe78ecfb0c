/* The cuSPARSE routines, listed once for both the header and the library.
 *
 * A row is (name, family, element type, the parameters after the handle). Routines of one family
 * take their arguments alike. __X marks one that puts work in a stream, and __Q one that only
 * gives the size of a buffer, through its last parameter. Rows of __HEDDLE_SPARSE_OBJECTS have no
 * element type and no implied handle. */
#ifndef __HEDDLE_SPARSE_ROUTINES_H__
#define __HEDDLE_SPARSE_ROUTINES_H__

/* _C is Const or nothing, and _V the matching `const void` or `void`. */
#define __HEDDLE_SPARSE_DESCRIPTORS(__X, _C, _V)                                                   \
    __X(cusparseCreate##_C##SpVec, create_sparse_vector, cusparse##_C##SpVecDescr_t *, int64_t,    \
        int64_t, _V *, _V *, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)               \
    __X(cusparse##_C##SpVecGet, get_sparse_vector, cusparse##_C##SpVecDescr_t, int64_t *,          \
        int64_t *, _V **, _V **, cusparseIndexType_t *, cusparseIndexBase_t *, cudaDataType *)     \
    __X(cusparse##_C##SpVecGetValues, get_sparse_values, cusparse##_C##SpVecDescr_t, _V **)        \
    __X(cusparseCreate##_C##DnVec, create_dense_vector, cusparse##_C##DnVecDescr_t *, int64_t,     \
        _V *, cudaDataType)                                                                        \
    __X(cusparse##_C##DnVecGet, get_dense_vector, cusparse##_C##DnVecDescr_t, int64_t *, _V **,    \
        cudaDataType *)                                                                            \
    __X(cusparse##_C##DnVecGetValues, get_dense_values, cusparse##_C##DnVecDescr_t, _V **)         \
    __X(cusparseCreate##_C##DnMat, create_dense, cusparse##_C##DnMatDescr_t *, int64_t, int64_t,   \
        int64_t, _V *, cudaDataType, cusparseOrder_t)                                              \
    __X(cusparse##_C##DnMatGet, get_dense, cusparse##_C##DnMatDescr_t, int64_t *, int64_t *,       \
        int64_t *, _V **, cudaDataType *, cusparseOrder_t *)                                       \
    __X(cusparse##_C##DnMatGetValues, get_dense_values, cusparse##_C##DnMatDescr_t, _V **)         \
    __X(cusparse##_C##SpMatGetValues, get_sparse_values, cusparse##_C##SpMatDescr_t, _V **)        \
    __HEDDLE_SPARSE_FORMAT(__X, _C, _V, Csr, csr, __HEDDLE_TWO_INDEX_TYPES)                        \
    __HEDDLE_SPARSE_FORMAT(__X, _C, _V, Csc, csc, __HEDDLE_TWO_INDEX_TYPES)                        \
    __HEDDLE_SPARSE_FORMAT(__X, _C, _V, Coo, coo, __HEDDLE_ONE_INDEX_TYPE)

#define __HEDDLE_ONE_INDEX_TYPE(_STAR) cusparseIndexType_t _STAR
#define __HEDDLE_TWO_INDEX_TYPES(_STAR) cusparseIndexType_t _STAR, cusparseIndexType_t _STAR
#define __HEDDLE_SPARSE_FORMAT(__X, _C, _V, _F, __f, _INDEX_TYPES)                                 \
    __X(cusparseCreate##_C##_F, create_##__f, cusparse##_C##SpMatDescr_t *, int64_t, int64_t,      \
        int64_t, _V *, _V *, _V *, _INDEX_TYPES(), cusparseIndexBase_t, cudaDataType)              \
    __X(cusparse##_C##_F##Get, get_##__f, cusparse##_C##SpMatDescr_t, int64_t *, int64_t *,        \
        int64_t *, _V **, _V **, _V **, _INDEX_TYPES(*), cusparseIndexBase_t *, cudaDataType *)

#define __HEDDLE_SPARSE_OBJECTS(__X)                                                               \
    __X(cusparseDestroy, destroy, cusparseHandle_t)                                                \
    __X(cusparseGetVersion, get_version, cusparseHandle_t, int *)                                  \
    __X(cusparseGetProperty, get_property, libraryPropertyType, int *)                             \
    __X(cusparseSetStream, set_stream, cusparseHandle_t, cudaStream_t)                             \
    __X(cusparseGetStream, get_stream, cusparseHandle_t, cudaStream_t *)                           \
    __X(cusparseSetPointerMode, set_pointer_mode, cusparseHandle_t, cusparsePointerMode_t)         \
    __X(cusparseGetPointerMode, get_pointer_mode, cusparseHandle_t, cusparsePointerMode_t *)       \
    __X(cusparseCreateMatDescr, create_traits, cusparseMatDescr_t *)                               \
    __X(cusparseDestroyMatDescr, destroy_descriptor, cusparseMatDescr_t)                           \
    __X(cusparseSetMatType, set_kind, cusparseMatDescr_t, cusparseMatrixType_t)                    \
    __X(cusparseSetMatFillMode, set_fill, cusparseMatDescr_t, cusparseFillMode_t)                  \
    __X(cusparseSetMatDiagType, set_diagonal, cusparseMatDescr_t, cusparseDiagType_t)              \
    __X(cusparseSetMatIndexBase, set_base, cusparseMatDescr_t, cusparseIndexBase_t)                \
    __HEDDLE_SPARSE_DESCRIPTORS(__X, , void)                                                       \
    __HEDDLE_SPARSE_DESCRIPTORS(__X, Const, const void)                                            \
    __X(cusparseDestroySpVec, destroy_descriptor, cusparseConstSpVecDescr_t)                       \
    __X(cusparseDestroyDnVec, destroy_descriptor, cusparseConstDnVecDescr_t)                       \
    __X(cusparseDestroySpMat, destroy_descriptor, cusparseConstSpMatDescr_t)                       \
    __X(cusparseDestroyDnMat, destroy_descriptor, cusparseConstDnMatDescr_t)                       \
    __X(cusparseSpVecSetValues, set_sparse_values, cusparseSpVecDescr_t, void *)                   \
    __X(cusparseSpMatSetValues, set_sparse_values, cusparseSpMatDescr_t, void *)                   \
    __X(cusparseDnVecSetValues, set_dense_values, cusparseDnVecDescr_t, void *)                    \
    __X(cusparseDnMatSetValues, set_dense_values, cusparseDnMatDescr_t, void *)                    \
    __X(cusparseSpVecGetIndexBase, get_base, cusparseConstSpVecDescr_t, cusparseIndexBase_t *)     \
    __X(cusparseSpMatGetIndexBase, get_base, cusparseConstSpMatDescr_t, cusparseIndexBase_t *)     \
    __X(cusparseSpMatGetFormat, get_format, cusparseConstSpMatDescr_t, cusparseFormat_t *)         \
    __X(cusparseSpMatGetSize, get_size, cusparseConstSpMatDescr_t, int64_t *, int64_t *,           \
        int64_t *)                                                                                 \
    __X(cusparseSpMatGetAttribute, get_attribute, cusparseConstSpMatDescr_t,                       \
        cusparseSpMatAttribute_t, void *, size_t)                                                  \
    __X(cusparseSpMatSetAttribute, set_attribute, cusparseSpMatDescr_t, cusparseSpMatAttribute_t,  \
        void *, size_t)                                                                            \
    __X(cusparseCsrSetPointers, set_pointers, cusparseSpMatDescr_t, void *, void *, void *)        \
    __X(cusparseCscSetPointers, set_pointers, cusparseSpMatDescr_t, void *, void *, void *)        \
    __X(cusparseCooSetPointers, set_pointers, cusparseSpMatDescr_t, void *, void *, void *)        \
    __X(cusparseCsrSetStridedBatch, set_csr_batch, cusparseSpMatDescr_t, int, int64_t, int64_t)    \
    __X(cusparseCooSetStridedBatch, set_coo_batch, cusparseSpMatDescr_t, int, int64_t)             \
    __X(cusparseSpMatGetStridedBatch, get_sparse_batch, cusparseConstSpMatDescr_t, int *)          \
    __X(cusparseDnMatSetStridedBatch, set_dense_batch, cusparseDnMatDescr_t, int, int64_t)         \
    __X(cusparseDnMatGetStridedBatch, get_dense_batch, cusparseConstDnMatDescr_t, int *,           \
        int64_t *)                                                                                 \
    __X(cusparseSpSV_createDescr, create_triangle, cusparseSpSVDescr_t *)                          \
    __X(cusparseSpSV_destroyDescr, destroy_state, cusparseSpSVDescr_t)                             \
    __X(cusparseSpSM_createDescr, create_triangle, cusparseSpSMDescr_t *)                          \
    __X(cusparseSpSM_destroyDescr, destroy_state, cusparseSpSMDescr_t)                             \
    __X(cusparseSpGEMM_createDescr, create_product, cusparseSpGEMMDescr_t *)                       \
    __X(cusparseSpGEMM_destroyDescr, destroy_state, cusparseSpGEMMDescr_t)                         \
    __X(cusparseSpGEMM_getNumProducts, get_product_count, cusparseSpGEMMDescr_t, int64_t *)        \
    __X(cusparseCreateCsrilu02Info, create_factors, csrilu02Info_t *)                              \
    __X(cusparseDestroyCsrilu02Info, destroy_state, csrilu02Info_t)                                \
    __X(cusparseCreateCsric02Info, create_factors, csric02Info_t *)                                \
    __X(cusparseDestroyCsric02Info, destroy_state, csric02Info_t)                                  \
    __X(cusparseCreateCsru2csrInfo, create_shuffle, csru2csrInfo_t *)                              \
    __X(cusparseDestroyCsru2csrInfo, destroy_state, csru2csrInfo_t)

/* NAME_bufferSize, which has NAME's family; and NAME_SUFFIX, which takes the buffer. */
#define __HEDDLE_SPARSE_SIZED(__X, __Q, _NAME, _SUFFIX, __family, ...)                             \
    __Q(_NAME##_bufferSize, __family, float, __VA_ARGS__, size_t *)                                \
    __X(_NAME##_SUFFIX, __family, float, __VA_ARGS__, void *)

#define __HEDDLE_TWO_OPS cusparseOperation_t, cusparseOperation_t
#define __HEDDLE_SPMV                                                                              \
    cusparseOperation_t, const void *, cusparseConstSpMatDescr_t, cusparseConstDnVecDescr_t,       \
        const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t
#define __HEDDLE_SPMM                                                                              \
    __HEDDLE_TWO_OPS, const void *, cusparseConstSpMatDescr_t, cusparseConstDnMatDescr_t,          \
        const void *, cusparseDnMatDescr_t, cudaDataType, cusparseSpMMAlg_t
#define __HEDDLE_SDDMM                                                                             \
    __HEDDLE_TWO_OPS, const void *, cusparseConstDnMatDescr_t, cusparseConstDnMatDescr_t,          \
        const void *, cusparseSpMatDescr_t, cudaDataType, cusparseSDDMMAlg_t
#define __HEDDLE_SPSV                                                                              \
    cusparseOperation_t, const void *, cusparseConstSpMatDescr_t, cusparseConstDnVecDescr_t,       \
        cusparseDnVecDescr_t, cudaDataType, cusparseSpSVAlg_t, cusparseSpSVDescr_t
#define __HEDDLE_SPSM                                                                              \
    __HEDDLE_TWO_OPS, const void *, cusparseConstSpMatDescr_t, cusparseConstDnMatDescr_t,          \
        cusparseDnMatDescr_t, cudaDataType, cusparseSpSMAlg_t, cusparseSpSMDescr_t
#define __HEDDLE_SPGEMM                                                                            \
    __HEDDLE_TWO_OPS, const void *, cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t,          \
        const void *, cusparseSpMatDescr_t, cudaDataType, cusparseSpGEMMAlg_t,                     \
        cusparseSpGEMMDescr_t
#define __HEDDLE_SPGEMM_PATTERN                                                                    \
    __HEDDLE_TWO_OPS, cusparseConstSpMatDescr_t, cusparseConstSpMatDescr_t, cusparseSpMatDescr_t,  \
        cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t
#define __HEDDLE_DENSE_TO_SPARSE                                                                   \
    cusparseConstDnMatDescr_t, cusparseSpMatDescr_t, cusparseDenseToSparseAlg_t

/* These take their types from descriptors, and ignore the element type of their row. */
#define __HEDDLE_SPARSE_GENERIC(__X, __Q)                                                          \
    __X(cusparseAxpby, axpby, float, const void *, cusparseConstSpVecDescr_t, const void *,        \
        cusparseDnVecDescr_t)                                                                      \
    __X(cusparseGather, gather, float, cusparseConstDnVecDescr_t, cusparseSpVecDescr_t)            \
    __X(cusparseScatter, scatter, float, cusparseConstSpVecDescr_t, cusparseDnVecDescr_t)          \
    __X(cusparseRot, rotate, float, const void *, const void *, cusparseSpVecDescr_t,              \
        cusparseDnVecDescr_t)                                                                      \
    __Q(cusparseSpVV_bufferSize, dot, float, cusparseOperation_t, cusparseConstSpVecDescr_t,       \
        cusparseConstDnVecDescr_t, const void *, cudaDataType, size_t *)                           \
    __X(cusparseSpVV, dot, float, cusparseOperation_t, cusparseConstSpVecDescr_t,                  \
        cusparseConstDnVecDescr_t, void *, cudaDataType, void *)                                   \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSpMV, , spmv, __HEDDLE_SPMV)                           \
    __X(cusparseSpMV_preprocess, spmv_preprocess, float, __HEDDLE_SPMV, void *)                    \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSpMM, , spmm, __HEDDLE_SPMM)                           \
    __X(cusparseSpMM_preprocess, spmm_preprocess, float, __HEDDLE_SPMM, void *)                    \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSDDMM, , sddmm, __HEDDLE_SDDMM)                        \
    __X(cusparseSDDMM_preprocess, sddmm_preprocess, float, __HEDDLE_SDDMM, void *)                 \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSpSV, _analysis, spsv_analyse, __HEDDLE_SPSV)          \
    __X(cusparseSpSV_solve, spsv, float, __HEDDLE_SPSV)                                            \
    __X(cusparseSpSV_updateMatrix, update_triangle, float, cusparseSpSVDescr_t, void *,            \
        cusparseSpSVUpdate_t)                                                                      \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSpSM, _analysis, spsm_analyse, __HEDDLE_SPSM)          \
    __X(cusparseSpSM_solve, spsm, float, __HEDDLE_SPSM)                                            \
    __X(cusparseSpSM_updateMatrix, update_triangle, float, cusparseSpSMDescr_t, void *,            \
        cusparseSpSMUpdate_t)                                                                      \
    __X(cusparseSpGEMM_workEstimation, spgemm_estimate, float, __HEDDLE_SPGEMM, size_t *, void *)  \
    __X(cusparseSpGEMM_estimateMemory, spgemm_memory, float, __HEDDLE_SPGEMM, float, size_t *,     \
        void *, size_t *)                                                                          \
    __X(cusparseSpGEMM_compute, spgemm_compute, float, __HEDDLE_SPGEMM, size_t *, void *)          \
    __X(cusparseSpGEMM_copy, spgemm_copy, float, __HEDDLE_SPGEMM)                                  \
    __X(cusparseSpGEMMreuse_workEstimation, reuse_estimate, float, __HEDDLE_SPGEMM_PATTERN,        \
        size_t *, void *)                                                                          \
    __X(cusparseSpGEMMreuse_nnz, reuse_count, float, __HEDDLE_SPGEMM_PATTERN, size_t *, void *,    \
        size_t *, void *, size_t *, void *)                                                        \
    __X(cusparseSpGEMMreuse_copy, reuse_copy, float, __HEDDLE_SPGEMM_PATTERN, size_t *, void *)    \
    __X(cusparseSpGEMMreuse_compute, reuse_compute, float, __HEDDLE_SPGEMM)                        \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseSparseToDense, , to_dense, cusparseConstSpMatDescr_t,  \
                          cusparseDnMatDescr_t, cusparseSparseToDenseAlg_t)                        \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseDenseToSparse, _analysis, count_dense,                 \
                          __HEDDLE_DENSE_TO_SPARSE)                                                \
    __X(cusparseDenseToSparse_convert, from_dense, float, __HEDDLE_DENSE_TO_SPARSE, void *)        \
    __HEDDLE_SPARSE_SIZED(__X, __Q, cusparseCsr2cscEx2, , csr2csc, int, int, int, const void *,    \
                          const int *, const int *, void *, int *, int *, cudaDataType,            \
                          cusparseAction_t, cusparseIndexBase_t, cusparseCsr2CscAlg_t)

/* The values, row offsets and column indices of a matrix. */
#define __HEDDLE_CSR_IN(_T) const _T *, const int *, const int *
#define __HEDDLE_CSR_OUT(_T) _T *, int *, int *
#define __HEDDLE_REBLOCK(_T)                                                                       \
    cusparseDirection_t, int, int, cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), int,                   \
        cusparseMatDescr_t, __HEDDLE_CSR_OUT(_T)
#define __HEDDLE_DIAGONALS(_T) _T *, _T *, _T *

/* _N is csrilu02 or csric02, and _INFO the type of its state. */
#define __HEDDLE_SPARSE_INCOMPLETE(__X, __Q, _P, _T, _N, _INFO)                                    \
    __Q(_P##_N##_bufferSize, extents, _T, int, int, cusparseMatDescr_t, _T *, const int *,         \
        const int *, _INFO, int *)                                                                 \
    __Q(_P##_N##_bufferSizeExt, extents, _T, int, int, cusparseMatDescr_t, _T *, const int *,      \
        const int *, _INFO, size_t *)                                                              \
    __X(_P##_N##_analysis, find_diagonal, _T, int, int, cusparseMatDescr_t, __HEDDLE_CSR_IN(_T),   \
        _INFO, cusparseSolvePolicy_t, void *)                                                      \
    __X(_P##_N, _N, _T, int, int, cusparseMatDescr_t, _T *, const int *, const int *, _INFO,       \
        cusparseSolvePolicy_t, void *)

#define __HEDDLE_SPARSE_TRIDIAGONAL(__X, __Q, _NAME, _T)                                           \
    __Q(_NAME##_bufferSizeExt, gtsv, _T, int, int, __HEDDLE_DIAGONALS(const _T), const _T *, int,  \
        size_t *)                                                                                  \
    __X(_NAME, gtsv, _T, int, int, __HEDDLE_DIAGONALS(const _T), _T *, int, void *)

#define __HEDDLE_SPARSE_ADDENDS(_T)                                                                \
    int, int, const _T *, cusparseMatDescr_t, int, __HEDDLE_CSR_IN(_T), const _T *,                \
        cusparseMatDescr_t, int, __HEDDLE_CSR_IN(_T), cusparseMatDescr_t

#define __HEDDLE_SPARSE_TYPED(__X, __Q, _P, _T)                                                    \
    __HEDDLE_SPARSE_INCOMPLETE(__X, __Q, _P, _T, csrilu02, csrilu02Info_t)                         \
    __HEDDLE_SPARSE_INCOMPLETE(__X, __Q, _P, _T, csric02, csric02Info_t)                           \
    __X(_P##csrilu02_numericBoost, boost, _T, csrilu02Info_t, int, double *, _T *)                 \
    __HEDDLE_SPARSE_TRIDIAGONAL(__X, __Q, _P##gtsv2, _T)                                           \
    __HEDDLE_SPARSE_TRIDIAGONAL(__X, __Q, _P##gtsv2_nopivot, _T)                                   \
    __Q(_P##gtsv2StridedBatch_bufferSizeExt, gtsv_strided, _T, int, __HEDDLE_DIAGONALS(const _T),  \
        const _T *, int, int, size_t *)                                                            \
    __X(_P##gtsv2StridedBatch, gtsv_strided, _T, int, __HEDDLE_DIAGONALS(const _T), _T *, int,     \
        int, void *)                                                                               \
    __Q(_P##gtsvInterleavedBatch_bufferSizeExt, gtsv_interleaved, _T, int, int,                    \
        __HEDDLE_DIAGONALS(const _T), const _T *, int, size_t *)                                   \
    __X(_P##gtsvInterleavedBatch, gtsv_interleaved, _T, int, int, __HEDDLE_DIAGONALS(_T), _T *,    \
        int, void *)                                                                               \
    __Q(_P##gpsvInterleavedBatch_bufferSizeExt, gpsv_interleaved, _T, int, int, const _T *,        \
        __HEDDLE_DIAGONALS(const _T), const _T *, const _T *, int, size_t *)                       \
    __X(_P##gpsvInterleavedBatch, gpsv_interleaved, _T, int, int, _T *, __HEDDLE_DIAGONALS(_T),    \
        _T *, _T *, int, void *)                                                                   \
    __Q(_P##csrgeam2_bufferSizeExt, extents, _T, __HEDDLE_SPARSE_ADDENDS(_T), __HEDDLE_CSR_IN(_T), \
        size_t *)                                                                                  \
    __X(_P##csrgeam2, add, _T, __HEDDLE_SPARSE_ADDENDS(_T), __HEDDLE_CSR_OUT(_T), void *)          \
    __X(_P##nnz, nnz, _T, cusparseDirection_t, int, int, cusparseMatDescr_t, const _T *, int,      \
        int *, int *)                                                                              \
    __X(_P##bsrmv, bsrmv, _T, cusparseDirection_t, cusparseOperation_t, int, int, int, const _T *, \
        cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), int, const _T *, const _T *, _T *)                \
    __X(_P##bsrmm, bsrmm, _T, cusparseDirection_t, __HEDDLE_TWO_OPS, int, int, int, int,           \
        const _T *, cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), int, const _T *, int, const _T *,     \
        _T *, int)                                                                                 \
    __X(_P##csr2bsr, csr2bsr, _T, __HEDDLE_REBLOCK(_T))                                            \
    __X(_P##bsr2csr, bsr2csr, _T, __HEDDLE_REBLOCK(_T))                                            \
    __Q(_P##gemvi_bufferSize, gemvi_size, _T, cusparseOperation_t, int, int, int, int *)           \
    __X(_P##gemvi, gemvi, _T, cusparseOperation_t, int, int, const _T *, const _T *, int, int,     \
        const _T *, const int *, const _T *, _T *, cusparseIndexBase_t, void *)                    \
    __Q(_P##csru2csr_bufferSizeExt, extents, _T, int, int, int, _T *, const int *, int *,          \
        csru2csrInfo_t, size_t *)                                                                  \
    __X(_P##csru2csr, sort_with_values, _T, int, int, int, cusparseMatDescr_t, _T *, const int *,  \
        int *, csru2csrInfo_t, void *)                                                             \
    __X(_P##csr2csru, unsort, _T, int, int, int, cusparseMatDescr_t, _T *, const int *, int *,     \
        csru2csrInfo_t, void *)

#define __HEDDLE_SPARSE_SORT_SIZE(__Q, _NAME)                                                      \
    __Q(_NAME##_bufferSizeExt, extents, float, int, int, int, const int *, const int *, size_t *)

#define __HEDDLE_SPARSE_LEGACY(__X, __Q)                                                           \
    __HEDDLE_SPARSE_TYPED(__X, __Q, cusparseS, float)                                              \
    __HEDDLE_SPARSE_TYPED(__X, __Q, cusparseD, double)                                             \
    __HEDDLE_SPARSE_TYPED(__X, __Q, cusparseC, cuComplex)                                          \
    __HEDDLE_SPARSE_TYPED(__X, __Q, cusparseZ, cuDoubleComplex)                                    \
    __X(cusparseXcsrilu02_zeroPivot, zero_pivot, float, csrilu02Info_t, int *)                     \
    __X(cusparseXcsric02_zeroPivot, zero_pivot, float, csric02Info_t, int *)                       \
    __X(cusparseXcsrgeam2Nnz, count_sum, float, int, int, cusparseMatDescr_t, int, const int *,    \
        const int *, cusparseMatDescr_t, int, const int *, const int *, cusparseMatDescr_t, int *, \
        int *, void *)                                                                             \
    __X(cusparseXcsr2bsrNnz, count_blocks, float, cusparseDirection_t, int, int,                   \
        cusparseMatDescr_t, const int *, const int *, int, cusparseMatDescr_t, int *, int *)       \
    __X(cusparseXcoo2csr, coo2csr, float, const int *, int, int, int *, cusparseIndexBase_t)       \
    __X(cusparseXcsr2coo, csr2coo, float, const int *, int, int, int *, cusparseIndexBase_t)       \
    __X(cusparseCreateIdentityPermutation, identity, float, int, int *)                            \
    __HEDDLE_SPARSE_SORT_SIZE(__Q, cusparseXcoosort)                                               \
    __HEDDLE_SPARSE_SORT_SIZE(__Q, cusparseXcsrsort)                                               \
    __HEDDLE_SPARSE_SORT_SIZE(__Q, cusparseXcscsort)                                               \
    __X(cusparseXcoosortByRow, sort_by_row, float, int, int, int, int *, int *, int *, void *)     \
    __X(cusparseXcoosortByColumn, sort_by_column, float, int, int, int, int *, int *, int *,       \
        void *)                                                                                    \
    __X(cusparseXcsrsort, sort_csr, float, int, int, int, cusparseMatDescr_t, const int *, int *,  \
        int *, void *)                                                                             \
    __X(cusparseXcscsort, sort_csc, float, int, int, int, cusparseMatDescr_t, const int *, int *,  \
        int *, void *)

#define __HEDDLE_SPARSE_REMOVED_TYPED(__X, _P, _T)                                                 \
    __X(_P##csrmv, csrmv, _T, cusparseOperation_t, int, int, int, const _T *, cusparseMatDescr_t,  \
        __HEDDLE_CSR_IN(_T), const _T *, const _T *, _T *)                                         \
    __X(_P##csrmm, csrmm, _T, cusparseOperation_t, int, int, int, int, const _T *,                 \
        cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), const _T *, int, const _T *, _T *, int)           \
    __X(_P##csrmm2, csrmm2, _T, __HEDDLE_TWO_OPS, int, int, int, int, const _T *,                  \
        cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), const _T *, int, const _T *, _T *, int)           \
    __X(_P##dense2csr, dense2csr, _T, int, int, cusparseMatDescr_t, const _T *, int, const int *,  \
        __HEDDLE_CSR_OUT(_T))                                                                      \
    __X(_P##csr2dense, csr2dense, _T, int, int, cusparseMatDescr_t, __HEDDLE_CSR_IN(_T), _T *,     \
        int)                                                                                       \
    __X(_P##csr2csc, csr2csc, _T, int, int, int, __HEDDLE_CSR_IN(_T), __HEDDLE_CSR_OUT(_T),        \
        cusparseAction_t, cusparseIndexBase_t)

/* CUDA 11 and 12 removed these. Textbooks still use them. */
#define __HEDDLE_SPARSE_REMOVED(__X)                                                               \
    __HEDDLE_SPARSE_REMOVED_TYPED(__X, cusparseS, float)                                           \
    __HEDDLE_SPARSE_REMOVED_TYPED(__X, cusparseD, double)                                          \
    __HEDDLE_SPARSE_REMOVED_TYPED(__X, cusparseC, cuComplex)                                       \
    __HEDDLE_SPARSE_REMOVED_TYPED(__X, cusparseZ, cuDoubleComplex)

#endif
