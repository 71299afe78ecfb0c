/* The general matrix product: plain and batched, in every type. */
#include "libs/blas/families.h"
#include "libs/blas/gemm_rules.h"

enum { ON_A, ON_B, M, N, K, ALPHA, A, LDA, B, LDB, BETA, C, LDC };

/* The operand at argument `index`, which has these rows and columns once `op` is applied. */
static Factor operand(const Job *job, void *const *a, int index, char op, int rows, int columns)
{
    return (Factor){.matrix = {a[index], job->arguments[index].type, op == 'N' ? rows : columns,
                               op == 'N' ? columns : rows, integer_at(a, index + 1)},
                    .op = op};
}

static CUresult multiply(const Job *job, void *const *a)
{
    const int m = integer_at(a, M), n = integer_at(a, N), k = integer_at(a, K);
    const Wide alpha = element_load(job->type, a[ALPHA], 0);
    const Matrix c = operand(job, a, C, 'N', m, n).matrix;
    return matmul_run(&(Matmul){
        operand(job, a, A, letter_at(a, ON_A), m, k), operand(job, a, B, letter_at(a, ON_B), k, n),
        .depth = alpha == 0 ? 0 : k, job->arithmetic,
        .epilogue = {.alpha = alpha, .beta = element_load(job->type, a[BETA], 0), .c = c, .d = c}});
}

/* For a product that OpenBLAS can take as it is. In a batch of small ones, describing each as a
 * Matmul would cost as much as computing it. */
static CUresult multiply_directly(const Job *job, void *const *a)
{
    /* With alpha zero the factors may be absent, and some of OpenBLAS's kernels would read them. */
    int depth = a[A] ? integer_at(a, K) : 0;
    FORTRAN(job->routine, a[ON_A], a[ON_B], a[M], a[N], &depth, a[ALPHA], a[A], a[LDA], a[B],
            a[LDB], a[BETA], a[C], a[LDC]);
    return CUDA_SUCCESS;
}

static uintptr_t known_address(const Argument *matrix)
{
    return matrix->place == PLACE_DEVICE ? (uintptr_t)matrix->address : 0;
}

static GemmShape shape_of(const Job *job)
{
    const Argument *a = job->arguments;
    return (GemmShape){a[ON_A].letter != 'N',
                       a[ON_B].letter != 'N',
                       a[M].integer,
                       a[N].integer,
                       a[K].integer,
                       a[LDA].integer,
                       a[LDB].integer,
                       a[LDC].integer,
                       job->batch,
                       known_address(&a[A]),
                       known_address(&a[B]),
                       a[A].stride,
                       a[B].stride,
                       a[C].stride};
}

/* The handle's math mode changes the plain compute types. */
static cublasComputeType_t under_math_mode(const Call *call, cublasComputeType_t compute)
{
    cublasMath_t mode = call->handle->math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    bool allows_tf32 = mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH;
    if (compute == CUBLAS_COMPUTE_32F && allows_tf32)
        return CUBLAS_COMPUTE_32F_FAST_TF32;
    if (compute == CUBLAS_COMPUTE_16F && mode == CUBLAS_PEDANTIC_MATH)
        return CUBLAS_COMPUTE_16F_PEDANTIC;
    return compute;
}

/* The last step of describing a product, once its types and its batch are known. */
static void set_compute_type(Call *call, cublasComputeType_t compute)
{
    if (call->status != CUBLAS_STATUS_SUCCESS || call->is_empty)
        return;
    const GemmShape shape = shape_of(&call->job);
    if (plain_compute_type(compute) == CUBLAS_COMPUTE_32I)
        gemm_check_integer_shape(call, &shape);
    const cudaDataType type = call->job.arguments[A].type;
    call->job.arithmetic = gemm_arithmetic(under_math_mode(call, compute), type, &shape);
    if (is_blas_type(type) && call->job.arithmetic == ARITHMETIC_FULL && shape.k <= SHORTEST_SLAB) {
        call->job.kernel = multiply_directly;
        call_use_routine(call, openblas_routine(type, "gemm"));
    }
}

static void compute_in_own_type(Call *call)
{
    cudaDataType real = real_part_type(call->job.type);
    set_compute_type(call, real == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
                           : real == CUDA_R_32F ? CUBLAS_COMPUTE_32F
                                                : CUBLAS_COMPUTE_64F);
}

static void describe(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                     Size k, const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                     const void *beta, const void *c, Size ldc)
{
    arg_op(call, on_a);
    arg_op(call, on_b);
    arg_outer(call, m);
    arg_outer(call, n);
    arg_inner(call, k);
    arg_alpha(call, alpha, call->job.type);
    arg_op_matrix(call, on_a, a, lda, m, k);
    arg_op_matrix(call, on_b, b, ldb, k, n);
    arg_beta(call, beta, call->job.type);
    arg_matrix(call, c, ldc, m, n, call->accumulator);
    call->job.kernel = multiply;
    call->job.multiply_adds = (double)m * (double)n * (double)k;
}

