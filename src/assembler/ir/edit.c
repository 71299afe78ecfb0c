/* Edits to the control-flow graph. */
#include <assert.h>

#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"

uint32_t ir_pred_index(const IrBlock *block, const IrBlock *pred)
{
    uint32_t index = 0;
    while (block->preds.items[index] != pred)
        index++;
    assert(index < block->preds.count);
    return index;
}

static void remove_pred(IrBlock *block, uint32_t index)
{
    block->preds.items[index] = VEC_LAST(&block->preds);
    block->preds.count--;
    IR_FOR_EACH_PHI (phi, block)
        phi->args[index] = phi->args[--phi->arg_count];
}

void ir_keep_successor(IrFunc *fn, IrBlock *block, uint32_t kept)
{
    ir_invalidate(fn, ANALYSIS_CFG);
    IrBlock *dropped = block->succs[1 - kept];
    remove_pred(dropped, ir_pred_index(dropped, block));
    block->succs[0] = block->succs[kept];
    block->succ_count = 1;
    block->last->op = IR_JUMP;
    block->last->arg_count = 0;
}

static void move_tail(IrBlock *from, IrInst *first, IrBlock *to)
{
    for (IrInst *inst = first, *next = NULL; inst; inst = next) {
        next = inst->next;
        ir_remove(inst);
        ir_insert(to, NULL, inst);
    }
    to->succ_count = from->succ_count;
    for (uint32_t i = 0; i < from->succ_count; i++) {
        IrBlock *succ = to->succs[i] = from->succs[i];
        succ->preds.items[ir_pred_index(succ, from)] = to;
    }
    from->succ_count = 0;
}

IrBlock *ir_split_block(IrFunc *fn, IrInst *first)
{
    IrBlock *head = first->block, *tail = ir_new_block(fn);
    tail->rank = head->rank;
    move_tail(head, first, tail);
    /* A constant may have come from anywhere, so its site says nothing. */
    while (first->op == IR_CONST)
        first = first->next;
    ir_jump(&(IrBuilder){fn, head, NULL, first->site}, tail);
    return tail;
}

void ir_merge_successor(IrFunc *fn, IrBlock *block)
{
    ir_invalidate(fn, ANALYSIS_CFG);
    IrBlock *succ = block->succs[0];
    ir_remove(block->last);
    succ->preds.count = 0;
    move_tail(succ, succ->first, block);
}

IrBlock *ir_funnel_preds(IrFunc *fn, IrBlock *block, IrBlock *const *preds, uint32_t count)
{
    IrBlock *funnel = ir_new_block(fn);
    IR_FOR_EACH_PHI (phi, block) {
        IrInst *merged = ir_new_inst(fn, IR_PHI, phi->type, count);
        merged->site = phi->site;
        ir_insert(funnel, NULL, merged);
    }
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *pred = preds[i];
        uint32_t index = ir_pred_index(block, pred);
        IrInst *merged = funnel->first;
        IR_FOR_EACH_PHI (phi, block) {
            merged->args[i] = phi->args[index];
            merged = merged->next;
        }
        remove_pred(block, index);
        pred->succs[pred->succs[0] == block ? 0 : 1] = funnel;
        VEC_PUSH(fn->module->arena, &funnel->preds, pred);
        funnel->rank = max_u32(funnel->rank, pred->rank);
    }
    IrInst *merged = funnel->first;
    IR_FOR_EACH_PHI (phi, block) {
        IrInst *next = merged->next;
        phi->args[phi->arg_count++] = count == 1 ? merged->args[0] : merged;
        if (count == 1)
            ir_remove(merged);
        merged = next;
    }
    ir_jump(&(IrBuilder){fn, funnel, NULL, preds[0]->last->site}, block);
    return funnel;
}
