/* Conversions between formats. */
#include "libs/sparse/families.h"

/* CSC is CSR of the transpose, so the loops here know only rows. */
static void transpose_if_csc(Sparse *a, Dense *x)
{
    if (a->format != CUSPARSE_FORMAT_CSC)
        return;
    *a = sparse_transposed(*a);
    *x = dense_transposed(*x);
}

static bool to_dense(Run *run, void *context)
{
    Job *job = context;
    if (!sparse_check(run, &job->a, "A"))
        return false;
    Dense *y = &job->y, lines = y->order == CUSPARSE_ORDER_ROW ? *y : dense_transposed(*y);
    size_t size = element_size(y->type);
    for (int64_t i = 0; y->values && i < lines.rows; i++)
        memset((char *)y->values + i * y->leading * size, 0, lines.columns * size);
    transpose_if_csc(&job->a, y);
    Sparse a = sparse_by_rows(run, job->a, NULL);
    for (int64_t row = 0; y->values && row < a.rows; row++)
        FOR_EACH_ENTRY (at, &a, row)
            element_copy(size, y->values, dense_position(y, row, minor_at(&a, at)), a.values, at);
    return true;
}

static bool require_twins(Call *call, const Sparse *a, const Dense *x)
{
    return REQUIRE(call, a && x, NULL_DESCRIPTOR) &&
           REQUIRE(call, a->rows == x->rows && a->columns == x->columns,
                   "the two matrices have different sizes") &&
           SUPPORT(call, a->type == x->type, "matrices of different types") &&
           SUPPORT(call, a->batch == 1 && x->batch == 1, "batches");
}

void sparse_to_dense(Call *call, const void *a, void *y, unsigned algorithm, void *buffer)
{
    (void)algorithm, (void)buffer;
    if (!require_twins(call, a, y))
        return;
    arg_sparse(call, &call->job.a, a, READ_ALL);
    arg_dense(call, &call->job.y, y, ARRAY_WRITE);
    call_submit(call, to_dense);
}

static bool is_nonzero(const Dense *x, int64_t row, int64_t column)
{
    return element_load(x->type, x->values, dense_position(x, row, column)) != 0;
}

/* A CSR matrix that has only its offsets. `x` is read in the order in which it is stored. */
static Sparse count_nonzeros(Run *run, const Dense *x)
{
    Sparse a = {CUSPARSE_FORMAT_CSR, .rows = x->rows, .columns = x->columns,
                .major = indices_new(&run->scratch, x->rows + 1), .type = x->type};
    int64_t *offsets = a.major.items;
    bool by_rows = x->order == CUSPARSE_ORDER_ROW;
    Dense lines = by_rows ? *x : dense_transposed(*x);
    for (int64_t i = 0; i < lines.rows; i++)
        for (int64_t j = 0; j < lines.columns; j++)
            offsets[1 + (by_rows ? i : j)] += is_nonzero(&lines, i, j);
    for (int64_t row = 0; row < a.rows; row++)
        offsets[row + 1] += offsets[row];
    a.count = offsets[a.rows];
    return a;
}

static bool count_dense(Run *run, void *context)
{
    Job *job = context;
    transpose_if_csc(&job->c, &job->x);
    Sparse counted = count_nonzeros(run, &job->x);
    *(int64_t *)job->result = job->c.count = counted.count;
    return sparse_store(run, &job->c, &counted);
}

void sparse_count_dense(Call *call, const void *x, void *matrix, unsigned algorithm, void *buffer)
{
    (void)algorithm, (void)buffer;
    Sparse *c = matrix;
    if (!require_twins(call, c, x))
        return;
    int64_t count = 0;
    bool has_offsets = c->format != CUSPARSE_FORMAT_COO && c->major.items;
    arg_dense(call, &call->job.x, x, ARRAY_READ);
    arg_sparse(call, &call->job.c, c, (SparseUse){.major = has_offsets ? ARRAY_WRITE : 0});
    arg_host_result(call, &count);
    if (!call_submit(call, count_dense))
        return;
    c->count = count;
    describe_sparse(call, *c);
}

static bool from_dense(Run *run, void *context)
{
    Job *job = context;
    const Dense *x = &job->x;
    transpose_if_csc(&job->c, &job->x);
    Sparse a = count_nonzeros(run, x);
    size_t size = element_size(a.type);
    a.minor = indices_new(&run->scratch, a.count);
    a.values = arena_alloc(&run->scratch, a.count, size);
    for (int64_t row = 0, at = 0; row < a.rows; row++) {
        for (int64_t column = 0; column < a.columns && at < a.count; column++) {
            if (!is_nonzero(x, row, column))
                continue;
            index_set(a.minor, at, column);
            element_copy(size, a.values, at++, x->values, dense_position(x, row, column));
        }
    }
    return sparse_store(run, &job->c, &a);
}

