#include "assembler/vector_opt/passes.h"

static const VirInst *load_behind(const VirInst *value)
{
    return value->op == IR_RESULT ? value->args[0] : value;
}

/* Under a mask, a row might lack a lane that another needs. */
static bool is_loaded_in_every_row(const VirInst *value)
{
    const VirInst *load = load_behind(value);
    return value->type != IR_VOID && shape_is_varying(value->shape) && load->period &&
           !vir_is_ordered(load) && vir_is_full(load->mask);
}

bool vopt_share_rows(VirKernel *kernel)
{
    VirInsts values = vir_find_all(kernel, is_loaded_in_every_row);
    bool changed = false;
    VEC_FOR_EACH (each, &values) {
        VirInst *value = *each;
        uint32_t period = max_u32(load_behind(value)->period, kernel->native_lanes);
        if (period >= kernel->geometry->lanes)
            continue;
        VirInst *loaded = vir_clone_inst(kernel, value);
        vir_insert(value->body, value, loaded);
        vir_reset_inst(kernel, value, VIR_REPEAT, 1);
        value->args[0] = loaded;
        value->imm = period;
        changed = true;
    }
    VIR_FOR_EACH (inst, &kernel->body) {
        changed |= inst->period != 0;
        inst->period = 0;
    }
    return changed;
}
