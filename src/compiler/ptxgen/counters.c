/* LLVM reorders the sum in `a[row + x + k]`, forgets that it cannot overflow, and then computes
 * the address afresh on each iteration of the loop over k. Written as `(a + row + x)[k]`
 * beforehand, it becomes a pointer that steps, with constant offsets once the loop is unrolled. */
#include "compiler/ptxgen/ptxgen.h"

enum { DEEPEST_SUM = 3, MOST_TERMS = DEEPEST_SUM + 1 };

static bool is_exact_sum(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) && LLVMGetInstructionOpcode(value) == LLVMAdd &&
           LLVMGetNSW(value);
}

static bool is_counter(LLVMValueRef value)
{
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(value, i);
        if (is_exact_sum(next) && LLVMGetOperand(next, 0) == value &&
            LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
            return true;
    }
    return false;
}

typedef struct {
    LLVMValueRef items[MOST_TERMS];
    unsigned count;
} Terms;

/* Lists the terms of a sum, beginning with a counter; false if there is none. */
static bool find_terms(LLVMValueRef value, unsigned depth, Terms *terms)
{
    if (is_counter(value)) {
        terms->items[terms->count++] = value;
        return true;
    }
    for (unsigned side = 2; depth && is_exact_sum(value) && side--;) {
        if (find_terms(LLVMGetOperand(value, side), depth - 1, terms)) {
            terms->items[terms->count++] = LLVMGetOperand(value, !side);
            return true;
        }
    }
    return false;
}

/* NULL unless the address is that of `pointer[i]` or `array[i]`. */
static LLVMTypeRef subscripted_type(LLVMValueRef address)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    unsigned indices = LLVMGetNumIndices(address);
    if (indices == 2 && LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
        LLVMIsNull(LLVMGetOperand(address, 1)))
        return LLVMGetElementType(type);
    return indices == 1 ? type : NULL;
}

static void add_counter_last(Unit *unit, LLVMValueRef address)
{
    LLVMTypeRef element = subscripted_type(address);
    LLVMValueRef index = LLVMGetOperand(address, LLVMGetNumIndices(address));
    Terms terms = {0};
    if (!element || !LLVMIsASExtInst(index) ||
        !find_terms(LLVMGetOperand(index, 0), DEEPEST_SUM, &terms) || terms.count == 1)
        return;
    LLVMPositionBuilderBefore(unit->builder, address);
    LLVMValueRef pointer = LLVMGetOperand(address, 0);
    while (terms.count--) {
        LLVMValueRef term =
            LLVMBuildSExt(unit->builder, terms.items[terms.count], LLVMTypeOf(index), "");
        /* Not inbounds: only the whole sum need lie in the object. */
        pointer = LLVMBuildGEP2(unit->builder, element, pointer, &term, 1, "");
    }
    LLVMReplaceAllUsesWith(address, pointer);
}

void counters_add_last(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (each, &instructions) {
            if (LLVMIsAGetElementPtrInst(*each))
                add_counter_last(unit, *each);
        }
    }
}
