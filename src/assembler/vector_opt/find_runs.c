/* An index such as offsets[bucket] + threadIdx.x is written for threads that mostly have the same
 * bucket as their neighbours, as when a sort or a compaction writes out its tile. */
#include "assembler/vector_opt/passes.h"

static bool is_whole_gather_or_scatter(const VirKernel *kernel, const VirInst *inst)
{
    return vir_is_access(inst) && inst->op != IR_ATOMIC && !vir_is_ordered(inst) &&
           (inst->form == VIR_FORM_GATHER || inst->form == VIR_FORM_RECORDS) &&
           inst->access.count == 1 && vir_is_full(inst->mask) && !(inst->flags & VIR_RARE) &&
           shape_is_varying(inst->args[0]->shape) && vir_has_masked_moves(kernel, inst);
}

static VirInst *unextended(VirInst *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT ? value->args[0] : value;
}

/* What is added to a count of lanes, to make this index; or NULL. */
static VirInst *offset_of(const VirKernel *kernel, VirInst *index)
{
    index = unextended(index);
    for (unsigned side = 0; vir_is_sum(index) && side < 2; side++) {
        Shape count = index->args[side]->shape;
        if (count.stride == 1 && count.segment >= kernel->native_lanes)
            return unextended(index->args[!side]);
    }
    return NULL;
}

bool vopt_find_runs(VirKernel *kernel)
{
    bool changed = false;
    VIR_FOR_EACH (inst, &kernel->body) {
        bool has_scaled_index = is_whole_gather_or_scatter(kernel, inst) && inst->base &&
                                1U << inst->shift == ir_access_bytes(inst->access);
        VirInst *offset = has_scaled_index ? offset_of(kernel, inst->args[0]) : NULL;
        if (!offset)
            continue;
        inst->form = VIR_FORM_VECTOR_RUNS;
        if (offset->op == IR_LOAD && is_whole_gather_or_scatter(kernel, offset))
            offset->form = VIR_FORM_SCALAR_RUNS;
        changed = true;
    }
    return changed;
}
