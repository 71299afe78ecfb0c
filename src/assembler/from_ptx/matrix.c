/* Matrix fragments. Their products are a service. Their loads and stores move whole tiles in plain
 * specialised code; elsewhere they are ordinary accesses, which the checker and the profiler see.
 */
#include <stdlib.h>

#include "assembler/from_ptx/formats.h"
#include "assembler/from_ptx/matrix.h"
#include "assembler/ir/matrix.h"
#include "kernel_rt/routines/routines.h"

static Value whole_warp(Translator *t)
{
    return k32(t, UINT32_MAX);
}

static unsigned matrix_count(const Translator *t)
{
    return 1U << (word_among(t, PTX_X1, PTX_X4) - PTX_X1);
}

/* A fault in such code is placed by a dry run of generic code, which knows each lane's address. */
static bool moves_whole_tiles(const Translator *t)
{
    IrOptions options = t->module->options;
    return options.block.x && !options.hooks && !options.debug && !options.unordered;
}

/* Fills in `count` registers, of which the later ones may repeat the first. */
static void load_tile(Translator *t, MatrixMove move, const Value *place, Value *registers,
                      unsigned count)
{
    IrInst *load =
        ir_emit(&t->builder, IR_MATRIX_LOAD, IR_VOID, move.imm, MATRIX_FIRST_REGISTER, place);
    unsigned distinct = matrix_fragment(move).registers;
    assert(distinct > 0);
    for (unsigned i = 0; i < count; i++)
        registers[i] = i < distinct ? ir_result(&t->builder, load, i, matrix_register_type(move))
                                    : registers[i - distinct];
}

static void store_tile(Translator *t, MatrixMove move, const Value *place, const Value *registers)
{
    Value args[MATRIX_FIRST_REGISTER + MAX_FRAGMENT_REGISTERS];
    unsigned count = MATRIX_FIRST_REGISTER + matrix_fragment(move).registers;
    for (unsigned i = 0; i < count; i++)
        args[i] = i < MATRIX_FIRST_REGISTER ? place[i] : registers[i - MATRIX_FIRST_REGISTER];
    ir_emit(&t->builder, IR_MATRIX_STORE, IR_VOID, move.imm, count, args);
}

static void check_rows(Translator *t, RowRule rule, Value address, Value stride_bytes)
{
    ir_service(&t->builder, CUBIN_SERVICE_ALIGNED_ROWS, rule.imm, 2,
               (Value[]){address, stride_bytes});
}

/* Each lane's address of a row. The hardware ignores those of the lanes beyond the last matrix. */
static Address get_rows(Translator *t, unsigned index)
{
    Address rows = get_address(t, index, named_space(t));
    RowRule rule = {0};
    rule.lanes = 8 * matrix_count(t);
    rule.alignment = rule.shared_alignment = MATRIX_ROW_BYTES;
    check_rows(t, rule, add_k(t, rows.base, (uint64_t)rows.offset), k64(t, 0));
    return rows;
}

/* In an 8 by 8 matrix a lane holds two neighbours of one row or, transposed, of one column. This is
 * the address of the first or second. Lane 8 * matrix + row has the address of that row. */
static Address element_address(Translator *t, Address rows, unsigned matrix, unsigned which)
{
    Value group = lshr_k(t, lane_id(t), 2), pair = shl_k(t, band_k(t, lane_id(t), 3), 1);
    Value along = add_k(t, pair, which);
    Value row = has(t, PTX_TRANS) ? along : group, column = has(t, PTX_TRANS) ? group : along;
    Value owner = add_k(t, row, 8ULL * matrix), halves[2];
    unsigned count = rows.space == IR_SPACE_SHARED ? 1 : 2;
    for (unsigned i = 0; i < count; i++)
        halves[i] = shuffle(t, piece(t, rows.base, IR_I32, i), owner, whole_warp(t));
    rows.base = add(t, as(t, IR_I64, join(t, halves, count)), as(t, IR_I64, shl_k(t, column, 1)));
    return rows;
}

/* Waits for the warp, and fills in the operands that say where the rows are. */
static MatrixMove begin_matrices(Translator *t, Address rows, Value *place)
{
    MatrixMove move = {0};
    move.matrices = matrix_count(t);
    move.is_transposed = has(t, PTX_TRANS);
    Value window = ir_leaf(&t->builder, IR_WINDOW, IR_I64, IR_SPACE_SHARED);
    Value start = rows.space == IR_SPACE_SHARED ? rows.base : sub(t, rows.base, window);
    place[MATRIX_ADDRESS] = window;
    place[MATRIX_STEP] = add_k(t, as(t, IR_I32, start), (uint64_t)rows.offset);
    sync_lanes(t, whole_warp(t));
    return move;
}

