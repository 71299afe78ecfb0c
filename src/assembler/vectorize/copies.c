/* A kernel that never asks where it is along y or z makes each row of a block a copy of the first.
 * A GPU runs the copies side by side, so that they store the same values even where they race, as
 * in `x[i] += y`. One row then stands for all. */
#include "assembler/vectorize/steps.h"

static bool tells_copies_apart(const IrInst *inst)
{
    if (inst->op == IR_SPECIAL)
        return inst->imm == IR_THREAD;
    if (inst->op == IR_BARRIER)
        return !ir_is_const(inst->args[1], 0);
    return inst->op == IR_ATOMIC || inst->op == IR_ARRIVE ||
           (ir_op_info[inst->op].effects & FX_WARP) ||
           (ir_is_access(inst) && inst->access.order != IR_PLAIN);
}

bool vect_find_ignored_axes(VectKernel *kernel)
{
    if (kernel->options.is_observed || kernel->fn->required_block.x)
        return false;
    bool ignores_y = true, ignores_z = true;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (tells_copies_apart(inst))
                return false;
            if (inst->op == IR_SPECIAL) {
                ignores_y &= inst->imm != IR_TID_Y && inst->imm != IR_NTID_Y;
                ignores_z &= inst->imm != IR_TID_Z && inst->imm != IR_NTID_Z;
            }
        }
    }
    bool changed = ignores_y != kernel->ignores_y || ignores_z != kernel->ignores_z;
    kernel->ignores_y = ignores_y;
    kernel->ignores_z = ignores_z;
    return ir_pass_done(kernel->fn, changed, ANALYSIS_ALL);
}
