/* Arrays: device memory that only copies, textures and surfaces reach. Rows lie one after another,
 * and then slices, which are also the layers and the faces of cubes. */
#pragma once

#include "driver/cpu/core/context.h"
#include "kernel_rt/image/image.h"

/* Its rows and depth are at least 1. */
typedef struct ArrayLayout {
    CUdeviceptr address;
    size_t row_bytes, pitch, rows, depth;
} ArrayLayout;

typedef struct CUarray_st {
    Handle handle;
    CUDA_ARRAY3D_DESCRIPTOR shape;
    ArrayLayout layout;
    bool is_level; /* of a mipmapped array, which owns it */
} Array;

typedef struct CUmipmappedArray_st {
    Handle handle;
    unsigned level_count;
    Array *levels[MAX_MIP_LEVELS];
} Mipmap;

/* False for a handle that is no array. */
bool array_layout(CUarray array, ArrayLayout *layout);
bool array_is_valid(const Array *array);
bool mipmap_is_valid(const Mipmap *mipmap);

/* 0 for a format or a channel count that does not exist. */
size_t texel_size(CUarray_format format, unsigned channels);
