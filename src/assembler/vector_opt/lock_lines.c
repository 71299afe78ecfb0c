#include "assembler/vector_opt/passes.h"

/* Whether another worker's update of the same word could come between a plain load and store. */
static bool defies_locks(const VirInst *inst)
{
    if (inst->op == IR_SERVICE)
        return inst->service == CUBIN_SERVICE_SWAP_PAIR;
    if (!vir_is_access(inst) || vir_is_private(inst) || inst->op == IR_LOAD)
        return false;
    return inst->op == IR_STORE ? vir_is_ordered(inst) : inst->form == VIR_FORM_CALL;
}

/* The host takes no locks. */
static bool is_packed_for_device(const VirInst *inst)
{
    return inst->op == IR_ATOMIC && inst->form == VIR_FORM_PACKED &&
           inst->access.scope != IR_SCOPE_SYSTEM;
}

bool vopt_lock_lines(VirKernel *kernel)
{
    /* A fallback's atomics take no locks. */
    if (kernel->plan->polls || vir_find_all(kernel, defies_locks).count)
        return false;
    bool changed = false;
    VIR_FOR_EACH (inst, &kernel->body) {
        if (is_packed_for_device(inst) && vir_has_masked_moves(kernel, inst)) {
            inst->form = VIR_FORM_LOCKED;
            kernel->traits |= CUBIN_KERNEL_LOCKS_LINES;
            changed = true;
        }
    }
    return changed;
}
