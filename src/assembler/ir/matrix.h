/* What MATRIX_LOAD and MATRIX_STORE move, and what is known of a product of tiles. */
#pragma once

#include "assembler/ir/ir.h"
#include "kernel_rt/routines/fragment.h"

/* The imm of those two operations. Their first operands say where the rows are:
 *
 *   wmma      the generic address of the first row, and the I64 bytes from one row to the next
 *   ldmatrix  the generic address of shared memory, and each lane's I32 offset of a row in it */
typedef union MatrixMove {
    uint64_t imm;
    struct {
        uint64_t m : 6, n : 6, k : 9;             /* the product that a wmma fragment is for */
        uint64_t type : 4, role : 2;              /* a TileType and a TileRole */
        uint64_t by_column : 1;                   /* wmma: memory holds column after column */
        uint64_t matrices : 3, is_transposed : 1; /* ldmatrix; no matrices for wmma */
        /* Of a load straight into a panel, whose factor the first fields describe. For each of the
         * factor's registers, four bits: 1 + the number of the loaded one, or 0 to leave it. */
        uint64_t sources : 32;
    };
} MatrixMove;

enum { MATRIX_ADDRESS, MATRIX_STEP, MATRIX_FIRST_REGISTER };

/* The hardware moves a row of an 8 by 8 matrix of halves at once. */
enum { MATRIX_ROW_BYTES = 16 };

/* Whether PTX has such a move, of whole bytes. */
bool matrix_move_is_possible(MatrixMove move);
/* Its registers, without those that only repeat others. */
Fragment matrix_fragment(MatrixMove move);
/* Whether a load's registers can go straight into the factor's panel. */
bool matrix_can_load_panel(MatrixMove load, MatrixMove factor);
/* The factor of such a load, and where one of its registers comes from. */
MatrixMove matrix_factor_of(MatrixMove load);

static inline unsigned matrix_source_of(MatrixMove load, unsigned number)
{
    return load.sources >> 4 * number & 15;
}

IrType matrix_register_type(MatrixMove move);
/* The factors of a product, or its C, as a wmma would load them. */
MatrixMove matrix_operand(TileProduct product, TileRole role);
/* The same for its D. */
MatrixMove matrix_result(TileProduct product);

static inline bool matrix_is_product(const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_MULTIPLY_TILES;
}

/* Whether specialised code makes the product with its own vector instructions. Other products, such
 * as sparse ones, are left to C. */
bool matrix_product_is_inline(TileProduct product);
/* The number of the product's operand that is the first register of this tile. */
uint32_t matrix_first_operand(TileProduct product, TileRole role);

/* Whether the instruction loads a tile or is such a product; and if so, what its results are. */
bool matrix_gives_tile(const IrInst *inst, MatrixMove *tile);

static inline bool matrix_has_register(MatrixMove tile, uint64_t number, IrType type)
{
    return number < matrix_fragment(tile).registers && type == matrix_register_type(tile);
}

/* A factor is multiplied from a panel, which holds its elements as floats, doubles or 16-bit
 * integers, in the order in which the product reads them. */
unsigned matrix_panel_element_bits(TileType type);
uint32_t matrix_panel_bytes(MatrixMove factor);
