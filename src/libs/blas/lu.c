/* Batched LU factorisation, solution and inversion, on OpenBLAS's LAPACK. A null array of pivots
 * means that there is no pivoting. */
#include <stdlib.h>

#include "libs/blas/families.h"

int first_zero_pivot(cudaDataType type, const void *lu, int n, ptrdiff_t leading)
{
    for (int i = 0; i < n; i++)
        if (element_load(type, lu, i + i * leading) == 0)
            return i + 1;
    return 0;
}

static void eliminate_in_order(cudaDataType type, void *a, int n, ptrdiff_t leading)
{
    for (int k = 0; k < n; k++) {
        Wide pivot = element_load(type, a, k + k * leading);
        for (int i = k + 1; i < n && pivot != 0; i++) {
            Wide multiple = element_load(type, a, i + k * leading) / pivot;
            element_store(type, a, i + k * leading, multiple);
            for (int j = k + 1; j < n; j++) {
                Wide part =
                    element_multiply(type, multiple, element_load(type, a, k + j * leading));
                element_store(type, a, i + j * leading,
                              element_load(type, a, i + j * leading) - part);
            }
        }
    }
}

static CUresult factorise(const Job *job, void *const *a)
{
    enum { N, A, LDA, PIVOTS, INFO };
    int info = 0;
    if (a[PIVOTS])
        FORTRAN(job->routine, a[N], a[N], a[A], a[LDA], a[PIVOTS], &info);
    else
        eliminate_in_order(job->type, a[A], integer_at(a, N), integer_at(a, LDA));
    if (a[INFO])
        *(int *)a[INFO] = first_zero_pivot(job->type, a[A], integer_at(a, N), integer_at(a, LDA));
    return CUDA_SUCCESS;
}

void blas_getrf(Call *call, Size n, const void *a, Size lda, int *pivots, int *info, Size count)
{
    arg_outer(call, n);
    arg_matrix(call, a, lda, n, n, UPDATE);
    call_batch_pointers(call, count);
    arg_integers(call, pivots, pivots ? n : 0, WRITE);
    arg_integers(call, info, info ? 1 : 0, WRITE);
    call->job.kernel = factorise;
    call_use_routine(call, openblas_routine(call->job.type, "getrf"));
}

static CUresult solve_with(const Job *job, char op, int n, int columns, void *lu, int lda,
                           const int *pivots, void *b, int ldb)
{
    int *rows = malloc(n * sizeof *rows), info;
    if (!rows)
        return CUDA_ERROR_OUT_OF_MEMORY;
    /* LAPACK would follow a wild pivot out of the matrix. */
    bool in_range = true;
    for (int i = 0; i < n; i++) {
        rows[i] = pivots ? pivots[i] : i + 1;
        in_range &= rows[i] >= 1 && rows[i] <= n;
    }
    if (in_range)
        FORTRAN(job->routine, &op, &n, &columns, lu, &lda, rows, b, &ldb, &info);
    else
        library_say("illegal address in %s: a pivot is not from 1 to %d", job->name, n);
    free(rows);
    return in_range ? CUDA_SUCCESS : CUDA_ERROR_ILLEGAL_ADDRESS;
}

static CUresult solve(const Job *job, void *const *a)
{
    enum { OP, N, COLUMNS, A, LDA, B, LDB, PIVOTS };
    return solve_with(job, letter_at(a, OP), integer_at(a, N), integer_at(a, COLUMNS), a[A],
                      integer_at(a, LDA), a[PIVOTS], a[B], integer_at(a, LDB));
}

void blas_getrs(Call *call, cublasOperation_t op, Size n, Size columns, const void *a, Size lda,
                const int *pivots, const void *b, Size ldb, int *info, Size count)
{
    arg_op(call, op);
    arg_outer(call, n);
    arg_outer(call, columns);
    arg_matrix(call, a, lda, n, n, READ);
    arg_matrix(call, b, ldb, n, columns, UPDATE);
    call_batch_pointers(call, count);
    arg_integers(call, pivots, pivots ? n : 0, READ);
    arg_require(call, info, "info is null");
    /* This one is on the host, and gives the place of a bad argument. */
    if (info)
        *info = op > CUBLAS_OP_C ? -1
                : n < 0          ? -2
                : columns < 0    ? -3
                : lda < n        ? -5
                : ldb < n        ? -8
                                 : 0;
    call->job.kernel = solve;
    call_use_routine(call, openblas_routine(call->job.type, "getrs"));
}

enum { N, A, LDA, INVERSE, LD_INVERSE, INFO, PIVOTS };

static CUresult invert_factors(const Job *job, void *const *a, void *lu, int lda, const int *pivots)
{
    int n = integer_at(a, N), leading = integer_at(a, LD_INVERSE);
    for (ptrdiff_t j = 0; j < n; j++)
        for (ptrdiff_t i = 0; i < n; i++)
            element_store(job->type, a[INVERSE], i + j * leading, i == j);
    *(int *)a[INFO] = first_zero_pivot(job->type, lu, n, lda);
    return solve_with(job, 'N', n, n, lu, lda, pivots, a[INVERSE], leading);
}

static CUresult invert_factorised(const Job *job, void *const *a)
{
    return invert_factors(job, a, a[A], integer_at(a, LDA), a[PIVOTS]);
}

enum { MATINV_MAX_ORDER = 32 };

static CUresult invert(const Job *job, void *const *a)
{
    int n = integer_at(a, N), pivots[MATINV_MAX_ORDER], info;
    Wide lu[MATINV_MAX_ORDER * MATINV_MAX_ORDER];
    size_t size = element_size(job->type);
    for (size_t j = 0; j < (size_t)n; j++)
        memcpy((char *)lu + j * n * size, (char *)a[A] + j * integer_at(a, LDA) * size, n * size);
    FORTRAN(openblas_routine(job->type, "getrf"), &n, &n, lu, &n, pivots, &info);
    return invert_factors(job, a, lu, n, pivots);
}

static void arg_inversion(Call *call, Size n, const void *a, Size lda, const void *inverse,
                          Size leading, int *info, Size count)
{
    arg_outer(call, n);
    arg_matrix(call, a, lda, n, n, READ);
    arg_matrix(call, inverse, leading, n, n, WRITE);
    call_batch_pointers(call, count);
    arg_integers(call, info, 1, WRITE);
    call_use_routine(call, openblas_routine(call->job.type, "getrs"));
}

void blas_getri(Call *call, Size n, const void *a, Size lda, const int *pivots, const void *inverse,
                Size leading, int *info, Size count)
{
    arg_inversion(call, n, a, lda, inverse, leading, info, count);
    arg_integers(call, pivots, pivots ? n : 0, READ);
    call->job.kernel = invert_factorised;
}

void blas_matinv(Call *call, Size n, const void *a, Size lda, const void *inverse, Size leading,
                 int *info, Size count)
{
    arg_inversion(call, n, a, lda, inverse, leading, info, count);
    arg_require(call, n <= MATINV_MAX_ORDER, "n is above 32; use getrfBatched and getriBatched");
    call->job.kernel = invert;
}
