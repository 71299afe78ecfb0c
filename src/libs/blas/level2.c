/* Matrix-vector routines. */
#include <limits.h>
#include <stdlib.h>

#include "libs/blas/families.h"
#include "libs/blas/slabs.h"

static size_t packed_span(Size n)
{
    return n > 0 ? (size_t)n * ((size_t)n + 1) / 2 : 0;
}

static Size band_rows(Size below, Size above)
{
    return below < 0 || above < 0 ? 0 : (Size)min_u64((uint64_t)below + above + 1, INT_MAX);
}

/* The tail of y = alpha A x + beta y. */
static void arg_x_beta_y(Call *call, const void *x, Size incx, Size x_count, const void *beta,
                         void *y, Size incy, Size y_count)
{
    arg_vector(call, x, incx, x_count, READ);
    arg_beta(call, beta, call->job.type);
    arg_vector(call, y, incy, y_count, call->accumulator);
}

enum { OP, M, N, ALPHA, A, LDA, X, INCX, BETA, Y, INCY };

typedef struct {
    const Job *job;
    void *const *arguments;
} Gemv;

static void sum_gemv_slab(const void *context, int first, int count, Matrix sums)
{
    const Gemv *gemv = context;
    void *const *a = gemv->arguments;
    const bool plain = letter_at(a, OP) == 'N';
    const int incx = integer_at(a, INCX), lowest = incx < 0 ? first + count - 1 : first;
    const Matrix matrix = {.elements = a[A], .type = sums.type, .leading = integer_at(a, LDA)};
    char *x = (char *)a[X] +
              vector_position(lowest, integer_at(a, plain ? N : M), incx) * element_size(sums.type);
    Wide one;
    element_store(sums.type, &one, 0, 1);
    memset(sums.elements, 0, sums.columns * element_size(sums.type));
    FORTRAN(gemv->job->routine, a[OP], plain ? a[M] : &count, plain ? &count : a[N], &one,
            plain ? matrix_at(matrix, 0, first) : matrix_at(matrix, first, 0), a[LDA], x, a[INCX],
            &one, sums.elements, &(int){1});
}

static CUresult multiply_vector(const Job *job, void *const *a)
{
    /* OpenBLAS keeps one running sum for each row, but several for each column. */
    const bool plain = letter_at(a, OP) == 'N';
    const int slab = plain ? 512 : 4096, terms = integer_at(a, plain ? N : M);
    const Wide alpha = element_load(job->type, a[ALPHA], 0);
    if (terms <= slab || alpha == 0) {
        fortran_call(job->routine, a);
        return CUDA_SUCCESS;
    }
    /* As a matrix of one row, a vector can have any increment. */
    const int count = integer_at(a, plain ? M : N), incy = integer_at(a, INCY);
    Matrix y = {(char *)a[Y] + vector_position(0, count, incy) * element_size(job->type), job->type,
                1, count, incy};
    Matrix sums = matrix_new(job->type, 1, count);
    bool succeeded =
        sums.elements && sum_in_slabs(sums, terms, slab, sum_gemv_slab, &(Gemv){job, a});
    if (succeeded)
        epilogue_apply(
            &(Epilogue){
                .alpha = alpha, .beta = element_load(job->type, a[BETA], 0), .c = y, .d = y},
            sums);
    free(sums.elements);
    return succeeded ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

void blas_gemv(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy)
{
    call->complaint = COMPLAIN_NOT;
    arg_op(call, op);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_alpha(call, alpha, call->job.type);
    /* Against its manual, cuBLAS takes increments of zero here, and no rows with no pitch. */
    arg_matrix(call, a, m == 0 && lda == 0 ? 1 : lda, m, n, READ);
    arg_level1_vector(call, x, incx, op == CUBLAS_OP_N ? n : m, READ);
    arg_beta(call, beta, call->job.type);
    arg_level1_vector(call, y, incy, op == CUBLAS_OP_N ? m : n, call->accumulator);
    call->job.kernel = incx == 0 || incy == 0 ? plain_gemv : multiply_vector;
    call_use_routine(call, openblas_routine(call->job.type, "gemv"));
}

void blas_gemv_batched(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                       const void *a, Size lda, const void *x, Size incx, const void *beta,
                       const void *y, Size incy, Size count)
{
    blas_gemv(call, op, m, n, alpha, a, lda, x, incx, beta, (void *)y, incy);
    call_batch_pointers(call, count);
}

void blas_gemv_strided(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                       const void *a, Size lda, long long stride_a, const void *x, Size incx,
                       long long stride_x, const void *beta, void *y, Size incy, long long stride_y,
                       Size count)
{
    blas_gemv(call, op, m, n, alpha, a, lda, x, incx, beta, y, incy);
    call_batch_strided(call, count, (long long[]){stride_a, stride_x, stride_y});
}

/* In cublasHSSgemvBatched and its kin, the first letter is the type of A and x, and the third
 * is that of y. */
static void use_types_in_name(Call *call)
{
    const char *letters = call->job.name + strlen("cublas");
    const cudaDataType narrow = letters[0] == 'H' ? CUDA_R_16F : CUDA_R_16BF;
    call_set_types(call, (cudaDataType[]){narrow, narrow, letters[2] == 'S' ? CUDA_R_32F : narrow});
    call->job.kernel = plain_gemv;
}

void blas_narrow_gemv_batched(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                              const void *a, Size lda, const void *x, Size incx, const void *beta,
                              const void *y, Size incy, Size count)
{
    blas_gemv_batched(call, op, m, n, alpha, a, lda, x, incx, beta, y, incy, count);
    use_types_in_name(call);
}

void blas_narrow_gemv_strided(Call *call, cublasOperation_t op, Size m, Size n, const void *alpha,
                              const void *a, Size lda, long long stride_a, const void *x, Size incx,
                              long long stride_x, const void *beta, void *y, Size incy,
                              long long stride_y, Size count)
{
    blas_gemv_strided(call, op, m, n, alpha, a, lda, stride_a, x, incx, stride_x, beta, y, incy,
                      stride_y, count);
    use_types_in_name(call);
}

void blas_gbmv(Call *call, cublasOperation_t op, Size m, Size n, Size below, Size above,
               const void *alpha, const void *a, Size lda, const void *x, Size incx,
               const void *beta, void *y, Size incy)
{
    arg_op(call, op);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_inner(call, below);
    arg_inner(call, above);
    arg_alpha(call, alpha, call->job.type);
    arg_partial_matrix(call, a, lda, band_rows(below, above), n, READ);
    arg_x_beta_y(call, x, incx, op == CUBLAS_OP_N ? n : m, beta, y, incy,
                 op == CUBLAS_OP_N ? m : n);
}

void blas_symv(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_alpha(call, alpha, call->job.type);
    arg_partial_matrix(call, a, lda, n, n, READ);
    arg_x_beta_y(call, x, incx, n, beta, y, incy, n);
}

void blas_sbmv(Call *call, cublasFillMode_t fill, Size n, Size k, const void *alpha, const void *a,
               Size lda, const void *x, Size incx, const void *beta, void *y, Size incy)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_inner(call, k);
    arg_alpha(call, alpha, call->job.type);
    arg_partial_matrix(call, a, lda, band_rows(k, 0), n, READ);
    arg_x_beta_y(call, x, incx, n, beta, y, incy, n);
}

