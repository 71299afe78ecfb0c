/* A module's basic blocks, numbered in the order of the text. The assembler and the profiler each
 * parse the PTX, and name blocks to each other by these numbers. */
#pragma once

#include "ptx/module.h"

typedef struct PtxBlocks {
    uint32_t count;
    uint32_t **numbers; /* by function and position: the block that holds that instruction */
} PtxBlocks;

/* A block begins where a branch may lead, and after each branch, call and return. */
PtxBlocks ptx_number_blocks(Arena *arena, const PtxModule *module);

typedef VEC(uint32_t) PtxPositions;

/* The positions to which a branch may lead; none for any other instruction. */
PtxPositions ptx_branch_targets(Arena *arena, const PtxInst *inst);
/* Whether the next instruction may run after it. */
bool ptx_falls_through(const PtxInst *inst);

static inline bool ptx_begins_block(const uint32_t *numbers, uint32_t position)
{
    return position == 0 || numbers[position] != numbers[position - 1];
}
