/* The control-flow graph: its analysis, and edits that keep phis right. */
#pragma once

#include "assembler/ir/ir.h"

/* Makes ANALYSIS_CFG valid: drops unreachable blocks, finds dominators and natural loops, and
 * puts blocks and their predecessors in an order that follows from the edges alone.
 * Guarantees: every edge goes to a higher id unless it closes a cycle; each loop, and each
 *             subtree by IrBlock.parent, is one range of ids. */
void ir_require_cfg(IrFunc *fn);

/* Whether every thread that ends does so in one block, which holds nothing else. */
bool ir_has_one_end(const IrFunc *fn);
/* Whether the function has one end, and each loop has a preheader and one latch that both lead
 * only to its header. Needs ANALYSIS_CFG. */
bool ir_cfg_is_normal(const IrFunc *fn);

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b)
{
    return a->dom_enter <= b->dom_enter && b->dom_leave <= a->dom_leave;
}

/* Whether an edge closes a cycle that has another entry. */
static inline bool ir_is_irreducible_edge(const IrBlock *from, const IrBlock *to)
{
    return from->id >= to->id && !ir_dominates(to, from);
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

/* These edits invalidate every analysis. */

/* Turns a branch into a jump to the successor that is kept. */
void ir_keep_successor(IrFunc *fn, IrBlock *block, uint32_t kept);
/* Moves `first` and what follows it into a new block, to which the old one jumps. */
IrBlock *ir_split_block(IrFunc *fn, IrInst *first);
/* Sends the given predecessors of `block` through one new block. */
IrBlock *ir_funnel_preds(IrFunc *fn, IrBlock *block, IrBlock *const *preds, uint32_t count);
/* Appends the only successor of `block`, which has no other predecessor and no phi. */
void ir_merge_successor(IrFunc *fn, IrBlock *block);
