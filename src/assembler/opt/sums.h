/* Running sums of products, as a thread keeps for its patch of a matrix product. */
#pragma once

#include "assembler/ir/ir.h"

/* With fewer than this, they are not taken for such a patch. */
enum { FEWEST_TILED_SUMS = 12 };

static inline bool opt_is_dot_product(const IrInst *inst)
{
    return inst->op == IR_SDOT || inst->op == IR_UDOT || inst->op == IR_SUDOT;
}

/* The sum that this instruction adds a product to; or NULL. */
static inline IrInst *opt_running_sum(const IrInst *inst)
{
    if (inst->op == IR_FMA)
        return inst->args[2];
    return inst->op == IR_ADD && opt_is_dot_product(inst->args[1]) ? inst->args[0] : NULL;
}
