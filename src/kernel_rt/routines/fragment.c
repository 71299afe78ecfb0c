#include "kernel_rt/routines/fragment.h"

#include <string.h>

#include "base/util.h"

static const unsigned char type_bits[] = {
    [TILE_F16] = 16, [TILE_BF16] = 16, [TILE_TF32] = 32, [TILE_F32] = 32, [TILE_F64] = 64,
    [TILE_S32] = 32, [TILE_S8] = 8,    [TILE_U8] = 8,    [TILE_S4] = 4,   [TILE_U4] = 4,
    [TILE_B1] = 1,   [TILE_E4M3] = 8,  [TILE_E5M2] = 8,
};

/* A direction through a tile, whose steps are handed out from the shortest up. */
typedef struct Axis {
    unsigned step, remaining;
} Axis;

/* Gives steps to bits until the axis has covered `factor` times more. Returns the next free bit. */
static unsigned *spread(unsigned *steps, Axis *axis, unsigned factor)
{
    for (; factor > 1 && axis->remaining > 1; factor /= 2) {
        *steps++ = axis->step;
        axis->step *= 2;
        axis->remaining /= 2;
    }
    return steps;
}

/* The tensor cores' pattern: a lane holds a short run along the inner axis, four lanes continue
 * it, and the eight groups of four lie along the outer axis. */
static void lay_out(Fragment *f, Axis outer, Axis inner, unsigned run, bool is_tall)
{
    unsigned *index = spread(f->index_steps, &inner, run);
    spread(spread(f->lane_steps, &inner, 4), &outer, 8);
    index = spread(index, &outer, is_tall ? 2 : 1);
    spread(spread(index, &inner, inner.remaining), &outer, outer.remaining);
}

/* Volta's shape: lane bits 2 and 3 choose among four separate products. */
static void lay_out_quarters(Fragment *f, TileRole role, bool by_column)
{
    static const struct {
        unsigned lane[LANE_BITS], index[3];
    } layouts[3][2] = {
        [TILE_A] = {{{4, 8, 32, 64, 16}, {1, 2}}, {{1, 2, 32, 64, 16}, {4, 8}}},
        [TILE_B] = {{{8, 16, 32, 64, 4}, {1, 2}}, {{1, 2, 32, 64, 4}, {8, 16}}},
        [TILE_C] = {{{8, 16, 64, 128, 32}, {1, 2, 4}}, {{8, 2, 64, 128, 32}, {1, 16, 4}}},
    };
    bool second = role == TILE_C ? f->element_bits == 32 : by_column;
    memcpy(f->lane_steps, layouts[role][second].lane, sizeof layouts[0][0].lane);
    memcpy(f->index_steps, layouts[role][second].index, sizeof layouts[0][0].index);
}

Fragment fragment_of(TileRole role, TileShape shape, TileType type, bool is_wmma, bool by_column)
{
    Fragment f = {.rows = role == TILE_B ? shape.k : shape.m,
                  .columns = role == TILE_A ? shape.k : shape.n,
                  .tiles = shape.m == 8 && shape.k == 4 && type != TILE_F64 ? 4 : 1,
                  .element_bits = type_bits[type],
                  .per_register = max_u32(32 / type_bits[type], 1)};
    f.registers = f.tiles * f.rows * f.columns / 32 / f.per_register;
    if (is_wmma && type == TILE_F16 && role != TILE_C)
        f.registers = MAX_FRAGMENT_REGISTERS;

    Axis down = {f.columns, f.rows}, across = {1, f.columns};
    bool is_transposed = shape.n == 32; /* the hardware computes that shape's transpose */
    if (f.tiles > 1)
        lay_out_quarters(&f, role, by_column);
    else if (role == TILE_A)
        lay_out(&f, down, across, f.per_register, !is_transposed);
    else if (role == TILE_B)
        lay_out(&f, across, down, f.per_register, is_transposed);
    else
        lay_out(&f, is_transposed ? across : down, is_transposed ? down : across, 2, true);
    return f;
}

unsigned fragment_offset(const unsigned *steps, unsigned number)
{
    unsigned offset = 0;
    for (; number; number &= number - 1)
        offset += steps[trailing_zeros(number)];
    return offset;
}

void fragments_of_product(TileProduct p, Fragment fragments[4])
{
    TileShape shape = {p.m, p.n, p.k};
    TileShape stored = {p.m, p.n, p.is_sparse ? p.k / 2U : p.k};
    fragments[0] = fragment_of(TILE_A, stored, p.a, p.is_wmma, p.a_by_column);
    fragments[1] = fragment_of(TILE_B, shape, p.b, p.is_wmma, p.b_by_column);
    fragments[2] = fragment_of(TILE_C, shape, p.c, p.is_wmma, false);
    fragments[3] = fragment_of(TILE_C, shape, p.d, p.is_wmma, false);
}
