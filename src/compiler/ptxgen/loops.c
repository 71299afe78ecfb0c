#include "compiler/ptxgen/loops.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define NO_UNROLLING "llvm.loop.unroll.disable"
#define HELD "heddle.held"

static bool is_property(LLVMValueRef property, const char *prefix)
{
    if (!LLVMIsAMDNode(property) || LLVMGetNumOperands(property) == 0)
        return false;
    LLVMValueRef name = LLVMGetOperand(property, 0);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* A loop's node lists itself, then its properties. */
bool loop_has_property(LLVMValueRef loop, const char *prefix)
{
    for (unsigned i = 1; i < LLVMGetMDNodeNumOperands(loop); i++) {
        if (is_property(LLVMGetOperand(loop, i), prefix))
            return true;
    }
    return false;
}

/* A copy of the loop's node that has the property if the original lacks it, and the reverse. */
static LLVMValueRef toggled(Unit *unit, LLVMValueRef loop, const char *property)
{
    unsigned old_count = LLVMGetMDNodeNumOperands(loop), count = 1;
    LLVMMetadataRef *items = ARENA_ARRAY(unit->arena, LLVMMetadataRef, old_count + 1);
    for (unsigned i = 1; i < old_count; i++) {
        if (!is_property(LLVMGetOperand(loop, i), property))
            items[count++] = LLVMValueAsMetadata(LLVMGetOperand(loop, i));
    }
    LLVMMetadataRef name = LLVMMDStringInContext2(unit->context, property, strlen(property));
    if (count == old_count)
        items[count++] = LLVMMDNodeInContext2(unit->context, &name, 1);
    items[0] = LLVMTemporaryMDNode(unit->context, NULL, 0);
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, items, count);
    LLVMMetadataReplaceAllUsesWith(items[0], node);
    return LLVMMetadataAsValue(unit->context, node);
}

void loops_toggle_property(Unit *unit, const char *property, LoopTest *is_chosen)
{
    unsigned kind = LLVMGetMDKindIDInContext(unit->context, "llvm.loop", strlen("llvm.loop"));
    FOR_EACH_FUNCTION (function, unit->module) {
        Values branches = {0};
        FOR_EACH_BLOCK (block, function) {
            LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
            if (LLVMIsABranchInst(last) && LLVMGetMetadata(last, kind))
                VEC_PUSH(unit->arena, &branches, last);
        }
        VEC_FOR_EACH (branch, &branches) {
            LLVMValueRef loop = LLVMGetMetadata(*branch, kind);
            LLVMValueRef marked = is_chosen(*branch, loop) ? toggled(unit, loop, property) : NULL;
            /* Each `continue` of a while loop is a back edge too, and all must agree. */
            for (size_t i = 0; marked && i < branches.count; i++) {
                if (LLVMGetMetadata(branches.items[i], kind) == loop)
                    LLVMSetMetadata(branches.items[i], kind, marked);
            }
        }
    }
}

static bool is_straight(LLVMValueRef back_edge, LLVMValueRef loop)
{
    bool is_one_block = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(back_edge); i++)
        is_one_block |= LLVMGetSuccessor(back_edge, i) == LLVMGetInstructionParent(back_edge);
    return is_one_block && !loop_has_property(loop, NO_UNROLLING);
}

static bool is_held(LLVMValueRef back_edge, LLVMValueRef loop)
{
    (void)back_edge;
    return loop_has_property(loop, HELD);
}

void loops_hold_straight(Unit *unit)
{
    loops_toggle_property(unit, HELD, is_straight);
    loops_toggle_property(unit, NO_UNROLLING, is_held);
}

void loops_release_straight(Unit *unit)
{
    loops_toggle_property(unit, NO_UNROLLING, is_held);
    loops_toggle_property(unit, HELD, is_held);
}
