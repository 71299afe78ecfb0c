/* Batched QR factorisation and least squares, on OpenBLAS's LAPACK. */
#include <stdlib.h>

#include "libs/blas/families.h"

/* LAPACK's blocked algorithms want a panel of work space. */
static void *new_work(const Job *job, size_t columns, int *elements)
{
    enum { PANEL = 32 };
    *elements = (int)min_u64((columns + 1) * PANEL, INT32_MAX);
    return malloc(*elements * element_size(job->type));
}

/* These routines give the number of a bad argument in `info`, which is on the host. */
static void note_failure(const Call *call, int *info, int number)
{
    if (info && *info == 0 && call->status == CUBLAS_STATUS_INVALID_VALUE)
        *info = -number;
}

static void begin(Call *call, int *info)
{
    call->complaint = COMPLAIN_NOT;
    arg_require(call, info, "info is null");
    if (info)
        *info = 0;
}

static CUresult factorise(const Job *job, void *const *a)
{
    enum { M, N, A, LDA, TAU };
    int size, info;
    void *work = new_work(job, integer_at(a, N), &size);
    if (!work)
        return CUDA_ERROR_OUT_OF_MEMORY;
    FORTRAN(job->routine, a[M], a[N], a[A], a[LDA], a[TAU], work, &size, &info);
    free(work);
    return CUDA_SUCCESS;
}

void blas_geqrf(Call *call, Size m, Size n, const void *a, Size lda, const void *tau, int *info,
                Size count)
{
    begin(call, info);
    arg_outer(call, m);
    note_failure(call, info, 1);
    arg_outer(call, n);
    note_failure(call, info, 2);
    arg_matrix(call, a, lda, m, n, UPDATE);
    note_failure(call, info, 4);
    arg_array(call, tau, min_u64(m, n), WRITE);
    call_batch_pointers(call, count);
    note_failure(call, info, 7);
    call->job.kernel = factorise;
    call_use_routine(call, openblas_routine(call->job.type, "geqrf"));
}

static CUresult solve(const Job *job, void *const *a)
{
    enum { M, N, SIDES, A, LDA, C, LDC, INFO };
    const int n = integer_at(a, N);
    int size, info;
    void *work = new_work(job, (size_t)n + integer_at(a, SIDES), &size);
    if (!work)
        return CUDA_ERROR_OUT_OF_MEMORY;
    FORTRAN(job->routine, "N", a[M], a[N], a[SIDES], a[A], a[LDA], a[C], a[LDC], work, &size,
            &info);
    free(work);
    if (a[INFO])
        *(int *)a[INFO] = first_zero_pivot(job->type, a[A], n, integer_at(a, LDA));
    return CUDA_SUCCESS;
}

void blas_gels(Call *call, cublasOperation_t op, Size m, Size n, Size sides, const void *a,
               Size lda, const void *c, Size ldc, int *info, int *infos, Size count)
{
    begin(call, info);
    arg_outer(call, m);
    note_failure(call, info, 1);
    arg_outer(call, n);
    note_failure(call, info, 3);
    arg_outer(call, sides);
    note_failure(call, info, 2);
    arg_matrix(call, a, lda, m, n, UPDATE);
    note_failure(call, info, 5);
    arg_matrix(call, c, ldc, m, sides, UPDATE);
    note_failure(call, info, 7);
    call_batch_pointers(call, count);
    note_failure(call, info, 8);
    arg_integers(call, infos, infos ? 1 : 0, WRITE);
    if (op != CUBLAS_OP_N || m < n)
        call_refuse(call, "transposed matrices, or fewer rows than columns");
    call->job.kernel = solve;
    call_use_routine(call, openblas_routine(call->job.type, "gels"));
}
