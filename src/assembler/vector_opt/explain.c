#include <inttypes.h>

#include "assembler/vector_opt/passes.h"

static const char *form_name(const VirInst *access)
{
    bool is_load = access->op == IR_LOAD;
    switch (access->form) {
    case VIR_FORM_SCALAR:
    case VIR_FORM_ONE_LANE: return is_load ? "scalar load" : "scalar store";
    case VIR_FORM_VECTOR: return is_load ? "vector load" : "vector store";
    case VIR_FORM_STRIDED: return is_load ? "strided vector load" : "strided vector store";
    case VIR_FORM_COMBINED: return "atomic, combined by address";
    case VIR_FORM_PACKED: return "atomic, 16 bytes at a time";
    case VIR_FORM_LOCKED: return "vector atomic";
    default: break;
    }
    if (access->op == IR_ATOMIC)
        return "atomic, lane by lane";
    if (vir_is_ordered(access) && access->form == VIR_FORM_CALL)
        return is_load ? "volatile load, lane by lane" : "volatile store, lane by lane";
    return is_load ? "gather" : "scatter";
}

static const char *reason(const VirKernel *kernel, const VirInst *access)
{
    const VirInst *guard = access->body->owner;
    Shape address = access->args[0]->shape;
    bool is_vector = access->form == VIR_FORM_VECTOR || access->form == VIR_FORM_PACKED ||
                     access->form == VIR_FORM_LOCKED;
    if (access->form == VIR_FORM_ONE_LANE)
        return "threads run this loop one at a time, as their trips and addresses differ";
    if (guard->flags & VIR_SPECULATES)
        return vir_is_full(guard->args[0]) ? "" : "lane by lane where an index is clamped or wraps";
    if (!is_vector && address.stride)
        return arena_printf(kernel->arena, "neighbouring threads are %" PRId64 " bytes apart",
                            address.stride);
    if (shape_is_varying(address) && access->op != IR_ATOMIC)
        return "the address is no fixed step from one thread to the next";
    return "";
}

/* Of an access that has several versions, the first is described. */
bool vopt_explain(VirKernel *kernel)
{
    static const char *const spaces[] = {"generic", "global", "constant", "shared", "local"};
    Diag *diag = kernel->plan->options.explanation;
    if (!diag)
        return false;
    vect_explain(diag, kernel->plan);
    bool *is_explained = ARENA_ARRAY(kernel->arena, bool, kernel->inst_count);
    VIR_FOR_EACH (inst, &kernel->body) {
        if (!vir_is_access(inst) || inst->access.space >= IR_SPACE_PARAM ||
            is_explained[inst->origin])
            continue;
        is_explained[inst->origin] = true;
        const char *why = reason(kernel, inst);
        diag_note(diag, ir_location(kernel->plan->fn->module, inst->site),
                  "%s (%u-byte, %s memory)%s%s", form_name(inst), ir_access_bytes(inst->access),
                  spaces[inst->access.space], *why ? "; " : "", why);
    }
    return false;
}
