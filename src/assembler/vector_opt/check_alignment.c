#include "assembler/vector_opt/passes.h"

/* C checks the accesses that are left to it. */
static bool needs_check(const VirInst *inst)
{
    return vir_is_access(inst) && inst->form != VIR_FORM_CALL && !(inst->flags & VIR_ALIGNED);
}

bool vopt_check_alignment(VirKernel *kernel)
{
    bool changed = false;
    VIR_FOR_EACH (inst, &kernel->body) {
        if (needs_check(inst)) {
            VirBuilder b = vir_before(kernel, inst);
            VirInst *check = vir_statement(&b, VIR_CHECK_ALIGNMENT, inst->args[0]);
            check->access = inst->access;
            check->imm = inst->imm;
            check->mask = inst->mask;
            check->witness = inst->witness;
            inst->flags |= VIR_ALIGNED;
            changed = true;
        }
        if (inst->witness && inst->op != VIR_CHECK_ALIGNMENT) {
            inst->witness = NULL;
            changed = true;
        }
    }
    return changed;
}
