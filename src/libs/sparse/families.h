/* The families of heddle/sparse_routines.h. Each checks its routines' arguments and submits their
 * work. The CPU has one algorithm for each job and needs no buffer, so both are ignored. */
#pragma once

#include "libs/sparse/call.h"

/* handle.c */
void sparse_destroy(Call *call, cusparseHandle_t handle);
void sparse_get_version(Call *call, cusparseHandle_t handle, int *version);
void sparse_get_property(Call *call, libraryPropertyType property, int *value);
void sparse_set_stream(Call *call, cusparseHandle_t handle, cudaStream_t stream);
void sparse_get_stream(Call *call, cusparseHandle_t handle, cudaStream_t *stream);
void sparse_set_pointer_mode(Call *call, cusparseHandle_t handle, cusparsePointerMode_t mode);
void sparse_get_pointer_mode(Call *call, cusparseHandle_t handle, cusparsePointerMode_t *mode);
void sparse_set_kind(Call *call, cusparseMatDescr_t traits, cusparseMatrixType_t value);
void sparse_set_fill(Call *call, cusparseMatDescr_t traits, cusparseFillMode_t value);
void sparse_set_diagonal(Call *call, cusparseMatDescr_t traits, cusparseDiagType_t value);
void sparse_set_base(Call *call, cusparseMatDescr_t traits, cusparseIndexBase_t value);

/* descriptors.c */
void sparse_destroy_descriptor(Call *call, const void *descriptor);
void sparse_destroy_state(Call *call, void *state);
void sparse_create_traits(Call *call, cusparseMatDescr_t *result);
void sparse_create_csr(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                       cusparseIndexBase_t base, cudaDataType type);
void sparse_create_csc(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                       cusparseIndexBase_t base, cudaDataType type);
void sparse_create_coo(Call *call, void *result, int64_t rows, int64_t columns, int64_t count,
                       const void *major, const void *minor, const void *values,
                       cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type);
void sparse_create_sparse_vector(Call *call, void *result, int64_t size, int64_t count,
                                 const void *indices, const void *values,
                                 cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                 cudaDataType type);
void sparse_create_dense(Call *call, void *result, int64_t rows, int64_t columns, int64_t leading,
                         const void *values, cudaDataType type, cusparseOrder_t order);
void sparse_create_dense_vector(Call *call, void *result, int64_t size, const void *values,
                                cudaDataType type);
void sparse_get_size(Call *call, const void *descriptor, int64_t *rows, int64_t *columns,
                     int64_t *count);
void sparse_get_base(Call *call, const void *descriptor, cusparseIndexBase_t *base);
void sparse_get_format(Call *call, const void *descriptor, cusparseFormat_t *format);
void sparse_get_sparse_values(Call *call, const void *descriptor, void *values);
void sparse_get_csr(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *major_type,
                    cusparseIndexType_t *minor_type, cusparseIndexBase_t *base, cudaDataType *type);
void sparse_get_csc(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *major_type,
                    cusparseIndexType_t *minor_type, cusparseIndexBase_t *base, cudaDataType *type);
void sparse_get_coo(Call *call, const void *a, int64_t *rows, int64_t *columns, int64_t *count,
                    void *major, void *minor, void *values, cusparseIndexType_t *index_type,
                    cusparseIndexBase_t *base, cudaDataType *type);
void sparse_get_sparse_vector(Call *call, const void *a, int64_t *size, int64_t *count,
                              void *indices, void *values, cusparseIndexType_t *index_type,
                              cusparseIndexBase_t *base, cudaDataType *type);
void sparse_get_dense_values(Call *call, const void *descriptor, void *values);
void sparse_get_dense(Call *call, const void *descriptor, int64_t *rows, int64_t *columns,
                      int64_t *leading, void *values, cudaDataType *type, cusparseOrder_t *order);
void sparse_get_dense_vector(Call *call, const void *descriptor, int64_t *size, void *values,
                             cudaDataType *type);
void sparse_set_sparse_values(Call *call, void *descriptor, void *values);
void sparse_set_dense_values(Call *call, void *descriptor, void *values);
void sparse_set_pointers(Call *call, void *descriptor, void *major, void *minor, void *values);
void sparse_get_attribute(Call *call, const void *descriptor, cusparseSpMatAttribute_t attribute,
                          void *data, size_t size);
void sparse_set_attribute(Call *call, void *descriptor, cusparseSpMatAttribute_t attribute,
                          const void *data, size_t size);
void sparse_set_csr_batch(Call *call, void *descriptor, int batch, int64_t major_stride,
                          int64_t minor_stride);
void sparse_set_coo_batch(Call *call, void *descriptor, int batch, int64_t stride);
void sparse_get_sparse_batch(Call *call, const void *descriptor, int *batch);
void sparse_set_dense_batch(Call *call, void *descriptor, int batch, int64_t stride);
void sparse_get_dense_batch(Call *call, const void *descriptor, int *batch, int64_t *stride);

