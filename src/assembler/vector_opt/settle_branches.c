#include "assembler/vector_ir/copy.h"
#include "assembler/vector_opt/passes.h"
#include "assembler/vector_opt/verdicts.h"

static bool is_fork(const VirInst *inst)
{
    return inst->op == VIR_FORK;
}

/* A speculated side needs its mask anyway, and is there to save a branch. */
static bool has_speculated_side(const VirInst *fork)
{
    for (unsigned side = 0; side < 2; side++)
        if (fork->blocks[side] && fork->blocks[side]->is_speculated)
            return true;
    return false;
}

static bool is_worth_judging(const VirKernel *kernel, const VirInst *fork)
{
    if (vir_is_constant(fork->args[0]))
        return false;
    if (vir_is_uniform(kernel, fork->args[0]))
        return true;
    return vir_is_full(fork->mask) && ((fork->flags & VIR_EXITS) || !has_speculated_side(fork));
}

static void copy_side(const VirBuilder *to, const VirInst *fork, unsigned side, VirInst *condition)
{
    VirCopier copier = vir_begin_copy(to->kernel);
    vir_substitute(&copier, fork->args[0], condition);
    vir_copy_body(&copier, to, &fork->bodies[side]);
}

/* Sends all lanes to one side if `is_settled`. Returns the place for what happens otherwise. */
static VirBuilder jump_if(const VirBuilder *b, VirInst *is_settled, const VirInst *fork,
                          unsigned side)
{
    VirInst *test = vir_statement(b, VIR_IF, is_settled);
    VirBuilder settled = vir_within(b->kernel, test, 0);
    copy_side(&settled, fork, side, vir_bool(b->kernel, side == 0));
    return vir_within(b->kernel, test, 1);
}

static bool settle(VirKernel *kernel, VirInst *fork)
{
    VirInst *condition = fork->args[0];
    VirBody tests = {0};
    Verdict verdict;
    if (!judge_condition(&(VirBuilder){kernel, &tests, NULL, fork->site}, condition, &verdict))
        return false;
    vir_move_all(&tests, fork->body, fork);
    VirBuilder b = vir_before(kernel, fork);
    b = jump_if(&b, verdict.all, fork, 0);
    if (vir_is_uniform(kernel, condition)) {
        copy_side(&b, fork, 1, vir_bool(kernel, false));
    } else {
        b = jump_if(&b, verdict.none, fork, 1);
        condition = vir_rematerialise(&b, condition);
        for (unsigned side = 0; side < 2; side++)
            copy_side(&b, fork, side, condition);
    }
    vir_remove(fork);
    return true;
}

/* One test of the whole mask spares the usual path the masks of both sides. */
static bool settle_by_rarity(VirKernel *kernel, VirInst *fork)
{
    bool is_rare[2];
    for (unsigned side = 0; side < 2; side++)
        is_rare[side] = fork->blocks[side] && fork->blocks[side]->is_rare;
    if (is_rare[0] == is_rare[1] || vir_is_constant(fork->args[0]))
        return false;
    VirBuilder b = vir_before(kernel, fork);
    VirInst *rare_lanes = vir_side(&b, fork->mask, fork->args[0], is_rare[1]);
    b = jump_if(&b, vir_not(&b, vir_any(&b, rare_lanes)), fork, is_rare[0]);
    b.body->owner->flags |= VIR_RARE;
    VirInst *condition = vir_rematerialise(&b, fork->args[0]);
    for (unsigned side = 0; side < 2; side++)
        copy_side(&b, fork, side, condition);
    vir_remove(fork);
    return true;
}

bool vopt_settle_branches(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan))
        return false;
    VirInsts forks = vir_find_all(kernel, is_fork);
    bool changed = false;
    VEC_FOR_EACH (fork, &forks)
        changed |= (is_worth_judging(kernel, *fork) && settle(kernel, *fork)) ||
                   settle_by_rarity(kernel, *fork);
    return changed;
}
