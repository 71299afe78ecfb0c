/* An address that is made from a 32-bit index takes twice the room in a frame, and a gather must
 * narrow it again. This is the rematerialisation of Briggs, Cooper and Torczon. */
#include "assembler/ir/builder.h"
#include "assembler/vectorize/steps.h"

enum { LONGEST_CHAIN = 3 };

/* The operand that a value follows from, while its other operand costs no slot; or -1. */
static int varying_operand(const VectKernel *kernel, const IrInst *value)
{
    for (int side = 0; side < 2 && (value->op == IR_ADD || value->op == IR_SHL); side++)
        if (kernel->values[value->args[!side]->id].recompute_cost)
            return side;
    return -1;
}

static bool is_widened_index(const VectKernel *kernel, const IrInst *value, unsigned depth)
{
    if (value->id >= kernel->value_count || value->type != IR_I64 || !depth)
        return false;
    if (value->op == IR_ZEXT || value->op == IR_SEXT)
        return true;
    int side = varying_operand(kernel, value);
    return side >= 0 && is_widened_index(kernel, value->args[side], depth - 1);
}

static IrInst *widen_again(const VectKernel *kernel, IrInst *value, IrInst *user)
{
    IrInst *copy = ir_clone_inst(kernel->fn, value);
    int side = varying_operand(kernel, value);
    if (side >= 0)
        copy->args[side] = widen_again(kernel, value->args[side], user);
    ir_insert(user->block, user, copy);
    return copy;
}

static bool is_spilled_wide(const VectKernel *kernel, const IrInst *value, const IrBlock *at)
{
    return is_widened_index(kernel, value, LONGEST_CHAIN) &&
           kernel->blocks[value->block->id].region != kernel->blocks[at->id].region &&
           shape_is_varying(kernel->values[value->id].shape) &&
           !kernel->values[value->id].recompute_cost;
}

bool vect_narrow_spills(VectKernel *kernel)
{
    if (kernel->is_independent)
        return false;
    vect_require(kernel, ANALYSIS_SHAPES);
    IrInst **copies = ARENA_ARRAY(kernel->arena, IrInst *, kernel->value_count);
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++) {
                IrInst *value = inst->args[i];
                if (!is_spilled_wide(kernel, value, block))
                    continue;
                if (!copies[value->id] || copies[value->id]->block != block)
                    copies[value->id] = widen_again(kernel, value, inst);
                inst->args[i] = copies[value->id];
                changed = true;
            }
        }
    }
    return ir_pass_done(kernel->fn, changed, ANALYSIS_CFG);
}
