#include "assembler/instrument/accumulators.h"

#include "assembler/instrument/wgmma.h"
#include "assembler/ir/builder.h"
#include "format/cubin/check_hooks.h"
#include "format/cubin/deferred.h"
#include "kernel_rt/routines/routines.h"

typedef struct Pass {
    Arena *arena;
    IrFunc *fn;
    IrInsts own; /* the instructions that there were to begin with */
    Provenance provenance;
    IrInst **tickets; /* by IrInst.id */
    uint32_t *spot_count;
} Pass;

/* Emits the service whose result is a wgmma's ticket. */
typedef IrInst *TicketSource(const Pass *pass, IrBuilder *b, const IrInst *wgmma);

static bool is_sum(const IrInst *value)
{
    return value->op == IR_RESULT && is_wgmma(value->args[0]);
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

static void issue_tickets(const Pass *pass, TicketSource *source)
{
    IrInst **of_wgmma = ARENA_ARRAY(pass->arena, IrInst *, pass->fn->inst_count);
    VEC_FOR_EACH (each, &pass->own) {
        IrBuilder b = ir_before(pass->fn, *each);
        if (is_wgmma(*each))
            of_wgmma[(*each)->id] = ir_result(&b, source(pass, &b, *each), 0, IR_I64);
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

/* Gives each sum its ticket. False if the kernel has no wgmma. */
static bool follow_sums(Pass *pass, TicketSource *source)
{
    bool has_wgmma = false;
    IR_FOR_EACH_BLOCK (block, pass->fn) {
        IR_FOR_EACH_INST (inst, block) {
            VEC_PUSH(pass->arena, &pass->own, inst);
            has_wgmma |= is_wgmma(inst);
        }
    }
    if (!has_wgmma)
        return false;
    pass->provenance = provenance_begin(pass->arena, pass->fn);
    pass->tickets = ARENA_ARRAY(pass->arena, IrInst *, pass->fn->inst_count);
    issue_tickets(pass, source);
    carry_through_phis(pass);
    return true;
}

/* ---- For the checker ---- */

static IrInst *emit_hook(IrBuilder *b, HookEvent event, uint32_t spot, IrInst *ticket)
{
    HookAsync hook = {0};
    hook.event = event;
    hook.operation = HOOK_WGMMA;
    hook.spot = min_u32(spot, HOOK_LAST_SPOT);
    return ir_service(b, CUBIN_SERVICE_CHECK_ASYNC, hook.imm, ticket != NULL, &ticket);
}

static IrInst *hook_product(const Pass *pass, IrBuilder *b, const IrInst *wgmma)
{
    (void)wgmma;
    return emit_hook(b, HOOK_MULTIPLY, (*pass->spot_count)++, NULL);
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
    Pass pass = {.arena = arena, .fn = fn, .spot_count = spot_count};
    if (!follow_sums(&pass, hook_product))
        return (Accumulators){0};
    Accumulators found = {ARENA_ARRAY(arena, bool, fn->inst_count), find_consumed(&pass)};
    hook_uses(&pass, found.stores_sums);
    return found;
}

/* ---- For a shuffled schedule ---- */

static IrInst *defer_product(const Pass *pass, IrBuilder *b, const IrInst *wgmma)
{
    (void)pass;
    IrInst *args[WARPGROUP_FIRST_D + 1] = {[WARPGROUP_FIRST_D] = ir_const(b, IR_I64, wgmma->imm)};
    for (uint32_t i = 0; i < WARPGROUP_FIRST_D; i++)
        args[i] = wgmma->args[i];
    return ir_service(b, CUBIN_SERVICE_DEFER_PRODUCT, PRODUCT_ISSUE, ARRAY_LEN(args), args);
}

static void withhold_operands(const Pass *pass, IrBuilder *b, IrInst *user, IrInst *latest)
{
    for (uint32_t i = 0; i < user->arg_count; i++) {
        IrInst *sum = user->args[i], *ticket = pass->tickets[sum->id];
        if (ticket)
            user->args[i] = ir_select(b, ir_binary(b, IR_ULT, latest, ticket),
                                      ir_const(b, sum->type, PRODUCT_UNFINISHED), sum);
    }
}

/* Uses in one block share a question to the driver, unless a wait comes between them. */
static void withhold_sums(Pass *pass)
{
    IrInst *latest = NULL;
    VEC_FOR_EACH (each, &pass->own) {
        IrInst *user = *each;
        if (user->op == IR_BARRIER || (latest && latest->block != user->block))
            latest = NULL;
        if (!has_ticketed_operand(pass, user) || !consumes_operands(pass, user))
            continue;
        IrBuilder b = ir_before(pass->fn, user);
        if (!latest)
            latest =
                ir_result(&b, ir_service(&b, CUBIN_SERVICE_DEFER_PRODUCT, PRODUCT_LATEST, 0, NULL),
                          0, IR_I64);
        withhold_operands(pass, &b, user, latest);
    }
}

bool instrument_delay_sums(IrFunc *fn)
{
    Arena scratch = {0};
    Pass pass = {.arena = &scratch, .fn = fn};
    bool changed = follow_sums(&pass, defer_product);
    if (changed)
        withhold_sums(&pass);
    arena_free(&scratch);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}
