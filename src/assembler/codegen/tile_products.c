/* The product of two panels, as a block of sums in registers that takes one step along k after
 * another. Each float sum starts from C and adds its terms in that order, as kernel_rt's does. */
#include "assembler/codegen/tiles.h"

enum { MOST_GROUPS = 4, MOST_BLOCK_ROWS = 8, MOST_VECTOR_LANES = 16 };

typedef struct Product {
    const Emitter *e;
    TileProduct p;
    Ref d, outer, inner, c;
    IrType unit;
    LLVMTypeRef element; /* of a panel, and of the sums */
    unsigned lanes;      /* of a vector */
    unsigned steps, outer_size, groups;
} Product;

/* One vector of sums: those of this group along the inner axis, from this place along the outer. */
typedef struct Patch {
    unsigned group, place;
} Patch;

static bool is_integer(const Product *x)
{
    return x->p.d == TILE_S32;
}

static LLVMTypeRef vector_type(const Product *x)
{
    return LLVMVectorType(x->element, x->lanes);
}

/* ---- C and D ---- */

/* Which of a lane's elements the patch is. See lay_out in fragment.c for the order of the bits. */
static unsigned index_of(const Product *x, Patch patch)
{
    unsigned eighth = patch.place / 8, tall = min_u32(x->outer_size / 8, 2);
    return patch.group % 2 + 2 * (eighth % tall) + 2 * tall * (patch.group / 2) +
           tall * x->groups * (eighth / tall);
}

static Ref place_of(const Product *x, Ref tile, TileType type, Patch patch)
{
    size_t number = index_of(x, patch) / (type == TILE_F16 ? 2 : 1);
    size_t lane = (size_t)patch.place % 8 * QUAD;
    return field(x->e, tile, (number * WARP_SIZE + lane) * ir_type_bytes(x->unit));
}

static Ref load_sums(const Product *x, Patch patch)
{
    const Emitter *e = x->e;
    Ref place = place_of(x, x->c, x->p.c, patch);
    if (x->p.c != TILE_F16)
        return load(e, vector_type(x), place, MEMORY_OURS);
    Ref pairs = load(e, LLVMVectorType(e->i32, x->lanes), place, MEMORY_OURS);
    Ref halves = resize(e, binary_imm(e, LLVMLShr, pairs, patch.group % 2 * 16ULL), 16, false);
    return as_real(e, convert_float(e, halves, IR_I16, IR_I32), IR_I32);
}

static Ref to_halves(const Emitter *e, Ref sums)
{
    Ref halves = resize(e, convert_float(e, as_bits(e, sums, IR_I32), IR_I32, IR_I16), 32, false);
    Ref is_nan = LLVMBuildFCmp(e->builder, LLVMRealUNO, sums, sums, "");
    return choose(e, is_nan, const_like(halves, INT16_MAX), halves);
}

/* `sums` has every group of one place. */
static void store_sums(const Product *x, const Ref *sums, unsigned place)
{
    const Emitter *e = x->e;
    for (Patch patch = {0, place}; patch.group < x->groups; patch.group++) {
        Ref value = sums[patch.group], pointer = place_of(x, x->d, x->p.d, patch);
        if (x->p.saturates && is_integer(x))
            value = simple_intrinsic(e, "llvm.sadd.sat", (Ref[]){value, load_sums(x, patch)}, 2);
        if (x->p.d == TILE_F16)
            value = binary(e, LLVMOr, to_halves(e, value),
                           binary_imm(e, LLVMShl, to_halves(e, sums[++patch.group]), 16));
        store(e, value, pointer, MEMORY_OURS);
    }
}

/* ---- Steps ---- */

static Ref add_products(const Product *x, Ref outer, Ref inner, Ref sums)
{
    if (is_integer(x))
        return binary(x->e, LLVMAdd, sums, pair_products(x->e, outer, inner));
    /* See needs_missing_fma in inline_tiles.c for a CPU on which this is not fused. */
    return simple_intrinsic(x->e, "llvm.fmuladd", (Ref[]){outer, inner, sums}, 3);
}

static Ref load_units(const Product *x, Ref panel, unsigned quad, unsigned count)
{
    Ref place = field(x->e, panel, (size_t)quad * QUAD * ir_type_bytes(x->unit));
    return load(x->e, LLVMVectorType(x->element, count), place, MEMORY_OURS);
}

static Ref outer_vector(const Product *x, unsigned place, unsigned step)
{
    unsigned indices[MOST_VECTOR_LANES];
    for (unsigned i = 0; i < x->lanes; i++)
        indices[i] = i - i % QUAD + step % QUAD;
    Ref quads = load_units(x, x->outer, step / QUAD * x->outer_size + place, x->lanes);
    return shuffle(x->e, quads, NULL, indices, x->lanes);
}

static Ref inner_vector(const Product *x, unsigned group, unsigned step)
{
    unsigned indices[MOST_VECTOR_LANES];
    for (unsigned i = 0; i < x->lanes; i++)
        indices[i] = i % QUAD;
    return shuffle(x->e, load_units(x, x->inner, group * x->steps + step, QUAD), NULL, indices,
                   x->lanes);
}

/* A block has `rows` vectors along the outer axis, from `first`, and all the groups. */
static void multiply_block(const Product *x, unsigned first, unsigned rows)
{
    unsigned quads = x->lanes / QUAD;
    Ref sums[MOST_BLOCK_ROWS][MOST_GROUPS] = {0}, inner[MOST_GROUPS] = {0};
    for (unsigned row = 0; row < rows; row++)
        for (unsigned group = 0; group < x->groups; group++)
            sums[row][group] = x->p.saturates && is_integer(x)
                                   ? LLVMConstNull(vector_type(x))
                                   : load_sums(x, (Patch){group, first + row * quads});
    for (unsigned step = 0; step < x->steps; step++) {
        for (unsigned group = 0; group < x->groups; group++)
            inner[group] = inner_vector(x, group, step);
        for (unsigned row = 0; row < rows; row++) {
            Ref outer = outer_vector(x, first + row * quads, step);
            for (unsigned group = 0; group < x->groups; group++)
                sums[row][group] = add_products(x, outer, inner[group], sums[row][group]);
        }
    }
    for (unsigned row = 0; row < rows; row++)
        store_sums(x, sums[row], first + row * quads);
}

void emit_panel_product(const Emitter *e, TileProduct p, const Ref *params)
{
    TileRole outer = outer_role(p.n);
    Product x = {e,
                 p,
                 params[0],
                 params[1 + outer],
                 params[1 + !outer],
                 params[1 + TILE_C],
                 .unit = p.d == TILE_F64 ? IR_I64 : IR_I32};
    x.element = is_integer(&x) ? e->i32 : real_type(e, x.unit);
    x.lanes = tile_vector_length(e, ir_type_bits(x.unit));
    x.steps = is_integer(&x) ? p.k / 2U : p.k;
    x.outer_size = outer == TILE_A ? p.m : p.n;
    x.groups = (outer == TILE_A ? p.n : p.m) / QUAD;
    /* The sums take half of the registers. */
    unsigned quads = x.lanes / QUAD,
             rows = e->kernel->plan->options.vector_registers / 2 / x.groups;
    rows = min_u32(rows, x.outer_size / quads);
    for (unsigned first = 0; first < x.outer_size; first += rows * quads)
        multiply_block(&x, first, rows);
}
