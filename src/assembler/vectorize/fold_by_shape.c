#include "assembler/ir/builder.h"
#include "assembler/vectorize/steps.h"
#include "kernel_rt/routines/routines.h"

/* With the block's shape known, signs and ranges follow that the compiler could not assume. */
static IrInst *fold_by_width(const VectKernel *kernel, IrBuilder *b, IrInst *inst)
{
    if (inst->arg_count != 2 || inst->args[1]->op != IR_CONST || !ir_is_pure(inst))
        return NULL;
    unsigned width = kernel->values[inst->args[0]->id].shape.width;
    uint64_t c = inst->args[1]->imm, largest = low_bits(width);
    if (width >= ir_type_bits(inst->args[0]->type))
        return NULL;
    switch (inst->op) {
    case IR_ASHR:
    case IR_LSHR: return c >= width ? ir_const(b, inst->type, 0) : NULL;
    case IR_AND: return (c & largest) == largest ? inst->args[0] : NULL;
    case IR_SDIV:
    case IR_SREM:
        if (sign_extend(c, ir_type_bits(inst->type)) <= 0)
            return NULL;
        return ir_binary(b, inst->op == IR_SDIV ? IR_UDIV : IR_UREM, inst->args[0], inst->args[1]);
    case IR_ULT: return largest < c ? ir_const(b, IR_I1, 1) : NULL;
    default: return NULL;
    }
}

/* As in the address of a word on a thread's stack. */
static IrInst *fold_by_alignment(const VectKernel *kernel, IrBuilder *b, IrInst *inst)
{
    if (inst->op != IR_AND || inst->args[1]->op != IR_CONST)
        return NULL;
    uint64_t zeros = low_bits(shape_alignment(kernel->values[inst->args[0]->id].shape));
    uint64_t kept = inst->args[1]->imm, all = low_bits(ir_type_bits(inst->type));
    if (!(kept & ~zeros))
        return ir_const(b, inst->type, 0);
    return ((kept | zeros) & all) == all ? inst->args[0] : NULL;
}

/* LLVM spells t / 16 * 4 as t >> 2 & 60, which hides that 16 neighbours have one value. */
static IrInst *unmask_quotient(const VectKernel *kernel, IrBuilder *b, const IrInst *inst)
{
    const IrInst *shift = inst->op == IR_AND ? inst->args[0] : inst;
    if (shift == inst || shift->op != IR_LSHR || shift->args[1]->op != IR_CONST ||
        inst->args[1]->op != IR_CONST || !kernel->values[shift->args[0]->id].shape.stride)
        return NULL;
    uint64_t mask = inst->args[1]->imm, zeros = trailing_zeros(mask);
    if (!zeros || !mask || shift->args[1]->imm >= ir_type_bits(inst->type))
        return NULL;
    IrInst *quotient = ir_binary_imm(b, IR_LSHR, shift->args[0], shift->args[1]->imm + zeros);
    return ir_binary_imm(b, IR_SHL, ir_binary_imm(b, IR_AND, quotient, mask >> zeros), zeros);
}

/* In a block of 20 x 20, threadIdx.y * 20 + threadIdx.x is the thread's number again. */
static IrInst *fold_by_threads(const VectKernel *kernel, IrBuilder *b, const IrInst *inst)
{
    const ValueFacts *facts = &kernel->values[inst->id];
    if (inst->type < IR_I32 || !facts->is_fixed || !facts->recompute_cost ||
        facts->shape.segment == kernel->geometry.lanes)
        return NULL;
    const uint64_t *values = vect_thread_values(kernel, inst);
    uint64_t step = values[1] - values[0], bits = low_bits(ir_type_bits(inst->type));
    for (uint32_t thread = 0; thread < vect_block_threads(kernel); thread++)
        if ((values[0] + thread * step - values[thread]) & bits)
            return NULL;
    IrInst *thread = ir_resize(b, ir_special(b, IR_THREAD), inst->type, false);
    return ir_binary_imm(b, IR_ADD, ir_binary_imm(b, IR_MUL, thread, step), values[0]);
}

static bool checks_aligned_rows(const VectKernel *kernel, const IrInst *inst)
{
    if (inst->op != IR_SERVICE || inst->service != CUBIN_SERVICE_ALIGNED_ROWS)
        return false;
    unsigned needed = trailing_zeros((RowRule){inst->imm}.shared_alignment);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (shape_alignment(kernel->values[inst->args[i]->id].shape) < needed)
            return false;
    return true;
}

bool vect_fold_by_shape(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    bool changed = false;
    vect_require(kernel, ANALYSIS_SHAPES);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (checks_aligned_rows(kernel, inst)) {
                ir_remove(inst);
                changed = true;
                continue;
            }
            IrBuilder b = ir_before(fn, inst);
            IrInst *simpler = fold_by_width(kernel, &b, inst);
            if (!simpler)
                simpler = fold_by_alignment(kernel, &b, inst);
            if (!simpler)
                simpler = fold_by_threads(kernel, &b, inst);
            if (!simpler)
                simpler = unmask_quotient(kernel, &b, inst);
            if (simpler)
                ir_replace(inst, simpler);
            changed |= simpler != NULL;
        }
    }
    ir_apply_replacements(fn);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}
