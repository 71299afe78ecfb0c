/* Matrix-matrix routines other than gemm. */
#include "libs/blas/families.h"

void blas_symm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, Size m, Size n,
               const void *alpha, const void *a, Size lda, const void *b, Size ldb,
               const void *beta, void *c, Size ldc)
{
    Size order = side == CUBLAS_SIDE_LEFT ? m : n;
    arg_side(call, side);
    arg_fill(call, fill);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_alpha(call, alpha, call->job.type);
    arg_partial_matrix(call, a, lda, order, order, READ);
    arg_matrix(call, b, ldb, m, n, READ);
    arg_beta(call, beta, call->job.type);
    arg_matrix(call, c, ldc, m, n, call->accumulator);
}

/* The head of the rank-k updates. Each has only one `way` to transpose, and takes either name for
 * it. */
static void arg_rank_k(Call *call, cublasFillMode_t fill, cublasOperation_t op,
                       cublasOperation_t way, Size n, Size k)
{
    arg_fill(call, fill);
    arg_op(call, op == CUBLAS_OP_T || op == CUBLAS_OP_C ? way : op);
    arg_outer(call, n);
    arg_inner(call, k);
}

void blas_syrk(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *beta, void *c, Size ldc)
{
    arg_rank_k(call, fill, op, CUBLAS_OP_T, n, k);
    arg_alpha(call, alpha, call->job.type);
    arg_op_matrix(call, op, a, lda, n, k);
    arg_beta(call, beta, call->job.type);
    arg_partial_matrix(call, c, ldc, n, n, call->accumulator);
}

void blas_herk(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *beta, void *c, Size ldc)
{
    arg_rank_k(call, fill, op, CUBLAS_OP_C, n, k);
    arg_alpha(call, alpha, real_part_type(call->job.type));
    arg_op_matrix(call, op, a, lda, n, k);
    arg_beta(call, beta, real_part_type(call->job.type));
    arg_partial_matrix(call, c, ldc, n, n, call->accumulator);
}

static void use_complex_routine(Call *call, cudaDataType type_a, cudaDataType type_c,
                                const char *stem)
{
    if (type_a != CUDA_C_32F || type_c != CUDA_C_32F)
        call_refuse(call, "types other than CUDA_C_32F");
    call_use_routine(call, openblas_routine(CUDA_C_32F, stem));
}

void blas_syrk_ex(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                  const void *alpha, const void *a, cudaDataType type_a, Size lda, const void *beta,
                  void *c, cudaDataType type_c, Size ldc)
{
    blas_syrk(call, fill, op, n, k, alpha, a, lda, beta, c, ldc);
    use_complex_routine(call, type_a, type_c, "syrk");
}

void blas_herk_ex(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                  const void *alpha, const void *a, cudaDataType type_a, Size lda, const void *beta,
                  void *c, cudaDataType type_c, Size ldc)
{
    blas_herk(call, fill, op, n, k, alpha, a, lda, beta, c, ldc);
    use_complex_routine(call, type_a, type_c, "herk");
}

void blas_syr2k(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc)
{
    arg_rank_k(call, fill, op, CUBLAS_OP_T, n, k);
    arg_alpha(call, alpha, call->job.type);
    arg_op_matrix(call, op, a, lda, n, k);
    arg_op_matrix(call, op, b, ldb, n, k);
    arg_beta(call, beta, call->job.type);
    arg_partial_matrix(call, c, ldc, n, n, call->accumulator);
}

void blas_her2k(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc)
{
    arg_rank_k(call, fill, op, CUBLAS_OP_C, n, k);
    arg_alpha(call, alpha, call->job.type);
    arg_op_matrix(call, op, a, lda, n, k);
    arg_op_matrix(call, op, b, ldb, n, k);
    arg_beta(call, beta, real_part_type(call->job.type));
    arg_partial_matrix(call, c, ldc, n, n, call->accumulator);
}

static void arg_triangular(Call *call, cublasSideMode_t side, cublasFillMode_t fill,
                           cublasOperation_t op, cublasDiagType_t diagonal, Size m, Size n,
                           const void *alpha, const void *a, Size lda)
{
    Size order = side == CUBLAS_SIDE_LEFT ? m : n;
    arg_side(call, side);
    arg_triangle(call, fill, op, diagonal);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_scalar(call, alpha, call->job.type);
    arg_partial_matrix(call, a, lda, order, order, READ);
}

