/* Checking and recording a call's arguments. */
#include "libs/sparse/call.h"

#include <inttypes.h>

void call_begin(Call *call, const char *name, cusparseHandle_t handle, cudaDataType type)
{
    *call = (Call){.operation = {.name = name,
                                 .stream = handle ? handle->stream : NULL,
                                 .batch = 1,
                                 .job = &call->job,
                                 .job_bytes = sizeof call->job},
                   .handle = handle,
                   .job.type = type};
}

cusparseStatus_t call_status(const Call *call)
{
    static const cusparseStatus_t statuses[] = {
        [OUTCOME_SUCCESS] = CUSPARSE_STATUS_SUCCESS,
        [OUTCOME_INVALID] = CUSPARSE_STATUS_INVALID_VALUE,
        [OUTCOME_UNSUPPORTED] = CUSPARSE_STATUS_NOT_SUPPORTED,
        [OUTCOME_NO_MEMORY] = CUSPARSE_STATUS_ALLOC_FAILED,
        [OUTCOME_FAILED] = CUSPARSE_STATUS_EXECUTION_FAILED};
    return call->status ? call->status : statuses[call->operation.outcome];
}

void call_create_state(Call *call, void *result, size_t size)
{
    if (!REQUIRE(call, result, NULL_RESULT))
        return;
    void *state = shared_new(size);
    memcpy(result, &state, sizeof state);
    if (!state)
        call->operation.outcome = OUTCOME_NO_MEMORY;
}

bool arg_state(Call *call, void *state)
{
    call->job.state = state;
    call->operation.shared = state;
    return REQUIRE(call, state, NULL_DESCRIPTOR);
}

void arg_op(Call *call, cusparseOperation_t *field, cusparseOperation_t op)
{
    *field = op;
    REQUIRE(call, op <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
            "an operation is not a cusparseOperation_t");
}

static bool scalars_are_on_device(const Call *call)
{
    return call->handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;
}

static bool require_on_host(Call *call, const void *address)
{
    return REQUIRE(call, address, "a pointer to a scalar is null") &&
           REQUIRE(call, !is_only_on_device(address),
                   "a scalar is in device memory; call cusparseSetPointerMode with "
                   "CUSPARSE_POINTER_MODE_DEVICE first");
}

void arg_scalar(Call *call, Scalar *field, const void *address, cudaDataType type)
{
    *field = (Scalar){.type = type};
    if (call->operation.is_query) {
        REQUIRE(call, address, "a pointer to a scalar is null");
    } else if (scalars_are_on_device(call)) {
        field->on_device = address;
        operation_array(&call->operation, &field->on_device, element_size(type), ARRAY_READ);
    } else if (require_on_host(call, address)) {
        field->value = element_load(type, address, 0);
    }
}

void arg_host_result(Call *call, void *address)
{
    call->job.result = address;
    call->operation.waits = true;
}

void arg_result(Call *call, void *address, cudaDataType type)
{
    call->job.result = address;
    if (scalars_are_on_device(call))
        operation_array(&call->operation, &call->job.result, element_size(type), ARRAY_WRITE);
    else if (!call->operation.is_query && require_on_host(call, address))
        arg_host_result(call, address);
}

ArrayUse use_under_beta(const Call *call)
{
    return call->job.beta.value == 0 ? ARRAY_WRITE : ARRAY_UPDATE;
}

static Operand *arg_array(Call *call, void *field, size_t size, int64_t count, int64_t stride,
                          ArrayUse use)
{
    Operand *operand =
        operation_array(&call->operation, field, use ? size_product(count, size) : 0, use);
    operand->stride = size_product(stride, size);
    return operand;
}

/* An operand that is no batch serves every member of the others. */
static void arg_batch(Call *call, int batch)
{
    size_t *members = &call->operation.batch;
    REQUIRE(call, batch <= 1 || *members == 1 || *members == (size_t)batch,
            "one operand is a batch of %zu and another a batch of %d", *members, batch);
    *members = max_u64(*members, batch);
}

void arg_sparse(Call *call, Sparse *field, const Sparse *a, SparseUse use)
{
    *field = *a;
    SUPPORT(call, a->minor.type != CUSPARSE_INDEX_16U, "16-bit indices");
    /* A matrix with no entries may come without offsets. */
    if (a->count == 0 && !a->major.items && use.major == ARRAY_READ)
        field->format = CUSPARSE_FORMAT_COO;
    arg_batch(call, a->batch);
    bool is_batch = a->batch > 1;
    int64_t major_stride = is_batch ? a->major_stride : 0, stride = is_batch ? a->minor_stride : 0;
    arg_array(call, &field->major.items, index_size(a->major), sparse_major_count(field),
              major_stride, use.major);
    arg_array(call, &field->minor.items, index_size(a->minor), a->count, stride, use.minor);
    arg_array(call, &field->values, element_size(a->type), a->count, stride, use.values);
}

void arg_dense(Call *call, Dense *field, const Dense *a, ArrayUse use)
{
    *field = *a;
    arg_batch(call, a->batch);
    Dense lines = a->order == CUSPARSE_ORDER_ROW ? *a : dense_transposed(*a);
    arg_array(call, &field->values, element_size(a->type),
              size_span(lines.columns, lines.rows, a->leading), a->batch > 1 ? a->stride : 0, use)
        ->has_gaps = lines.rows > 1 && a->leading > lines.columns;
}

void arg_integers(Call *call, int *integers, int64_t count, ArrayUse use)
{
    call->job.integers = integers;
    arg_array(call, &call->job.integers, sizeof(int), count, 0, use);
}

