/* A loop whose bounds come from a table, as over a sparse row or a node's edges, has few
 * iterations, and a different number in each thread. Unrolled, it would have a second loop for the
 * remainder, and so two exits at which a CPU mispredicts. A GPU gains more from the
 * overlapped loads than it loses. */
#include "compiler/ptxgen/loops.h"

#define NO_REMAINDER "llvm.loop.unroll.runtime.disable"

enum { DEEPEST_BOUND = 7, MOST_STEPS = 200 };

static bool is_table_entry(LLVMValueRef address)
{
    if (!LLVMIsAGetElementPtrInst(address))
        return false;
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        if (!LLVMIsAConstant(LLVMGetOperand(address, (unsigned)i)))
            return true;
    }
    return false;
}

static bool comes_from_table(LLVMValueRef value, unsigned depth, unsigned *steps_left);

/* Before the optimiser, each variable is a slot that is loaded and stored. */
static bool is_set_from_table(LLVMValueRef slot, unsigned depth, unsigned *steps_left)
{
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && comes_from_table(LLVMGetOperand(user, 0), depth, steps_left))
            return true;
    }
    return false;
}

static bool comes_from_table(LLVMValueRef value, unsigned depth, unsigned *steps_left)
{
    if (!depth || !*steps_left)
        return false;
    --*steps_left;
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef address = LLVMGetOperand(value, 0);
        return LLVMIsAAllocaInst(address) ? is_set_from_table(address, depth - 1, steps_left)
                                          : is_table_entry(address);
    }
    bool is_computed =
        LLVMIsAICmpInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value);
    for (int i = 0; is_computed && i < LLVMGetNumOperands(value); i++) {
        if (comes_from_table(LLVMGetOperand(value, (unsigned)i), depth - 1, steps_left))
            return true;
    }
    return false;
}

static bool is_ragged(LLVMValueRef back_edge)
{
    LLVMValueRef test = LLVMIsConditional(back_edge)
                            ? back_edge
                            : LLVMGetBasicBlockTerminator(LLVMGetSuccessor(back_edge, 0));
    return LLVMIsABranchInst(test) && LLVMIsConditional(test) &&
           comes_from_table(LLVMGetCondition(test), DEEPEST_BOUND, &(unsigned){MOST_STEPS});
}

static bool is_ragged_without_pragma(LLVMValueRef back_edge, LLVMValueRef loop)
{
    return !loop_has_property(loop, "llvm.loop.unroll") && is_ragged(back_edge);
}

static bool is_kept_rolled(LLVMValueRef back_edge, LLVMValueRef loop)
{
    (void)back_edge;
    return loop_has_property(loop, NO_REMAINDER);
}

void ragged_loops_keep_rolled(Unit *unit)
{
    loops_toggle_property(unit, NO_REMAINDER, is_ragged_without_pragma);
}

void ragged_loops_release(Unit *unit)
{
    loops_toggle_property(unit, NO_REMAINDER, is_kept_rolled);
}
