/* Sums and products of sparse matrices: csrgeam2 and SpGEMM.
 *
 * Both build each row of the result in a dense accumulator, once to count its entries and once to
 * fill them in (Gustavson, "Two fast algorithms for sparse matrices", 1978). An entry whose terms
 * cancel stays in the result. */
#include <stdlib.h>

#include "libs/common/parallel.h"
#include "libs/sparse/families.h"

typedef struct Accumulator {
    int64_t visit;   /* counts the rows that it has held */
    int64_t *visits; /* for each column, the last visit that gave it a term */
    Wide *sums;      /* NULL while only the pattern is wanted */
    int64_t *columns, count;
} Accumulator;

typedef struct Combination Combination;
typedef void RowTerms(const Combination *combination, Accumulator *accumulator, int64_t row);

struct Combination {
    Sparse a, b, result;
    Wide alpha, beta;
    RowTerms *add_terms;
    Accumulator *accumulators; /* one for each share */
};

static void add_row(Accumulator *accumulator, const Sparse *a, int64_t row, Wide factor)
{
    FOR_EACH_ENTRY (at, a, row) {
        int64_t column = minor_at(a, at);
        bool is_new = accumulator->visits[column] != accumulator->visit;
        if (is_new) {
            accumulator->visits[column] = accumulator->visit;
            accumulator->columns[accumulator->count++] = column;
        }
        if (accumulator->sums)
            accumulator->sums[column] = (is_new ? 0 : accumulator->sums[column]) +
                                        element_multiply(a->type, factor, value_at(a, at));
    }
}

static void add_sum_terms(const Combination *sum, Accumulator *accumulator, int64_t row)
{
    add_row(accumulator, &sum->a, row, sum->alpha);
    add_row(accumulator, &sum->b, row, sum->beta);
}

static void add_product_terms(const Combination *product, Accumulator *accumulator, int64_t row)
{
    const Sparse *a = &product->a;
    FOR_EACH_ENTRY (at, a, row)
        add_row(accumulator, &product->b, minor_at(a, at), accumulator->sums ? value_at(a, at) : 0);
}

