/* How a GPU sees the PTX instructions that reach memory. */
#pragma once

#include "ptx/module.h"

typedef enum GpuSpace {
    GPU_NO_SPACE, /* not an access, or one that becomes a plain operand */
    GPU_GENERIC,
    GPU_GLOBAL,
    GPU_SHARED,
    GPU_LOCAL,
    GPU_CONSTANT,
    GPU_IMAGE,
} GpuSpace;

typedef enum GpuAction { GPU_LOAD, GPU_STORE, GPU_ATOMIC } GpuAction;

typedef struct GpuAccess {
    GpuSpace space;
    GpuAction action;
    uint32_t operand; /* the one that holds the address */
    uint32_t bytes;   /* for each lane */
    uint32_t lanes;   /* how many of a warp's have an address that counts */
    /* Of a wmma tile. Lane l moves part l / rows of row l % rows. */
    uint32_t rows, element_bits;
    bool skips_l1;
    bool is_async; /* a copy into shared memory, which a later instruction waits for */
    bool is_bulk;  /* one thread copies a range or a box; `operand` and `lanes` say nothing */
} GpuAccess;

GpuAccess gpu_access_of(const PtxInst *inst);

typedef struct GpuTileShape {
    uint32_t m, n, k;
} GpuTileShape;

/* Of a matrix instruction. */
GpuTileShape gpu_tile_shape(const PtxOpcode *opcode);
