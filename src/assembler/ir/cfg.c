/* Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "assembler/ir/cfg.h"

#include <stdlib.h>

#define UNREACHED UINT32_MAX

static void visit_postorder(IrBlock *block, IrBlock **order, uint32_t *count)
{
    block->id = 0;
    /* The last successor first, so that reverse postorder follows the source where it can. */
    for (uint32_t i = block->succ_count; i-- > 0;)
        if (block->succs[i]->id == UNREACHED)
            visit_postorder(block->succs[i], order, count);
    order[(*count)++] = block;
}

static void drop_unreached_preds(IrBlock *block)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block->preds.items[i]->id == UNREACHED)
            continue;
        block->preds.items[kept] = block->preds.items[i];
        IR_FOR_EACH_PHI (phi, block)
            phi->args[kept] = phi->args[i];
        kept++;
    }
    block->preds.count = kept;
    IR_FOR_EACH_PHI (phi, block)
        phi->arg_count = kept;
}

static void sort_in_reverse_postorder(Arena *scratch, IrFunc *fn)
{
    IrBlock **order = ARENA_ARRAY(scratch, IrBlock *, fn->blocks.count);
    uint32_t count = 0;
    IR_FOR_EACH_BLOCK (block, fn)
        block->id = UNREACHED;
    visit_postorder(fn->blocks.items[0], order, &count);
    fn->blocks.count = count;
    for (uint32_t id = 0; id < count; id++) {
        IrBlock *block = fn->blocks.items[id] = order[count - 1 - id];
        block->id = id;
        block->dominator = block->parent = NULL;
        block->loop = NULL;
    }
    IR_FOR_EACH_BLOCK (block, fn)
        drop_unreached_preds(block);
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static void find_dominators(IrFunc *fn)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IrBlock *best = NULL;
            VEC_FOR_EACH (pred, &block->preds)
                if ((*pred)->dominator || (*pred)->id == 0)
                    best = best ? common_dominator(best, *pred) : *pred;
            changed |= best != block->dominator;
            block->dominator = best;
        }
    }
}

/* Gives each block an interval that holds those of the blocks it dominates. */
static void number_dominator_tree(Arena *scratch, IrFunc *fn)
{
    uint32_t *size = ARENA_ARRAY(scratch, uint32_t, fn->blocks.count);
    uint32_t *next = ARENA_ARRAY(scratch, uint32_t, fn->blocks.count);
    for (uint32_t id = fn->blocks.count; id-- > 0;) {
        size[id]++;
        if (id)
            size[fn->blocks.items[id]->dominator->id] += size[id];
    }
    IR_FOR_EACH_BLOCK (block, fn) {
        block->dom_enter = block->dominator ? next[block->dominator->id] : 0;
        block->dom_leave = block->dom_enter + size[block->id];
        next[block->id] = block->dom_enter + 1;
        if (block->dominator)
            next[block->dominator->id] = block->dom_leave;
    }
}