static void load_matrices_by_lane(Translator *t, Address rows, Value *registers)
{
    unsigned pieces = has(t, PTX_TRANS) ? 2 : 1;
    for (unsigned m = 0; m < matrix_count(t); m++) {
        Value loaded[2];
        for (unsigned i = 0; i < pieces; i++)
            loaded[i] = load_one(t, (IrAccess){.element = pieces == 2 ? IR_I16 : IR_I32},
                                 element_address(t, rows, m, i));
        registers[m] = join(t, loaded, pieces);
    }
}

static void store_matrices_by_lane(Translator *t, Address rows, const Value *registers)
{
    unsigned pieces = has(t, PTX_TRANS) ? 2 : 1;
    for (unsigned m = 0; m < matrix_count(t); m++) {
        for (unsigned i = 0; i < pieces; i++)
            store_one(t, (IrAccess){0}, element_address(t, rows, m, i),
                      piece(t, registers[m], pieces == 2 ? IR_I16 : IR_I32, i));
    }
}

void expand_ldmatrix(Translator *t)
{
    Address rows = get_rows(t, 1);
    Value registers[4], place[MATRIX_FIRST_REGISTER];
    if (moves_whole_tiles(t))
        load_tile(t, begin_matrices(t, rows, place), place, registers, matrix_count(t));
    else
        load_matrices_by_lane(t, rows, registers);
    write_vector(t, operand(t, 0), matrix_count(t), registers, false);
}

void expand_stmatrix(Translator *t)
{
    Address rows = get_rows(t, 0);
    Value registers[4], place[MATRIX_FIRST_REGISTER];
    read_vector(t, operand(t, 1), matrix_count(t), PTX_B32, registers);
    if (moves_whole_tiles(t))
        store_tile(t, begin_matrices(t, rows, place), place, registers);
    else
        store_matrices_by_lane(t, rows, registers);
    sync_lanes(t, whole_warp(t));
}

void expand_movmatrix(Translator *t)
{
    Value lane = lane_id(t), halves[2];
    Value owner = bor(t, shl_k(t, band_k(t, lane, 3), 3), lshr_k(t, lane, 3));
    Value shift = shl_k(t, band_k(t, lane, 4), 2);
    for (unsigned i = 0; i < 2; i++) {
        Value word = shuffle(t, get(t, 1), add_k(t, owner, 4ULL * i), whole_warp(t));
        halves[i] = as(t, IR_I16, lshr(t, word, shift));
    }
    put(t, join(t, halves, 2));
}

/* From a word such as m16n8k8. */
static TileShape named_shape(const Translator *t)
{
    unsigned extents[3];
    const char *text = ptx_words[word_among(t, PTX_M8N8K4, PTX_M32N8K16)].text;
    for (int i = 0; i < 3; i++) {
        char *end;
        extents[i] = (unsigned)strtoul(text + 1, &end, 10);
        text = end;
    }
    return (TileShape){extents[0], extents[1], extents[2]};
}

TileType tile_type(PtxWord type)
{
    static const TileType types[] = {
        [PTX_F16] = TILE_F16,  [PTX_BF16] = TILE_BF16, [PTX_TF32] = TILE_TF32,
        [PTX_F32] = TILE_F32,  [PTX_F64] = TILE_F64,   [PTX_S32] = TILE_S32,
        [PTX_S8] = TILE_S8,    [PTX_U8] = TILE_U8,     [PTX_S4] = TILE_S4,
        [PTX_U4] = TILE_U4,    [PTX_B1] = TILE_B1,     [PTX_E4M3] = TILE_E4M3,
        [PTX_E5M2] = TILE_E5M2};
    return types[type];
}

PtxWord tile_register_type(TileType type)
{
    return type == TILE_F64 ? PTX_F64 : type == TILE_F32 ? PTX_F32 : PTX_B32;
}

/* A wmma fragment's place in memory. */
typedef struct Tile {
    Fragment fragment;
    bool by_column;
    Address origin; /* of this lane's first element */
    Value stride;   /* in elements */
    unsigned run;   /* how many elements of a register lie together */
    MatrixMove move;
    Value place[MATRIX_FIRST_REGISTER];
} Tile;

