#include "assembler/instrument/accumulators.h"

#include "assembler/ir/builder.h"
#include "format/cubin/check_hooks.h"

typedef struct Pass {
    Arena *arena;
    IrFunc *fn;
    IrInsts own; /* the instructions that there were to begin with */
    Provenance provenance;
    IrInst **tickets; /* by IrInst.id */
} Pass;

static bool is_wgmma(const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_MULTIPLY_SHARED;
}

static bool is_sum(const IrInst *value)
{
    return value->op == IR_RESULT && is_wgmma(value->args[0]);
}

/* Pairs of halves may be taken apart and put together between one wgmma and the next. */
static bool only_moves(const IrInst *inst)
{
    return inst->op == IR_PHI || inst->op == IR_RESULT || inst->op == IR_TRUNC ||
           inst->op == IR_ZEXT || inst->op == IR_SHL || inst->op == IR_LSHR || inst->op == IR_OR;
}

static bool is_local_store(Pass *pass, const IrInst *inst)
{
    if (inst->op != IR_STORE)
        return false;
    IrInsts sources = provenance_sources(&pass->provenance, inst->args[0]);
    VEC_FOR_EACH (source, &sources)
        if ((*source)->op == IR_LOCAL)
            return true;
    return inst->access.space == IR_SPACE_LOCAL;
}

static bool consumes_operands(Pass *pass, const IrInst *inst)
{
    return !only_moves(inst) && !is_wgmma(inst) && !is_local_store(pass, inst);
}

static bool *find_consumed(Pass *pass)
{
    bool *is_consumed = ARENA_ARRAY(pass->arena, bool, pass->fn->inst_count);
    IrInsts users = {0};
    VEC_FOR_EACH (inst, &pass->own)
        if (consumes_operands(pass, *inst))
            VEC_PUSH(pass->arena, &users, *inst);
    while (users.count) {
        const IrInst *user = VEC_POP(&users);
        for (uint32_t i = 0; i < user->arg_count; i++) {
            IrInst *value = user->args[i];
            if (!is_consumed[value->id] && only_moves(value))
                VEC_PUSH(pass->arena, &users, value);
            is_consumed[value->id] = true;
        }
    }
    return is_consumed;
}

static IrInst *emit_hook(IrBuilder *b, HookEvent event, uint32_t spot, IrInst *ticket)
{
    HookAsync hook = {0};
    hook.event = event;
    hook.operation = HOOK_WGMMA;
    hook.spot = min_u32(spot, HOOK_LAST_SPOT);
    return ir_service(b, CUBIN_SERVICE_CHECK_ASYNC, hook.imm, ticket != NULL, &ticket);
}

static void issue_tickets(const Pass *pass, uint32_t *spot_count)
{
    IrInst **of_wgmma = ARENA_ARRAY(pass->arena, IrInst *, pass->fn->inst_count);
    VEC_FOR_EACH (each, &pass->own) {
        IrBuilder b = ir_before(pass->fn, *each);
        if (is_wgmma(*each))
            of_wgmma[(*each)->id] =
                ir_result(&b, emit_hook(&b, HOOK_MULTIPLY, (*spot_count)++, NULL), 0, IR_I64);
        else if (is_sum(*each))
            pass->tickets[(*each)->id] = of_wgmma[(*each)->args[0]->id];
    }
}

static bool has_ticketed_operand(const Pass *pass, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (pass->tickets[inst->args[i]->id])
            return true;
    return false;
}

static void carry_through_phis(const Pass *pass)
{
    IrInsts phis = {0};
    for (uint32_t known = UINT32_MAX; known != phis.count;) {
        known = phis.count;
        VEC_FOR_EACH (each, &pass->own) {
            IrInst *phi = *each;
            if (phi->op != IR_PHI || pass->tickets[phi->id] || !has_ticketed_operand(pass, phi))
                continue;
            IrInst *ticket = pass->tickets[phi->id] = ir_clone_inst(pass->fn, phi);
            ticket->type = IR_I64;
            ir_insert(phi->block, phi, ticket);
            VEC_PUSH(pass->arena, &phis, phi);
        }
    }
    VEC_FOR_EACH (phi, &phis) {
        for (uint32_t i = 0; i < (*phi)->arg_count; i++) {
            IrBuilder b = ir_before(pass->fn, (*phi)->block->preds.items[i]->last);
            IrInst *given = pass->tickets[(*phi)->args[i]->id];
            pass->tickets[(*phi)->id]->args[i] = given ? given : ir_const(&b, IR_I64, 0);
        }
    }
}

static void hook_uses(Pass *pass, bool *stores_sums)
{
    VEC_FOR_EACH (each, &pass->own) {
        IrInst *user = *each;
        if (!has_ticketed_operand(pass, user))
            continue;
        bool consumes = consumes_operands(pass, user);
        IrBuilder b = ir_before(pass->fn, user);
        for (uint32_t i = 0; i < user->arg_count; i++) {
            IrInst *ticket = pass->tickets[user->args[i]->id];
            if (ticket && consumes)
                emit_hook(&b, HOOK_USE_SUMS, 0, ticket);
            stores_sums[user->id] |= !consumes && user->op == IR_STORE && is_sum(user->args[i]);
        }
    }
}

Accumulators accumulators_hook(Arena *arena, IrFunc *fn, uint32_t *spot_count)
{
    Pass pass = {.arena = arena, .fn = fn};
    bool has_wgmma = false;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            VEC_PUSH(arena, &pass.own, inst);
            has_wgmma |= is_wgmma(inst);
        }
    }
    if (!has_wgmma)
        return (Accumulators){0};
    pass.provenance = provenance_begin(arena, fn);
    pass.tickets = ARENA_ARRAY(arena, IrInst *, fn->inst_count);
    Accumulators found = {ARENA_ARRAY(arena, bool, fn->inst_count), find_consumed(&pass)};
    issue_tickets(&pass, spot_count);
    carry_through_phis(&pass);
    hook_uses(&pass, found.stores_sums);
    return found;
}
