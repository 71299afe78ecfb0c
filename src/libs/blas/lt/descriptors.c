#include "libs/blas/lt/descriptors.h"

#include <stdlib.h>

#include "libs/blas/lt/attributes.h"

/* The CPU's one algorithm meets every preference. */
typedef struct Preference {
    uint32_t search, reductions, alignments[4];
    float waves;
    uint64_t workspace, implementations;
} Preference;

#define LAYOUT(name, field) ATTRIBUTE(CUBLASLT_MATRIX_LAYOUT_##name, Layout, field)
static const Attribute layout_attributes[] = {
    LAYOUT(TYPE, type),
    LAYOUT(ORDER, order),
    LAYOUT(ROWS, rows),
    LAYOUT(COLS, columns),
    LAYOUT(LD, leading),
    LAYOUT(BATCH_COUNT, batch),
    LAYOUT(STRIDED_BATCH_OFFSET, stride),
    LAYOUT(PLANE_OFFSET, plane_offset),
    LAYOUT(BATCH_MODE, batch_mode),
};

#define PRODUCT(name, field) ATTRIBUTE(CUBLASLT_MATMUL_DESC_##name, Product, field)
#define SCALE(name, field) \
    PRODUCT(name##_SCALE_POINTER, field.values), PRODUCT(name##_SCALE_MODE, field.mode)
static const Attribute product_attributes[] = {
    PRODUCT(COMPUTE_TYPE, compute),
    PRODUCT(SCALE_TYPE, scale_type),
    PRODUCT(POINTER_MODE, pointer_mode),
    PRODUCT(TRANSA, on_a),
    PRODUCT(TRANSB, on_b),
    PRODUCT(TRANSC, on_c),
    PRODUCT(FILL_MODE, fill),
    PRODUCT(EPILOGUE, epilogue),
    PRODUCT(BIAS_POINTER, bias),
    PRODUCT(BIAS_BATCH_STRIDE, bias_stride),
    PRODUCT(BIAS_DATA_TYPE, bias_type),
    PRODUCT(EPILOGUE_AUX_POINTER, aux),
    PRODUCT(EPILOGUE_AUX_LD, aux_leading),
    PRODUCT(EPILOGUE_AUX_BATCH_STRIDE, aux_stride),
    PRODUCT(EPILOGUE_AUX_DATA_TYPE, aux_type),
    PRODUCT(EPILOGUE_AUX_AMAX_POINTER, aux_largest),
    PRODUCT(ALPHA_VECTOR_BATCH_STRIDE, alpha_stride),
    PRODUCT(AMAX_D_POINTER, d_largest),
    SCALE(A, a_scale),
    SCALE(B, b_scale),
    SCALE(C, c_scale),
    SCALE(D, d_scale),
    SCALE(EPILOGUE_AUX, aux_scale),
    SCALE(D_OUT, d_out_scale),
    PRODUCT(SM_COUNT_TARGET, sm_count_target),
    PRODUCT(FAST_ACCUM, fast_accumulation),
    ATTRIBUTE(16, Product, undocumented),
};

#define PREFERENCE(name, field) ATTRIBUTE(CUBLASLT_MATMUL_PREF_##name, Preference, field)
static const Attribute preference_attributes[] = {
    PREFERENCE(SEARCH_MODE, search),
    PREFERENCE(MAX_WORKSPACE_BYTES, workspace),
    PREFERENCE(REDUCTION_SCHEME_MASK, reductions),
    PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]),
    PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
    PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]),
    PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
    PREFERENCE(MAX_WAVES_COUNT, waves),
    PREFERENCE(IMPL_MASK, implementations),
};

#define TRANSFORM(name, field) ATTRIBUTE(CUBLASLT_MATRIX_TRANSFORM_DESC_##name, Transform, field)
static const Attribute transform_attributes[] = {
    TRANSFORM(SCALE_TYPE, scale_type),
    TRANSFORM(POINTER_MODE, pointer_mode),
    TRANSFORM(TRANSA, on_a),
    TRANSFORM(TRANSB, on_b),
};