static int compare_columns(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void store_row(const Sparse *result, const Accumulator *accumulator, int64_t row)
{
    qsort(accumulator->columns, accumulator->count, sizeof(int64_t), compare_columns);
    const int64_t *column = accumulator->columns;
    FOR_EACH_ENTRY (at, result, row) {
        index_set(result->minor, at, *column);
        if (accumulator->sums)
            element_store(result->type, result->values, at, accumulator->sums[*column]);
        column++;
    }
}

/* Until the result has an array of columns, this only counts each row's entries. */
static bool build_rows(void *context, unsigned share, int64_t begin, int64_t end)
{
    const Combination *combination = context;
    Accumulator accumulator = combination->accumulators[share];
    for (int64_t row = begin; row < end; row++) {
        accumulator.visit++;
        accumulator.count = 0;
        combination->add_terms(combination, &accumulator, row);
        if (combination->result.minor.items)
            store_row(&combination->result, &accumulator, row);
        else
            index_set(combination->result.major, row + 1, accumulator.count);
    }
    combination->accumulators[share] = accumulator;
    return true;
}

/* Returns the result in `arena`, as CSR with sorted rows. It has values if the job's `a` has. */
static Sparse combine(Run *run, Arena *arena, const Job *job, RowTerms *add_terms)
{
    Combination combination = {sparse_by_rows(run, job->a, NULL),
                               sparse_by_rows(run, job->b, NULL),
                               {CUSPARSE_FORMAT_CSR, .rows = job->a.rows, .columns = job->b.columns,
                                .major = indices_new(arena, job->a.rows + 1), .type = job->type},
                               scalar_value(&job->alpha),
                               scalar_value(&job->beta),
                               add_terms,
                               ARENA_ARRAY(&run->scratch, Accumulator, parallel_width())};
    Sparse *result = &combination.result;
    Accumulator *accumulators = combination.accumulators;
    for (unsigned i = 0; i < parallel_width(); i++) {
        accumulators[i].visits = ARENA_ARRAY(&run->scratch, int64_t, result->columns);
        accumulators[i].columns = ARENA_ARRAY(&run->scratch, int64_t, result->columns);
    }
    int64_t cost = 4 * (job->b.count / (job->b.rows + 1) + 1);
    sparse_for_rows(&combination.a, cost, build_rows, &combination);
    for (int64_t row = 1; row <= result->rows; row++) {
        result->count += index_at(result->major, row);
        index_set(result->major, row, result->count);
    }

    bool has_values = (job->a.values || !job->a.count) && (job->b.values || !job->b.count);
    for (unsigned i = 0; has_values && i < parallel_width(); i++)
        accumulators[i].sums = ARENA_ARRAY(&run->scratch, Wide, result->columns);
    result->minor = indices_new(arena, result->count);
    result->values = arena_alloc(arena, result->count, element_size(result->type));
    sparse_for_rows(&combination.a, cost, build_rows, &combination);
    return *result;
}

static bool check_operands(const Run *run, Job *job)
{
    return sparse_check(run, &job->a, "A") && sparse_check(run, &job->b, "B");
}

static bool add(Run *run, void *context)
{
    Job *job = context;
    if (!check_operands(run, job))
        return false;
    Sparse sum = combine(run, &run->scratch, job, add_sum_terms);
    if (job->result)
        *(int *)job->result = (int)sum.count;
    return sparse_store(run, &job->c, &sum);
}

static int most_entries_in_sum(int count_a, int count_b)
{
    return (int)min_u64((uint64_t)count_a + count_b, INT32_MAX - 1);
}

void sparse_count_sum(Call *call, int m, int n, cusparseMatDescr_t of_a, int count_a,
                      const int *offsets_a, const int *columns_a, cusparseMatDescr_t of_b,
                      int count_b, const int *offsets_b, const int *columns_b,
                      cusparseMatDescr_t of_c, int *offsets_c, int *count_c, void *buffer)
{
    (void)buffer;
    Job *job = &call->job;
    Sparse a = describe_csr(call, m, n, count_a, general_base(call, of_a), 0, offsets_a, columns_a);
    Sparse b = describe_csr(call, m, n, count_b, general_base(call, of_b), 0, offsets_b, columns_b);
    Sparse c = describe_csr(call, m, n, most_entries_in_sum(count_a, count_b),
                            general_base(call, of_c), NULL, offsets_c, NULL);
    arg_sparse(call, &job->a, &a, READ_PATTERN);
    arg_sparse(call, &job->b, &b, READ_PATTERN);
    arg_sparse(call, &job->c, &c, (SparseUse){.major = ARRAY_WRITE});
    if (count_c)
        arg_result(call, count_c, CUDA_R_32I);
    call_submit(call, add);
}

void sparse_add(Call *call, int m, int n, const void *alpha, cusparseMatDescr_t of_a, int count_a,
                const void *values_a, const int *offsets_a, const int *columns_a, const void *beta,
                cusparseMatDescr_t of_b, int count_b, const void *values_b, const int *offsets_b,
                const int *columns_b, cusparseMatDescr_t of_c, void *values_c, int *offsets_c,
                int *columns_c, void *buffer)
{
    (void)buffer;
    Job *job = &call->job;
    /* The call does not say how many entries the sum has, so the allocations bound that. */
    int count_c = (int)min_u32(most_entries_in_sum(count_a, count_b),
                               room_for_entries(call, columns_c, values_c, 1));
    Sparse a =
        describe_csr(call, m, n, count_a, general_base(call, of_a), values_a, offsets_a, columns_a);
    Sparse b =
        describe_csr(call, m, n, count_b, general_base(call, of_b), values_b, offsets_b, columns_b);
    Sparse c =
        describe_csr(call, m, n, count_c, general_base(call, of_c), values_c, offsets_c, columns_c);
    arg_scalar(call, &job->alpha, alpha, job->type);
    arg_scalar(call, &job->beta, beta, job->type);
    arg_sparse(call, &job->a, &a, READ_ALL);
    arg_sparse(call, &job->b, &b, READ_ALL);
    arg_sparse(call, &job->c, &c, WRITE_ALL);
    call_mark_gaps(call, 2);
    call_submit(call, add);
}

/* SpGEMM's state between its phases. */
typedef struct Product {
    Shared shared;
    int64_t multiplications;
    bool is_estimated, is_computed;
    Sparse result; /* A B, in the arena */
} Product;

void sparse_create_product(Call *call, void *result)
{
    call_create_state(call, result, sizeof(Product));
}

void sparse_get_product_count(Call *call, void *state, int64_t *count)
{
    const Product *product = state;
    if (arg_state(call, state) && REQUIRE(call, count, NULL_RESULT) &&
        REQUIRE(call, product->is_estimated, "call cusparseSpGEMM_workEstimation first"))
        *count = product->multiplications;
}

static bool estimate(Run *run, void *context)
{
    Job *job = context;
    if (!check_operands(run, job))
        return false;
    Sparse a = sparse_by_rows(run, job->a, NULL), b = sparse_by_rows(run, job->b, NULL);
    int64_t count = 0;
    for (int64_t at = 0; at < a.count; at++)
        count += major_at(&b, minor_at(&a, at) + 1) - major_at(&b, minor_at(&a, at));
    *(int64_t *)job->result = count;
    return true;
}

static bool multiply(Run *run, void *context)
{
    Job *job = context;
    Product *product = job->state;
    if (!check_operands(run, job))
        return false;
    product->result = (Sparse){0};
    shared_clear(&product->shared);
    product->result = combine(run, &product->shared.arena, job, add_product_terms);
    if (job->result)
        *(int64_t *)job->result = product->result.count;
    return true;
}

/* C = alpha A B + beta C, where C has the product's pattern unless beta is zero. */
static bool store_product(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *product = &((Product *)job->state)->result;
    if (!product->format || product->rows != job->c.rows)
        return run_fault(run, "the descriptor holds the product of other matrices");
    Sparse pattern = job->c;
    pattern.values = NULL;
    if (!sparse_store(run, &pattern, product))
        return false;
    Wide alpha = scalar_value(&job->alpha), beta = scalar_value(&job->beta);
    for (int64_t at = 0; job->c.values && at < product->count; at++)
        element_update(job->c.type, job->c.values, at, alpha, value_at(product, at), beta);
    return true;
}

static bool multiply_and_store(Run *run, void *context)
{
    return multiply(run, context) && store_product(run, context);
}

static bool arg_product(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                        const Sparse *a, const Sparse *b, const Sparse *c, void *state)
{
    if (!REQUIRE(call, a && b && c, NULL_DESCRIPTOR))
        return false;
    SUPPORT(call, !on_a && !on_b, "an operation other than CUSPARSE_OPERATION_NON_TRANSPOSE");
    SUPPORT(call,
            a->format == CUSPARSE_FORMAT_CSR && b->format == a->format && c->format == a->format,
            "a format other than CSR");
    SUPPORT(call, a->type == b->type && a->type == c->type, "matrices of different types");
    SUPPORT(call, a->batch == 1 && b->batch == 1 && c->batch == 1, "batches");
    require_product(call, SHAPE(a), SHAPE(b), SHAPE(c));
    call->job.type = is_blas_type(a->type) ? a->type : CUDA_R_32F;
    return arg_state(call, state);
}

/* With a null buffer, a phase only gives the buffer's size. Returns whether it should work. */
static bool arg_buffer(Call *call, size_t *bytes, const void *buffer)
{
    if (!REQUIRE(call, bytes, NULL_RESULT))
        return false;
    if (!buffer)
        *bytes = BUFFER_BYTES;
    return buffer;
}

static void arg_factors(Call *call, const Sparse *a, const Sparse *b, SparseUse use)
{
    arg_sparse(call, &call->job.a, a, use);
    arg_sparse(call, &call->job.b, b, use);
}

static void arg_scalars(Call *call, const void *alpha, const void *beta, const Sparse *c,
                        cudaDataType compute)
{
    if (compute != c->type)
        arg_types(call, c->type, c->type, c->type, compute);
    arg_scalar(call, &call->job.alpha, alpha, compute);
    arg_scalar(call, &call->job.beta, beta, compute);
}

/* Multiplies, waits, and tells C's descriptor how many entries it will have. */
static void count_product(Call *call, const Sparse *a, const Sparse *b, Sparse *c, SparseUse use)
{
    Product *product = call->job.state;
    int64_t count = 0;
    REQUIRE(call, product->is_estimated, "call the _workEstimation routine with a buffer first");
    arg_factors(call, a, b, use);
    arg_host_result(call, &count);
    if (!call_submit(call, multiply))
        return;
    c->count = count;
    describe_sparse(call, *c);
    product->is_computed = true;
}

static bool require_computed(Call *call, const Product *product)
{
    return REQUIRE(call, product->is_computed,
                   "call cusparseSpGEMM_compute, or cusparseSpGEMMreuse_nnz, with a buffer first");
}

void sparse_reuse_estimate(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                           const void *a, const void *b, void *c, unsigned algorithm, void *state,
                           size_t *bytes, void *buffer)
{
    (void)algorithm;
    if (!arg_product(call, on_a, on_b, a, b, c, state) || !arg_buffer(call, bytes, buffer))
        return;
    Product *product = state;
    arg_factors(call, a, b, READ_PATTERN);
    arg_host_result(call, &product->multiplications);
    product->is_estimated = call_submit(call, estimate);
}

void sparse_reuse_count(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                        const void *a, const void *b, void *c, unsigned algorithm, void *state,
                        size_t *bytes_2, void *buffer_2, size_t *bytes_3, void *buffer_3,
                        size_t *bytes_4, void *buffer_4)
{
    (void)algorithm;
    if (!arg_product(call, on_a, on_b, a, b, c, state))
        return;
    arg_buffer(call, bytes_3, buffer_3);
    arg_buffer(call, bytes_4, buffer_4);
    if (arg_buffer(call, bytes_2, buffer_2))
        count_product(call, a, b, c, READ_PATTERN);
}

void sparse_reuse_copy(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                       const void *a, const void *b, void *c, unsigned algorithm, void *state,
                       size_t *bytes, void *buffer)
{
    (void)algorithm;
    if (!arg_product(call, on_a, on_b, a, b, c, state) || !arg_buffer(call, bytes, buffer))
        return;
    require_computed(call, state);
    arg_sparse(call, &call->job.c, c, (SparseUse){ARRAY_WRITE, ARRAY_WRITE, 0});
    call_submit(call, store_product);
}

void sparse_reuse_compute(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                          const void *alpha, const void *a, const void *b, const void *beta,
                          void *c, cudaDataType compute, unsigned algorithm, void *state)
{
    (void)algorithm;
    if (!arg_product(call, on_a, on_b, a, b, c, state) || !require_computed(call, state))
        return;
    arg_scalars(call, alpha, beta, c, compute);
    arg_factors(call, a, b, READ_ALL);
    arg_sparse(call, &call->job.c, c, (SparseUse){.values = use_under_beta(call)});
    call_submit(call, multiply_and_store);
}

void sparse_spgemm_estimate(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                            const void *alpha, const void *a, const void *b, const void *beta,
                            void *c, cudaDataType compute, unsigned algorithm, void *state,
                            size_t *bytes, void *buffer)
{
    (void)alpha, (void)beta, (void)compute;
    sparse_reuse_estimate(call, on_a, on_b, a, b, c, algorithm, state, bytes, buffer);
}

void sparse_spgemm_memory(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                          const void *alpha, const void *a, const void *b, const void *beta,
                          void *c, cudaDataType compute, unsigned algorithm, void *state,
                          float fraction, size_t *bytes_3, void *buffer_3, size_t *bytes_2)
{
    (void)alpha, (void)beta, (void)compute, (void)algorithm, (void)fraction;
    if (arg_product(call, on_a, on_b, a, b, c, state) && arg_buffer(call, bytes_3, buffer_3))
        arg_buffer(call, bytes_2, NULL);
}

void sparse_spgemm_compute(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                           const void *alpha, const void *a, const void *b, const void *beta,
                           void *c, cudaDataType compute, unsigned algorithm, void *state,
                           size_t *bytes, void *buffer)
{
    (void)alpha, (void)beta, (void)compute, (void)algorithm;
    if (arg_product(call, on_a, on_b, a, b, c, state) && arg_buffer(call, bytes, buffer))
        count_product(call, a, b, c, READ_ALL);
}

void sparse_spgemm_copy(Call *call, cusparseOperation_t on_a, cusparseOperation_t on_b,
                        const void *alpha, const void *a, const void *b, const void *beta, void *c,
                        cudaDataType compute, unsigned algorithm, void *state)
{
    (void)algorithm;
    if (!arg_product(call, on_a, on_b, a, b, c, state) || !require_computed(call, state))
        return;
    arg_scalars(call, alpha, beta, c, compute);
    arg_sparse(call, &call->job.c, c, (SparseUse){ARRAY_WRITE, ARRAY_WRITE, use_under_beta(call)});
    call_submit(call, store_product);
}
