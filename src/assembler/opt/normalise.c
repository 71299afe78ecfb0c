#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"

static void merge_exits(IrFunc *fn)
{
    IrBuilder end = {fn, ir_new_block(fn), NULL, 0};
    end.block->rank = UINT32_MAX;
    IR_FOR_EACH_BLOCK (block, fn) {
        if (!block->last || block->last->op != IR_EXIT)
            continue;
        IrBuilder b = {fn, block, NULL, block->last->site};
        ir_remove(block->last);
        ir_jump(&b, end.block);
    }
    ir_leaf(&end, IR_EXIT, IR_VOID, 0);
}

static void funnel_if_needed(IrFunc *fn, IrBlock *header, const IrBlocks *preds)
{
    assert(preds->count > 0);
    if (preds->count > 1 || preds->items[0]->succ_count > 1)
        ir_funnel_preds(fn, header, preds->items, preds->count);
}

bool opt_normalise_cfg(IrFunc *fn)
{
    Arena scratch = {0};
    ir_require_cfg(fn);
    uint32_t count = fn->blocks.count;
    VEC_FOR_EACH (loop, &fn->loops) {
        IrBlock *header = (*loop)->header;
        IrBlocks entering = {0}, repeating = {0};
        VEC_FOR_EACH (pred, &header->preds) {
            IrBlocks *list = ir_loop_contains(*loop, *pred) ? &repeating : &entering;
            VEC_PUSH(&scratch, list, *pred);
        }
        funnel_if_needed(fn, header, &entering);
        funnel_if_needed(fn, header, &repeating);
    }
    if (!ir_has_one_end(fn))
        merge_exits(fn);
    arena_free(&scratch);
    return ir_pass_done(fn, fn->blocks.count > count, ANALYSIS_NONE);
}
