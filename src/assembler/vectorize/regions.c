#include <stdlib.h>

#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

static IrBlock *cut_after(IrFunc *fn, IrInst *inst, CubinWait wait)
{
    IrBlock *rest = ir_split_block(fn, inst->next);
    rest->starts_region = true;
    rest->wait = wait;
    return rest;
}

/* Lanes publish their operand and wait; once all are there, each reads what the others left.
 * That reading is a region to itself and runs first, before any lane can publish again. */
static void exchange_through_frame(IrFunc *fn, IrInst *inst)
{
    IrBuilder b = ir_before(fn, inst);
    ir_emit(&b, IR_PUBLISH, IR_VOID, 0, 1, inst->args);
    IrInst *wait = ir_emit(&b, IR_WARP_SYNC, IR_VOID, 0, 1, &inst->args[inst->arg_count - 1]);
    inst->args[0] = ir_leaf(&b, IR_PUBLISHED, inst->args[0]->type, 0);
    cut_after(fn, inst, CUBIN_WAIT_NONE);
    cut_after(fn, wait, CUBIN_WAIT_WARP);
}

/* Backwards, so that each instruction moves to a new block only once. */
static void cut_at_waits(const VectKernel *kernel, IrBlock *block, const bool *needless)
{
    for (IrInst *inst = block->last, *previous = NULL; inst; inst = previous) {
        previous = inst->prev;
        if (inst->op == IR_BARRIER || inst->op == IR_ARRIVE)
            cut_after(kernel->fn, inst,
                      inst->op == IR_BARRIER ? CUBIN_WAIT_BARRIER : CUBIN_WAIT_ARRIVE);
        else if (!kernel->is_independent || (needless && needless[inst->id]))
            continue;
        else if (inst->op == IR_WARP_SYNC)
            cut_after(kernel->fn, inst, CUBIN_WAIT_WARP);
        else if (ir_op_info[inst->op].effects & FX_SYNC)
            exchange_through_frame(kernel->fn, inst);
    }
}

/* ---- Cuts that only keep LLVM's functions short: its time grows faster than their size ---- */

enum { LONGEST_WHOLE_KERNEL = 1500, LONGEST_REGION = 400, MOST_REGIONS_IN_A_FUNCTION = 32 };

/* Entry i is the number of instructions in the blocks before block i. */
static uint32_t *count_instructions(const VectKernel *kernel)
{
    uint32_t *before = ARENA_ARRAY(kernel->arena, uint32_t, kernel->fn->blocks.count + 1);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        before[block->id + 1] = before[block->id];
        IR_FOR_EACH_INST (inst, block)
            before[block->id + 1] += inst->arg_count != 0;
    }
    return before;
}

/* `length` counts the instructions between the end of the block and the next cut. */
static uint32_t cut_for_length(IrFunc *fn, IrBlock *block, uint32_t length, bool may_cut)
{
    IrInst *awaited = NULL; /* its RESULTs, further down, must stay in its block */
    for (IrInst *inst = block->last->prev, *previous = NULL; inst; inst = previous) {
        previous = inst->prev;
        bool suits_cut = !awaited && ir_is_pure(inst) && inst->op != IR_CONST;
        if (may_cut && length >= LONGEST_REGION && suits_cut) {
            cut_after(fn, inst, CUBIN_WAIT_NONE);
            length = 0;
        }
        if (inst->op == IR_RESULT)
            awaited = inst->args[0];
        else if (inst == awaited)
            awaited = NULL;
        length += inst->arg_count != 0;
    }
    return block->starts_region ? 0 : length;
}

/* A short loop stays whole. Returns whether the kernel is long. */
static bool cut_long_stretches(const VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    const uint32_t *before = count_instructions(kernel);
    if (before[fn->blocks.count] <= LONGEST_WHOLE_KERNEL)
        return false;
    for (uint32_t id = fn->blocks.count, length = 0; id-- > 0;) {
        const IrLoop *loop = fn->blocks.items[id]->loop;
        bool may_cut =
            !loop || before[loop->last + 1] - before[loop->header->id] > LONGEST_WHOLE_KERNEL;
        length = cut_for_length(fn, fn->blocks.items[id], length, may_cut);
    }
    return true;
}

/* ---- Cuts that follow from the others ---- */

/* A loop with a cut in it is the scheduler's: it is entered, and left, between regions. */
static void cut_around_cycles(IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (pred, &block->preds)
            block->starts_region |= ir_is_irreducible_edge(*pred, block);
    IR_FOR_EACH_BLOCK (block, fn)
        for (IrLoop *loop = block->loop; loop && block->starts_region; loop = loop->parent)
            loop->header->starts_region = true;
    IR_FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (pred, &block->preds)
            for (IrLoop *loop = (*pred)->loop; loop && !ir_loop_contains(loop, block);
                 loop = loop->parent)
                block->starts_region |= loop->header->starts_region;
}

static void cut_at_joins(const VectKernel *kernel)
{
    IrBlock **regions = ARENA_ARRAY(kernel->arena, IrBlock *, kernel->fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IrBlock *region = block->dominator ? regions[block->dominator->id] : NULL;
        block->starts_region |= !region || vect_is_end(block);
        VEC_FOR_EACH (pred, &block->preds)
            block->starts_region |= (*pred)->id < block->id && regions[(*pred)->id] != region;
        regions[block->id] = block->starts_region ? block : region;
    }
}

static uint64_t priority(const IrBlock *block)
{
    return block->first->op == IR_PUBLISHED ? block->id
                                            : ((uint64_t)block->rank + 1) << 31 | block->id;
}

static int compare_priority(const void *a, const void *b)
{
    uint64_t x = priority(*(IrBlock *const *)a), y = priority(*(IrBlock *const *)b);
    return (x > y) - (x < y);
}

void vect_list_regions(VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        if (block->starts_region && !vect_is_end(block))
            VEC_PUSH(kernel->arena, &kernel->regions, block);
    if (kernel->is_independent && kernel->regions.count)
        qsort((void *)kernel->regions.items, kernel->regions.count, sizeof(IrBlock *),
              compare_priority);
}

/* Makes the cuts again, sees whether any is new, and takes those back. */
const IrBlock *vect_find_missing_cut(const VectKernel *kernel)
{
    bool *was_cut = ARENA_ARRAY(kernel->arena, bool, kernel->fn->blocks.count);
    const IrBlock *missing = NULL;
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        was_cut[block->id] = block->starts_region;
    cut_around_cycles(kernel->fn);
    cut_at_joins(kernel);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        if (!missing && block->starts_region != was_cut[block->id])
            missing = block;
        block->starts_region = was_cut[block->id];
    }
    return missing;
}

bool vect_cut_regions(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    vect_require(kernel, ANALYSIS_CFG);
    bool only_polls = kernel->polls && kernel->waits_converge && !kernel->options.is_observed;
    const bool *needless_waits = only_polls ? vect_find_needless_waits(kernel) : NULL;
    for (uint32_t id = 0, count = fn->blocks.count; id < count; id++)
        cut_at_waits(kernel, fn->blocks.items[id], needless_waits);
    vect_require(kernel, ANALYSIS_CFG);
    bool is_long = cut_long_stretches(kernel);
    vect_require(kernel, ANALYSIS_CFG);
    cut_around_cycles(fn);
    cut_at_joins(kernel);
    vect_list_regions(kernel);
    kernel->has_region_functions =
        kernel->is_independent || is_long || kernel->regions.count > MOST_REGIONS_IN_A_FUNCTION;
    kernel->stage = STAGE_REGIONS;
    return ir_pass_done(fn, true, ANALYSIS_CFG);
}
