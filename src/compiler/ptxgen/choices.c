/* Clang makes `if (up ? a > b : a < b)` three branches, and a warp diverges at each. Two arms that
 * only compute a test, and lead to the same two places, become one branch on a select. */
#include "compiler/ptxgen/ptxgen.h"

enum { LONGEST_ARM = 3 };

static bool is_two_way(LLVMValueRef last)
{
    return LLVMIsABranchInst(last) && LLVMIsConditional(last) &&
           LLVMGetSuccessor(last, 0) != LLVMGetSuccessor(last, 1);
}

static bool is_cheap_and_harmless(LLVMValueRef inst)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMAdd:
    case LLVMSub:
    case LLVMSelect: return true;
    default: return false;
    }
}

/* The branch that ends a block with one way in and nothing but a short test; else NULL. */
static LLVMValueRef lone_test(LLVMBasicBlockRef arm)
{
    if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(arm))))
        return NULL;
    LLVMValueRef inst = LLVMGetFirstInstruction(arm);
    for (unsigned i = 0; i < LONGEST_ARM && is_cheap_and_harmless(inst); i++)
        inst = LLVMGetNextInstruction(inst);
    return is_two_way(inst) ? inst : NULL;
}

static void hoist_all_before(Unit *unit, LLVMValueRef last)
{
    LLVMBasicBlockRef arm = LLVMGetInstructionParent(last);
    for (LLVMValueRef inst; (inst = LLVMGetFirstInstruction(arm)) != last;) {
        LLVMInstructionRemoveFromParent(inst);
        LLVMInsertIntoBuilder(unit->builder, inst);
    }
}

static unsigned edge_from(LLVMValueRef phi, LLVMValueRef branch)
{
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(phi, edge) != LLVMGetInstructionParent(branch))
        edge++;
    return edge;
}

/* The first arm does for both; the second is left unreachable. */
static void merge(Unit *unit, LLVMValueRef choice, LLVMValueRef first, LLVMValueRef second)
{
    LLVMValueRef which = LLVMGetCondition(choice), other = LLVMGetCondition(second);
    LLVMPositionBuilderBefore(unit->builder, choice);
    hoist_all_before(unit, first);
    hoist_all_before(unit, second);
    if (LLVMGetSuccessor(first, 0) != LLVMGetSuccessor(second, 0))
        other = LLVMBuildNot(unit->builder, other, "");
    LLVMSetCondition(first,
                     LLVMBuildSelect(unit->builder, which, LLVMGetCondition(first), other, ""));
    for (unsigned way = 0; way < 2; way++) {
        for (LLVMValueRef phi = LLVMGetFirstInstruction(LLVMGetSuccessor(first, way));
             LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
            unsigned edge = edge_from(phi, first);
            LLVMSetOperand(phi, edge,
                           LLVMBuildSelect(unit->builder, which, LLVMGetOperand(phi, edge),
                                           LLVMGetOperand(phi, edge_from(phi, second)), ""));
        }
    }
    LLVMSetCondition(choice, LLVMConstAllOnes(LLVMTypeOf(which)));
}

static bool lead_to_same_places(LLVMValueRef first, LLVMValueRef second)
{
    unsigned way = LLVMGetSuccessor(first, 0) != LLVMGetSuccessor(second, 0);
    return LLVMGetSuccessor(first, 0) == LLVMGetSuccessor(second, way) &&
           LLVMGetSuccessor(first, 1) == LLVMGetSuccessor(second, !way);
}

void choices_merge(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        FOR_EACH_BLOCK (block, function) {
            LLVMValueRef choice = LLVMGetBasicBlockTerminator(block);
            if (!is_two_way(choice))
                continue;
            LLVMValueRef first = lone_test(LLVMGetSuccessor(choice, 0));
            LLVMValueRef second = lone_test(LLVMGetSuccessor(choice, 1));
            if (first && second && lead_to_same_places(first, second))
                merge(unit, choice, first, second);
        }
    }
}