/* From the tile's origin to an element, in elements. */
static Value distance(Translator *t, const Tile *tile, Value offset)
{
    Value row = lshr_k(t, offset, trailing_zeros(tile->fragment.columns));
    Value column = band_k(t, offset, tile->fragment.columns - 1);
    Value major = as(t, IR_I64, tile->by_column ? column : row);
    return add(t, mul(t, major, tile->stride), as(t, IR_I64, tile->by_column ? row : column));
}

static Address advance(Translator *t, const Tile *tile, Address address, Value offset)
{
    Value elements = distance(t, tile, offset);
    unsigned bits = tile->fragment.element_bits;
    address.base = add(t, address.base,
                       bits >= 8 ? mul_k(t, elements, bits / 8)
                                 : lshr_k(t, elements, trailing_zeros(8 / bits)));
    return address;
}

/* The manual asks for more alignment than this, which is where nvcc's code faults on sm_80 and
 * sm_90. It moves two neighbours at once where it can, and reads most factors from shared memory
 * with ldmatrix. */
static RowRule row_rule(const Tile *tile, TileRole role, TileType type)
{
    const Fragment *f = &tile->fragment;
    bool has_neighbours = f->index_steps[0] == (tile->by_column ? f->columns : 1);
    bool is_byte = type == TILE_S8 || type == TILE_U8;
    bool uses_ldmatrix = role != TILE_C && (type == TILE_F16 || (is_byte && has_neighbours));
    RowRule rule = {0};
    rule.lanes = 1;
    rule.alignment = 1;
    if (f->element_bits == 16)
        rule.alignment = 4;
    else if (role == TILE_C && has_neighbours)
        rule.alignment = 2 * f->element_bits / 8;
    rule.shared_alignment = uses_ldmatrix ? MATRIX_ROW_BYTES : rule.alignment;
    return rule;
}

static MatrixMove named_move(const Translator *t, TileRole role)
{
    TileShape shape = named_shape(t);
    MatrixMove move = {0};
    move.m = shape.m;
    move.n = shape.n;
    move.k = shape.k;
    move.type = tile_type(type_at(t, 0));
    move.role = role;
    move.by_column = has(t, PTX_COL);
    return move;
}

static Tile get_tile(Translator *t, unsigned address_index)
{
    TileRole role = has(t, PTX_A) ? TILE_A : has(t, PTX_B) ? TILE_B : TILE_C;
    Tile tile = {fragment_of(role, named_shape(t), tile_type(type_at(t, 0)), true, false),
                 .by_column = has(t, PTX_COL)};
    const Fragment *f = &tile.fragment;
    tile.stride =
        is_given(t, 2) ? as(t, IR_I64, get(t, 2)) : k64(t, tile.by_column ? f->rows : f->columns);
    tile.run = f->index_steps[0] == (tile.by_column ? f->columns : 1) ? f->per_register : 1;
    Value offset = k32(t, 0);
    for (unsigned bit = 0; bit < LANE_BITS; bit++)
        offset = add(t, offset, mul_k(t, field(t, lane_id(t), bit, 1, false), f->lane_steps[bit]));
    Address start = get_address(t, address_index, named_space(t));
    RowRule rule = row_rule(&tile, role, tile_type(type_at(t, 0)));
    tile.move = named_move(t, role);
    tile.place[MATRIX_ADDRESS] = generic_address(t, start);
    tile.place[MATRIX_STEP] = mul_k(t, tile.stride, f->element_bits / 8);
    if (rule.shared_alignment > 1)
        check_rows(t, rule, tile.place[MATRIX_ADDRESS], tile.place[MATRIX_STEP]);
    tile.origin = advance(t, &tile, start, offset);
    return tile;
}

static Address run_address(Translator *t, const Tile *tile, unsigned reg, unsigned run)
{
    unsigned index = reg * tile->fragment.per_register + run * tile->run;
    return advance(t, tile, tile->origin,
                   k32(t, fragment_offset(tile->fragment.index_steps, index)));
}

static IrType run_type(const Tile *tile)
{
    return ir_type_of_bits(tile->run * tile->fragment.element_bits);
}

static void load_by_lane(Translator *t, const Tile *tile, Value *registers)
{
    unsigned runs = tile->fragment.per_register / tile->run;
    Value pieces[4] = {0};
    assert(runs > 0 && runs <= ARRAY_LEN(pieces));
    for (unsigned reg = 0; reg < tile->fragment.registers; reg++) {
        for (unsigned run = 0; run < runs; run++)
            pieces[run] = load_one(t, (IrAccess){.element = (uint8_t)run_type(tile)},
                                   run_address(t, tile, reg, run));
        registers[reg] = join(t, pieces, runs);
    }
}