/* vectors.c */
void sparse_gather(Call *call, const void *y, void *x);
void sparse_scatter(Call *call, const void *x, void *y);
void sparse_axpby(Call *call, const void *alpha, const void *x, const void *beta, void *y);
void sparse_rotate(Call *call, const void *cosine, const void *sine, void *x, void *y);
void sparse_dot(Call *call, cusparseOperation_t op, const void *x, const void *y,
                const void *result, cudaDataType compute, void *buffer);

/* multiply.c */
OperationKernel multiply_by_dense;
void sparse_spmm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                 const void *matrix, const void *input, const void *beta, void *output,
                 cudaDataType compute, unsigned algorithm, void *buffer);
void sparse_spmv(Call *call, cusparseOperation_t on_a, const void *alpha, const void *a,
                 const void *x, const void *beta, void *y, cudaDataType compute, unsigned algorithm,
                 void *buffer);
void sparse_sddmm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                  const void *left, const void *right, const void *beta, void *output,
                  cudaDataType compute, unsigned algorithm, void *buffer);
void sparse_gemvi(Call *call, cusparseOperation_t op, int m, int n, const void *alpha,
                  const void *matrix, int leading, int count, const void *values,
                  const int *indices, const void *beta, void *output, cusparseIndexBase_t base,
                  void *buffer);

/* triangular.c */
void sparse_create_triangle(Call *call, void *result);
void sparse_spsm_analyse(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                         const void *alpha, const void *a, const void *x, void *y,
                         cudaDataType compute, unsigned algorithm, void *state, void *buffer);
void sparse_spsv_analyse(Call *call, cusparseOperation_t on_a, const void *alpha, const void *a,
                         const void *x, void *y, cudaDataType compute, unsigned algorithm,
                         void *state, void *buffer);
void sparse_spsm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                 const void *matrix, const void *x, void *y, cudaDataType compute,
                 unsigned algorithm, void *state);
void sparse_spsv(Call *call, cusparseOperation_t on_a, const void *alpha, const void *a,
                 const void *x, void *y, cudaDataType compute, unsigned algorithm, void *state);
void sparse_update_triangle(Call *call, void *state, void *values, unsigned part);

/* combine.c */
void sparse_count_sum(Call *call, int m, int n, cusparseMatDescr_t of_a, int count_a,
                      const int *offsets_a, const int *columns_a, cusparseMatDescr_t of_b,
                      int count_b, const int *offsets_b, const int *columns_b,
                      cusparseMatDescr_t of_c, int *offsets_c, int *count_c, void *buffer);
void sparse_add(Call *call, int m, int n, const void *alpha, cusparseMatDescr_t of_a, int count_a,
                const void *values_a, const int *offsets_a, const int *columns_a, const void *beta,
                cusparseMatDescr_t of_b, int count_b, const void *values_b, const int *offsets_b,
                const int *columns_b, cusparseMatDescr_t of_c, void *values_c, int *offsets_c,
                int *columns_c, void *buffer);
void sparse_create_product(Call *call, void *result);
void sparse_get_product_count(Call *call, void *state, int64_t *count);
void sparse_reuse_estimate(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                           const void *a, const void *b, void *c, unsigned algorithm, void *state,
                           size_t *bytes, void *buffer);
void sparse_reuse_count(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                        const void *a, const void *b, void *c, unsigned algorithm, void *state,
                        size_t *bytes_2, void *buffer_2, size_t *bytes_3, void *buffer_3,
                        size_t *bytes_4, void *buffer_4);
void sparse_reuse_copy(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                       const void *a, const void *b, void *c, unsigned algorithm, void *state,
                       size_t *bytes, void *buffer);
void sparse_reuse_compute(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                          const void *alpha, const void *a, const void *b, const void *beta,
                          void *c, cudaDataType compute, unsigned algorithm, void *state);
void sparse_spgemm_estimate(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                            const void *alpha, const void *a, const void *b, const void *beta,
                            void *c, cudaDataType compute, unsigned algorithm, void *state,
                            size_t *bytes, void *buffer);
void sparse_spgemm_memory(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                          const void *alpha, const void *a, const void *b, const void *beta,
                          void *c, cudaDataType compute, unsigned algorithm, void *state,
                          float fraction, size_t *bytes_3, void *buffer_3, size_t *bytes_2);
void sparse_spgemm_compute(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                           const void *alpha, const void *a, const void *b, const void *beta,
                           void *c, cudaDataType compute, unsigned algorithm, void *state,
                           size_t *bytes, void *buffer);
void sparse_spgemm_copy(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                        const void *alpha, const void *a, const void *b, const void *beta, void *c,
                        cudaDataType compute, unsigned algorithm, void *state);

