/* A loop whose bounds come from a table, as over a sparse row or a node's edges, has few
 * iterations, and a different number in each thread. Unrolled, it would have a second loop for the
 * remainder, and so two exits at which a CPU mispredicts. A GPU gains more from the
 * overlapped loads than it loses. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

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
static bool has_property(LLVMValueRef loop, const char *prefix)
{
    for (unsigned i = 1; i < LLVMGetMDNodeNumOperands(loop); i++) {
        if (is_property(LLVMGetOperand(loop, i), prefix))
            return true;
    }
    return false;
}

/* A copy of the loop's node that has NO_REMAINDER if the original lacks it, and the reverse. */
static LLVMValueRef toggled(Unit *unit, LLVMValueRef loop)
{
    unsigned old_count = LLVMGetMDNodeNumOperands(loop), count = 1;
    LLVMMetadataRef *items = ARENA_ARRAY(unit->arena, LLVMMetadataRef, old_count + 1);
    for (unsigned i = 1; i < old_count; i++) {
        if (!is_property(LLVMGetOperand(loop, i), NO_REMAINDER))
            items[count++] = LLVMValueAsMetadata(LLVMGetOperand(loop, i));
    }
    LLVMMetadataRef name =
        LLVMMDStringInContext2(unit->context, NO_REMAINDER, strlen(NO_REMAINDER));
    if (count == old_count)
        items[count++] = LLVMMDNodeInContext2(unit->context, &name, 1);
    items[0] = LLVMTemporaryMDNode(unit->context, NULL, 0);
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, items, count);
    LLVMMetadataReplaceAllUsesWith(items[0], node);
    return LLVMMetadataAsValue(unit->context, node);
}

static void toggle_loops(Unit *unit, bool (*is_chosen)(LLVMValueRef back_edge, LLVMValueRef loop))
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
            LLVMValueRef marked = is_chosen(*branch, loop) ? toggled(unit, loop) : NULL;
            /* Each `continue` of a while loop is a back edge too, and all must agree. */
            for (size_t i = 0; marked && i < branches.count; i++) {
                if (LLVMGetMetadata(branches.items[i], kind) == loop)
                    LLVMSetMetadata(branches.items[i], kind, marked);
            }
        }
    }
}

static bool is_ragged_without_pragma(LLVMValueRef back_edge, LLVMValueRef loop)
{
    return !has_property(loop, "llvm.loop.unroll") && is_ragged(back_edge);
}

static bool is_kept_rolled(LLVMValueRef back_edge, LLVMValueRef loop)
{
    (void)back_edge;
    return has_property(loop, NO_REMAINDER);
}

void ragged_loops_keep_rolled(Unit *unit)
{
    toggle_loops(unit, is_ragged_without_pragma);
}

void ragged_loops_release(Unit *unit)
{
    toggle_loops(unit, is_kept_rolled);
}
