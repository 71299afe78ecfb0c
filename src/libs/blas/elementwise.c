/* The extensions that go element by element, for which the BLAS has no routine. */
#include <complex.h>

#include "libs/blas/families.h"

ELEMENT_INLINE Wide load_through(cudaDataType type, char op, const void *matrix, ptrdiff_t leading,
                                 ptrdiff_t i, ptrdiff_t j)
{
    Wide value = element_load(type, matrix, op == 'N' ? i + j * leading : j + i * leading);
    return op == 'C' ? conj(value) : value;
}

/* In tiles, so that a transposed operand stays in the cache. */
ELEMENT_INLINE void add_matrices_of(cudaDataType type, void *const *a)
{
    enum { ON_A, ON_B, M, N, ALPHA, A, LDA, BETA, B, LDB, C, LDC, TILE = 32 };
    const Wide alpha = element_load(type, a[ALPHA], 0), beta = element_load(type, a[BETA], 0);
    const ptrdiff_t m = integer_at(a, M), n = integer_at(a, N);
    const ptrdiff_t lda = integer_at(a, LDA), ldb = integer_at(a, LDB), ldc = integer_at(a, LDC);
    const char on_a = letter_at(a, ON_A), on_b = letter_at(a, ON_B);
    const void *left = alpha == 0 ? NULL : a[A], *right = beta == 0 ? NULL : a[B];
    void *out = a[C];
    const ptrdiff_t height = on_a == 'N' && on_b == 'N' ? m : TILE;
    for (ptrdiff_t top = 0; top < m; top += height) {
        for (ptrdiff_t j = 0; j < n; j++) {
            for (ptrdiff_t i = top; i < top + height && i < m; i++) {
                Wide sum =
                    left ? element_multiply(type, alpha, load_through(type, on_a, left, lda, i, j))
                         : 0;
                if (right)
                    sum += element_multiply(type, beta, load_through(type, on_b, right, ldb, i, j));
                element_store(type, out, i + j * ldc, sum);
            }
        }
    }
}

static CUresult add_matrices(const Job *job, void *const *a)
{
    switch (job->type) {
    case CUDA_R_32F: add_matrices_of(CUDA_R_32F, a); break;
    case CUDA_R_64F: add_matrices_of(CUDA_R_64F, a); break;
    default: add_matrices_of(job->type, a); break;
    }
    return CUDA_SUCCESS;
}

static void arg_term(Call *call, cublasOperation_t op, const void *factor, const void *matrix,
                     Size leading, Size m, Size n, const void *c, Size ldc)
{
    arg_alpha(call, factor, call->job.type);
    /* With the factor on the device, only a null pointer shows that the matrix is unused. */
    call->skips_factors |= !matrix && call->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    arg_op_matrix(call, op, matrix, leading, m, n);
    arg_require(
        call, matrix != c || (op == CUBLAS_OP_N && leading == ldc),
        "an operand that is also the result must not be transposed or laid out differently");
}

void blas_geam(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
               const void *alpha, const void *a, Size lda, const void *beta, const void *b,
               Size ldb, void *c, Size ldc)
{
    arg_op(call, on_a);
    arg_op(call, on_b);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_term(call, on_a, alpha, a, lda, m, n, c, ldc);
    arg_term(call, on_b, beta, b, ldb, m, n, c, ldc);
    arg_matrix(call, c, ldc, m, n, WRITE);
    call->job.kernel = add_matrices;
}

static CUresult scale_by_diagonal(const Job *job, void *const *a)
{
    enum { SIDE, M, N, A, LDA, X, INCX, C, LDC };
    int m = integer_at(a, M), n = integer_at(a, N), incx = integer_at(a, INCX);
    bool left = letter_at(a, SIDE) == 'L';
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            Wide factor = element_load(
                job->type, a[X], left ? vector_position(i, m, incx) : vector_position(j, n, incx));
            Wide value = element_load(job->type, a[A], i + (ptrdiff_t)j * integer_at(a, LDA));
            element_store(job->type, a[C], i + (ptrdiff_t)j * integer_at(a, LDC),
                          element_multiply(job->type, factor, value));
        }
    }
    return CUDA_SUCCESS;
}

void blas_dgmm(Call *call, cublasSideMode_t side, Size m, Size n, const void *a, Size lda,
               const void *x, Size incx, void *c, Size ldc)
{
    arg_side(call, side);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_matrix(call, a, lda, m, n, READ);
    arg_level1_vector(call, x, incx, side == CUBLAS_SIDE_LEFT ? m : n, READ);
    arg_matrix(call, c, ldc, m, n, WRITE);
    call->job.kernel = scale_by_diagonal;
}

CUresult plain_gemv(const Job *job, void *const *a)
{
    enum { OP, M, N, ALPHA, A, LDA, X, INCX, BETA, Y, INCY };
    const cudaDataType type = job->type;
    const cudaDataType factors = job->arguments[A].type, result = job->arguments[Y].type;
    const char op = letter_at(a, OP);
    const int rows = integer_at(a, op == 'N' ? M : N), columns = integer_at(a, op == 'N' ? N : M);
    const ptrdiff_t leading = integer_at(a, LDA);
    const Wide alpha = element_load(type, a[ALPHA], 0), beta = element_load(type, a[BETA], 0);
    for (int i = 0; i < rows; i++) {
        Wide sum = 0;
        for (int j = 0; alpha != 0 && j < columns; j++) {
            Wide entry = load_through(factors, op, a[A], leading, i, j);
            Wide x = element_load(factors, a[X], vector_position(j, columns, integer_at(a, INCX)));
            sum += element_multiply(type, entry, x);
        }
        ptrdiff_t at = vector_position(i, rows, integer_at(a, INCY));
        Wide kept = beta == 0 ? 0 : element_multiply(type, beta, element_load(result, a[Y], at));
        element_store(result, a[Y], at, element_multiply(type, alpha, sum) + kept);
    }
    return CUDA_SUCCESS;
}

CUresult plain_syr2(const Job *job, void *const *a)
{
    enum { FILL, N, ALPHA, X, INCX, Y, INCY, A, LDA };
    const cudaDataType type = job->type;
    const int n = integer_at(a, N);
    const bool lower = letter_at(a, FILL) == 'L';
    const Wide alpha = element_load(type, a[ALPHA], 0);
    for (int j = 0; j < n && alpha != 0; j++) {
        Wide x = alpha * element_load(type, a[X], vector_position(j, n, integer_at(a, INCX)));
        Wide y = alpha * element_load(type, a[Y], vector_position(j, n, integer_at(a, INCY)));
        for (int i = lower ? j : 0; i < (lower ? n : j + 1); i++) {
            ptrdiff_t at = i + (ptrdiff_t)j * integer_at(a, LDA);
            Wide update = y * element_load(type, a[X], vector_position(i, n, integer_at(a, INCX))) +
                          x * element_load(type, a[Y], vector_position(i, n, integer_at(a, INCY)));
            element_store(type, a[A], at, element_load(type, a[A], at) + update);
        }
    }
    return CUDA_SUCCESS;
}
