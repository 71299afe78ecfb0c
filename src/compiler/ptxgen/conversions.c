/* Conversions from floating point to integers. Clang folds a constant that does not fit its type to
 * poison, of which nothing can be made afterwards. So it is told to saturate every conversion, as
 * PTX's cvt does, and those that are left after folding become plain again. */
#include <math.h>

#include "compiler/ptxgen/ptxgen.h"

/* 0 unless it is a saturating conversion. */
static LLVMOpcode plain_opcode(LLVMValueRef inst)
{
    const char *name = callee_name(inst);
    return starts_with(name, "llvm.fptosi.sat.")   ? LLVMFPToSI
           : starts_with(name, "llvm.fptoui.sat.") ? LLVMFPToUI
                                                   : 0;
}

static void convert_through_int(Unit *unit, LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMValueRef source = LLVMGetOperand(call, 0);
    LLVMTypeRef types[] = {LLVMInt32TypeInContext(unit->context), LLVMTypeOf(source)};
    LLVMValueRef wide = LLVMGetIntrinsicDeclaration(
        unit->module, intrinsic_id(opcode == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat"),
        types, ARRAY_LEN(types));
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef word =
        LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(wide), wide, &source, 1, "");
    instruction_replace(call, LLVMBuildTrunc(unit->builder, word, LLVMTypeOf(call), ""));
}

void conversions_narrow_through_int(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        LLVMOpcode opcode = plain_opcode(*each);
        LLVMTypeRef type = LLVMTypeOf(*each);
        if (opcode && LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
            LLVMGetIntTypeWidth(type) < 32)
            convert_through_int(unit, *each, opcode);
    }
}

void conversions_fold_nan(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (!plain_opcode(*each) || !has_register_width(*each))
            continue;
        LLVMValueRef source = LLVMGetOperand(*each, 0);
        bool is_nan =
            LLVMIsAConstantFP(source) && isnan(LLVMConstRealGetDouble(source, &(LLVMBool){0}));
        unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(*each));
        if (is_nan && (bits == 64 || LLVMGetTypeKind(LLVMTypeOf(source)) == LLVMDoubleTypeKind))
            instruction_replace(*each, LLVMConstInt(LLVMTypeOf(*each), 1ULL << (bits - 1), false));
    }
}

static bool converts_from_integer(LLVMValueRef value)
{
    return LLVMIsASIToFPInst(value) || LLVMIsAUIToFPInst(value);
}

static void make_plain(Unit *unit, LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMValueRef source = LLVMGetOperand(call, 0);
    LLVMPositionBuilderBefore(unit->builder, call);
    /* The back end would shorten a round trip, in the belief that the value fits. */
    if (converts_from_integer(source))
        source = LLVMBuildFreeze(unit->builder, source, "");
    LLVMValueRef plain = LLVMBuildCast(unit->builder, opcode, source, LLVMTypeOf(call), "");
    if (LLVMIsPoison(plain))
        return;
    Values users = value_users(unit->arena, call);
    VEC_FOR_EACH (user, &users) {
        if (converts_from_integer(*user))
            LLVMSetOperand(*user, 0, LLVMBuildFreeze(unit->builder, plain, ""));
    }
    instruction_replace(call, plain);
}

void conversions_saturate_constants(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        LLVMOpcode opcode = plain_opcode(*each);
        if (opcode)
            make_plain(unit, *each, opcode);
    }
}
