/* Products with a dense factor: SpMV, SpMM, SDDMM and gemvi. */
#include "libs/sparse/families.h"
#include "libs/sparse/loops.h"

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE

static Operands scalars_of(const Job *job)
{
    return (Operands){.alpha = scalar_value(&job->alpha), .beta = scalar_value(&job->beta)};
}

static void multiply_checked(Run *run, Operands *operands)
{
    const Loops *loops = loops_for(operands->a.type);
    bool is_vector = operands->y.columns == 1;
    if (is_vector && operands->a.format == CUSPARSE_FORMAT_CSC) {
        loops->scatter_vector(operands);
        return;
    }
    operands->a = sparse_by_rows(run, operands->a, NULL);
    sparse_for_rows(&operands->a, operands->y.columns,
                    is_vector ? loops->multiply_vector : loops->multiply_matrix, operands);
}

/* y = alpha op(a) op(x) + beta y */
bool multiply_by_dense(Run *run, void *context)
{
    Job *job = context;
    Operands operands = scalars_of(job);
    bool is_vector = job->y.columns == 1;
    cusparseFormat_t by_rows = job->on_a == PLAIN ? CUSPARSE_FORMAT_CSR : CUSPARSE_FORMAT_CSC;
    bool checks_itself = is_vector && job->a.format == by_rows;
    if (!checks_itself && !sparse_check(run, &job->a, "A"))
        return false;

    operands.a = sparse_apply(run, job->a, job->on_a, job->type);
    operands.x = dense_packed(run, job->x, job->on_b, job->type);
    bool needs_packing = is_vector || job->y.type != job->type;
    operands.y = needs_packing ? dense_packed(run, job->y, PLAIN, job->type) : job->y;
    if (!checks_itself)
        multiply_checked(run, &operands);
    else if (!sparse_for_rows(&operands.a, 1, loops_for(job->type)->multiply_vector, &operands))
        return sparse_check(run, &job->a, "A") && run_fault(run, "A changed while it was read");
    if (operands.y.values != job->y.values)
        dense_copy(&job->y, &operands.y, false);
    return true;
}

/* Members of a batch run in any order, so each needs a result of its own. */
static void require_own_results(Call *call, int batch, int64_t stride)
{
    size_t members = call->operation.batch;
    REQUIRE(call, members == 1 || ((size_t)batch == members && stride > 0),
            "the operands are a batch of %zu, and the result is not", members);
}

/* The CPU has one algorithm, but refuses the same names as a GPU. The masks have a bit for each
 * algorithm of a format besides the default. */
static void require_algorithm(Call *call, const Sparse *a, unsigned algorithm, unsigned of_coo,
                              unsigned of_compressed)
{
    unsigned known = 1 | (a->format == CUSPARSE_FORMAT_COO ? of_coo : of_compressed);
    REQUIRE(call, algorithm < 32 && (known >> algorithm & 1),
            "the algorithm is not one for this matrix's format");
}

static void submit_product(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                           const void *alpha, const Sparse *a, const Dense *x, const void *beta,
                           const Dense *y, cudaDataType compute)
{
    Job *job = &call->job;
    arg_op(call, &job->on_a, on_a);
    arg_op(call, &job->on_b, on_b);
    require_product(call, OP_SHAPE(on_a, a), OP_SHAPE(on_b, x), SHAPE(y));
    arg_types(call, a->type, x->type, y->type, compute);
    arg_scalar(call, &job->alpha, alpha, compute);
    arg_scalar(call, &job->beta, beta, compute);
    arg_sparse(call, &job->a, a, READ_ALL);
    arg_dense(call, &job->x, x, ARRAY_READ);
    arg_dense(call, &job->y, y, use_under_beta(call));
    require_own_results(call, y->batch, y->stride);
    call_submit(call, multiply_by_dense);
}

void sparse_spmm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                 const void *matrix, const void *input, const void *beta, void *output,
                 cudaDataType compute, unsigned algorithm, void *buffer)
{
    (void)buffer;
    const Sparse *a = matrix;
    const Dense *x = input, *y = output;
    if (!REQUIRE(call, a && x && y, NULL_DESCRIPTOR))
        return;
    require_algorithm(call, a, algorithm,
                      1 << CUSPARSE_SPMM_COO_ALG1 | 1 << CUSPARSE_SPMM_COO_ALG2 |
                          1 << CUSPARSE_SPMM_COO_ALG3 | 1 << CUSPARSE_SPMM_COO_ALG4,
                      1 << CUSPARSE_SPMM_CSR_ALG1 | 1 << CUSPARSE_SPMM_CSR_ALG2 |
                          1 << CUSPARSE_SPMM_CSR_ALG3);
    REQUIRE(call, a->batch == y->batch && x->batch == y->batch,
            "the matrices have different batch counts; to share one, give it a stride of 0");
    submit_product(call, on_a, on_b, alpha, a, x, beta, y, compute);
}

