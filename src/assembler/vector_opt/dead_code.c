/* Every use comes after its definition, so one sweep backwards finds all that is dead. */
#include "assembler/vector_opt/passes.h"

typedef struct Sweep {
    bool *is_used;    /* by VirInst.id */
    bool *is_awaited; /* by VirBlock.id: whether anything asks which lanes have come */
    bool changed;
} Sweep;

static bool is_needed(const Sweep *sweep, const VirInst *inst)
{
    if (inst->op == VIR_SEND || inst->op == VIR_CLEAR)
        return sweep->is_awaited[inst->blocks[0]->id];
    /* An unused load stays, as it may fault. */
    bool only_gives_value = vir_is_pure(inst) || inst->op == IR_RESULT ||
                            (inst->op >= IR_OP_COUNT && !(vir_effects(inst) & FX_WRITE));
    return !only_gives_value || sweep->is_used[inst->id];
}

static void sweep_body(Sweep *sweep, VirBody *body)
{
    for (VirInst *inst = body->last, *previous = NULL; inst; inst = previous) {
        previous = inst->prev;
        if (!is_needed(sweep, inst)) {
            vir_remove(inst);
            sweep->changed = true;
            continue;
        }
        for (unsigned i = 0; i < vir_op_info(inst->op).bodies; i++)
            sweep_body(sweep, &inst->bodies[i]);
        for (uint32_t i = 0; i < vir_operand_count(inst); i++)
            if (*vir_operand(inst, i))
                sweep->is_used[(*vir_operand(inst, i))->id] = true;
    }
}

bool vopt_remove_dead_code(VirKernel *kernel)
{
    Arena scratch = {0};
    Sweep sweep = {ARENA_ARRAY(&scratch, bool, kernel->inst_count),
                   ARENA_ARRAY(&scratch, bool, kernel->blocks.count), false};
    VIR_FOR_EACH (inst, &kernel->body)
        if (inst->blocks[0] && inst->op != VIR_SEND && inst->op != VIR_CLEAR &&
            inst->op != VIR_FORK)
            sweep.is_awaited[inst->blocks[0]->id] = true;
    sweep_body(&sweep, &kernel->body);
    arena_free(&scratch);
    return sweep.changed;
}