/* convert.c */
void sparse_to_dense(Call *call, const void *a, void *y, unsigned algorithm, void *buffer);
void sparse_count_dense(Call *call, const void *x, void *matrix, unsigned algorithm, void *buffer);
void sparse_from_dense(Call *call, const void *x, void *c, unsigned algorithm, void *buffer);
void sparse_nnz(Call *call, cusparseDirection_t direction, int m, int n, cusparseMatDescr_t traits,
                const void *values, int leading, int *counts, int *total);
void sparse_csr2csc(Call *call, int m, int n, int count, const void *values, const int *offsets,
                    const int *columns, void *new_values, int *new_offsets, int *rows,
                    cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
                    unsigned algorithm, void *buffer);
void sparse_coo2csr(Call *call, const int *rows, int count, int m, int *offsets,
                    cusparseIndexBase_t base);
void sparse_csr2coo(Call *call, const int *offsets, int count, int m, int *rows,
                    cusparseIndexBase_t base);

/* sort.c */
void sparse_identity(Call *call, int count, int *permutation);
void sparse_sort_by_row(Call *call, int m, int n, int count, int *rows, int *columns,
                        int *permutation, void *buffer);
void sparse_sort_by_column(Call *call, int m, int n, int count, int *rows, int *columns,
                           int *permutation, void *buffer);
void sparse_sort_csr(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                     const int *offsets, int *columns, int *permutation, void *buffer);
void sparse_sort_csc(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                     const int *offsets, int *rows, int *permutation, void *buffer);
void sparse_create_shuffle(Call *call, void *result);
void sparse_sort_with_values(Call *call, int m, int n, int count, cusparseMatDescr_t traits,
                             void *values, const int *offsets, int *columns, void *state,
                             void *buffer);
void sparse_unsort(Call *call, int m, int n, int count, cusparseMatDescr_t traits, void *values,
                   const int *offsets, int *columns, void *state, void *buffer);

/* incomplete.c */
void sparse_create_factors(Call *call, void *result);
void sparse_find_diagonal(Call *call, int m, int count, cusparseMatDescr_t traits,
                          const void *values, const int *offsets, const int *columns, void *state,
                          cusparseSolvePolicy_t policy, void *buffer);
void sparse_csrilu02(Call *call, int m, int count, cusparseMatDescr_t traits, void *values,
                     const int *offsets, const int *columns, void *state,
                     cusparseSolvePolicy_t policy, void *buffer);
void sparse_csric02(Call *call, int m, int count, cusparseMatDescr_t traits, void *values,
                    const int *offsets, const int *columns, void *state,
                    cusparseSolvePolicy_t policy, void *buffer);
void sparse_boost(Call *call, void *state, int enable, const double *tolerance, const void *boost);
void sparse_zero_pivot(Call *call, void *state, int *position);

/* banded.c */
void sparse_gtsv(Call *call, int m, int n, const void *below, const void *middle, const void *above,
                 const void *sides, int leading, void *buffer);
void sparse_gtsv_strided(Call *call, int m, const void *below, const void *middle,
                         const void *above, const void *sides, int batch, int stride, void *buffer);
void sparse_gtsv_interleaved(Call *call, int algorithm, int m, const void *below,
                             const void *middle, const void *above, const void *sides, int batch,
                             void *buffer);
void sparse_gpsv_interleaved(Call *call, int algorithm, int m, const void *lowest,
                             const void *below, const void *middle, const void *above,
                             const void *highest, const void *sides, int batch, void *buffer);

/* blocks.c */
void sparse_bsrmm(Call *call, cusparseDirection_t direction, cusparseOperation_t on_a,
                  cusparseOperation_t on_b, int mb, int n, int kb, int count, const void *alpha,
                  cusparseMatDescr_t traits, const void *values, const int *offsets,
                  const int *columns, int side, const void *input, int leading_x, const void *beta,
                  void *output, int leading_y);
void sparse_bsrmv(Call *call, cusparseDirection_t direction, cusparseOperation_t op, int mb, int nb,
                  int count, const void *alpha, cusparseMatDescr_t traits, const void *values,
                  const int *offsets, const int *columns, int side, const void *x, const void *beta,
                  void *y);
void sparse_count_blocks(Call *call, cusparseDirection_t direction, int m, int n,
                         cusparseMatDescr_t of_a, const int *offsets, const int *columns, int side,
                         cusparseMatDescr_t of_c, int *block_offsets, int *total);
void sparse_csr2bsr(Call *call, cusparseDirection_t direction, int m, int n,
                    cusparseMatDescr_t of_a, const void *values, const int *offsets,
                    const int *columns, int side, cusparseMatDescr_t of_c, void *blocks,
                    int *block_offsets, int *block_columns);
void sparse_bsr2csr(Call *call, cusparseDirection_t direction, int mb, int nb,
                    cusparseMatDescr_t of_a, const void *blocks, const int *block_offsets,
                    const int *block_columns, int side, cusparseMatDescr_t of_c, void *values,
                    int *offsets, int *columns);
