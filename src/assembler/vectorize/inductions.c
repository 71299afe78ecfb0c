/* Gives loops' counters the form that suits the way each loop will run. */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/addresses.h"
#include "assembler/vectorize/steps.h"

/* A pointer that each thread starts somewhere of its own, and all then advance alike, is its start
 * plus a count that they share. Written so, the loop carries one scalar in place of vectors, and
 * what is known or speculated of the start holds on every trip. */
static void split(IrFunc *fn, IrInst *phi, uint32_t latch, const Increments *steps)
{
    IrBlock *header = phi->block;
    IrInst *count = ir_clone_inst(fn, phi);
    ir_insert(header, phi, count);
    IrBuilder b = ir_before(fn, header->preds.items[!latch]->last);
    count->args[!latch] = ir_const(&b, phi->type, 0);
    b = ir_before(fn, header->preds.items[latch]->last);
    count->args[latch] = count;
    for (uint32_t i = 0; i < steps->count; i++)
        count->args[latch] = ir_binary(&b, IR_ADD, count->args[latch], steps->items[i]);
    b = ir_after(fn, phi);
    ir_replace(phi, ir_binary(&b, IR_ADD, phi->args[!latch], count));
}

static uint32_t latch_index(const IrFunc *fn, const IrLoop *loop)
{
    return ir_pred_index(loop->header, fn->blocks.items[loop->last]);
}

static bool split_varying_phis(const VectKernel *kernel, const IrLoop *loop)
{
    uint32_t latch = latch_index(kernel->fn, loop);
    bool changed = false;
    IR_FOR_EACH_PHI (phi, loop->header) {
        Increments steps;
        if (shape_is_varying(kernel->values[phi->id].shape) &&
            address_find_increments(kernel, phi, &steps)) {
            split(kernel->fn, phi, latch, &steps);
            changed = true;
        }
    }
    return changed;
}

/* Scalar code is better served by `--left != 0` than by `++i < end`: LLVM then keeps one counter
 * for the test and the addresses. */
static bool test_for_last_trip(IrFunc *fn, const IrLoop *loop)
{
    uint32_t latch = latch_index(fn, loop);
    const IrBlock *header = loop->header, *back = header->preds.items[latch];
    const IrBlock *tester = back->preds.items[0];
    if (back->preds.count != 1 || tester->succs[0] != back || !ir_exits_loop(loop, tester))
        return false;
    const IrInst *test = tester->last->args[0];
    if (test->op != IR_SLT && test->op != IR_ULT)
        return false;
    IrInst *next = test->args[0], *end = test->args[1];
    if (next->op != IR_ADD || !ir_is_const(next->args[1], 1) || ir_loop_contains(loop, end->block))
        return false;
    const IrInst *phi = next->args[0];
    if (phi->op != IR_PHI || phi->block != header || phi->args[latch] != next)
        return false;
    IrBuilder b = ir_before(fn, header->preds.items[!latch]->last);
    IrInst *second = ir_binary_imm(&b, IR_ADD, phi->args[!latch], 1);
    end = ir_binary(&b, test->op == IR_SLT ? IR_SMAX : IR_UMAX, end, second);
    IrInst *left = ir_clone_inst(fn, phi);
    ir_insert(phi->block, header->first, left);
    left->args[!latch] = ir_binary(&b, IR_SUB, end, phi->args[!latch]);
    b = ir_before(fn, tester->last);
    left->args[latch] = ir_binary_imm(&b, IR_SUB, left, 1);
    tester->last->args[0] = ir_binary_imm(&b, IR_NE, left->args[latch], 0);
    return true;
}

bool vect_rewrite_inductions(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    vect_require(kernel, ANALYSIS_ADDRESSES);
    /* First, as new instructions have no facts. */
    bool *is_scalar = ARENA_ARRAY(kernel->arena, bool, fn->loops.count), changed = false;
    VEC_FOR_EACH (loop, &fn->loops)
        is_scalar[(*loop)->id] = vect_suits_scalar_code(kernel, *loop);
    VEC_FOR_EACH (loop, &fn->loops)
        changed |= is_scalar[(*loop)->id] && test_for_last_trip(fn, *loop);
    VEC_FOR_EACH (loop, &fn->loops)
        changed |= !is_scalar[(*loop)->id] && split_varying_phis(kernel, *loop);
    ir_apply_replacements(fn);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}
