/* If-conversion, as in Allen et al., "Conversion of Control Dependence to Data Dependence". */
#include "assembler/vector_opt/passes.h"

enum { MOST_SPECULATED_INSTRUCTIONS = 10 };

static bool is_cheap_and_harmless(const VirInst *inst)
{
    if (inst->op == VIR_GET || inst->op == VIR_SET || inst->op == VIR_SEND)
        return true;
    return vir_is_pure(inst) && inst->op != IR_FDIV && inst->op != IR_FSQRT;
}

static bool is_worth_speculating(const VirInst *inst)
{
    if (inst->op != VIR_ENTER || !inst->blocks[0]->may_run_empty || inst->bodies[1].first)
        return false;
    VIR_FOR_EACH (inner, &inst->bodies[0])
        if (!is_cheap_and_harmless(inner))
            return false;
    return inst->type == IR_I1 &&
           vir_size(&inst->bodies[0], MOST_SPECULATED_INSTRUCTIONS) <= MOST_SPECULATED_INSTRUCTIONS;
}

bool vopt_speculate_blocks(VirKernel *kernel)
{
    VirInsts entries = vir_find_all(kernel, is_worth_speculating);
    VEC_FOR_EACH (each, &entries) {
        VirInst *entry = *each;
        VirBlock *block = entry->blocks[0];
        vir_move_all(&entry->bodies[0], entry->body, entry->next);
        vir_reset_inst(kernel, entry, VIR_ARRIVED, 0);
        entry->blocks[0] = block;
        block->is_speculated = true;
    }
    return entries.count != 0;
}
