/* Clang sends every `break`, `continue` and `return` that leaves a variable's scope through one
 * block, which ends the lifetime and then switches on where to go. That joins the paths for good:
 * a `continue` no longer forms an inner loop, so a warp waits at each trip for lanes that took
 * another path. Once the lifetime markers are gone, each jump can go straight to its target. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

enum { DEEPEST_SCOPE = 64 };

static LLVMBasicBlockRef switch_target(LLVMValueRef choice, LLVMValueRef constant)
{
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++) {
        if (LLVMGetSwitchCaseValue(choice, i) == constant)
            return LLVMGetSuccessor(choice, i);
    }
    return LLVMGetSwitchDefaultDest(choice);
}

/* Where control goes from `block` while `slot` holds `label`, or NULL if the block does more than
 * pass it on. A jump that carries a loop's properties must stay. */
static LLVMBasicBlockRef passes_to(LLVMBasicBlockRef block, LLVMValueRef slot, LLVMValueRef label)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block), last = LLVMGetBasicBlockTerminator(block);
    if (first == last) {
        bool is_jump = LLVMIsABranchInst(last) && !LLVMIsConditional(last);
        bool is_cleanup = starts_with(LLVMGetBasicBlockName(block), "cleanup");
        return is_jump && is_cleanup ? LLVMGetSuccessor(last, 0) : NULL;
    }
    bool reads_label = LLVMIsALoadInst(first) && LLVMGetOperand(first, 0) == slot;
    bool only_switches = LLVMGetNextInstruction(first) == last && LLVMIsASwitchInst(last) &&
                         LLVMGetOperand(last, 0) == first;
    return reads_label && only_switches ? switch_target(last, label) : NULL;
}

static bool has_phi(LLVMBasicBlockRef block)
{
    return LLVMIsAPHINode(LLVMGetFirstInstruction(block));
}

/* The store stays, for a scope further out that has a destructor to run. */
static void shorten_jump(LLVMValueRef store, LLVMValueRef slot)
{
    LLVMValueRef label = LLVMGetOperand(store, 0), jump = LLVMGetNextInstruction(store);
    if (!LLVMIsAConstantInt(label) || !LLVMIsABranchInst(jump) || LLVMIsConditional(jump))
        return;
    for (unsigned depth = 0; depth < DEEPEST_SCOPE; depth++) {
        LLVMBasicBlockRef next = passes_to(LLVMGetSuccessor(jump, 0), slot, label);
        if (!next || has_phi(next))
            return;
        LLVMSetSuccessor(jump, 0, next);
    }
}

static LLVMValueRef label_slot(LLVMValueRef function)
{
    for (LLVMValueRef inst = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); inst;
         inst = LLVMGetNextInstruction(inst)) {
        if (LLVMIsAAllocaInst(inst) && strcmp(value_name(inst), "cleanup.dest.slot") == 0)
            return inst;
    }
    return NULL;
}

void cleanups_bypass(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        LLVMValueRef slot = LLVMIsDeclaration(function) ? NULL : label_slot(function);
        Values users = slot ? value_users(unit->arena, slot) : (Values){0};
        VEC_FOR_EACH (user, &users) {
            if (LLVMIsAStoreInst(*user))
                shorten_jump(*user, slot);
        }
    }
}
