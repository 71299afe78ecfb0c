/* Where cuBLAS's manual leaves a choice to the library, these rules follow an H200's cuBLAS 13. */
#include "libs/blas/gemm_rules.h"

#include <stdlib.h>

cublasComputeType_t plain_compute_type(cublasComputeType_t compute)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUBLAS_COMPUTE_16F;
    case CUBLAS_COMPUTE_64F_PEDANTIC: return CUBLAS_COMPUTE_64F;
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUBLAS_COMPUTE_32I;
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: return CUBLAS_COMPUTE_32F;
    default: return compute;
    }
}

bool gemm_scalar_type(cublasComputeType_t compute, cudaDataType factors, cudaDataType result,
                      cudaDataType *scalars)
{
    static const struct {
        cublasComputeType_t compute;
        cudaDataType scalars, factors, result;
    } combinations[] = {
        {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
        {CUBLAS_COMPUTE_32I, CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
        {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
        {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_8I, CUDA_C_32F},
        {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
        {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
        {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    };
    for (size_t i = 0; i < ARRAY_LEN(combinations); i++) {
        if (combinations[i].compute == plain_compute_type(compute) &&
            combinations[i].factors == factors && combinations[i].result == result) {
            *scalars = combinations[i].scalars;
            return true;
        }
    }
    return false;
}

static bool tf32_is_forbidden(void)
{
    const char *override = getenv("NVIDIA_TF32_OVERRIDE");
    return override && strcmp(override, "0") == 0;
}

/* Vectors, and batches of small matrices, go to kernels that use no tensor cores. */
static bool suits_tensor_cores(const GemmShape *s)
{
    enum { SMALL = 16 };
    bool is_small_batch = s->batch > 1 && s->m <= SMALL && s->n <= SMALL;
    return s->m > 1 && s->n > 1 && s->k > 1 && !is_small_batch;
}

Arithmetic gemm_arithmetic(cublasComputeType_t compute, cudaDataType factors,
                           const GemmShape *shape)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F: return ARITHMETIC_HALF;
    case CUBLAS_COMPUTE_16F_PEDANTIC: return ARITHMETIC_PEDANTIC_HALF;
    /* The first two allow narrower types, but the library takes TF32 for them too. */
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
        if (is_blas_type(factors) && suits_tensor_cores(shape) && !tf32_is_forbidden())
            return ARITHMETIC_TF32;
        return ARITHMETIC_FULL;
    default: return ARITHMETIC_FULL;
    }
}

static void require_fours(Call *call, bool applies, long long bits, const char *what)
{
    if (applies && bits % 4 != 0)
        call_refuse(call, "8-bit integers unless %s multiples of 4", what);
}

void gemm_check_integer_shape(Call *call, const GemmShape *s)
{
    const bool is_batch = s->batch > 1, is_tn = s->a_is_transposed && !s->b_is_transposed;
    require_fours(call, true, s->lda | s->ldb, "the leading dimensions of A and B are");
    require_fours(call, true, (long long)(s->a | s->b), "the addresses of A and B are");
    require_fours(call, is_batch, s->stride_a | s->stride_b, "the strides of A and B are");
    require_fours(call, is_batch && !is_tn, s->stride_c,
                  "only A is transposed, or C's strides are");
    require_fours(call, s->a_is_transposed && s->b_is_transposed, s->m | s->n | s->k | s->ldc,
                  "A or B is not transposed, or m, n, k and C's leading dimension are");
    require_fours(call, is_batch && s->b_is_transposed, s->m | s->ldc,
                  "B is not transposed, or m and C's leading dimension are");
}
