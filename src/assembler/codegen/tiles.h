/* Operations on tiles. Each kind is one function, which serves all its uses in a module: a kernel
 * may have hundreds, and their code would neither assemble quickly nor fit the CPU's caches. */
#pragma once

#include "assembler/codegen/instructions.h"
#include "assembler/ir/matrix.h"

/* Must come between functions, before the kernel's own. */
void define_tile_functions(Emitter *e);
void emit_tile_operation(Emitter *e, const VirInst *inst);

/* The bodies of those functions. Their parameters are the operation's operands. */
void emit_tile_load(const Emitter *e, MatrixMove move, const Ref *params);
void emit_panel_load(const Emitter *e, MatrixMove move, const Ref *params);
void emit_tile_store(const Emitter *e, MatrixMove move, const Ref *params);
void emit_tile_pack(const Emitter *e, MatrixMove factor, const Ref *params);
void emit_panel_product(const Emitter *e, TileProduct product, const Ref *params);

/* A product's sums stay in the layout of a warp's registers. There, the four lanes of a quad hold
 * sums that differ along the inner axis, and the quads follow each other along the outer axis. So a
 * vector of sums needs a quad of one factor, repeated, and an element of the other for each quad.
 *
 * A panel is made of units, each of which is one step along k: a real, or a pair of integers.
 *
 *   outer factor   [step / 4][outer][step % 4]
 *   inner factor   [the register's columns][step][the lane's place in its quad] */
enum { QUAD = 4 };

/* The outer axis is that of the rows, except in the shape that the hardware transposes. */
static inline TileRole outer_role(unsigned n)
{
    return n == 32 ? TILE_B : TILE_A;
}

/* Along the inner axis, a lane holds pairs of neighbours, 8 apart. */
static inline unsigned inner_place(unsigned group, unsigned lane)
{
    return group / 2 * 2 * QUAD + 2 * lane + group % 2;
}

/* How many elements of this size a vector has here: a register's, or more to make up a quad. */
static inline unsigned tile_vector_length(const Emitter *e, unsigned bits)
{
    return max_u32(e->kernel->plan->options.vector_lanes * 32 / bits, QUAD);
}