void call_mark_gaps(Call *call, size_t count)
{
    for (size_t i = 1; i <= count; i++)
        call->operation.operands[call->operation.operand_count - i].has_gaps = true;
}

/* The mixtures that cuSPARSE documents. One of the BLAS's types may also serve for all four. */
static const struct {
    cudaDataType a, x, y, compute;
} mixtures[] = {
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

void arg_types(Call *call, cudaDataType a, cudaDataType x, cudaDataType y, cudaDataType compute)
{
    bool is_known = is_blas_type(compute) && a == compute && x == compute && y == compute;
    for (size_t i = 0; i < ARRAY_LEN(mixtures); i++)
        is_known |= mixtures[i].a == a && mixtures[i].x == x && mixtures[i].y == y &&
                    mixtures[i].compute == compute;
    SUPPORT(call, is_known, "this mixture of the operands' types and the compute type");
    /* A double holds any sum of products of 8-bit integers exactly. */
    call->job.type = compute == CUDA_R_32I ? CUDA_R_64F : compute;
}

static void require_value_type(Call *call, cudaDataType type)
{
    bool is_narrow = type == CUDA_R_16F || type == CUDA_R_16BF || type == CUDA_R_8I;
    SUPPORT(call, is_blas_type(type) || is_narrow || type == CUDA_R_32I, "this type of value");
}

static void require_index_type(Call *call, Indices indices, int64_t largest)
{
    REQUIRE(call, indices.type >= CUSPARSE_INDEX_16U && indices.type <= CUSPARSE_INDEX_64I,
            "an index type is not a cusparseIndexType_t");
    int64_t limit = indices.type == CUSPARSE_INDEX_32I ? INT32_MAX : INT64_MAX - 1;
    REQUIRE(call, largest <= limit, "a size of %" PRId64 " does not fit the index type", largest);
}

Sparse describe_sparse(Call *call, Sparse a)
{
    REQUIRE(call, a.rows >= 0 && a.columns >= 0, "a dimension is negative");
    REQUIRE(call, a.count >= 0, "the number of entries is negative");
    REQUIRE(call, a.base <= CUSPARSE_INDEX_BASE_ONE, "the index base is not a cusparseIndexBase_t");
    require_index_type(call, a.major, a.count);
    require_index_type(call, a.minor, max_u64(a.rows, a.columns));
    SUPPORT(call, a.major.type == a.minor.type, "offsets and indices of different types");
    require_value_type(call, a.type);
    a.batch = 1;
    return a;
}

Dense describe_dense(Call *call, Dense a)
{
    bool by_rows = a.order == CUSPARSE_ORDER_ROW;
    int64_t length = by_rows ? a.columns : a.rows;
    REQUIRE(call, a.rows >= 0 && a.columns >= 0, "a dimension is negative");
    REQUIRE(call, by_rows || a.order == CUSPARSE_ORDER_COL, "the order is not a cusparseOrder_t");
    REQUIRE(call, a.leading >= length,
            "the leading dimension, %" PRId64 ", is less than the %" PRId64 " %s", a.leading,
            length, by_rows ? "columns of a row-major matrix" : "rows of a column-major matrix");
    require_value_type(call, a.type);
    a.batch = 1;
    return a;
}

Sparse describe_csr(Call *call, int rows, int columns, int count, cusparseIndexBase_t base,
                    const void *values, const int *offsets, const int *indices)
{
    return describe_sparse(call, (Sparse){CUSPARSE_FORMAT_CSR,
                                          base,
                                          rows,
                                          columns,
                                          count,
                                          {(void *)offsets, CUSPARSE_INDEX_32I},
                                          {(void *)indices, CUSPARSE_INDEX_32I},
                                          (void *)values,
                                          .type = call->job.type});
}

Dense describe_columns(Call *call, int rows, int columns, const void *values, int leading)
{
    return describe_dense(call, (Dense){rows, columns, leading, CUSPARSE_ORDER_COL, (void *)values,
                                        .type = call->job.type});
}

/* How many elements lie between `address` and the end of its allocation. */
static size_t room_at(const void *address, size_t size)
{
    CUdeviceptr start;
    size_t bytes;
    if (!address || cuMemGetAddressRange(&start, &bytes, (CUdeviceptr)address) != CUDA_SUCCESS)
        return 0;
    return (start + bytes - (CUdeviceptr)address) / size;
}

int room_for_entries(const Call *call, const int *indices, const void *values, int64_t values_each)
{
    size_t room = room_at(indices, sizeof *indices);
    if (values_each > 0)
        room = min_u64(room, room_at(values, element_size(call->job.type)) / values_each);
    return (int)min_u64(room, INT32_MAX - 1);
}

cusparseIndexBase_t general_base(Call *call, cusparseMatDescr_t traits)
{
    if (!REQUIRE(call, traits, NULL_DESCRIPTOR))
        return CUSPARSE_INDEX_BASE_ZERO;
    if (!SUPPORT(call, traits->kind == CUSPARSE_MATRIX_TYPE_GENERAL,
                 "a matrix type other than CUSPARSE_MATRIX_TYPE_GENERAL"))
        call->status = CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
    return traits->base;
}

void require_product(Call *call, Shape left, Shape right, Shape result)
{
    REQUIRE(call,
            left.columns == right.rows && left.rows == result.rows &&
                right.columns == result.columns,
            "the sizes do not match: (%" PRId64 " by %" PRId64 ") times (%" PRId64 " by %" PRId64
            ") is not (%" PRId64 " by %" PRId64 ")",
            left.rows, left.columns, right.rows, right.columns, result.rows, result.columns);
}
