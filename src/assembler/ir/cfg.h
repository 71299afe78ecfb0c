/* The control-flow graph: its analysis, and edits that keep phis right. */
#pragma once

#include "assembler/ir/ir.h"

/* Drops unreachable blocks, finds dominators and natural loops, and renumbers the blocks.
 * Guarantees: every edge goes to a higher id unless it closes a cycle; each loop, and each
 *             subtree by IrBlock.parent, is one run of ids. Any edit below makes this stale. */
void ir_analyse_cfg(IrFunc *fn);

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b)
{
    return a->dom_enter <= b->dom_enter && b->dom_leave <= a->dom_leave;
}

static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return block->id >= loop->header->id && block->id <= loop->last;
}

/* Whether a block of the loop ends in a branch that may leave it. */
static inline bool ir_exits_loop(const IrLoop *loop, const IrBlock *block)
{
    return block->succ_count == 2 &&
           !(ir_loop_contains(loop, block->succs[0]) && ir_loop_contains(loop, block->succs[1]));
}

static inline bool ir_is_header(const IrBlock *block)
{
    return block->loop && block->loop->header == block;
}

uint32_t ir_pred_index(const IrBlock *block, const IrBlock *pred);
/* Turns a branch into a jump to the successor that is kept. */
void ir_keep_successor(IrBlock *block, uint32_t kept);
/* Moves `first` and what follows it into a new block, to which the old one jumps. */
IrBlock *ir_split_block(IrFunc *fn, IrInst *first);
/* Sends the given predecessors of `block` through one new block. */
IrBlock *ir_funnel_preds(IrFunc *fn, IrBlock *block, IrBlock *const *preds, uint32_t count);
/* Appends the only successor of `block`, which has no other predecessor and no phi. */
void ir_merge_successor(IrBlock *block);
