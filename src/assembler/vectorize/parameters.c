/* Pointers from the host are nearly always aligned for what is read through them. Specialised code
 * takes that for granted, and is not used for a launch that breaks it, so that few accesses need a
 * check of their own.
 *
 * This cannot ask the analysis of addresses for an access's base. That analysis is built on shapes,
 * whose known bits come from here. It also names one base or none, and this needs every parameter
 * that an address may come from. */
#include "assembler/vectorize/steps.h"

typedef struct Search {
    uint8_t *least; /* by IrInst.id: the smallest access whose address may be built on it */
    IrInsts work;
} Search;

static void note(Arena *scratch, Search *search, IrInst *value, unsigned bytes)
{
    if (value->type != IR_I64 || (search->least[value->id] && search->least[value->id] <= bytes))
        return;
    search->least[value->id] = (uint8_t)bytes;
    VEC_PUSH(scratch, &search->work, value);
}

static bool assume_aligned(VectKernel *kernel, uint64_t offset, unsigned bytes)
{
    uint8_t known = kernel->zero_bits ? kernel->zero_bits[offset] : 0;
    if (known == bytes - 1)
        return false;
    if (!kernel->zero_bits)
        kernel->zero_bits = ARENA_ARRAY(kernel->arena, uint8_t, kernel->fn->param_bytes);
    kernel->zero_bits[offset] = (uint8_t)(bytes - 1);
    return true;
}

bool vect_assume_aligned_parameters(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    Arena scratch = {0};
    Search search = {ARENA_ARRAY(&scratch, uint8_t, fn->inst_count), {0}};
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (ir_is_access(inst) && inst->access.space <= IR_SPACE_GLOBAL)
                note(&scratch, &search, inst->args[0], ir_access_bytes(inst->access));
    while (search.work.count) {
        const IrInst *value = VEC_POP(&search.work);
        unsigned bytes = search.least[value->id];
        bool passes_on = value->op == IR_ADD || value->op == IR_PHI || value->op == IR_SELECT;
        for (uint32_t i = 0; passes_on && i < value->arg_count; i++)
            note(&scratch, &search, value->args[i], bytes);
        if (vect_parameter_offset(kernel, value) < fn->param_bytes)
            changed |= assume_aligned(kernel, vect_parameter_offset(kernel, value), bytes);
    }
    arena_free(&scratch);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}

uint64_t vect_parameter_offset(const VectKernel *kernel, const IrInst *value)
{
    bool is_parameter = value->op == IR_LOAD && ir_is_pure(value);
    return is_parameter ? value->imm + value->args[0]->imm : kernel->fn->param_bytes;
}
