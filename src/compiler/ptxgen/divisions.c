/* LLVM deletes the paths on which an integer divisor is zero, and later tests for zero. A GPU
 * divides and goes on. So while the optimiser runs, the divisor y is
 *
 *     y == 0 ? opaque zero & 2 : y
 *
 * The mask keeps what the optimiser needs to make a division cheaper: that y is not negative, or is
 * a power of two.
 *
 * LLVM also folds INT_MIN / -1 to poison. A GPU gives what INT_MIN / 1 does, so y becomes 1 if
 * both operands turn out to be those constants. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

static bool needs_guard(LLVMValueRef inst)
{
    bool divides = has_opcode(inst, LLVMSDiv) || has_opcode(inst, LLVMUDiv) ||
                   has_opcode(inst, LLVMSRem) || has_opcode(inst, LLVMURem);
    if (!divides || !has_register_width(inst))
        return false;
    LLVMValueRef divisor = LLVMGetOperand(inst, 1);
    return !LLVMIsAConstantInt(divisor) || LLVMIsNull(divisor) ||
           LLVMConstIntGetSExtValue(divisor) == -1;
}

static LLVMValueRef without_overflow(Unit *unit, LLVMValueRef division)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef x = LLVMGetOperand(division, 0), y = LLVMGetOperand(division, 1);
    if (!has_opcode(division, LLVMSDiv) && !has_opcode(division, LLVMSRem))
        return y;
    LLVMTypeRef type = LLVMTypeOf(y);
    LLVMValueRef least = LLVMConstInt(type, 1ULL << (LLVMGetIntTypeWidth(type) - 1), false);
    LLVMValueRef overflows =
        LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, x, least, ""),
                     LLVMBuildICmp(builder, LLVMIntEQ, y, LLVMConstAllOnes(type), ""), "");
    LLVMValueRef is_known =
        intrinsic_call(unit, "llvm.is.constant", LLVMTypeOf(overflows), &overflows, 1);
    return LLVMBuildSelect(builder, LLVMBuildAnd(builder, is_known, overflows, ""),
                           LLVMConstInt(type, 1, false), y, "");
}

void divisions_guard(Unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (!needs_guard(*each))
            continue;
        LLVMValueRef divisor = LLVMGetOperand(*each, 1);
        LLVMTypeRef type = LLVMTypeOf(divisor);
        LLVMPositionBuilderBefore(builder, *each);
        LLVMValueRef zero = LLVMBuildAnd(builder, opaque_zero_build(unit, ZERO_DIVISOR, type),
                                         LLVMConstInt(type, 2, false), "");
        LLVMValueRef is_zero = LLVMBuildIsNull(builder, divisor, "");
        LLVMValueRef nonzero = without_overflow(unit, *each);
        LLVMSetOperand(*each, 1, LLVMBuildSelect(builder, is_zero, zero, nonzero, ""));
    }
}

static bool is_equality(LLVMValueRef value)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
    return LLVMIsAICmpInst(value) && (predicate == LLVMIntEQ || predicate == LLVMIntNE);
}

static bool is_opaque(LLVMValueRef value)
{
    while (LLVMIsACastInst(value) || has_opcode(value, LLVMAnd))
        value = LLVMGetOperand(value, 0);
    return is_opaque_zero(value, ZERO_DIVISOR);
}

static bool is_guard(LLVMValueRef value)
{
    return LLVMIsASelectInst(value) && is_equality(LLVMGetOperand(value, 0)) &&
           is_opaque(LLVMGetOperand(value, 1)) != is_opaque(LLVMGetOperand(value, 2));
}

/* The back end runs optimisations too, and would decide such a test from a bare division. */
static bool program_tests_for_zero(LLVMValueRef divisor)
{
    for (LLVMUseRef use = LLVMGetFirstUse(divisor); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef test = LLVMGetUser(use);
        if (!is_equality(test) || !LLVMIsNull(LLVMGetOperand(test, 1)))
            continue;
        for (LLVMUseRef each = LLVMGetFirstUse(test); each; each = LLVMGetNextUse(each)) {
            if (!is_guard(LLVMGetUser(each)))
                return true;
        }
    }
    return false;
}

static LLVMValueRef zero_in_register(Unit *unit, LLVMTypeRef type)
{
    bool is_wide = LLVMGetIntTypeWidth(type) == 64;
    const char *ptx = is_wide ? "mov.b64 $0, 0;" : "mov.b32 $0, 0;",
               *output = is_wide ? "=l" : "=r";
    LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
    LLVMValueRef code = LLVMGetInlineAsm(signature, ptx, strlen(ptx), output, strlen(output), false,
                                         false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(unit->builder, signature, code, NULL, 0, "");
    static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < ARRAY_LEN(attributes); i++)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 attribute_flag(unit, attributes[i]));
    return call;
}

void divisions_unguard(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (!is_guard(*each))
            continue;
        LLVMValueRef divisor = LLVMGetOperand(*each, is_opaque(LLVMGetOperand(*each, 1)) ? 2 : 1);
        if (!program_tests_for_zero(divisor))
            instruction_replace(*each, divisor);
    }
    Values zeros = opaque_zero_calls(unit, ZERO_DIVISOR);
    VEC_FOR_EACH (zero, &zeros) {
        LLVMPositionBuilderBefore(unit->builder, *zero);
        instruction_replace(*zero, zero_in_register(unit, LLVMTypeOf(*zero)));
    }
}
