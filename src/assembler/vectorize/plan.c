#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "assembler/vectorize/steps.h"
#include "base/demangle.h"

/* With the block's shape known, signs and ranges follow that the compiler could not assume. */
static IrInst *fold_by_width(const SimtKernel *kernel, IrBuilder *b, IrInst *inst)
{
    if (inst->arg_count != 2 || inst->args[1]->op != IR_CONST || !ir_is_pure(inst))
        return NULL;
    unsigned width = kernel->values[inst->args[0]->id].shape.width;
    uint64_t c = inst->args[1]->imm, largest = low_bits(width);
    if (width >= ir_type_bits(inst->args[0]->type))
        return NULL;
    switch (inst->op) {
    case IR_ASHR:
    case IR_LSHR: return c >= width ? ir_const(b, inst->type, 0) : NULL;
    case IR_AND: return (c & largest) == largest ? inst->args[0] : NULL;
    case IR_SDIV:
    case IR_SREM:
        if (sign_extend(c, ir_type_bits(inst->type)) <= 0)
            return NULL;
        return ir_binary(b, inst->op == IR_SDIV ? IR_UDIV : IR_UREM, inst->args[0], inst->args[1]);
    case IR_ULT: return largest < c ? ir_const(b, IR_I1, 1) : NULL;
    default: return NULL;
    }
}

/* In a block of 20 x 20, threadIdx.y * 20 + threadIdx.x is the thread's number again. */
static IrInst *fold_by_threads(const SimtKernel *kernel, IrBuilder *b, const IrInst *inst)
{
    const ValueFacts *facts = &kernel->values[inst->id];
    if (inst->type < IR_I32 || !facts->is_fixed || !facts->recompute_cost ||
        facts->shape.run == kernel->geometry.lanes)
        return NULL;
    const uint64_t *values = simt_thread_values(kernel, inst);
    uint64_t step = values[1] - values[0], bits = low_bits(ir_type_bits(inst->type));
    for (uint32_t thread = 0; thread < simt_block_threads(kernel); thread++)
        if ((values[0] + thread * step - values[thread]) & bits)
            return NULL;
    IrInst *thread = ir_resize(b, ir_special(b, IR_THREAD), inst->type, false);
    return ir_binary_imm(b, IR_ADD, ir_binary_imm(b, IR_MUL, thread, step), values[0]);
}

static void simplify_by_shape(SimtKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            IrBuilder b = ir_before(fn, inst);
            IrInst *simpler = fold_by_width(kernel, &b, inst);
            if (!simpler)
                simpler = fold_by_threads(kernel, &b, inst);
            if (simpler)
                ir_replace(inst, simpler);
        }
    }
    ir_apply_replacements(fn);
}

static void tidy(IrFunc *fn)
{
    opt_simplify(fn);
    opt_normalise_cfg(fn);
}

static bool waits_only_as_whole_block(const SimtKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            if ((ir_op_info[inst->op].effects & FX_SYNC) ||
                (inst->op == IR_BARRIER && kernel->blocks[block->id].absent != NOBODY))
                return false;
    return true;
}

void simt_plan(SimtKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    simt_find_ignored_axes(kernel);
    simt_begin_geometry(kernel);
    simt_lower(kernel);
    opt_canonicalise_nans(fn);
    tidy(fn);
    if (simt_is_specialised(kernel) && !fn->is_tangled) {
        opt_separate_joins(fn);
        tidy(fn);
        opt_unroll_waiting_loops(fn);
        simt_assume_aligned_parameters(kernel);
        simt_analyse(kernel);
        simplify_by_shape(kernel);
        tidy(fn);
        simt_analyse(kernel);
        if (simt_rewrite_inductions(kernel))
            tidy(fn);
    }
    kernel->polls = simt_mark_polling(kernel);
    bool is_observed = kernel->options.is_observed;
    bool converges = !fn->is_tangled && (!is_observed || kernel->options.follows_whole_barriers);
    if (converges) {
        simt_analyse(kernel);
        converges =
            simt_waits_converge(kernel) && (!is_observed || waits_only_as_whole_block(kernel));
    }
    kernel->is_free = kernel->polls || !converges;
    if (!kernel->is_free && simt_is_specialised(kernel))
        simt_tune_geometry(kernel);
    bool only_polls = kernel->polls && converges && !is_observed;
    simt_cut_regions(kernel, only_polls ? simt_find_needless_waits(kernel) : NULL);
    simt_analyse(kernel);
    if (simt_is_specialised(kernel))
        simt_find_likely_shapes(kernel);
    simt_place_slots(kernel);
}

void simt_print(Text *out, const SimtKernel *kernel)
{
    static const char *const partings[] = {"", "", " ; groups part", " ; lanes part"};
    text_printf(out, "kernel %s: %s, groups of %u, teams of %u, frames of %u bytes\n",
                kernel->fn->name, kernel->is_free ? "free" : "lockstep", kernel->geometry.lanes,
                kernel->geometry.team, kernel->frame_bytes);
    if (kernel->shares_columns)
        text_puts(out, "; shares columns\n");
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        ir_print_label(out, block);
        text_puts(out, "\n");
        IR_FOR_EACH_INST (inst, block) {
            ir_print_inst(out, kernel->fn->module, inst);
            if (inst->type != IR_VOID && inst->op != IR_CONST) {
                text_puts(out, " ; ");
                shape_print(out, &kernel->geometry, kernel->values[inst->id].shape);
            }
            text_printf(out, "%s\n",
                        inst == block->last ? partings[kernel->blocks[block->id].branch] : "");
        }
    }
}

static const char *why_free(const SimtKernel *kernel)
{
    if (kernel->options.is_observed)
        return "a tool watches it";
    if (kernel->polls)
        return "a loop may be waiting for other threads";
    if (kernel->fn->is_tangled)
        return "it has recursion, calls too large to inline, or jumps into a loop";
    return "threads may reach a barrier or a warp operation by different paths";
}

void simt_explain(Diag *diag, const SimtKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    SrcLoc at = ir_location(fn->module, fn->site);
    const char *name = demangle(kernel->arena, fn->name);
    if (kernel->is_free)
        diag_note(diag, at, "kernel %s: each warp is scheduled by itself, because %s", name,
                  why_free(kernel));
    else
        diag_note(diag, at, "kernel %s: lockstep, %u threads to a vector", name,
                  kernel->geometry.lanes);
}