static void store_by_lane(Translator *t, const Tile *tile, const Value *registers)
{
    for (unsigned reg = 0; reg < tile->fragment.registers; reg++) {
        for (unsigned run = 0; run < tile->fragment.per_register / tile->run; run++)
            store_one(t, (IrAccess){0}, run_address(t, tile, reg, run),
                      piece(t, registers[reg], run_type(tile), run));
    }
}

static bool moves_whole(const Translator *t, const Tile *tile)
{
    return moves_whole_tiles(t) && matrix_move_is_possible(tile->move);
}

void expand_wmma_load(Translator *t)
{
    sync_lanes(t, whole_warp(t));
    Tile tile = get_tile(t, 1);
    Value registers[MAX_FRAGMENT_REGISTERS];
    if (moves_whole(t, &tile))
        load_tile(t, tile.move, tile.place, registers, tile.fragment.registers);
    else
        load_by_lane(t, &tile, registers);
    write_vector(t, operand(t, 0), tile.fragment.registers, registers, false);
}

void expand_wmma_store(Translator *t)
{
    sync_lanes(t, whole_warp(t));
    Tile tile = get_tile(t, 0);
    Value registers[MAX_FRAGMENT_REGISTERS];
    read_vector(t, operand(t, 1), tile.fragment.registers,
                tile_register_type(tile_type(type_at(t, 0))), registers);
    if (moves_whole(t, &tile))
        store_tile(t, tile.move, tile.place, registers);
    else
        store_by_lane(t, &tile, registers);
    /* Programs get away with reading the tile at once, but PTX does not order that. */
    if (t->hooks != CUBIN_HOOKS_CHECK)
        sync_lanes(t, whole_warp(t));
}

/* Whether the layout of A (0) or B (1) is .col. */
static bool is_by_column(const Translator *t, unsigned which)
{
    const PtxOpcode *opcode = t->inst->opcode;
    for (unsigned i = 0; i < opcode->word_count; i++) {
        if ((opcode->words[i] == PTX_ROW || opcode->words[i] == PTX_COL) && which-- == 0)
            return opcode->words[i] == PTX_COL;
    }
    return false;
}

static TileProduct named_product(const Translator *t)
{
    TileShape shape = named_shape(t);
    bool implies_halves = type_at(t, 2) == PTX_NONE; /* wmma.mma then names only D and C */
    TileProduct product = {0};
    product.m = shape.m;
    product.n = shape.n;
    product.k = shape.k;
    product.d = tile_type(type_at(t, 0));
    product.a = implies_halves ? TILE_F16 : tile_type(type_at(t, 1));
    product.b = implies_halves ? TILE_F16 : tile_type(type_at(t, 2));
    product.c = tile_type(type_at(t, implies_halves ? 1 : 3));
    product.is_wmma = named(t, "wmma.mma");
    product.a_by_column = is_by_column(t, 0);
    product.b_by_column = is_by_column(t, 1);
    product.saturates = has(t, PTX_SATFINITE);
    product.counts_xor = has(t, PTX_XOR);
    product.rounding = rounding_flags(t);
    product.is_sparse = is_given(t, 4);
    product.selector = product.is_sparse ? operand(t, 5)->value & 3 : 0;
    return product;
}

void expand_mma(Translator *t)
{
    TileProduct product = named_product(t);
    Fragment fragments[4];
    fragments_of_product(product, fragments);
    const TileType types[] = {product.a, product.b, product.c};
    Value values[3 * MAX_FRAGMENT_REGISTERS];
    uint32_t count = 0;
    for (unsigned i = 0; i < 3; i++) {
        read_vector(t, operand(t, 1 + i), fragments[i].registers, tile_register_type(types[i]),
                    values + count);
        count += fragments[i].registers;
    }
    if (product.is_sparse)
        values[count++] = get(t, 4);
    sync_lanes(t, whole_warp(t));
    IrInst *call =
        ir_service(&t->builder, CUBIN_SERVICE_MULTIPLY_TILES, product.imm, count, values);
    for (unsigned i = 0; i < fragments[3].registers; i++)
        values[i] = ir_result(&t->builder, call, i, ir_type_of(tile_register_type(product.d)));
    write_vector(t, operand(t, 0), fragments[3].registers, values, false);
}
