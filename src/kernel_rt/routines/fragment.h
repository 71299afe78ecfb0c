/* How a tile of a matrix is spread over the registers of a warp. The layouts are the hardware's
 * (sm_80 and later), for wmma too, where PTX leaves them unspecified. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum TileType {
    TILE_F16,
    TILE_BF16,
    TILE_TF32,
    TILE_F32,
    TILE_F64,
    TILE_S32,
    TILE_S8,
    TILE_U8,
    TILE_S4,
    TILE_U4,
    TILE_B1,
    TILE_E4M3,
    TILE_E5M2,
} TileType;

/* D = A B + C, where A is m by k. D is laid out as C is. */
typedef enum TileRole { TILE_A, TILE_B, TILE_C } TileRole;

typedef struct TileShape {
    unsigned m, n, k;
} TileShape;

enum { LANE_BITS = 5, MAX_INDEX_BITS = 7, MAX_FRAGMENT_REGISTERS = 8 };

/* Each bit of a lane's number, and of an element's index within the lane, moves a fixed distance
 * through the tile taken row after row. A step of 0 repeats elements. */
typedef struct Fragment {
    unsigned rows, columns;
    unsigned tiles; /* 4 where each quarter of the warp has a product of its own; else 1 */
    unsigned element_bits, per_register, registers;
    unsigned lane_steps[LANE_BITS], index_steps[MAX_INDEX_BITS];
} Fragment;

/* `by_column` matters only to the m8n8k4 shape in half precision. */
Fragment fragment_of(TileRole role, TileShape shape, TileType type, bool is_wmma, bool by_column);
/* The sum of the steps whose bits are set in `number`. */
unsigned fragment_offset(const unsigned *steps, unsigned number);

/* One mma, wmma.mma or wgmma, small enough to be a service's imm. */
typedef union TileProduct {
    uint64_t imm;
    struct {
        uint64_t m : 6, n : 6, k : 9;
        uint64_t a : 4, b : 4, c : 4, d : 4; /* each a TileType */
        uint64_t is_wmma : 1, a_by_column : 1, b_by_column : 1;
        uint64_t saturates : 1;
        uint64_t counts_xor : 1; /* of single bits; otherwise their and */
        uint64_t rounding : 7;   /* of doubles: ROUNDED_ flags */
        /* A holds half of each row; metadata from the lanes that `selector` picks says which. */
        uint64_t is_sparse : 1, selector : 2;
        /* Of a wgmma, which is so many products with an n of 8, side by side. */
        uint64_t strips : 6;
        uint64_t a_is_shared : 1, a_is_transposed : 1, b_is_transposed : 1, negates : 1;
    };
} TileProduct;

/* Those of A, B, C and D. */
void fragments_of_product(TileProduct product, Fragment fragments[4]);
