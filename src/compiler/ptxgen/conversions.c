/* Clang folds a constant that does not fit its integer type to poison, of which nothing can be made
 * afterwards. So it is told to saturate every conversion, and here the others become plain again.
 */
#include "compiler/ptxgen/ptxgen.h"

static void make_plain(Unit *unit, LLVMValueRef call, LLVMOpcode opcode)
{
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef plain =
        LLVMBuildCast(unit->builder, opcode, LLVMGetOperand(call, 0), LLVMTypeOf(call), "");
    if (LLVMIsPoison(plain))
        return;
    LLVMReplaceAllUsesWith(call, plain);
    LLVMInstructionEraseFromParent(call);
}

void conversions_saturate_constants(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        bool is_signed = starts_with(value_name(function), "llvm.fptosi.sat.");
        if (!is_signed && !starts_with(value_name(function), "llvm.fptoui.sat."))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
            next = LLVMGetNextUse(use);
            make_plain(unit, LLVMGetUser(use), is_signed ? LLVMFPToSI : LLVMFPToUI);
        }
    }
}
