#include "assembler/vector_opt/forms.h"
#include "assembler/vector_opt/passes.h"

static bool is_unguarded_vector_access(const VirInst *inst)
{
    return vir_is_access(inst) && moves_vectors(inst->form) && !(inst->flags & VIR_GUARDED);
}

/* Before AVX-512 a masked store is slow or missing, and a block's own memory needs none. */
static bool should_blend(const VirKernel *kernel, const VirInst *access)
{
    bool is_own = access->access.space == IR_SPACE_SHARED || access->access.space == IR_SPACE_LOCAL;
    bool has_quick_mask = access->op == IR_LOAD ? vir_has_masked_moves(kernel, access)
                                                : kernel->plan->options.cpu == CUBIN_CPU_X86_64_V4;
    return is_own && !has_quick_mask;
}

static VirInst *overruns(const VirBuilder *b, const VirInst *access)
{
    VirInst *test = vir_emit(b, VIR_OVERRUNS, IR_I1, vir_uniform(b->kernel), 1, access->args);
    test->access = access->access;
    test->imm = access->imm;
    test->mask = access->mask;
    return test;
}

/* How a vector access keeps its idle lanes from doing harm. */
typedef enum IdleLanes { IDLE_MASKED, IDLE_BLENDED, IDLE_FORBIDDEN } IdleLanes;

static IdleLanes treatment_of(const VirKernel *kernel, const VirInst *access)
{
    if (should_blend(kernel, access))
        return IDLE_BLENDED;
    return vir_has_masked_moves(kernel, access) ? IDLE_MASKED : IDLE_FORBIDDEN;
}

static VirInst *is_safe(const VirBuilder *b, const VirInst *access, IdleLanes idle)
{
    VirInst *safe = vir_bool(b->kernel, true);
    if (idle == IDLE_BLENDED && !vir_is_full(access->mask))
        safe = vir_not(b, overruns(b, access));
    if (idle == IDLE_FORBIDDEN)
        safe = vir_all(b, access->mask);
    if (vir_address_shape(access).jump)
        safe = vir_and(b, safe, vir_not(b, vir_wraps(b, access->args[0])));
    return safe;
}

static bool guard(VirKernel *kernel, VirInst *access)
{
    /* An access at a predicted address already has a guard, with the true address behind it. */
    VirInst *owner = access->body->owner;
    bool is_predicted = owner->flags & VIR_SPECULATES;
    VirBuilder b = vir_before(kernel, is_predicted ? owner : access);
    IdleLanes idle = treatment_of(kernel, access);
    VirInst *safe = is_safe(&b, access, idle), *copies[2] = {access};
    /* Even under a full mask, the gaps of a strided access are blended. */
    bool blends = idle == IDLE_BLENDED && (access->form == VIR_FORM_STRIDED || !vir_is_full(safe));
    if (vir_is_full(safe) && !blends)
        return false;
    if (is_predicted) {
        owner->args[0] = vir_and(&b, owner->args[0], safe);
    } else if (!vir_is_full(safe)) {
        /* C is slower, but takes less code. */
        bool often_fails = idle == IDLE_FORBIDDEN && !vir_is_full(access->mask);
        vir_guard_access(kernel, access, safe, copies);
        access->flags = VIR_RARE;
        copies[1]->flags |= VIR_RARE;
        copies[1]->form = often_fails ? VIR_FORM_BY_LANE : VIR_FORM_CALL;
        copies[1]->ahead = NULL;
    }
    copies[0]->flags |= VIR_GUARDED | (blends ? VIR_BLENDS : 0);
    if (idle == IDLE_FORBIDDEN)
        copies[0]->mask = vir_bool(kernel, true);
    return true;
}

bool vopt_guard_vectors(VirKernel *kernel)
{
    VirInsts accesses = vir_find_all(kernel, is_unguarded_vector_access);
    bool changed = false;
    VEC_FOR_EACH (access, &accesses)
        changed |= guard(kernel, *access);
    return changed;
}
