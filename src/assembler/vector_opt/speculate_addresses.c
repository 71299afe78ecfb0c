/* Guarded speculation: compare the run-time tests for consecutive addresses in Karrenberg,
 * "Automatic SIMD Vectorization of SSA-based Control Flow Graphs". */
#include "assembler/vector_opt/forms.h"
#include "assembler/vector_opt/passes.h"
#include "assembler/vector_opt/predict.h"

static bool is_plain_gather_or_scatter(const VirInst *inst)
{
    return vir_is_access(inst) && inst->op != IR_ATOMIC && vir_is_irregular(inst->form) &&
           !inst->base && !(inst->flags & VIR_RARE) && shape_is_varying(inst->args[0]->shape);
}

static bool speculate(VirKernel *kernel, VirInst *access)
{
    VirBody tests = {0};
    VirBuilder b = {kernel, &tests, NULL, access->site};
    Prediction address;
    VirInst *holds = NULL, *copies[2];
    if (!predict_address(&b, access, &address, &holds) || vir_is_empty(holds))
        return false;
    VirForm form = choose_form(kernel, access, address.value->shape);
    if (form != VIR_FORM_SCALAR && !moves_vectors(form))
        return false;
    vir_move_all(&tests, access->body, access);
    VirInst *guard = access;
    vir_guard_access(kernel, access, holds, copies);
    guard->flags = VIR_RARE | VIR_SPECULATES;
    copies[0]->form = form;
    copies[0]->args[0] = address.value;
    copies[0]->twist = address.twist;
    copies[1]->flags |= VIR_RARE;
    /* Then only a later guard can fail, and C takes less code. */
    if (vir_is_full(holds))
        copies[1]->form = VIR_FORM_CALL;
    return true;
}

bool vopt_speculate_addresses(VirKernel *kernel)
{
    VirInsts accesses = vir_find_all(kernel, is_plain_gather_or_scatter);
    bool changed = false;
    VEC_FOR_EACH (access, &accesses)
        changed |= speculate(kernel, *access);
    return changed;
}
