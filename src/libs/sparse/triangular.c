/* SpSV and SpSM. As on a GPU, the analysis takes a copy of the matrix, and solves use that. */
#include "libs/common/parallel.h"
#include "libs/sparse/families.h"
#include "libs/sparse/loops.h"

typedef struct Triangle {
    Shared shared;

    /* What the last analysis was given. Only calls use these. */
    bool is_analysed;
    Sparse given;
    cusparseOperation_t op;

    /* Only kernels use these. */
    Sparse strict;             /* op(A) within its triangle, without the diagonal */
    void *diagonal;            /* NULL for a unit diagonal */
    int64_t *sources;          /* the place of each entry of `strict` among A's values */
    int64_t *diagonal_sources; /* the same, or -1 where A has no entry */
    int64_t source_count;      /* how many values A has */
} Triangle;

void sparse_create_triangle(Call *call, void *result)
{
    call_create_state(call, result, sizeof(Triangle));
}

static void load_value(const Job *job, void *to, int64_t i, int64_t source)
{
    bool conjugates = job->on_a == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    Wide value = source < 0 ? 0 : conjugate_if(conjugates, value_at(&job->a, source));
    element_store(job->type, to, i, value);
}

/* A captured call can run after the descriptor has been analysed for another matrix. */
static bool matches_analysis(const Run *run, const Job *job)
{
    const Triangle *triangle = job->state;
    const Sparse *strict = &triangle->strict;
    bool matches = strict->format && strict->rows == job->a.rows && strict->type == job->type &&
                   triangle->source_count == job->a.count;
    return matches || run_fault(run, "the descriptor's analysis has not run for this matrix");
}

static bool load_values(Run *run, void *context)
{
    const Job *job = context;
    const Triangle *triangle = job->state;
    if (!matches_analysis(run, job))
        return false;
    for (int64_t at = 0; at < triangle->strict.count; at++)
        load_value(job, triangle->strict.values, at, triangle->sources[at]);
    for (int64_t row = 0; triangle->diagonal && row < triangle->strict.rows; row++)
        load_value(job, triangle->diagonal, row, triangle->diagonal_sources[row]);
    return true;
}

/* Here the job's values are the diagonal alone. */
static bool load_diagonal(Run *run, void *context)
{
    const Job *job = context;
    const Triangle *triangle = job->state;
    if (!matches_analysis(run, job))
        return false;
    for (int64_t row = 0; triangle->diagonal && row < triangle->strict.rows; row++)
        load_value(job, triangle->diagonal, row, row);
    return true;
}

static void find_pattern(Triangle *triangle, const Sparse *a, const int64_t *sources)
{
    Arena *arena = &triangle->shared.arena;
    Sparse strict = {CUSPARSE_FORMAT_CSR,
                     .rows = a->rows,
                     .columns = a->rows,
                     .major = indices_new(arena, a->rows + 1),
                     .minor = indices_new(arena, a->count),
                     .type = a->type,
                     .fill = a->fill};
    triangle->sources = ARENA_ARRAY(arena, int64_t, a->count);
    triangle->diagonal_sources = ARENA_ARRAY(arena, int64_t, a->rows);
    for (int64_t row = 0; row < a->rows; row++) {
        triangle->diagonal_sources[row] = -1;
        FOR_EACH_ENTRY (at, a, row) {
            int64_t column = minor_at(a, at), source = sources ? sources[at] : at;
            if (column == row) {
                triangle->diagonal_sources[row] = source;
            } else if ((column < row) == (a->fill == CUSPARSE_FILL_MODE_LOWER)) {
                index_set(strict.minor, strict.count, column);
                triangle->sources[strict.count++] = source;
            }
        }
        index_set(strict.major, row + 1, strict.count);
    }
    size_t size = element_size(a->type);
    strict.values = arena_alloc(arena, strict.count, size);
    bool is_unit = a->diagonal == CUSPARSE_DIAG_TYPE_UNIT;
    triangle->diagonal = is_unit ? NULL : arena_alloc(arena, a->rows, size);
    triangle->strict = strict;
}

static bool analyse(Run *run, void *context)
{
    const Job *job = context;
    Triangle *triangle = job->state;
    Sparse a = job->a;
    if (!sparse_check(run, &a, "A"))
        return false;
    a.values = NULL;
    const int64_t *sources;
    a = sparse_by_rows(run, job->on_a ? sparse_transposed(a) : a, &sources);
    triangle->strict = (Sparse){0};
    shared_clear(&triangle->shared);
    find_pattern(triangle, &a, sources);
    triangle->source_count = job->a.count;
    return load_values(run, context);
}

