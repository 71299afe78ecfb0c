/* The usual wgmma, which sums products of 16-bit floats in floats, as the CPU's vectors suit it. */
#pragma once

#include "format/cubin/cubin.h"
#include "kernel_rt/routines/fragment.h"

enum { HALF_ROWS = 16, HALF_DEPTH = 16, HALF_STRIP_COLUMNS = 8, HALF_MOST_STRIPS = 32 };

typedef struct HalfOperands {
    _Alignas(64) uint16_t a[HALF_DEPTH][HALF_ROWS];
    /* Each strip is column after column or, if B is transposed, row after row. */
    uint16_t b[HALF_MOST_STRIPS][HALF_STRIP_COLUMNS * HALF_DEPTH];
} HalfOperands;

static inline bool is_half_product(TileProduct p)
{
    return (p.a == TILE_F16 || p.a == TILE_BF16) && p.d == TILE_F32 && !p.is_sparse;
}

/* Adds the product to a warp's registers of D. */
void multiply_halves(TileProduct p, const HalfOperands *operands, CubinLanes *d);
