/* Tiles as doubles, row after row: what a warp's and a warpgroup's products share. */
#pragma once

#include "format/cubin/cubin.h"
#include "kernel_rt/routines/fragment.h"

enum { MAX_INPUT_ELEMENTS = 16 * 256, MAX_OUTPUT_ELEMENTS = 256 };

double tile_decode(TileType type, uint64_t bits);
/* From a warp's registers, and back to them. */
void tile_gather(const Fragment *f, TileType type, CubinLanes *registers, double *tile);
void tile_scatter(const Fragment *f, TileProduct product, const double *tile,
                  CubinLanes *registers);
/* Adds a times b to `sums`, for each of `tiles` products. */
void tile_multiply(TileProduct p, unsigned tiles, const double *a, const double *b, double *sums);
/* The same for one product whose A, laid out as `f`, is sparse. */
void tile_multiply_sparse(TileProduct p, const Fragment *f, const uint64_t *metadata,
                          const double *a, const double *b, double *sums);
/* The same for doubles, as a chain of fused operations in the rounding that `p` asks for. */
void rounded_multiply_tiles(TileProduct p, const double *a, const double *b, double *sums);
