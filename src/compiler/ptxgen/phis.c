/* Where both arms of a branch compute `threadIdx.x + 384`, and the code after them does too, LLVM
 * joins the two results with a phi. That hides the constant, so each of a thread's items gets a
 * register for its address where one base and constant offsets would do. */
#include "compiler/ptxgen/ptxgen.h"

enum { DEEPEST_INDEX = 4 };

/* Whether the two have one opcode of index arithmetic, and make the same promises. */
static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    if (!LLVMIsAInstruction(a) || !has_opcode(b, LLVMGetInstructionOpcode(a)) ||
        LLVMTypeOf(a) != LLVMTypeOf(b))
        return false;
    switch (LLVMGetInstructionOpcode(a)) {
    case LLVMAdd:
    case LLVMShl:
    case LLVMMul: return LLVMGetNUW(a) == LLVMGetNUW(b) && LLVMGetNSW(a) == LLVMGetNSW(b);
    case LLVMOr: return LLVMGetIsDisjoint(a) == LLVMGetIsDisjoint(b);
    case LLVMZExt: return LLVMGetNNeg(a) == LLVMGetNNeg(b);
    case LLVMSExt: return true;
    default: return false;
    }
}

static bool are_equivalent(LLVMValueRef a, LLVMValueRef b, unsigned depth)
{
    if (a == b)
        return true;
    if (!depth || !are_alike(a, b))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++) {
        if (!are_equivalent(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1))
            return false;
    }
    return true;
}

/* What the two have in common reaches the phi by both ways, so only the rest is copied. */
static LLVMValueRef build_common(Unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    if (a == b)
        return a;
    LLVMValueRef copy = LLVMInstructionClone(a);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++)
        LLVMSetOperand(copy, i, build_common(unit, LLVMGetOperand(a, i), LLVMGetOperand(b, i)));
    LLVMInsertIntoBuilder(unit->builder, copy);
    return copy;
}

void phis_dissolve_equivalent(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (phi, &instructions) {
        if (!LLVMIsAPHINode(*phi) || LLVMCountIncoming(*phi) != 2)
            continue;
        LLVMValueRef a = LLVMGetIncomingValue(*phi, 0), b = LLVMGetIncomingValue(*phi, 1);
        if (!are_equivalent(a, b, DEEPEST_INDEX))
            continue;
        LLVMValueRef place = *phi;
        while (LLVMIsAPHINode(place))
            place = LLVMGetNextInstruction(place);
        LLVMPositionBuilderBefore(unit->builder, place);
        instruction_replace(*phi, build_common(unit, a, b));
    }
}