static IrLoop *outermost(IrLoop *loop)
{
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

/* Walks back from the latches in `work`. Inner loops are already complete. */
static void collect_loop(Arena *scratch, IrLoop *loop, IrBlocks *work)
{
    loop->header->loop = loop;
    while (work->count) {
        IrBlock *block = VEC_POP(work);
        if (block->loop) {
            IrLoop *inner = outermost(block->loop);
            if (inner == loop)
                continue;
            inner->parent = loop;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        VEC_FOR_EACH (pred, &block->preds)
            VEC_PUSH(scratch, work, *pred);
    }
}

static void find_loops(Arena *scratch, IrFunc *fn)
{
    IrBlocks work = {0};
    for (uint32_t id = fn->blocks.count; id-- > 0;) {
        IrBlock *header = fn->blocks.items[id];
        VEC_FOR_EACH (pred, &header->preds)
            if (ir_dominates(header, *pred))
                VEC_PUSH(scratch, &work, *pred);
        if (!work.count)
            continue;
        IrLoop *loop = ARENA_NEW(fn->module->arena, IrLoop);
        loop->header = header;
        collect_loop(scratch, loop, &work);
    }
    IR_FOR_EACH_BLOCK (block, fn)
        if (ir_is_header(block))
            block->loop->depth = block->loop->parent ? block->loop->parent->depth + 1 : 1;
}

static bool is_within(const IrLoop *loop, const IrLoop *outer)
{
    while (loop && loop->depth > outer->depth)
        loop = loop->parent;
    return loop == outer;
}

typedef struct Children {
    IrBlocks inside, after_loop;
} Children;

static void place(IrFunc *fn, const Children *children, IrBlock *block)
{
    const Children *own = &children[block->id];
    block->id = fn->blocks.count;
    fn->blocks.items[fn->blocks.count++] = block;
    if (ir_is_header(block)) {
        block->loop->id = fn->loops.count;
        VEC_PUSH(fn->module->arena, &fn->loops, block->loop);
    }
    VEC_FOR_EACH (child, &own->inside)
        place(fn, children, *child);
    if (ir_is_header(block))
        block->loop->last = fn->blocks.count - 1;
    VEC_FOR_EACH (child, &own->after_loop)
        place(fn, children, *child);
    block->subtree_end = fn->blocks.count;
}

static void sort_by_nesting(Arena *scratch, IrFunc *fn)
{
    Children *children = ARENA_ARRAY(scratch, Children, fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, fn) {
        if (!block->dominator)
            continue;
        IrLoop *left = NULL;
        for (IrLoop *loop = block->dominator->loop; loop && !is_within(block->loop, loop);
             loop = loop->parent)
            left = loop;
        block->parent = left ? left->header : block->dominator;
        Children *siblings = &children[block->parent->id];
        IrBlocks *list = left ? &siblings->after_loop : &siblings->inside;
        VEC_PUSH(scratch, list, block);
    }
    fn->blocks.count = fn->loops.count = 0;
    place(fn, children, fn->blocks.items[0]);
}

typedef struct Edge {
    IrBlock *pred;
    uint32_t old_index;
} Edge;

static int compare_edges(const void *a, const void *b)
{
    uint32_t x = ((const Edge *)a)->pred->id, y = ((const Edge *)b)->pred->id;
    return (x > y) - (x < y);
}

static bool preds_are_sorted(const IrBlock *block)
{
    for (uint32_t i = 1; i < block->preds.count; i++)
        if (block->preds.items[i - 1]->id > block->preds.items[i]->id)
            return false;
    return true;
}

static void sort_preds(Arena *scratch, IrBlock *block)
{
    uint32_t count = block->preds.count;
    Edge *edges = ARENA_ARRAY(scratch, Edge, count);
    IrInst **args = ARENA_ARRAY(scratch, IrInst *, count);
    for (uint32_t i = 0; i < count; i++)
        edges[i] = (Edge){block->preds.items[i], i};
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++)
        block->preds.items[i] = edges[i].pred;
    IR_FOR_EACH_PHI (phi, block) {
        for (uint32_t i = 0; i < count; i++)
            args[i] = phi->args[edges[i].old_index];
        for (uint32_t i = 0; i < count; i++)
            phi->args[i] = args[i];
    }
}

static bool has_irreducible_cycle(const IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (pred, &block->preds)
            if (ir_is_irreducible_edge(*pred, block))
                return true;
    return false;
}

void ir_require_cfg(IrFunc *fn)
{
    if ((fn->valid_analyses & ANALYSIS_CFG) || !fn->blocks.count)
        return;
    Arena scratch = {0};
    sort_in_reverse_postorder(&scratch, fn);
    find_dominators(fn);
    number_dominator_tree(&scratch, fn);
    find_loops(&scratch, fn);
    sort_by_nesting(&scratch, fn);
    IR_FOR_EACH_BLOCK (block, fn)
        if (!preds_are_sorted(block))
            sort_preds(&scratch, block);
    fn->is_irreducible = fn->has_subroutines || has_irreducible_cycle(fn);
    fn->valid_analyses = ANALYSIS_CFG;
    arena_free(&scratch);
}

static bool loop_is_normal(const IrLoop *loop)
{
    const IrBlocks *preds = &loop->header->preds;
    return preds->count == 2 && preds->items[0]->succ_count == 1 &&
           preds->items[1]->succ_count == 1;
}

bool ir_cfg_is_normal(const IrFunc *fn)
{
    VEC_FOR_EACH (loop, &fn->loops)
        if (!loop_is_normal(*loop))
            return false;
    return ir_has_one_end(fn);
}

bool ir_has_one_end(const IrFunc *fn)
{
    uint32_t ends = 0;
    IR_FOR_EACH_BLOCK (block, fn) {
        if (block->last->op != IR_EXIT)
            continue;
        if (block->first != block->last || block->id == 0)
            return false;
        ends++;
    }
    return ends <= 1;
}
