/* LLVM's back end moves the constant of `p[(char)(i + 17)]` into the address, as if the sum could
 * not wrap. A freeze, which costs no instruction, hides such sums from it. */
#include "compiler/ptxgen/ptxgen.h"

static bool may_have_wrapped(LLVMValueRef value)
{
    enum { NARROWEST_SAFE_BITS = 32 };
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return false;
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits > 1 && (LLVMIsATruncInst(value) ||
                        (LLVMIsABinaryOperator(value) && bits < NARROWEST_SAFE_BITS &&
                         LLVMGetInstructionOpcode(value) == LLVMAdd));
}

void indices_keep_wrapping(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (each, &instructions) {
            if (!LLVMIsASExtInst(*each) && !LLVMIsAZExtInst(*each))
                continue;
            LLVMValueRef narrow = LLVMGetOperand(*each, 0);
            if (!may_have_wrapped(narrow))
                continue;
            LLVMPositionBuilderBefore(unit->builder, *each);
            LLVMSetOperand(*each, 0, LLVMBuildFreeze(unit->builder, narrow, ""));
        }
    }
}
