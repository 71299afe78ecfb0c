#include "assembler/ir/matrix.h"

enum { SIDE = 8, MOST_MATRICES = 4, MOST_SUMS = 256 };

static bool is_byte(TileType type)
{
    return type == TILE_S8 || type == TILE_U8;
}

static bool has_whole_bytes(TileType type)
{
    return type <= TILE_E5M2 && type != TILE_S4 && type != TILE_U4 && type != TILE_B1;
}

static Fragment fragment_of_matrices(MatrixMove move)
{
    Fragment by_row = {.lane_steps = {2, 4, 8, 16, 32}, .index_steps = {1, 64, 128}};
    Fragment by_column = {.lane_steps = {16, 32, 1, 2, 4}, .index_steps = {8, 64, 128}};
    Fragment f = move.is_transposed ? by_column : by_row;
    f.rows = SIDE * move.matrices;
    f.columns = SIDE;
    f.tiles = 1;
    f.element_bits = 16;
    f.per_register = 2;
    f.registers = move.matrices;
    return f;
}

Fragment matrix_fragment(MatrixMove move)
{
    if (move.matrices)
        return fragment_of_matrices(move);
    return fragment_of(move.role, (TileShape){move.m, move.n, move.k}, move.type, false, false);
}

bool matrix_move_is_possible(MatrixMove move)
{
    if (move.matrices)
        return is_power_of_two(move.matrices) && move.matrices <= MOST_MATRICES;
    bool has_sides = is_power_of_two(move.m) && is_power_of_two(move.n) && move.m >= SIDE &&
                     move.n >= SIDE && move.m * move.n <= MOST_SUMS;
    bool has_depth = is_power_of_two(move.k) && move.k >= 4 && move.k <= 32;
    if (!has_sides || !has_depth || move.role > TILE_C || !has_whole_bytes(move.type))
        return false;
    Fragment f = matrix_fragment(move);
    return f.tiles == 1 && f.registers >= 1 && f.registers <= MAX_FRAGMENT_REGISTERS;
}

MatrixMove matrix_factor_of(MatrixMove load)
{
    load.by_column = load.matrices = load.is_transposed = load.sources = 0;
    return load;
}

bool matrix_can_load_panel(MatrixMove load, MatrixMove factor)
{
    if (factor.role == TILE_C || !matrix_move_is_possible(factor))
        return false;
    if (!load.matrices)
        return matrix_factor_of(load).imm == factor.imm;
    return matrix_fragment(factor).element_bits <= (load.is_transposed ? 16 : 32);
}

IrType matrix_register_type(MatrixMove move)
{
    return !move.matrices && move.type == TILE_F64 ? IR_I64 : IR_I32;
}

MatrixMove matrix_operand(TileProduct product, TileRole role)
{
    MatrixMove move = {0};
    move.m = product.m;
    move.n = product.n;
    move.k = product.k;
    move.role = role;
    move.type = role == TILE_A ? product.a : role == TILE_B ? product.b : product.c;
    return move;
}

MatrixMove matrix_result(TileProduct product)
{
    MatrixMove move = matrix_operand(product, TILE_C);
    move.type = product.d;
    return move;
}

static bool suits_sums(TileType factor, TileType sums)
{
    if (factor == TILE_F64 || is_byte(factor))
        return sums == (factor == TILE_F64 ? TILE_F64 : TILE_S32);
    return factor != TILE_F32 && factor != TILE_S32 && (sums == TILE_F32 || sums == TILE_F16);
}

bool matrix_product_is_inline(TileProduct p)
{
    if (p.is_sparse || p.rounding || p.strips || !matrix_move_is_possible(matrix_result(p)))
        return false;
    for (TileRole role = TILE_A; role <= TILE_C; role++)
        if (!matrix_move_is_possible(matrix_operand(p, role)))
            return false;
    return suits_sums(p.a, p.c) && suits_sums(p.b, p.c) && suits_sums(p.a, p.d);
}

uint32_t matrix_first_operand(TileProduct product, TileRole role)
{
    Fragment fragments[4];
    uint32_t first = 0;
    fragments_of_product(product, fragments);
    for (TileRole before = TILE_A; before < role; before++)
        first += fragments[before].registers;
    return first;
}

bool matrix_gives_tile(const IrInst *inst, MatrixMove *tile)
{
    TileProduct product = {inst->imm};
    *tile = inst->op == IR_MATRIX_LOAD ? (MatrixMove){inst->imm} : matrix_result(product);
    return inst->op == IR_MATRIX_LOAD ||
           (matrix_is_product(inst) && matrix_product_is_inline(product));
}

unsigned matrix_panel_element_bits(TileType type)
{
    return is_byte(type) ? 16 : type == TILE_F64 ? 64 : 32;
}

uint32_t matrix_panel_bytes(MatrixMove factor)
{
    Fragment f = matrix_fragment(factor);
    return f.rows * f.columns * matrix_panel_element_bits(factor.type) / 8;
}
