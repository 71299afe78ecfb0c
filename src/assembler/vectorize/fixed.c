/* Values that follow from a thread's number alone, worked out for every thread of the block. */
#include "assembler/opt/fold.h"
#include "assembler/vectorize/plan.h"

const uint64_t *vect_thread_values(const VectKernel *kernel, const IrInst *value)
{
    ValueFacts *facts = &kernel->values[value->id];
    if (!facts->is_fixed || facts->thread_values)
        return facts->thread_values;
    const uint64_t *columns[IR_MOST_PURE_ARGS] = {0};
    for (uint32_t i = 0; i < value->arg_count; i++)
        columns[i] = vect_thread_values(kernel, value->args[i]);
    uint64_t *values = ARENA_ARRAY(kernel->arena, uint64_t, kernel->geometry.threads);
    for (uint32_t thread = 0; thread < kernel->geometry.threads; thread++) {
        uint64_t args[IR_MOST_PURE_ARGS] = {0};
        for (uint32_t i = 0; i < value->arg_count; i++)
            args[i] = columns[i][thread];
        if (!value->arg_count)
            values[thread] = value->op == IR_CONST ? value->imm : thread;
        else
            opt_evaluate(value, args, &values[thread]);
    }
    return facts->thread_values = values;
}

bool vect_is_fixed(const VectKernel *kernel, const IrInst *inst)
{
    if (!vect_is_specialised(kernel) || !ir_is_pure(inst))
        return false;
    if (!inst->arg_count)
        return inst->op == IR_CONST || (inst->op == IR_SPECIAL && inst->imm == IR_THREAD);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!kernel->values[inst->args[i]->id].is_fixed)
            return false;
    return opt_evaluate(inst, (uint64_t[IR_MOST_PURE_ARGS]){0}, &(uint64_t){0});
}
