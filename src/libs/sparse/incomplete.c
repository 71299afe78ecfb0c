/* Incomplete LU and Cholesky factorisation with no fill-in, in place (Saad, "Iterative Methods for
 * Sparse Linear Systems", section 10.3). */
#include <complex.h>

#include "libs/sparse/families.h"

typedef struct Factors {
    Shared shared;

    /* Only calls use these. */
    bool is_analysed, is_boosted;
    Scalar tolerance, boost;

    /* Only kernels use this: the first row with a zero pivot, in the matrix's base, plus one. */
    int64_t zero_pivot;
} Factors;

void sparse_create_factors(Call *call, void *result)
{
    call_create_state(call, result, sizeof(Factors));
}

typedef struct Elimination {
    const Job *job;
    Sparse a;          /* with sorted rows */
    int64_t *diagonal; /* the place of each row's diagonal entry, or -1 */
    int64_t *places;   /* the place of each column in the current row, or -1 */
} Elimination;

typedef void RowStep(const Elimination *elimination, int64_t row);

static void note_zero_pivot(const Job *job, int64_t row)
{
    Factors *factors = job->state;
    if (!factors->zero_pivot)
        factors->zero_pivot = row + job->a.base + 1;
}

static Wide divide(cudaDataType type, Wide a, Wide b)
{
    return is_complex(type) ? a / b : creal(a) / creal(b);
}

static Wide pivot_of(const Elimination *elimination, int64_t row)
{
    int64_t at = elimination->diagonal[row];
    return at < 0 ? 0 : value_at(&elimination->a, at);
}

static void find_diagonal_row(const Elimination *elimination, int64_t row)
{
    if (elimination->diagonal[row] < 0)
        note_zero_pivot(elimination->job, row);
}

static void lu_row(const Elimination *elimination, int64_t row)
{
    const Job *job = elimination->job;
    const Sparse *a = &elimination->a;
    FOR_EACH_ENTRY (at, a, row) {
        int64_t k = minor_at(a, at);
        if (k >= row)
            break;
        element_store(a->type, a->values, at,
                      divide(a->type, value_at(a, at), pivot_of(elimination, k)));
        FOR_EACH_ENTRY (above, a, k) {
            int64_t column = minor_at(a, above), place = elimination->places[column];
            if (column > k && place >= 0)
                element_update(a->type, a->values, place, -value_at(a, at), value_at(a, above), 1);
        }
    }
    bool is_tiny = cabs(pivot_of(elimination, row)) <= creal(scalar_value(&job->alpha));
    if (is_tiny && elimination->diagonal[row] >= 0)
        element_store(a->type, a->values, elimination->diagonal[row], scalar_value(&job->beta));
    if (pivot_of(elimination, row) == 0)
        note_zero_pivot(job, row);
}

static void cholesky_row(const Elimination *elimination, int64_t row)
{
    const Sparse *a = &elimination->a;
    FOR_EACH_ENTRY (at, a, row) {
        int64_t k = minor_at(a, at);
        if (k > row)
            break;
        Wide rest = value_at(a, at);
        FOR_EACH_ENTRY (above, a, k) {
            int64_t column = minor_at(a, above), place = elimination->places[column];
            if (column < k && place >= 0)
                rest -= element_multiply(a->type, value_at(a, place), conj(value_at(a, above)));
        }
        element_store(a->type, a->values, at,
                      k < row ? divide(a->type, rest, pivot_of(elimination, k))
                              : sqrt(creal(rest)));
    }
    if (!(creal(pivot_of(elimination, row)) > 0))
        note_zero_pivot(elimination->job, row);
}

static bool eliminate(Run *run, Job *job, RowStep *step)
{
    if (!sparse_check(run, &job->a, "the matrix"))
        return false;
    const int64_t *sources;
    Sparse a = sparse_sorted(run, job->a, &sources);
    Elimination elimination = {job, a, ARENA_ARRAY(&run->scratch, int64_t, a.rows),
                               ARENA_ARRAY(&run->scratch, int64_t, a.rows)};
    memset(elimination.places, -1, a.rows * sizeof(int64_t));
    ((Factors *)job->state)->zero_pivot = 0;
    for (int64_t row = 0; row < a.rows; row++) {
        FOR_EACH_ENTRY (at, &a, row)
            elimination.places[minor_at(&a, at)] = at;
        elimination.diagonal[row] = elimination.places[row];
        step(&elimination, row);
        FOR_EACH_ENTRY (at, &a, row)
            elimination.places[minor_at(&a, at)] = -1;
    }
    for (int64_t at = 0; sources && a.values && at < a.count; at++)
        element_copy(element_size(a.type), job->a.values, sources[at], a.values, at);
    return true;
}