static bool solve(Run *run, void *context)
{
    enum { COLUMNS_PER_SHARE = 16, OPERATIONS_PER_SHARE = 1 << 16 };
    const Job *job = context;
    const Triangle *triangle = job->state;
    if (!matches_analysis(run, job))
        return false;
    /* A copy lets the right-hand sides and the solutions be the same array. */
    Operands operands = {.a = triangle->strict,
                         .y = dense_new(run, job->y.rows, job->y.columns, job->type),
                         .alpha = scalar_value(&job->alpha),
                         .diagonal = triangle->diagonal};
    Dense sides = job->on_b ? dense_transposed(job->x) : job->x;
    dense_copy(&operands.y, &sides, job->on_b == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
    size_t grain = COLUMNS_PER_SHARE + OPERATIONS_PER_SHARE / (operands.a.count + 1);
    parallel_for(job->y.columns, grain, loops_for(job->type)->substitute, &operands);
    dense_copy(&job->y, &operands.y, false);
    return true;
}

static bool arg_system(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                       const Sparse *a, const Dense *x, const Dense *y, cudaDataType compute,
                       void *state)
{
    if (!REQUIRE(call, a && x && y, NULL_DESCRIPTOR))
        return false;
    arg_op(call, &call->job.on_a, on_a);
    arg_op(call, &call->job.on_b, on_b);
    REQUIRE(call, a->rows == a->columns, "the matrix is not square");
    require_product(call, SHAPE(a), SHAPE(y), OP_SHAPE(on_b, x));
    SUPPORT(call, a->format != CUSPARSE_FORMAT_CSC, "CSC; describe the transpose as CSR");
    SUPPORT(call, a->type == compute, "a matrix that is not of the compute type");
    SUPPORT(call, a->batch == 1 && x->batch == 1 && y->batch == 1, "batches");
    arg_types(call, a->type, x->type, y->type, compute);
    return arg_state(call, state);
}

void sparse_spsm_analyse(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                         const void *alpha, const void *a, const void *x, void *y,
                         cudaDataType compute, unsigned algorithm, void *state, void *buffer)
{
    (void)alpha, (void)algorithm, (void)buffer;
    if (!arg_system(call, on_a, on_b, a, x, y, compute, state))
        return;
    arg_sparse(call, &call->job.a, a, READ_ALL);
    if (!call_submit(call, analyse))
        return;
    Triangle *triangle = state;
    triangle->is_analysed = true;
    triangle->given = *(const Sparse *)a;
    triangle->op = on_a;
}

void sparse_spsv_analyse(Call *call, cusparseOperation_t on_a, const void *alpha, const void *a,
                         const void *x, void *y, cudaDataType compute, unsigned algorithm,
                         void *state, void *buffer)
{
    sparse_spsm_analyse(call, on_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y, compute,
                        algorithm, state, buffer);
}

static bool require_analysis(Call *call, const Triangle *triangle)
{
    if (!triangle->is_analysed)
        call->status = CUSPARSE_STATUS_NOT_INITIALIZED;
    return REQUIRE(call, triangle->is_analysed,
                   "call the _analysis routine on this descriptor first");
}

void sparse_spsm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                 const void *matrix, const void *x, void *y, cudaDataType compute,
                 unsigned algorithm, void *state)
{
    (void)algorithm;
    Job *job = &call->job;
    const Triangle *triangle = state;
    const Sparse *a = matrix;
    if (!arg_system(call, on_a, on_b, a, x, y, compute, state) || !require_analysis(call, triangle))
        return;
    const Sparse *given = &triangle->given;
    bool is_same_matrix =
        a->rows == given->rows && a->count == given->count && a->type == given->type;
    REQUIRE(call, is_same_matrix && on_a == triangle->op,
            "the descriptor was analysed for another matrix or operation");
    job->a = *a;
    arg_scalar(call, &job->alpha, alpha, compute);
    arg_dense(call, &job->x, x, ARRAY_READ);
    arg_dense(call, &job->y, y, ARRAY_WRITE);
    call_submit(call, solve);
}

void sparse_spsv(Call *call, cusparseOperation_t on_a, const void *alpha, const void *a,
                 const void *x, void *y, cudaDataType compute, unsigned algorithm, void *state)
{
    sparse_spsm(call, on_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y, compute, algorithm,
                state);
}

void sparse_update_triangle(Call *call, void *state, void *values, unsigned part)
{
    Job *job = &call->job;
    const Triangle *triangle = state;
    if (!arg_state(call, state) || !require_analysis(call, triangle))
        return;
    REQUIRE(call, part <= CUSPARSE_SPSV_UPDATE_DIAGONAL, "the part to update is unknown");
    bool is_diagonal = part == CUSPARSE_SPSV_UPDATE_DIAGONAL;
    job->a = triangle->given;
    job->a.values = values;
    job->on_a = triangle->op;
    job->type = job->a.type;
    size_t bytes = size_product(is_diagonal ? job->a.rows : job->a.count, element_size(job->type));
    operation_array(&call->operation, &job->a.values, bytes, ARRAY_READ);
    call_submit(call, is_diagonal ? load_diagonal : load_values);
}
