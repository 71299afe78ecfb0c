/* Operations on a sparse vector, the job's `a`, and a dense one, its `y`. */
#include <inttypes.h>

#include "libs/sparse/families.h"

static bool arg_vectors(Call *call, const Sparse *x, ArrayUse use_of_x, const Dense *y,
                        ArrayUse use_of_y)
{
    if (!REQUIRE(call, x && y, NULL_DESCRIPTOR))
        return false;
    REQUIRE(call, x->columns <= y->rows,
            "the sparse vector has size %" PRId64 ", and the dense one %" PRId64, x->columns,
            y->rows);
    SUPPORT(call, x->type == y->type, "vectors of different types");
    arg_sparse(call, &call->job.a, x, (SparseUse){0, ARRAY_READ, use_of_x});
    arg_dense(call, &call->job.y, y, use_of_y);
    return true;
}

static void arg_two_scalars(Call *call, const void *alpha, const void *beta)
{
    cudaDataType type = call->job.a.type, compute = is_blas_type(type) ? type : CUDA_R_32F;
    arg_types(call, type, type, type, compute);
    arg_scalar(call, &call->job.alpha, alpha, compute);
    arg_scalar(call, &call->job.beta, beta, compute);
}

static bool gather(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *x = &job->a;
    if (!sparse_check_vector(run, x))
        return false;
    for (int64_t at = 0; at < x->count; at++)
        element_copy(element_size(x->type), x->values, at, job->y.values, minor_at(x, at));
    return true;
}

void sparse_gather(Call *call, const void *y, void *x)
{
    if (arg_vectors(call, x, ARRAY_WRITE, y, ARRAY_READ))
        call_mark_gaps(call, 1);
    call_submit(call, gather);
}

static bool scatter(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *x = &job->a;
    if (!sparse_check_vector(run, x))
        return false;
    for (int64_t at = 0; at < x->count; at++)
        element_copy(element_size(x->type), job->y.values, minor_at(x, at), x->values, at);
    return true;
}

void sparse_scatter(Call *call, const void *x, void *y)
{
    if (arg_vectors(call, x, ARRAY_READ, y, ARRAY_WRITE))
        call_mark_gaps(call, 1);
    call_submit(call, scatter);
}

static bool axpby(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *x = &job->a;
    if (!sparse_check_vector(run, x))
        return false;
    Wide alpha = scalar_value(&job->alpha), beta = scalar_value(&job->beta);
    for (int64_t i = 0; beta != 1 && i < job->y.rows; i++)
        element_update(x->type, job->y.values, i, 0, 0, beta);
    for (int64_t at = 0; at < x->count; at++)
        element_update(x->type, job->y.values, minor_at(x, at), alpha, value_at(x, at), 1);
    return true;
}

void sparse_axpby(Call *call, const void *alpha, const void *x, const void *beta, void *y)
{
    if (arg_vectors(call, x, ARRAY_READ, y, ARRAY_UPDATE))
        arg_two_scalars(call, alpha, beta);
    call_submit(call, axpby);
}

static bool rotate(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *x = &job->a;
    if (!sparse_check_vector(run, x))
        return false;
    Wide cosine = scalar_value(&job->alpha), sine = scalar_value(&job->beta);
    for (int64_t at = 0; at < x->count; at++) {
        Wide old_x = value_at(x, at), old_y = element_load(x->type, job->y.values, minor_at(x, at));
        element_update(x->type, x->values, at, sine, old_y, cosine);
        element_update(x->type, job->y.values, minor_at(x, at), -sine, old_x, cosine);
    }
    return true;
}

void sparse_rotate(Call *call, const void *cosine, const void *sine, void *x, void *y)
{
    if (!arg_vectors(call, x, ARRAY_UPDATE, y, ARRAY_UPDATE))
        return;
    call_mark_gaps(call, 1);
    arg_two_scalars(call, cosine, sine);
    call_submit(call, rotate);
}

static bool dot(Run *run, void *context)
{
    const Job *job = context;
    const Sparse *x = &job->a;
    if (!sparse_check_vector(run, x))
        return false;
    bool conjugates = job->on_a == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    Wide sum = 0;
    for (int64_t at = 0; at < x->count; at++)
        sum += element_multiply(x->type, conjugate_if(conjugates, value_at(x, at)),
                                element_load(x->type, job->y.values, minor_at(x, at)));
    element_store(job->type, job->result, 0, sum);
    return true;
}

void sparse_dot(Call *call, cusparseOperation_t op, const void *x, const void *y,
                const void *result, cudaDataType compute, void *buffer)
{
    (void)buffer;
    if (!arg_vectors(call, x, ARRAY_READ, y, ARRAY_READ))
        return;
    call_mark_gaps(call, 1);
    arg_op(call, &call->job.on_a, op);
    arg_types(call, call->job.a.type, call->job.y.type, compute, compute);
    call->job.type = compute;
    arg_result(call, (void *)result, compute);
    call_submit(call, dot);
}