static bool find_diagonal(Run *run, void *job)
{
    return eliminate(run, job, find_diagonal_row);
}

static bool factor_lu(Run *run, void *job)
{
    return eliminate(run, job, lu_row);
}

static bool factor_cholesky(Run *run, void *job)
{
    return eliminate(run, job, cholesky_row);
}

static bool arg_matrix(Call *call, int m, int count, cusparseMatDescr_t traits, const void *values,
                       const int *offsets, const int *columns, void *state, ArrayUse use)
{
    Sparse a =
        describe_csr(call, m, m, count, general_base(call, traits), values, offsets, columns);
    arg_sparse(call, &call->job.a, &a, (SparseUse){ARRAY_READ, ARRAY_READ, use});
    return arg_state(call, state) && REQUIRE(call, !use || ((Factors *)state)->is_analysed,
                                             "call the _analysis routine with this info first");
}

void sparse_find_diagonal(Call *call, int m, int count, cusparseMatDescr_t traits,
                          const void *values, const int *offsets, const int *columns, void *state,
                          cusparseSolvePolicy_t policy, void *buffer)
{
    (void)policy, (void)buffer;
    if (arg_matrix(call, m, count, traits, values, offsets, columns, state, 0))
        ((Factors *)state)->is_analysed = call_submit(call, find_diagonal);
}

static void arg_saved_scalar(Call *call, Scalar *field, Scalar saved)
{
    *field = saved;
    if (saved.on_device)
        operation_array(&call->operation, &field->on_device, element_size(saved.type), ARRAY_READ);
}

/* The job's alpha is the size at or below which a pivot is replaced by its beta. */
void sparse_csrilu02(Call *call, int m, int count, cusparseMatDescr_t traits, void *values,
                     const int *offsets, const int *columns, void *state,
                     cusparseSolvePolicy_t policy, void *buffer)
{
    (void)policy, (void)buffer;
    const Factors *factors = state;
    if (!arg_matrix(call, m, count, traits, values, offsets, columns, state, ARRAY_UPDATE))
        return;
    call->job.alpha.value = -1;
    if (factors->is_boosted) {
        arg_saved_scalar(call, &call->job.alpha, factors->tolerance);
        arg_saved_scalar(call, &call->job.beta, factors->boost);
    }
    call_submit(call, factor_lu);
}

void sparse_csric02(Call *call, int m, int count, cusparseMatDescr_t traits, void *values,
                    const int *offsets, const int *columns, void *state,
                    cusparseSolvePolicy_t policy, void *buffer)
{
    (void)policy, (void)buffer;
    if (arg_matrix(call, m, count, traits, values, offsets, columns, state, ARRAY_UPDATE))
        call_submit(call, factor_cholesky);
}

void sparse_boost(Call *call, void *state, int enable, const double *tolerance, const void *boost)
{
    Factors *factors = state;
    Job *job = &call->job;
    if (enable) {
        arg_scalar(call, &job->alpha, tolerance, CUDA_R_64F);
        arg_scalar(call, &job->beta, boost, job->type);
    }
    if (!arg_state(call, state))
        return;
    factors->is_boosted = enable;
    factors->tolerance = job->alpha;
    factors->boost = job->beta;
}

static bool report_zero_pivot(Run *run, void *context)
{
    (void)run;
    const Job *job = context;
    int64_t zero_pivot = ((Factors *)job->state)->zero_pivot;
    *(int *)job->result = (int)(zero_pivot - 1);
    *job->status = zero_pivot ? CUSPARSE_STATUS_ZERO_PIVOT : CUSPARSE_STATUS_SUCCESS;
    return true;
}

void sparse_zero_pivot(Call *call, void *state, int *position)
{
    arg_state(call, state);
    arg_result(call, position, CUDA_R_32I);
    call->job.status = &call->status;
    call->operation.waits = true;
    call_submit(call, report_zero_pivot);
}