static cublasStatus_t initialise(const char *function, void *descriptor, size_t room,
                                 const void *value, size_t size)
{
    if (!descriptor || room < size)
        return lt_invalid(function, "there is no room for the descriptor");
    memcpy(descriptor, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

#define LIST(...) __VA_ARGS__

/* `parameters` and `arguments` follow the descriptor; the rest gives the Type's first value. */
#define DESCRIPTOR(kind, Type, Number, table, parameters, arguments, ...)                      \
    _Static_assert(sizeof(Type) <= sizeof(kind##Opaque_t), "programs give this much room");    \
    cublasStatus_t kind##Init_internal(kind##_t descriptor, size_t room LIST parameters)       \
    {                                                                                          \
        RETURN_IF_FORWARDED(kind##Init_internal, descriptor, room LIST arguments);             \
        return initialise(#kind "Init", descriptor, room, &(Type){__VA_ARGS__}, sizeof(Type)); \
    }                                                                                          \
    cublasStatus_t kind##Create(kind##_t *result LIST parameters)                              \
    {                                                                                          \
        RETURN_IF_FORWARDED(kind##Create, result LIST arguments);                              \
        if (!result)                                                                           \
            return lt_invalid(__func__, "the descriptor's address is null");                   \
        *result = calloc(1, sizeof **result);                                                  \
        return *result ? kind##Init(*result LIST arguments) : CUBLAS_STATUS_ALLOC_FAILED;      \
    }                                                                                          \
    cublasStatus_t kind##Destroy(kind##_t descriptor)                                          \
    {                                                                                          \
        RETURN_IF_FORWARDED(kind##Destroy, descriptor);                                        \
        free(descriptor);                                                                      \
        return CUBLAS_STATUS_SUCCESS;                                                          \
    }                                                                                          \
    cublasStatus_t kind##SetAttribute(kind##_t descriptor, Number number, const void *value,   \
                                      size_t size)                                             \
    {                                                                                          \
        RETURN_IF_FORWARDED(kind##SetAttribute, descriptor, number, value, size);              \
        return attribute_set(__func__, ATTRIBUTES(table), descriptor, number, value, size);    \
    }                                                                                          \
    cublasStatus_t kind##GetAttribute(kind##_t descriptor, Number number, void *value,         \
                                      size_t size, size_t *written)                            \
    {                                                                                          \
        RETURN_IF_FORWARDED(kind##GetAttribute, descriptor, number, value, size, written);     \
        return attribute_get(__func__, ATTRIBUTES(table), descriptor, number, value, size,     \
                             written);                                                         \
    }

DESCRIPTOR(cublasLtMatrixLayout, Layout, cublasLtMatrixLayoutAttribute_t, layout_attributes,
           (, cudaDataType type, uint64_t rows, uint64_t columns, int64_t leading),
           (, type, rows, columns, leading), .type = type, .rows = rows, .columns = columns,
           .leading = leading, .batch = 1)
DESCRIPTOR(cublasLtMatmulDesc, Product, cublasLtMatmulDescAttributes_t, product_attributes,
           (, cublasComputeType_t compute, cudaDataType scale), (, compute, scale),
           .compute = compute, .scale_type = scale, .fill = CUBLAS_FILL_MODE_FULL,
           .epilogue = CUBLASLT_EPILOGUE_DEFAULT, .bias_type = DEFAULT_TYPE,
           .aux_type = DEFAULT_TYPE)
DESCRIPTOR(cublasLtMatmulPreference, Preference, cublasLtMatmulPreferenceAttributes_t,
           preference_attributes, (), (), .reductions = CUBLASLT_REDUCTION_SCHEME_MASK,
           .alignments = {256, 256, 256, 256}, .implementations = UINT64_MAX)
DESCRIPTOR(cublasLtMatrixTransformDesc, Transform, cublasLtMatrixTransformDescAttributes_t,
           transform_attributes, (, cudaDataType scale), (, scale), .scale_type = scale)
