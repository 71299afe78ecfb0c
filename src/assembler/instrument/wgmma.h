/* What the passes that follow a wgmma's registers have in common. */
#pragma once

#include "assembler/ir/ir.h"

static inline bool is_wgmma(const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_MULTIPLY_SHARED;
}

/* Pairs of halves may be taken apart and put together between one wgmma and the next. */
static inline bool only_moves(const IrInst *inst)
{
    switch (inst->op) {
    case IR_PHI:
    case IR_RESULT:
    case IR_TRUNC:
    case IR_ZEXT: return true;
    case IR_SHL:
    case IR_LSHR: return inst->args[1]->op == IR_CONST && inst->args[1]->imm % 8 == 0;
    case IR_OR: return inst->args[1]->op != IR_CONST;
    default: return false;
    }
}
