/* Routines that CUDA has removed. They are written on the generic API, so they work on a GPU too.
 */
#include <cuda_runtime_api.h>

#include "libs/common/each.h"
#include "libs/sparse/call.h"

/* The descriptors and the buffer of one call. After a failure, each further step is skipped. */
typedef struct Steps {
    const char *name;
    cusparseHandle_t handle;
    cudaDataType type;
    cusparseStatus_t status;
    cudaStream_t stream;
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t x, y;
    size_t bytes;
    void *buffer;
} Steps;

#define STEP(steps, call) ((steps)->status = (steps)->status ? (steps)->status : (call))

static cusparseStatus_t from_runtime(cudaError_t error)
{
    return error ? CUSPARSE_STATUS_EXECUTION_FAILED : CUSPARSE_STATUS_SUCCESS;
}

static void allocate_buffer(Steps *steps)
{
    STEP(steps, from_runtime(cudaMallocAsync(&steps->buffer, steps->bytes + 1, steps->stream)));
}

static cusparseStatus_t finish(const Steps *steps)
{
    if (steps->buffer)
        cudaFreeAsync(steps->buffer, steps->stream);
    if (steps->a)
        cusparseDestroySpMat(steps->a);
    if (steps->x)
        cusparseDestroyDnMat(steps->x);
    if (steps->y)
        cusparseDestroyDnMat(steps->y);
    return steps->status;
}

static void make_csr(Steps *steps, int m, int n, int count, cusparseMatDescr_t traits,
                     const void *values, const int *offsets, const int *columns)
{
    STEP(steps, traits ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE);
    if (!steps->status && cusparseGetMatType(traits) != CUSPARSE_MATRIX_TYPE_GENERAL) {
        library_say("%s supports only CUSPARSE_MATRIX_TYPE_GENERAL", steps->name);
        steps->status = CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
    }
    STEP(steps, cusparseCreateCsr(&steps->a, m, n, count, (void *)offsets, (void *)columns,
                                  (void *)values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                  cusparseGetMatIndexBase(traits), steps->type));
}

static void make_dense(Steps *steps, cusparseDnMatDescr_t *dense, int m, int n, const void *values,
                       int leading)
{
    STEP(steps, cusparseCreateDnMat(dense, m, n, leading, (void *)values, steps->type,
                                    CUSPARSE_ORDER_COL));
}

static void csrmm2(Steps *steps, cusparseOperation_t on_a, cusparseOperation_t on_b, int m, int n,
                   int k, int count, const void *alpha, cusparseMatDescr_t traits,
                   const void *values, const int *offsets, const int *columns, const void *x,
                   int leading_x, const void *beta, void *y, int leading_y)
{
    int inner = on_a ? m : k;
    make_csr(steps, m, k, count, traits, values, offsets, columns);
    make_dense(steps, &steps->x, on_b ? n : inner, on_b ? inner : n, x, leading_x);
    make_dense(steps, &steps->y, on_a ? k : m, n, y, leading_y);
    STEP(steps, cusparseSpMM_bufferSize(steps->handle, on_a, on_b, alpha, steps->a, steps->x, beta,
                                        steps->y, steps->type, 0, &steps->bytes));
    allocate_buffer(steps);
    STEP(steps, cusparseSpMM(steps->handle, on_a, on_b, alpha, steps->a, steps->x, beta, steps->y,
                             steps->type, 0, steps->buffer));
}

static void csrmm(Steps *steps, cusparseOperation_t op, int m, int n, int k, int count,
                  const void *alpha, cusparseMatDescr_t traits, const void *values,
                  const int *offsets, const int *columns, const void *x, int leading_x,
                  const void *beta, void *y, int leading_y)
{
    csrmm2(steps, op, CUSPARSE_OPERATION_NON_TRANSPOSE, m, n, k, count, alpha, traits, values,
           offsets, columns, x, leading_x, beta, y, leading_y);
}

static void csrmv(Steps *steps, cusparseOperation_t op, int m, int n, int count, const void *alpha,
                  cusparseMatDescr_t traits, const void *values, const int *offsets,
                  const int *columns, const void *x, const void *beta, void *y)
{
    csrmm(steps, op, m, 1, n, count, alpha, traits, values, offsets, columns, x, op ? m : n, beta,
          y, op ? n : m);
}

static void dense2csr(Steps *steps, int m, int n, cusparseMatDescr_t traits, const void *x,
                      int leading, const int *counts, void *values, int *offsets, int *columns)
{
    (void)counts;
    make_dense(steps, &steps->x, m, n, x, leading);
    make_csr(steps, m, n, 0, traits, NULL, offsets, NULL);
    STEP(steps,
         cusparseDenseToSparse_bufferSize(steps->handle, steps->x, steps->a, 0, &steps->bytes));
    allocate_buffer(steps);
    STEP(steps,
         cusparseDenseToSparse_analysis(steps->handle, steps->x, steps->a, 0, steps->buffer));
    STEP(steps, cusparseCsrSetPointers(steps->a, offsets, columns, values));
    STEP(steps, cusparseDenseToSparse_convert(steps->handle, steps->x, steps->a, 0, steps->buffer));
}

static void csr2dense(Steps *steps, int m, int n, cusparseMatDescr_t traits, const void *values,
                      const int *offsets, const int *columns, void *y, int leading)
{
    int end = 0;
    make_dense(steps, &steps->y, m, n, y, leading);
    STEP(steps, from_runtime(cudaMemcpyAsync(&end, offsets + m, sizeof end, cudaMemcpyDefault,
                                             steps->stream)));
    STEP(steps, from_runtime(cudaStreamSynchronize(steps->stream)));
    int count = traits ? end - (int)cusparseGetMatIndexBase(traits) : 0;
    make_csr(steps, m, n, count, traits, values, offsets, columns);
    STEP(steps,
         cusparseSparseToDense_bufferSize(steps->handle, steps->a, steps->y, 0, &steps->bytes));
    allocate_buffer(steps);
    STEP(steps, cusparseSparseToDense(steps->handle, steps->a, steps->y, 0, steps->buffer));
}

static void csr2csc(Steps *steps, int m, int n, int count, const void *values, const int *offsets,
                    const int *columns, void *new_values, int *rows, int *new_offsets,
                    cusparseAction_t action, cusparseIndexBase_t base)
{
    STEP(steps, cusparseCsr2cscEx2_bufferSize(steps->handle, m, n, count, values, offsets, columns,
                                              new_values, new_offsets, rows, steps->type, action,
                                              base, CUSPARSE_CSR2CSC_ALG1, &steps->bytes));
    allocate_buffer(steps);
    STEP(steps, cusparseCsr2cscEx2(steps->handle, m, n, count, values, offsets, columns, new_values,
                                   new_offsets, rows, steps->type, action, base,
                                   CUSPARSE_CSR2CSC_ALG1, steps->buffer));
}

#define DEFINE(symbol, family, T, ...)                                             \
    cusparseStatus_t symbol(cusparseHandle_t handle, EACH(PARAMETER, __VA_ARGS__)) \
    {                                                                              \
        Steps steps = {#symbol, handle, .type = DATA_TYPE(T)};                     \
        steps.status = cusparseGetStream(handle, &steps.stream);                   \
        family(&steps, EACH(ARGUMENT, __VA_ARGS__));                               \
        return finish(&steps);                                                     \
    }

__HEDDLE_SPARSE_REMOVED(DEFINE)
