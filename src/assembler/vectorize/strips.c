/* Strip mining: a loop that must give way now and then stays whole in between. */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/progress.h"

enum { PREHEADER, LATCH };

static IrInst *new_phi(IrFunc *fn, IrBlock *block, IrInst *first, IrInst *next)
{
    IrInst *phi = ir_new_inst(fn, IR_PHI, first->type, 2);
    phi->site = block->first->site;
    phi->args[PREHEADER] = first;
    phi->args[LATCH] = next;
    ir_insert(block, block->first, phi);
    return phi;
}

IrInst *vect_count_trips(IrBuilder *b, IrBlock *header)
{
    IrBuilder before = ir_before(b->fn, header->preds.items[PREHEADER]->last);
    IrInst *trips = new_phi(b->fn, header, ir_const(&before, IR_I32, 0), NULL);
    return trips->args[LATCH] = ir_binary_imm(b, IR_ADD, trips, 1);
}

IrBlock *vect_strip_mine(IrFunc *fn, IrBlock *header, uint32_t trips)
{
    IrBlock *preheader = header->preds.items[PREHEADER], *latch = header->preds.items[LATCH];
    IrBuilder b = {fn, latch, NULL, latch->last->site}, outer_latch = b;
    IrBlock *outer = ir_split_block(fn, preheader->last), *again = ir_split_block(fn, latch->last);
    outer->rank = header->rank;
    outer_latch.block = ir_new_block(fn);
    outer_latch.block->rank = latch->rank;
    ir_jump(&outer_latch, outer);
    IR_FOR_EACH_PHI (phi, header)
        phi->args[PREHEADER] = new_phi(fn, outer, phi->args[PREHEADER], phi->args[LATCH]);
    ir_remove(latch->last);
    latch->succ_count = again->preds.count = 0;
    IrInst *is_within = ir_binary_imm(&b, IR_ULT, vect_count_trips(&b, header), trips);
    ir_branch(&b, is_within, again, outer_latch.block);
    return outer_latch.block;
}
