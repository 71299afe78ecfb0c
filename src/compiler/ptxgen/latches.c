/* NVIDIA's assembler unrolls a loop further only if the branch back to its top is the one taken
 * when the test holds. LLVM prefers to test for the end, which can cost a GPU two thirds of its
 * speed. */
#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

static LLVMIntPredicate opposite(LLVMIntPredicate test)
{
    static const LLVMIntPredicate pairs[][2] = {{LLVMIntEQ, LLVMIntNE},
                                                {LLVMIntULT, LLVMIntUGE},
                                                {LLVMIntUGT, LLVMIntULE},
                                                {LLVMIntSLT, LLVMIntSGE},
                                                {LLVMIntSGT, LLVMIntSLE}};
    size_t i = 0;
    while (pairs[i][0] != test && pairs[i][1] != test)
        i++;
    return pairs[i][pairs[i][0] == test];
}

static void reverse(Unit *unit, LLVMValueRef branch)
{
    LLVMValueRef test = LLVMGetCondition(branch);
    LLVMBasicBlockRef leaves = LLVMGetSuccessor(branch, 0), repeats = LLVMGetSuccessor(branch, 1);
    LLVMPositionBuilderBefore(unit->builder, test);
    LLVMSetCondition(branch, LLVMBuildICmp(unit->builder, opposite(LLVMGetICmpPredicate(test)),
                                           LLVMGetOperand(test, 0), LLVMGetOperand(test, 1), ""));
    LLVMSetSuccessor(branch, 0, repeats);
    LLVMSetSuccessor(branch, 1, leaves);
    if (!LLVMGetFirstUse(test))
        LLVMInstructionEraseFromParent(test);
}

typedef struct Visit {
    LLVMValueRef last;
    unsigned successors_seen;
    bool is_over;
} Visit;

static Visit *visit_of(const Map *visits, LLVMBasicBlockRef block)
{
    return map_get(visits, &(uintptr_t){(uintptr_t)block}, sizeof(uintptr_t));
}

static Visit *begin_visit(Map *visits, LLVMBasicBlockRef block)
{
    Visit *visit = ARENA_NEW(visits->arena, Visit);
    visit->last = LLVMGetBasicBlockTerminator(block);
    map_put(visits, &(uintptr_t){(uintptr_t)block}, sizeof(uintptr_t), visit);
    return visit;
}

/* In a depth-first walk, an edge goes back if the visit of its target is not yet over. */
static bool repeats_if_false(const Map *visits, LLVMValueRef last)
{
    return LLVMIsABranchInst(last) && LLVMIsConditional(last) &&
           LLVMIsAICmpInst(LLVMGetCondition(last)) &&
           visit_of(visits, LLVMGetSuccessor(last, 0))->is_over &&
           !visit_of(visits, LLVMGetSuccessor(last, 1))->is_over;
}

void latches_repeat_if_true(Unit *unit)
{
    Map visits = {.arena = unit->arena};
    VEC(Visit *) path = {0};
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function))
            VEC_PUSH(unit->arena, &path, begin_visit(&visits, LLVMGetEntryBasicBlock(function)));
        while (path.count) {
            Visit *visit = VEC_LAST(&path);
            if (visit->successors_seen < LLVMGetNumSuccessors(visit->last)) {
                LLVMBasicBlockRef next = LLVMGetSuccessor(visit->last, visit->successors_seen++);
                if (!visit_of(&visits, next))
                    VEC_PUSH(unit->arena, &path, begin_visit(&visits, next));
                continue;
            }
            if (repeats_if_false(&visits, visit->last))
                reverse(unit, visit->last);
            visit->is_over = true;
            path.count--;
        }
    }
}
