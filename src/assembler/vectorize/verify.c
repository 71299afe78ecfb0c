/* The rules that each stage adds to the IR's own. */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/steps.h"

static bool needs_lowering(const IrFunc *fn, const IrInst *inst)
{
    if (inst->op == IR_SYMBOL)
        return fn->module->variables.items[inst->imm].space == IR_SPACE_SHARED;
    bool is_thread_index = inst->op == IR_SPECIAL && inst->imm <= IR_TID_Z;
    return is_thread_index || inst->op == IR_LOCAL;
}

static bool ends_region(const IrInst *inst)
{
    return inst->next->op == IR_JUMP && inst->block->succs[0]->starts_region;
}

static const char *find_inst_fault(const VectKernel *kernel, const IrInst *inst)
{
    VectStage stage = kernel->stage;
    if (stage >= STAGE_PLACED && (inst->op == IR_CALL || inst->op == IR_CALL_INDIRECT))
        return "a kernel whose memory is placed has no calls";
    if (stage >= STAGE_LOWERED && (inst->op == IR_VAR_GET || inst->op == IR_VAR_SET))
        return "a lowered kernel has no variables";
    if (stage >= STAGE_LOWERED && needs_lowering(kernel->fn, inst))
        return "a lowered kernel has no thread indices, locals or shared variables";
    if (stage < STAGE_REGIONS && (inst->op == IR_PUBLISH || inst->op == IR_PUBLISHED))
        return "only a kernel that has its regions publishes values";
    if (inst->op == IR_HAND_OVER && !(kernel->fallback && vect_leaves_lockstep(inst->block)))
        return "only lanes that leave for a fallback hand values over";
    bool is_barrier = inst->op == IR_BARRIER || inst->op == IR_ARRIVE;
    if (stage >= STAGE_REGIONS && is_barrier && !ends_region(inst))
        return "a barrier must end its region";
    return NULL;
}

static IrFault find_plan_fault(const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    if (kernel->stage >= STAGE_LOWERED && !vect_geometry_is_possible(kernel))
        return (IrFault){.message = "the plan's lanes or coarsening do not suit this kernel"};
    if (kernel->is_independent && kernel->stage < STAGE_SCHEDULED)
        return (IrFault){.message = "only a scheduled kernel can be independent"};
    if (kernel->stage < STAGE_SCHEDULED)
        return (IrFault){0};
    if (!ir_cfg_is_normal(fn))
        return (IrFault){.message = "a scheduled kernel must have a normal CFG"};
    if (!kernel->is_independent && (fn->is_irreducible || (kernel->polls && !kernel->fallback)))
        return (IrFault){.message = "a kernel that is irreducible or polls must be independent"};
    const IrBlock *uncut = kernel->stage >= STAGE_REGIONS ? vect_find_missing_cut(kernel) : NULL;
    return (IrFault){uncut ? "this block must start a region" : NULL, uncut, NULL};
}

IrFault vect_verify(VectKernel *kernel)
{
    IrFault fault = ir_verify(kernel->fn);
    if (fault.message || !kernel->fn->blocks.count)
        return fault;
    if (kernel->stage >= STAGE_VECTOR)
        return (IrFault){.message = "a kernel at this stage has vector code, not blocks"};
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            const char *message = find_inst_fault(kernel, inst);
            if (message)
                return (IrFault){message, block, inst};
        }
    }
    fault = find_plan_fault(kernel);
    const char *stale = fault.message ? NULL : vect_find_stale_analysis(kernel);
    if (stale)
        fault.message =
            arena_printf(kernel->arena, "the analysis '%s' was kept, but no longer holds", stale);
    return fault;
}
