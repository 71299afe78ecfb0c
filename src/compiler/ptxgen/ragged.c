/* A loop whose bounds come from a table, as over a sparse row or a node's edges, has few
 * iterations, and a different number in each thread. Unrolled, it would have a second loop for the
 * remainder, and so two exits at which a warp diverges or a CPU mispredicts. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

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

static bool is_unroll_pragma(LLVMValueRef property)
{
    if (!LLVMIsAMDNode(property) || LLVMGetNumOperands(property) == 0)
        return false;
    LLVMValueRef name = LLVMGetOperand(property, 0);
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : NULL;
    const char prefix[] = "llvm.loop.unroll";
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* A loop's node lists itself, then its properties. Returns NULL if the source has had its say. */
static LLVMValueRef without_remainder(Unit *unit, LLVMValueRef loop)
{
    static const char wish[] = "llvm.loop.unroll.runtime.disable";
    unsigned count = LLVMGetMDNodeNumOperands(loop);
    LLVMMetadataRef *items = ARENA_ARRAY(unit->arena, LLVMMetadataRef, count + 1);
    for (unsigned i = 1; i < count; i++) {
        if (is_unroll_pragma(LLVMGetOperand(loop, i)))
            return NULL;
        items[i] = LLVMValueAsMetadata(LLVMGetOperand(loop, i));
    }
    LLVMMetadataRef name = LLVMMDStringInContext2(unit->context, wish, strlen(wish));
    items[count] = LLVMMDNodeInContext2(unit->context, &name, 1);
    items[0] = LLVMTemporaryMDNode(unit->context, NULL, 0);
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, items, count + 1);
    LLVMMetadataReplaceAllUsesWith(items[0], node);
    return LLVMMetadataAsValue(unit->context, node);
}

void ragged_loops_keep_rolled(Unit *unit)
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
            LLVMValueRef marked = is_ragged(*branch) ? without_remainder(unit, loop) : NULL;
            /* Each `continue` of a while loop is a back edge too, and all must agree. */
            for (size_t i = 0; marked && i < branches.count; i++) {
                if (LLVMGetMetadata(branches.items[i], kind) == loop)
                    LLVMSetMetadata(branches.items[i], kind, marked);
            }
        }
    }
}