void sparse_spmv(Call *call, cusparseOperation_t on_a, const void *alpha, const void *matrix,
                 const void *x, const void *beta, void *y, cudaDataType compute, unsigned algorithm,
                 void *buffer)
{
    const Sparse *a = matrix;
    if (!REQUIRE(call, a && x && y, NULL_DESCRIPTOR))
        return;
    require_algorithm(call, a, algorithm, 1 << CUSPARSE_SPMV_COO_ALG1 | 1 << CUSPARSE_SPMV_COO_ALG2,
                      1 << CUSPARSE_SPMV_CSR_ALG1 | 1 << CUSPARSE_SPMV_CSR_ALG2);
    REQUIRE(call, on_a != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE || is_complex(compute),
            "real data has no conjugate transpose; use CUSPARSE_OPERATION_TRANSPOSE");
    bool needs_buffer = a->format == CUSPARSE_FORMAT_CSR && on_a == PLAIN && a->count > 0;
    REQUIRE(call, buffer || !needs_buffer,
            "the buffer is null; cusparseSpMV_bufferSize says how much to allocate");
    submit_product(call, on_a, PLAIN, alpha, a, x, beta, y, compute);
}

/* c = alpha op(x) op(y) + beta c, on c's pattern */
static bool sample(Run *run, void *context)
{
    Job *job = context;
    if (!sparse_check(run, &job->c, "C"))
        return false;
    Operands operands = scalars_of(job);
    operands.a = sparse_by_rows(run, sparse_apply(run, job->c, PLAIN, job->type), NULL);
    operands.x = dense_packed(run, job->x, job->on_a, job->type);
    operands.y = dense_packed(run, dense_transposed(job->y), job->on_b, job->type);
    sparse_for_rows(&operands.a, operands.x.columns, loops_for(job->type)->sample_product,
                    &operands);
    for (int64_t at = 0; operands.a.values != job->c.values && at < job->c.count; at++)
        element_store(job->c.type, job->c.values, at, value_at(&operands.a, at));
    return true;
}

void sparse_sddmm(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b, const void *alpha,
                  const void *left, const void *right, const void *beta, void *output,
                  cudaDataType compute, unsigned algorithm, void *buffer)
{
    (void)algorithm, (void)buffer;
    Job *job = &call->job;
    const Dense *x = left, *y = right;
    const Sparse *c = output;
    if (!REQUIRE(call, x && y && c, NULL_DESCRIPTOR))
        return;
    arg_op(call, &job->on_a, on_a);
    arg_op(call, &job->on_b, on_b);
    require_product(call, OP_SHAPE(on_a, x), OP_SHAPE(on_b, y), SHAPE(c));
    SUPPORT(call, c->format == CUSPARSE_FORMAT_CSR, "a result in a format other than CSR");
    arg_types(call, x->type, y->type, c->type, compute);
    arg_scalar(call, &job->alpha, alpha, compute);
    arg_scalar(call, &job->beta, beta, compute);
    arg_dense(call, &job->x, x, ARRAY_READ);
    arg_dense(call, &job->y, y, ARRAY_READ);
    arg_sparse(call, &job->c, c, (SparseUse){ARRAY_READ, ARRAY_READ, use_under_beta(call)});
    require_own_results(call, c->batch, c->count ? c->minor_stride : 1);
    call_submit(call, sample);
}

/* y = alpha op(x) a + beta y, where a is a sparse vector */
static bool multiply_by_sparse_vector(Run *run, void *context)
{
    Job *job = context;
    const Sparse *a = &job->a;
    if (!sparse_check_vector(run, a))
        return false;
    Operands scalars = scalars_of(job);
    Dense x = job->on_a == PLAIN ? job->x : dense_transposed(job->x);
    for (int64_t row = 0; row < x.rows; row++) {
        Wide sum = 0;
        for (int64_t at = 0; at < a->count; at++) {
            Wide entry = element_load(x.type, x.values, dense_position(&x, row, minor_at(a, at)));
            entry = conjugate_if(job->on_a == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, entry);
            sum += element_multiply(x.type, entry, value_at(a, at));
        }
        element_update(x.type, job->y.values, row, scalars.alpha, sum, scalars.beta);
    }
    return true;
}

void sparse_gemvi(Call *call, cusparseOperation_t op, int m, int n, const void *alpha,
                  const void *matrix, int leading, int count, const void *values,
                  const int *indices, const void *beta, void *output, cusparseIndexBase_t base,
                  void *buffer)
{
    (void)buffer;
    Job *job = &call->job;
    Dense x = describe_columns(call, m, n, matrix, leading);
    int rows = OP_ROWS(op, &x);
    Dense y = describe_columns(call, rows, 1, output, rows);
    Sparse a = describe_csr(call, 1, OP_COLUMNS(op, &x), count, base, values, NULL, indices);
    arg_op(call, &job->on_a, op);
    arg_scalar(call, &job->alpha, alpha, job->type);
    arg_scalar(call, &job->beta, beta, job->type);
    arg_sparse(call, &job->a, &a, (SparseUse){0, ARRAY_READ, ARRAY_READ});
    arg_dense(call, &job->x, &x, ARRAY_READ);
    arg_dense(call, &job->y, &y, use_under_beta(call));
    call_submit(call, multiply_by_sparse_vector);
}
