#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "assembler/vectorize/steps.h"
#include "base/demangle.h"

/* With the block's shape known, signs and ranges follow that the compiler could not assume. */
static IrInst *fold_by_width(const VectKernel *kernel, IrBuilder *b, IrInst *inst)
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
static IrInst *fold_by_threads(const VectKernel *kernel, IrBuilder *b, const IrInst *inst)
{
    const ValueFacts *facts = &kernel->values[inst->id];
    if (inst->type < IR_I32 || !facts->is_fixed || !facts->recompute_cost ||
        facts->shape.segment == kernel->geometry.lanes)
        return NULL;
    const uint64_t *values = vect_thread_values(kernel, inst);
    uint64_t step = values[1] - values[0], bits = low_bits(ir_type_bits(inst->type));
    for (uint32_t thread = 0; thread < vect_block_threads(kernel); thread++)
        if ((values[0] + thread * step - values[thread]) & bits)
            return NULL;
    IrInst *thread = ir_resize(b, ir_special(b, IR_THREAD), inst->type, false);
    return ir_binary_imm(b, IR_ADD, ir_binary_imm(b, IR_MUL, thread, step), values[0]);
}

static void simplify_by_shape(VectKernel *kernel)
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

static bool waits_only_as_whole_block(const VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            if ((ir_op_info[inst->op].effects & FX_SYNC) ||
                (inst->op == IR_BARRIER && kernel->blocks[block->id].absent != DIVERGE_NONE))
                return false;
    return true;
}

void vect_plan(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    vect_find_ignored_axes(kernel);
    vect_begin_geometry(kernel);
    vect_lower(kernel);
    opt_canonicalise_nans(fn);
    tidy(fn);
    if (vect_is_specialised(kernel) && !fn->is_irreducible) {
        opt_separate_joins(fn);
        tidy(fn);
        opt_unroll_waiting_loops(fn);
        vect_assume_aligned_parameters(kernel);
        vect_analyse(kernel);
        simplify_by_shape(kernel);
        tidy(fn);
        vect_analyse(kernel);
        if (vect_rewrite_inductions(kernel))
            tidy(fn);
    }
    kernel->polls = vect_mark_polling(kernel);
    bool is_observed = kernel->options.is_observed;
    bool converges =
        !fn->is_irreducible && (!is_observed || kernel->options.follows_whole_barriers);
    if (converges) {
        vect_analyse(kernel);
        converges =
            vect_waits_converge(kernel) && (!is_observed || waits_only_as_whole_block(kernel));
    }
    kernel->is_independent = kernel->polls || !converges;
    if (!kernel->is_independent && vect_is_specialised(kernel))
        vect_tune_geometry(kernel);
    bool only_polls = kernel->polls && converges && !is_observed;
    vect_cut_regions(kernel, only_polls ? vect_find_needless_waits(kernel) : NULL);
    vect_analyse(kernel);
    if (vect_is_specialised(kernel))
        vect_find_likely_shapes(kernel);
    vect_place_spill_slots(kernel);
}

void vect_print(Text *out, const VectKernel *kernel)
{
    static const char *const divergences[] = {"", "", " ; groups diverge", " ; lanes diverge"};
    text_printf(out, "kernel %s: %s, groups of %u, coarsened by %u, frames of %u bytes\n",
                kernel->fn->name, kernel->is_independent ? "independent" : "lockstep",
                kernel->geometry.lanes, kernel->geometry.coarsening, kernel->frame_bytes);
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
                        inst == block->last ? divergences[kernel->blocks[block->id].branch] : "");
        }
    }
}

static const char *why_independent(const VectKernel *kernel)
{
    if (kernel->options.is_observed)
        return "a tool watches it";
    if (kernel->polls)
        return "a loop may be waiting for other threads";
    if (kernel->fn->is_irreducible)
        return "it has recursion, calls too large to inline, or jumps into a loop";
    return "threads may reach a barrier or a warp operation by different paths";
}

void vect_explain(Diag *diag, const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    SrcLoc at = ir_location(fn->module, fn->site);
    const char *name = demangle(kernel->arena, fn->name);
    if (kernel->is_independent)
        diag_note(diag, at, "kernel %s: each warp is scheduled by itself, because %s", name,
                  why_independent(kernel));
    else
        diag_note(diag, at, "kernel %s: lockstep, %u threads to a vector", name,
                  kernel->geometry.lanes);
}