void blas_gemm(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n, Size k,
               const void *alpha, const void *a, Size lda, const void *b, Size ldb,
               const void *beta, void *c, Size ldc)
{
    describe(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    compute_in_own_type(call);
}

void blas_gemm_batched(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                       Size k, const void *alpha, const void *a, Size lda, const void *b, Size ldb,
                       const void *beta, const void *c, Size ldc, Size count)
{
    describe(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    call_batch_pointers(call, count);
    compute_in_own_type(call);
}

void blas_gemm_strided(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                       Size k, const void *alpha, const void *a, Size lda, long long stride_a,
                       const void *b, Size ldb, long long stride_b, const void *beta, void *c,
                       Size ldc, long long stride_c, Size count)
{
    describe(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    call_batch_strided(call, count, (long long[]){stride_a, stride_b, stride_c});
    compute_in_own_type(call);
}

/* `types` are those of A, B and C. */
static bool choose_scalar_type(Call *call, cublasComputeType_t compute, const cudaDataType types[3])
{
    arg_require(call, !is_fp8(types[0]) && !is_fp8(types[1]), "only cuBLASLt takes FP8 matrices");
    if (types[0] != types[1] || !gemm_scalar_type(compute, types[0], types[2], &call->job.type))
        call_refuse(call, "this combination of matrix and compute types");
    return call->status == CUBLAS_STATUS_SUCCESS;
}

static bool is_algorithm(cublasGemmAlgo_t algorithm)
{
    return (algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
           (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
            algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
           algorithm == CUBLAS_GEMM_AUTOTUNE;
}

static void describe_typed(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m,
                           Size n, Size k, const void *alpha, const void *a, Size lda,
                           const void *b, Size ldb, const void *beta, const void *c, Size ldc,
                           const cudaDataType types[3], cublasComputeType_t compute)
{
    if (!choose_scalar_type(call, compute, types))
        return;
    describe(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    call_set_types(call, types);
}

static const char ALGORITHM_RULE[] = "the algorithm is no cublasGemmAlgo_t";

void blas_gemm_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                  Size k, const void *alpha, const void *a, cudaDataType type_a, Size lda,
                  const void *b, cudaDataType type_b, Size ldb, const void *beta, void *c,
                  cudaDataType type_c, Size ldc, cublasComputeType_t compute,
                  cublasGemmAlgo_t algorithm)
{
    call->complaint = COMPLAIN_AS_GEMM_EX;
    describe_typed(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                   (cudaDataType[]){type_a, type_b, type_c}, compute);
    arg_require_at(call, 18, is_algorithm(algorithm), ALGORITHM_RULE);
    set_compute_type(call, compute);
}

/* The matrices have types of their own, but the scalars are of the routine's. */
void blas_typed_gemm(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m, Size n,
                     Size k, const void *alpha, const void *a, cudaDataType type_a, Size lda,
                     const void *b, cudaDataType type_b, Size ldb, const void *beta, void *c,
                     cudaDataType type_c, Size ldc)
{
    if (is_complex(type_c) != is_complex(call->job.type))
        call_refuse(call, "%s matrices", is_complex(type_c) ? "complex" : "real");
    else
        blas_gemm_ex(call, on_a, on_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c,
                     type_c, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

void blas_gemm_batched_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m,
                          Size n, Size k, const void *alpha, const void *a, cudaDataType type_a,
                          Size lda, const void *b, cudaDataType type_b, Size ldb, const void *beta,
                          const void *c, cudaDataType type_c, Size ldc, Size count,
                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    describe_typed(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                   (cudaDataType[]){type_a, type_b, type_c}, compute);
    call_batch_pointers(call, count);
    arg_require(call, is_algorithm(algorithm), ALGORITHM_RULE);
    set_compute_type(call, compute);
}

void blas_gemm_strided_ex(Call *call, cublasOperation_t on_a, cublasOperation_t on_b, Size m,
                          Size n, Size k, const void *alpha, const void *a, cudaDataType type_a,
                          Size lda, long long stride_a, const void *b, cudaDataType type_b,
                          Size ldb, long long stride_b, const void *beta, void *c,
                          cudaDataType type_c, Size ldc, long long stride_c, Size count,
                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
    describe_typed(call, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                   (cudaDataType[]){type_a, type_b, type_c}, compute);
    call_batch_strided(call, count, (long long[]){stride_a, stride_b, stride_c});
    arg_require(call, is_algorithm(algorithm), ALGORITHM_RULE);
    set_compute_type(call, compute);
}
