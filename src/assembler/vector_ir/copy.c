#include "assembler/vector_ir/copy.h"

VirCopier vir_begin_copy(VirKernel *kernel)
{
    return (VirCopier){kernel, ++kernel->copy_count, {.arena = kernel->arena}};
}

void vir_substitute(const VirCopier *copier, VirInst *value, VirInst *replacement)
{
    value->copy = replacement;
    value->copy_stamp = copier->stamp;
}

static bool has_copy(const VirCopier *copier, const VirInst *inst)
{
    return inst && inst->copy_stamp == copier->stamp;
}

static VirInst *copy_of(const VirCopier *copier, VirInst *value)
{
    return has_copy(copier, value) ? value->copy : value;
}

static VirInst *clone_with_copied_operands(const VirCopier *copier, const VirInst *inst)
{
    VirInst *clone = vir_clone_inst(copier->kernel, inst);
    for (uint32_t i = 0; i < vir_operand_count(clone); i++)
        *vir_operand(clone, i) = copy_of(copier, *vir_operand(clone, i));
    return clone;
}

static VirInst *known_lanes(const VirCopier *copier, const VirBlock *block)
{
    return block ? map_get(&copier->known_sides, &block->id, sizeof block->id) : NULL;
}

/* The lanes that take one side of a fork, if they are a constant; or NULL. */
static VirInst *constant_side(const VirBuilder *b, const VirInst *fork, unsigned side)
{
    VirInst *condition = fork->args[0];
    if (vir_is_const(condition, side))
        return vir_bool(b->kernel, false);
    bool is_constant = vir_is_constant(condition) && vir_is_constant(fork->mask);
    return is_constant ? vir_side(b, fork->mask, condition, side) : NULL;
}

static void copy_fork(VirCopier *copier, const VirBuilder *to, const VirInst *fork)
{
    VirInst *clone = clone_with_copied_operands(copier, fork);
    bool is_needed = !vir_is_constant(clone->args[0]) || !vir_is_constant(clone->mask);
    if (is_needed)
        vir_place(to, clone);
    for (unsigned side = 0; side < 2; side++) {
        VirInst *lanes = constant_side(to, clone, side);
        const VirBlock *target = fork->blocks[side];
        if (target && target->is_side && (lanes || known_lanes(copier, target)))
            map_put(&copier->known_sides, &target->id, sizeof target->id, lanes);
        VirBuilder b = is_needed ? vir_within(copier->kernel, clone, side) : *to;
        if (!lanes || !vir_is_empty(lanes))
            vir_copy_body(copier, &b, &fork->bodies[side]);
    }
}

/* No lane need be sent to a block, or awaited there, if it is known which will come. */
static void copy_for_known_lanes(VirCopier *copier, const VirBuilder *to, VirInst *inst,
                                 VirInst *lanes)
{
    vir_substitute(copier, inst, lanes);
    if (inst->op == VIR_ENTER && !vir_is_empty(lanes))
        vir_copy_body(copier, to, &inst->bodies[0]);
}

static void copy_inst(VirCopier *copier, const VirBuilder *to, VirInst *inst)
{
    if (inst->op == VIR_FORK) {
        copy_fork(copier, to, inst);
        return;
    }
    VirInst *known = has_copy(copier, inst) ? inst->copy : known_lanes(copier, inst->blocks[0]);
    if (known) {
        copy_for_known_lanes(copier, to, inst, known);
        return;
    }
    VirInst *clone = vir_fold(to, clone_with_copied_operands(copier, inst));
    vir_substitute(copier, inst, clone);
    for (unsigned i = 0; i < vir_op_info(inst->op).bodies; i++) {
        VirBuilder b = vir_within(copier->kernel, clone, i);
        vir_copy_body(copier, &b, &inst->bodies[i]);
    }
}

void vir_copy_body(VirCopier *copier, const VirBuilder *to, const VirBody *from)
{
    for (VirInst *inst = from->first; inst; inst = inst->next)
        copy_inst(copier, to, inst);
}
