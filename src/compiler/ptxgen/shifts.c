/* A shift by the type's width or more is poison to LLVM, which deletes whatever depends on it. PTX
 * clamps the count. So each shift is guarded while the optimiser runs, in a form that folds away
 * where the count turns out to be in range. The guards that remain are then removed, as the
 * instruction does their work:
 *
 *     x << n,  x >> n (unsigned)    n < width ? x << n : opaque zero
 *     x >> n (signed)               x >> min(n, width - 1) */
#include "compiler/ptxgen/ptxgen.h"

static bool is_logical_shift(LLVMValueRef value)
{
    return has_opcode(value, LLVMShl) || has_opcode(value, LLVMLShr);
}

/* No instruction shifts these, so their guards stay. */
static bool is_128_bits(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 128;
}

static bool needs_guard(LLVMValueRef inst)
{
    if (!(is_logical_shift(inst) || has_opcode(inst, LLVMAShr)))
        return false;
    if (!has_register_width(inst) && !is_128_bits(inst))
        return false;
    LLVMValueRef count = LLVMGetOperand(inst, 1);
    return !LLVMIsAConstantInt(count) ||
           LLVMConstIntGetZExtValue(count) >= LLVMGetIntTypeWidth(LLVMTypeOf(inst));
}

static void guard(Unit *unit, LLVMValueRef shift)
{
    LLVMTypeRef type = LLVMTypeOf(shift);
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    LLVMValueRef most = LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false);
    LLVMPositionBuilderBefore(unit->builder, shift);
    if (!is_logical_shift(shift)) {
        LLVMSetOperand(shift, 1,
                       intrinsic_call(unit, "llvm.umin", type, (LLVMValueRef[]){count, most}, 2));
        return;
    }
    LLVMValueRef in_range = LLVMBuildICmp(unit->builder, LLVMIntULE, count, most, "");
    LLVMValueRef copy = LLVMInstructionClone(shift);
    LLVMInsertIntoBuilder(unit->builder, copy);
    LLVMValueRef zero =
        is_128_bits(shift) ? LLVMConstNull(type) : opaque_zero_build(unit, ZERO_VALUE, type);
    instruction_replace(shift, LLVMBuildSelect(unit->builder, in_range, copy, zero, ""));
}

void shifts_guard(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (needs_guard(*each))
            guard(unit, *each);
    }
}

/* The optimiser may have moved the test from `k + 1` to `k`, or from `(long)k`. */
static bool is_test_of(LLVMValueRef test, LLVMValueRef count)
{
    if (!LLVMIsAICmpInst(test))
        return false;
    LLVMValueRef tested = LLVMGetOperand(test, 0);
    return is_computed_from(count, tested) || is_computed_from(tested, count);
}

/* The guard stays if the optimiser has changed the shift in the belief that its count is in range.
 */
static void unguard_logical(LLVMValueRef select, LLVMValueRef zero)
{
    LLVMValueRef shift = LLVMGetOperand(select, LLVMGetOperand(select, 1) == zero ? 2 : 1);
    if (!is_logical_shift(shift) ||
        !is_test_of(LLVMGetOperand(select, 0), LLVMGetOperand(shift, 1)))
        return;
    instruction_replace(select, shift);
}

static void unguard_arithmetic(LLVMValueRef shift)
{
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    if (!starts_with(callee_name(count), "llvm.umin.") || !has_register_width(shift))
        return;
    LLVMValueRef most = LLVMGetOperand(count, 1);
    if (LLVMIsAConstantInt(most) &&
        LLVMConstIntGetZExtValue(most) == LLVMGetIntTypeWidth(LLVMTypeOf(shift)) - 1)
        LLVMSetOperand(shift, 1, LLVMGetOperand(count, 0));
}

void shifts_unguard(Unit *unit)
{
    Values zeros = opaque_zero_calls(unit, ZERO_VALUE);
    VEC_FOR_EACH (zero, &zeros) {
        Values users = value_users(unit->arena, *zero);
        VEC_FOR_EACH (user, &users) {
            if (LLVMIsASelectInst(*user))
                unguard_logical(*user, *zero);
        }
    }
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (has_opcode(*each, LLVMAShr))
            unguard_arithmetic(*each);
    }
}
