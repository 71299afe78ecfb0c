/* These are the coherent control flow of Pharr and Mark, "ispc: A SPMD Compiler for
 * High-Performance CPU Programming", chosen by the compiler. Outer code is served first, until the
 * budget runs out. */
#include "assembler/vector_ir/copy.h"
#include "assembler/vector_opt/passes.h"

/* Only accesses gain much from losing their masks. */
static bool has_vector_access(const VirKernel *kernel, const VirBody *body)
{
    VIR_FOR_EACH (inst, body)
        if (vir_is_access(inst) && !vir_is_uniform(kernel, inst->args[0]))
            return true;
    return false;
}

static bool is_rare_entry(const VirInst *inst)
{
    return inst->op == VIR_ENTER && inst->blocks[0]->is_rare;
}

static bool has_rare_entry(const VirBody *body)
{
    VIR_FOR_EACH (inst, body)
        if (is_rare_entry(inst))
            return true;
    return false;
}

/* Around rare code, the masks themselves are most of what the usual path would compute. */
static bool gains_from_full_mask(const VirKernel *kernel, const VirInst *inst)
{
    const VirInst *earlier = inst->prev;
    while (earlier && (earlier->op == VIR_CLEAR || earlier->op == VIR_FORGET))
        earlier = earlier->prev;
    return has_vector_access(kernel, &inst->bodies[0]) || has_rare_entry(&inst->bodies[0]) ||
           (earlier && is_rare_entry(earlier));
}

static bool uses_own_mask(VirInst *inst)
{
    VIR_FOR_EACH (inner, &inst->bodies[0])
        for (uint32_t i = 0; i < vir_operand_count(inner); i++)
            if (*vir_operand(inner, i) == inst)
                return true;
    return false;
}

static bool has_full_version(const VirInst *inst)
{
    return (inst->op == VIR_ENTER || inst->op == VIR_LOOP) && inst->bodies[1].first;
}

static bool may_have_full_version(const VirInst *inst)
{
    /* Lanes only ever leave a loop, so it must begin with all of them. */
    bool may_be_full = inst->op == VIR_ENTER || (inst->op == VIR_LOOP && vir_is_full(inst->mask));
    return may_be_full && inst->type == IR_I1 && !has_full_version(inst);
}

static bool add_full_version(VirKernel *kernel, VirInst *inst)
{
    uint32_t cost = vir_size(&inst->bodies[0], kernel->copy_budget);
    if (cost > kernel->copy_budget || !gains_from_full_mask(kernel, inst) || !uses_own_mask(inst))
        return false;
    kernel->copy_budget -= cost;
    VirCopier copier = vir_begin_copy(kernel);
    VirBuilder b = vir_within(kernel, inst, 1);
    vir_substitute(&copier, inst, vir_bool(kernel, true));
    vir_copy_body(&copier, &b, &inst->bodies[0]);
    return true;
}

static bool version_within(VirKernel *kernel, const VirBody *body)
{
    bool changed = false;
    for (VirInst *inst = body->first; inst; inst = inst->next) {
        if (is_rare_entry(inst))
            continue;
        if (may_have_full_version(inst))
            changed |= add_full_version(kernel, inst);
        /* The version with masks is the rare one, so it gets no copies of its own. */
        for (unsigned i = has_full_version(inst); i < vir_op_info(inst->op).bodies; i++)
            changed |= version_within(kernel, &inst->bodies[i]);
    }
    return changed;
}

bool vopt_version_masks(VirKernel *kernel)
{
    return vect_is_specialised(kernel->plan) && version_within(kernel, &kernel->body);
}
