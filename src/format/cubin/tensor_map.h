/* What the CPU's driver writes into a CUtensorMap, and kernels read from it. */
#pragma once

#include <stdint.h>

enum { TENSOR_MOST_RANK = 5, TENSOR_MAP_MARK = 0x54454e53 };

/* In the order of CUtensorMapDataType. */
typedef enum TensorType {
    TENSOR_U8,
    TENSOR_U16,
    TENSOR_U32,
    TENSOR_S32,
    TENSOR_U64,
    TENSOR_S64,
    TENSOR_F16,
    TENSOR_F32,
    TENSOR_F64,
    TENSOR_BF16,
    TENSOR_F32_FTZ,
} TensorType;

/* Along the first axis, `sizes` and `counts` are in bytes; along the others, in elements. */
typedef struct TensorMap {
    uint64_t address;
    uint64_t strides[TENSOR_MOST_RANK - 1]; /* in bytes, from the second axis on */
    uint64_t sizes[TENSOR_MOST_RANK];
    uint64_t fill;                     /* what a load gives for 8 bytes outside the tensor */
    uint32_t mark;                     /* TENSOR_MAP_MARK */
    uint16_t counts[TENSOR_MOST_RANK]; /* that a box takes */
    uint8_t steps[TENSOR_MOST_RANK];   /* from one element that it takes to the next */
    uint8_t rank, element_bytes;
    uint8_t type;         /* a TensorType */
    uint8_t swizzle_mask; /* the bits of a shared address that the swizzle may flip */
} TensorMap;