void blas_trsm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
               cublasDiagType_t diagonal, Size m, Size n, const void *alpha, const void *a,
               Size lda, void *b, Size ldb)
{
    arg_triangular(call, side, fill, op, diagonal, m, n, alpha, a, lda);
    arg_matrix(call, b, ldb, m, n, UPDATE);
}

void blas_trsm_batched(Call *call, cublasSideMode_t side, cublasFillMode_t fill,
                       cublasOperation_t op, cublasDiagType_t diagonal, Size m, Size n,
                       const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                       Size count)
{
    blas_trsm(call, side, fill, op, diagonal, m, n, alpha, a, lda, (void *)b, ldb);
    call_batch_pointers(call, count);
}

/* The BLAS's trmm overwrites B, where cuBLAS's writes to C. */
static CUresult trmm_out_of_place(const Job *job, void *const *a)
{
    enum { M = 4, N, B = 9, LDB, C, LDC };
    size_t size = element_size(job->type);
    for (ptrdiff_t j = 0; j < integer_at(a, N) && a[B] != a[C]; j++)
        memmove((char *)a[C] + j * integer_at(a, LDC) * size,
                (char *)a[B] + j * integer_at(a, LDB) * size, integer_at(a, M) * size);
    FORTRAN(job->routine, a[0], a[1], a[2], a[3], a[M], a[N], a[6], a[7], a[8], a[C], a[LDC]);
    return CUDA_SUCCESS;
}

void blas_trmm(Call *call, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
               cublasDiagType_t diagonal, Size m, Size n, const void *alpha, const void *a,
               Size lda, const void *b, Size ldb, void *c, Size ldc)
{
    arg_triangular(call, side, fill, op, diagonal, m, n, alpha, a, lda);
    arg_matrix(call, b, ldb, m, n, READ);
    arg_matrix(call, c, ldc, m, n, WRITE);
    call->job.kernel = trmm_out_of_place;
    call_use_routine(call, openblas_namesake(call->job.name));
}

/* The BLAS has no product that fills one triangle, so this takes each column's part of it alone. */
static CUresult multiply_into_triangle(const Job *job, void *const *a, char transposed)
{
    enum { FILL, OP, N, K, ALPHA, A, LDA, B, LDB, BETA, C, LDC };
    const bool plain = letter_at(a, OP) == 'N', lower = letter_at(a, FILL) == 'L';
    const int n = integer_at(a, N), depth = a[A] ? integer_at(a, K) : 0;
    const Matrix left = {.elements = a[A], .type = job->type, .leading = integer_at(a, LDA)};
    const Matrix right = {.elements = a[B], .type = job->type, .leading = integer_at(a, LDB)};
    const Matrix c = {a[C], job->type, n, n, integer_at(a, LDC)};
    Matmul column = {{.matrix = left, .op = plain ? 'N' : transposed},
                     {.matrix = right, .op = plain ? transposed : 'N'},
                     .depth = depth,
                     .epilogue = {.alpha = element_load(job->type, a[ALPHA], 0),
                                  .beta = element_load(job->arguments[BETA].type, a[BETA], 0)}};
    CUresult result = CUDA_SUCCESS;
    for (int j = 0; j < n && result == CUDA_SUCCESS; j++) {
        const int top = lower ? j : 0, rows = lower ? n - j : j + 1;
        if (depth > 0) {
            column.a.matrix.elements = plain ? matrix_at(left, top, 0) : matrix_at(left, 0, top);
            column.b.matrix.elements = plain ? matrix_at(right, j, 0) : matrix_at(right, 0, j);
        }
        column.epilogue.c = column.epilogue.d =
            (Matrix){matrix_at(c, top, j), c.type, rows, 1, c.leading};
        result = matmul_run(&column);
        void *diagonal = matrix_at(c, j, j);
        if (transposed == 'C')
            element_store(c.type, diagonal, 0, (double)element_load(c.type, diagonal, 0));
    }
    return result;
}

static CUresult symmetric_product(const Job *job, void *const *a)
{
    return multiply_into_triangle(job, a, 'T');
}

static CUresult hermitian_product(const Job *job, void *const *a)
{
    return multiply_into_triangle(job, a, 'C');
}

void blas_syrkx(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc)
{
    blas_syr2k(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    call->job.kernel = symmetric_product;
}

void blas_herkx(Call *call, cublasFillMode_t fill, cublasOperation_t op, Size n, Size k,
                const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                const void *beta, void *c, Size ldc)
{
    blas_her2k(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    call->job.kernel = hermitian_product;
}