void sparse_from_dense(Call *call, const void *x, void *c, unsigned algorithm, void *buffer)
{
    (void)algorithm, (void)buffer;
    if (!require_twins(call, c, x))
        return;
    arg_dense(call, &call->job.x, x, ARRAY_READ);
    arg_sparse(call, &call->job.c, c, WRITE_ALL);
    call_submit(call, from_dense);
}

static bool count_by_row(Run *run, void *context)
{
    const Job *job = context;
    Sparse a = count_nonzeros(run, &job->x);
    for (int64_t row = 0; row < a.rows; row++)
        job->integers[row] = (int)(major_at(&a, row + 1) - major_at(&a, row));
    *(int *)job->result = (int)a.count;
    return true;
}

void sparse_nnz(Call *call, cusparseDirection_t direction, int m, int n, cusparseMatDescr_t traits,
                const void *values, int leading, int *counts, int *total)
{
    general_base(call, traits);
    REQUIRE(call, direction <= CUSPARSE_DIRECTION_COLUMN, "the direction is unknown");
    Dense x = describe_columns(call, m, n, values, leading);
    if (direction == CUSPARSE_DIRECTION_COLUMN)
        x = dense_transposed(x);
    arg_dense(call, &call->job.x, &x, ARRAY_READ);
    arg_integers(call, counts, x.rows, ARRAY_WRITE);
    arg_result(call, total, CUDA_R_32I);
    call_submit(call, count_by_row);
}

static bool transpose(Run *run, void *context)
{
    Job *job = context;
    if (!sparse_check(run, &job->a, "the matrix"))
        return false;
    Sparse result = sparse_by_rows(run, sparse_transposed(job->a), NULL);
    return sparse_store(run, &job->c, &result);
}

void sparse_csr2csc(Call *call, int m, int n, int count, const void *values, const int *offsets,
                    const int *columns, void *new_values, int *new_offsets, int *rows,
                    cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base,
                    unsigned algorithm, void *buffer)
{
    (void)algorithm, (void)buffer;
    call->job.type = type;
    REQUIRE(call, action <= CUSPARSE_ACTION_NUMERIC, "the action is not a cusparseAction_t");
    bool has_values = action == CUSPARSE_ACTION_NUMERIC;
    Sparse a = describe_csr(call, m, n, count, base, values, offsets, columns);
    Sparse c = describe_csr(call, n, m, count, base, new_values, new_offsets, rows);
    arg_sparse(call, &call->job.a, &a, has_values ? READ_ALL : READ_PATTERN);
    arg_sparse(call, &call->job.c, &c,
               (SparseUse){ARRAY_WRITE, ARRAY_WRITE, has_values ? ARRAY_WRITE : 0});
    call_submit(call, transpose);
}

/* Between the offsets of CSR and the rows of COO, in either direction. */
static bool convert_rows(Run *run, void *context)
{
    Job *job = context;
    Sparse *a = &job->a;
    if (a->format == CUSPARSE_FORMAT_CSR)
        return sparse_check_offsets(run, a, "the matrix") && sparse_store(run, &job->c, a);
    a->minor = a->major;
    a->columns = a->rows;
    if (!sparse_check(run, a, "the matrix"))
        return false;
    Sparse compressed = sparse_by_rows(run, *a, NULL);
    return sparse_store(run, &job->c, &compressed);
}

static void submit_rows(Call *call, const int *from, int count, int m, int *to,
                        cusparseIndexBase_t base, bool compresses)
{
    Sparse a = describe_csr(call, m, 0, count, base, NULL, from, NULL);
    Sparse c = describe_csr(call, m, 0, count, base, NULL, to, NULL);
    (compresses ? &a : &c)->format = CUSPARSE_FORMAT_COO;
    arg_sparse(call, &call->job.a, &a, (SparseUse){.major = ARRAY_READ});
    arg_sparse(call, &call->job.c, &c, (SparseUse){.major = ARRAY_WRITE});
    call_submit(call, convert_rows);
}

void sparse_coo2csr(Call *call, const int *rows, int count, int m, int *offsets,
                    cusparseIndexBase_t base)
{
    submit_rows(call, rows, count, m, offsets, base, true);
}

void sparse_csr2coo(Call *call, const int *offsets, int count, int m, int *rows,
                    cusparseIndexBase_t base)
{
    submit_rows(call, offsets, count, m, rows, base, false);
}
