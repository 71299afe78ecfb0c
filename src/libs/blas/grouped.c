/* Grouped products: a batch for each group, all in one operation. */
#include <stdlib.h>

#include "libs/blas/families.h"
#include "libs/blas/gemm_rules.h"

static bool has_grouped_kernels(cublasComputeType_t compute, cudaDataType factors,
                                cudaDataType result)
{
    bool is_real_float = !is_complex(factors) && factors != CUDA_R_8I;
    return is_real_float && factors == result && plain_compute_type(compute) != CUBLAS_COMPUTE_16F;
}

static Size size_at(const Call *call, const void *array, Size index)
{
    return call->size_type == CUDA_R_64I ? ((const int64_t *)array)[index]
                                         : ((const int *)array)[index];
}

void blas_gemm_grouped_ex(Call *call, const cublasOperation_t *on_a, const cublasOperation_t *on_b,
                          const void *m, const void *n, const void *k, const void *alphas,
                          const void *a, cudaDataType type_a, const void *lda, const void *b,
                          cudaDataType type_b, const void *ldb, const void *betas, const void *c,
                          cudaDataType type_c, const void *ldc, Size groups, const void *sizes,
                          cublasComputeType_t compute)
{
    enum { GROUPS_POSITION = 14, SIZES_POSITION };
    const void *const arrays[] = {on_a, on_b, m, n, k, alphas, a, lda, b, ldb, betas, c, ldc};
    arg_require_at(call, GROUPS_POSITION, groups >= 0, "the group count is negative");
    call->is_empty = groups <= 0;
    for (int i = 0; i < (int)ARRAY_LEN(arrays); i++)
        arg_require_at(call, i + 1, arrays[i] || call->is_empty, "an array is null");
    arg_require_at(call, SIZES_POSITION, sizes || call->is_empty, "an array is null");
    cudaDataType scalars = CUDA_R_32F;
    if (!has_grouped_kernels(compute, type_a, type_c) ||
        !gemm_scalar_type(compute, type_a, type_c, &scalars))
        call_refuse(call, "this combination of matrix and compute types");
    if (call->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        call_refuse(call, "CUBLAS_POINTER_MODE_DEVICE");
    call_reserve_parts(call, groups);

    size_t done = 0;
    for (Size i = 0; i < groups && call->status == CUBLAS_STATUS_SUCCESS; i++) {
        const Size size = size_at(call, sizes, i);
        const size_t scalar = i * element_size(scalars), member = done * sizeof(void *);
        arg_require_at(call, SIZES_POSITION, size >= 0, "a group's size is negative");
        Call part = call_begin_part(call);
        blas_gemm_batched_ex(&part, on_a[i], on_b[i], size_at(call, m, i), size_at(call, n, i),
                             size_at(call, k, i), (const char *)alphas + scalar,
                             (const char *)a + member, type_a, size_at(call, lda, i),
                             (const char *)b + member, type_b, size_at(call, ldb, i),
                             (const char *)betas + scalar, (const char *)c + member, type_c,
                             size_at(call, ldc, i), size, compute, CUBLAS_GEMM_DEFAULT);
        call_add_part(call, &part);
        done += size;
    }
}

void blas_gemm_grouped(Call *call, const cublasOperation_t *on_a, const cublasOperation_t *on_b,
                       const void *m, const void *n, const void *k, const void *alphas,
                       const void *a, const void *lda, const void *b, const void *ldb,
                       const void *betas, const void *c, const void *ldc, Size groups,
                       const void *sizes)
{
    const cudaDataType type = call->job.type;
    blas_gemm_grouped_ex(call, on_a, on_b, m, n, k, alphas, a, type, lda, b, type, ldb, betas, c,
                         type, ldc, groups, sizes,
                         type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F);
}
