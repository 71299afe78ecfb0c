#include "assembler/instrument/fragments.h"

#include "assembler/instrument/wgmma.h"
#include "assembler/ir/builder.h"
#include "format/cubin/check_hooks.h"
#include "kernel_rt/routines/fragment.h"
#include "kernel_rt/routines/routines.h"

enum { DEEPEST_MOVE = 8 };

typedef struct Pass {
    Arena *arena;
    IrFunc *fn;
    Fragments found;
    uint32_t
        *stretches;  /* by IrInst.id: a block's code from one fence to the next has one number */
    bool *is_traced; /* likewise */
    IrInst **marks;  /* likewise; NULL for a value that the thread did not compute */
    IrInsts open_phis;
} Pass;

static bool is_fence(const IrInst *inst)
{
    return inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_CHECK_ASYNC &&
           ((HookAsync){inst->imm}).event == HOOK_WGMMA_FENCE;
}

static bool may_load_local(const IrInst *inst)
{
    return inst->op == IR_LOAD &&
           (inst->access.space == IR_SPACE_LOCAL || inst->access.space == IR_SPACE_GENERIC);
}

/* For a value that is no move. A constant or a parameter has no place in the program's order. */
static bool is_computed(const IrInst *value)
{
    bool is_parameter = value->op == IR_LOAD && ir_is_pure(value);
    return value->arg_count && !is_parameter && !is_wgmma(value) && !may_load_local(value);
}

static bool is_new_value(const IrInst *value, unsigned depth)
{
    if (!only_moves(value))
        return is_computed(value);
    for (uint32_t i = 0; depth && value->op != IR_PHI && i < value->arg_count; i++)
        if (is_new_value(value->args[i], depth - 1))
            return true;
    return false;
}

static void note_feeders(const Pass *pass, const IrInst *value, uint32_t stretch, unsigned depth)
{
    if (may_load_local(value))
        pass->found.feeds_wgmma[value->id] |= pass->stretches[value->id] == stretch;
    for (uint32_t i = 0; depth && only_moves(value) && value->op != IR_PHI && i < value->arg_count;
         i++)
        note_feeders(pass, value->args[i], stretch, depth - 1);
}

/* ---- Marks ---- */

static IrInst *emit_hook(IrBuilder *b, HookEvent event, IrInst *mark)
{
    HookAsync hook = {0};
    hook.event = event;
    return ir_service(b, CUBIN_SERVICE_CHECK_ASYNC, hook.imm, mark != NULL, &mark);
}

static IrInst *later_of(IrBuilder *b, IrInst *x, IrInst *y)
{
    return x && y && x != y ? ir_binary(b, IR_UMAX, x, y) : x ? x : y;
}

static IrInst *mark_of(Pass *pass, IrInst *value);

static IrInst *make_mark(Pass *pass, IrInst *value)
{
    if (value->op == IR_PHI) {
        IrInst *phi = ir_clone_inst(pass->fn, value);
        phi->type = IR_I64;
        ir_insert(value->block, value, phi);
        VEC_PUSH(pass->arena, &pass->open_phis, phi);
        return phi;
    }
    IrBuilder b = ir_before(pass->fn, value);
    if (!only_moves(value))
        return is_computed(value) ? ir_result(&b, emit_hook(&b, HOOK_CHANGE, NULL), 0, IR_I64)
                                  : NULL;
    IrInst *latest = NULL;
    for (uint32_t i = 0; i < value->arg_count; i++)
        latest = later_of(&b, latest, mark_of(pass, value->args[i]));
    return latest;
}

static IrInst *mark_of(Pass *pass, IrInst *value)
{
    if (!pass->is_traced[value->id])
        pass->marks[value->id] = make_mark(pass, value);
    pass->is_traced[value->id] = true;
    return pass->marks[value->id];
}

static void close_phis(Pass *pass)
{
    while (pass->open_phis.count) {
        IrInst *phi = VEC_POP(&pass->open_phis);
        for (uint32_t i = 0; i < phi->arg_count; i++) {
            IrInst *mark = mark_of(pass, phi->args[i]);
            IrBuilder b = ir_before(pass->fn, phi->block->preds.items[i]->last);
            phi->args[i] = mark ? mark : ir_const(&b, IR_I64, 0);
        }
    }
}

static void hook_wgmma(Pass *pass, IrInst *wgmma)
{
    TileProduct product = {wgmma->imm};
    IrBuilder b = ir_before(pass->fn, wgmma);
    IrInst *latest = NULL;
    for (uint32_t i = product.a_is_shared ? WARPGROUP_FIRST_D : WARPGROUP_A; i < wgmma->arg_count;
         i++) {
        note_feeders(pass, wgmma->args[i], pass->stretches[wgmma->id], DEEPEST_MOVE);
        latest = later_of(&b, latest, mark_of(pass, wgmma->args[i]));
    }
    if (latest)
        emit_hook(&b, HOOK_USE_CHANGE, latest);
}

static bool stores_new_value(const IrInst *inst)
{
    for (uint32_t i = 1; inst->op == IR_STORE && i < inst->arg_count; i++)
        if (inst->args[i]->op == IR_CONST || is_new_value(inst->args[i], DEEPEST_MOVE))
            return true;
    return false;
}

Fragments fragments_hook(Arena *arena, IrFunc *fn)
{
    IrInsts wgmmas = {0};
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (is_wgmma(inst))
                VEC_PUSH(arena, &wgmmas, inst);
    if (!wgmmas.count)
        return (Fragments){0};
    Pass pass = {.arena = arena,
                 .fn = fn,
                 .found = {ARENA_ARRAY(arena, bool, fn->inst_count),
                           ARENA_ARRAY(arena, bool, fn->inst_count)},
                 .stretches = ARENA_ARRAY(arena, uint32_t, fn->inst_count),
                 .is_traced = ARENA_ARRAY(arena, bool, fn->inst_count),
                 .marks = ARENA_ARRAY(arena, IrInst *, fn->inst_count)};
    uint32_t stretch = 0;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            stretch += inst == block->first || is_fence(inst);
            pass.stretches[inst->id] = stretch;
            pass.found.changes_local[inst->id] = stores_new_value(inst);
        }
    }
    VEC_FOR_EACH (wgmma, &wgmmas)
        hook_wgmma(&pass, *wgmma);
    close_phis(&pass);
    return pass.found;
}
