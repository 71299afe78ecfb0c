/* What the CPU's driver writes into a CUtensorMap, and kernels read from it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TENSOR_MOST_RANK = 5, TENSOR_MOST_SPATIAL_AXES = 3, TENSOR_MAP_MARK = 0x54454e53 };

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
    TENSOR_TF32, /* floats that a load rounds */
    TENSOR_TF32_FTZ,
} TensorType;

static inline uint8_t tensor_element_bytes(TensorType type)
{
    static const uint8_t bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    return bytes[type];
}

/* To the nearest, with ties to even. Every NaN becomes the same one. */
enum { TF32_DROPPED_BITS = 13, TF32_DROPPED_MASK = 0x1fff };
enum { TF32_INFINITY = 0x7f800000, TF32_NAN = 0x7fffe000 };

static inline void tensor_round_to_tf32(uint32_t *words, unsigned bytes)
{
    for (unsigned i = 0; i < bytes / sizeof *words; i++) {
        uint32_t raised = words[i] + TF32_DROPPED_MASK / 2 + (words[i] >> TF32_DROPPED_BITS & 1);
        bool is_nan = (words[i] & INT32_MAX) > TF32_INFINITY;
        words[i] = is_nan ? TF32_NAN : raised & ~(uint32_t)TF32_DROPPED_MASK;
    }
}

#define TENSOR_NANS UINT64_C(0x7ff77ff77ff77ff7) /* in every float format */

/* No field follows from two of those that tensormap.replace sets, so it may set them in any order.
 */
typedef struct TensorMap {
    uint64_t address;
    uint64_t strides[TENSOR_MOST_RANK - 1]; /* in bytes, from the second axis on */
    uint64_t sizes[TENSOR_MOST_RANK];
    uint64_t fill;                   /* what a load gives for 8 bytes outside the tensor */
    uint32_t mark;                   /* TENSOR_MAP_MARK */
    uint16_t box[TENSOR_MOST_RANK];  /* its extents, in elements as `sizes` are */
    uint8_t steps[TENSOR_MOST_RANK]; /* from one element that it takes to the next */
    uint8_t rank, element_bytes;
    uint8_t type;         /* a TensorType */
    uint8_t swizzle_mask; /* the bits of a shared address that the swizzle may flip */
    /* Of an interleaved tensor; else 0. Its axes are those of space, then channels, then images.
     * The first counts these slices of channels, and a box has only one along the channels' axis.
     * Other tensors ignore the first step. */
    uint8_t slice_bytes;
    /* An im2col map's box is channels by pixels. The pixels come from a region whose corners are
     * so far from the image's. */
    uint8_t is_im2col;
    int16_t lower[TENSOR_MOST_SPATIAL_AXES], upper[TENSOR_MOST_SPATIAL_AXES];
} TensorMap;

enum { TENSOR_MAP_ALIGNMENT = 64 };