void blas_spmv(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *a,
               const void *x, Size incx, const void *beta, void *y, Size incy)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_alpha(call, alpha, call->job.type);
    arg_array(call, a, packed_span(n), READ);
    arg_x_beta_y(call, x, incx, n, beta, y, incy, n);
}

void blas_ger(Call *call, Size m, Size n, const void *alpha, const void *x, Size incx,
              const void *y, Size incy, void *a, Size lda)
{
    arg_outer(call, m);
    arg_outer(call, n);
    arg_scalar(call, alpha, call->job.type);
    arg_vector(call, x, incx, m, READ);
    arg_vector(call, y, incy, n, READ);
    arg_matrix(call, a, lda, m, n, UPDATE);
}

/* The head of the symmetric and Hermitian updates. */
static void arg_rank_update(Call *call, cublasFillMode_t fill, Size n, const void *alpha,
                            cudaDataType alpha_type, const void *x, Size incx)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_scalar(call, alpha, alpha_type);
    arg_vector(call, x, incx, n, READ);
}

void blas_syr(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a, Size lda)
{
    arg_rank_update(call, fill, n, alpha, call->job.type, x, incx);
    arg_partial_matrix(call, a, lda, n, n, UPDATE);
}

void blas_her(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a, Size lda)
{
    arg_rank_update(call, fill, n, alpha, real_part_type(call->job.type), x, incx);
    arg_partial_matrix(call, a, lda, n, n, UPDATE);
}

void blas_spr(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
              Size incx, void *a)
{
    arg_rank_update(call, fill, n, alpha, real_part_type(call->job.type), x, incx);
    arg_array(call, a, packed_span(n), UPDATE);
}

void blas_syr2(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
               Size incx, const void *y, Size incy, void *a, Size lda)
{
    arg_rank_update(call, fill, n, alpha, call->job.type, x, incx);
    arg_vector(call, y, incy, n, READ);
    arg_partial_matrix(call, a, lda, n, n, UPDATE);
    /* The complex form is no part of the standard BLAS, and OpenBLAS's mistakes negative
     * increments. */
    if (is_complex(call->job.type) && strstr(call->job.name, "syr2"))
        call->job.kernel = plain_syr2;
}

void blas_spr2(Call *call, cublasFillMode_t fill, Size n, const void *alpha, const void *x,
               Size incx, const void *y, Size incy, void *a)
{
    arg_rank_update(call, fill, n, alpha, call->job.type, x, incx);
    arg_vector(call, y, incy, n, READ);
    arg_array(call, a, packed_span(n), UPDATE);
}

void blas_trmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, const void *a, Size lda, void *x, Size incx)
{
    arg_triangle(call, fill, op, diagonal);
    arg_outer(call, n);
    arg_partial_matrix(call, a, lda, n, n, READ);
    arg_vector(call, x, incx, n, UPDATE);
}

void blas_tbmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, Size k, const void *a, Size lda, void *x, Size incx)
{
    arg_triangle(call, fill, op, diagonal);
    arg_outer(call, n);
    arg_inner(call, k);
    arg_partial_matrix(call, a, lda, band_rows(k, 0), n, READ);
    arg_vector(call, x, incx, n, UPDATE);
}

void blas_tpmv(Call *call, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal,
               Size n, const void *a, void *x, Size incx)
{
    arg_triangle(call, fill, op, diagonal);
    arg_outer(call, n);
    arg_array(call, a, packed_span(n), READ);
    arg_vector(call, x, incx, n, UPDATE);
}

/* LAPACK's versions of these two end with a status. */
void blas_tpttr(Call *call, cublasFillMode_t fill, Size n, const void *packed, void *a, Size lda)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_array(call, packed, packed_span(n), READ);
    arg_partial_matrix(call, a, lda, n, n, WRITE);
    arg_integer(call, 0);
}

void blas_trttp(Call *call, cublasFillMode_t fill, Size n, const void *a, Size lda, void *packed)
{
    arg_fill(call, fill);
    arg_outer(call, n);
    arg_partial_matrix(call, a, lda, n, n, READ);
    arg_array(call, packed, packed_span(n), WRITE);
    arg_integer(call, 0);
}
