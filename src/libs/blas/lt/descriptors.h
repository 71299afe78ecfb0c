/* What cuBLASLt's opaque descriptors hold on the CPU. Each field has its attribute's size. */
#pragma once

#include "libs/blas/lt/library.h"

typedef struct Layout {
    cudaDataType type;
    cublasLtOrder_t order;
    uint64_t rows, columns;
    int64_t leading;
    int32_t batch;
    cublasLtBatchMode_t batch_mode;
    int64_t stride;
    int64_t plane_offset; /* in bytes, from the real parts to the imaginary ones; or zero */
} Layout;

enum { DEFAULT_TYPE = -1 };

typedef struct {
    const float *values;
    cublasLtMatmulMatrixScale_t mode;
} Scale;

typedef struct Product {
    cublasComputeType_t compute;
    cudaDataType scale_type;
    cublasLtPointerMode_t pointer_mode;
    cublasOperation_t on_a, on_b, on_c;
    cublasFillMode_t fill;
    uint32_t epilogue;
    int32_t bias_type, aux_type; /* or DEFAULT_TYPE */
    void *bias, *aux;
    int64_t bias_stride, aux_leading, aux_stride, alpha_stride;
    Scale a_scale, b_scale, c_scale, d_scale, aux_scale, d_out_scale;
    float *d_largest, *aux_largest;
    /* These only tune a GPU's kernels. */
    int32_t sm_count_target, undocumented;
    int8_t fast_accumulation;
} Product;

typedef struct Transform {
    cudaDataType scale_type;
    cublasLtPointerMode_t pointer_mode;
    cublasOperation_t on_a, on_b;
} Transform;
