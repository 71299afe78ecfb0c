/* Which matrix products a GPU takes, and with what arithmetic. cuBLAS and cuBLASLt share these. */
#pragma once

#include "libs/blas/call.h"

/* Without the variants that ask for less care or more speed. */
cublasComputeType_t plain_compute_type(cublasComputeType_t compute);

/* The type of alpha and beta. False if cuBLAS has no product of these types. */
bool gemm_scalar_type(cublasComputeType_t compute, cudaDataType factors, cudaDataType result,
                      cudaDataType *scalars);

typedef struct {
    bool a_is_transposed, b_is_transposed;
    Size m, n, k, lda, ldb, ldc, batch;
    uintptr_t a, b; /* zero if they are not known */
    long long stride_a, stride_b, stride_c;
} GemmShape;

Arithmetic gemm_arithmetic(cublasComputeType_t compute, cudaDataType factors,
                           const GemmShape *shape);

/* For bytes that are summed as integers. */
void gemm_check_integer_shape(Call *call, const GemmShape *shape);
