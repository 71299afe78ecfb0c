/* For the device, Clang passes every class `byval`, even one that must not be copied bit by bit.
 * The callee then works on a twin of the object that the caller destroys: a moved-from unique_ptr
 * frees its pointer, and an object that points into itself points into the other. So device
 * functions take the address of the caller's temporary instead, as on the host. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "compiler/ptxgen/ptxgen.h"

/* C++ makes a temporary for each such argument, which thunks and constructors may hand on. */
static bool is_made_for_call(LLVMValueRef argument)
{
    if (LLVMIsAArgument(argument))
        return starts_with(value_name(LLVMGetParamParent(argument)), "_Z");
    return LLVMIsAAllocaInst(argument) && starts_with(value_name(argument), "agg.tmp");
}

static LLVMValueRef copy_before(Unit *unit, LLVMValueRef call, unsigned index, LLVMTypeRef type)
{
    LLVMValueRef function = function_of(call);
    LLVMPositionBuilderBefore(unit->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "agg.tmp");
    unsigned alignment = (unsigned)argument_alignment(call, index);
    LLVMSetAlignment(copy, max_u32(alignment, LLVMGetAlignment(copy)));
    LLVMPositionBuilderBefore(unit->builder, call);
    uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
    LLVMBuildMemCpy(unit->builder, copy, alignment, LLVMGetOperand(call, index), alignment,
                    LLVMConstInt(LLVMInt64TypeInContext(unit->context), bytes, false));
    return copy;
}

static void pass_addresses(Unit *unit, LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMAttributeRef byval = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
        if (!byval)
            continue;
        if (!is_made_for_call(LLVMGetOperand(call, i)))
            LLVMSetOperand(call, i, copy_before(unit, call, i, LLVMGetTypeAttributeValue(byval)));
        LLVMRemoveCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
        LLVMSetTailCall(call, false);
    }
}

void arguments_keep_identity(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        for (unsigned i = 0; !is_kernel(function) && i < LLVMCountParams(function); i++)
            LLVMRemoveEnumAttributeAtIndex(function, i + 1, attribute_kind("byval"));
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (call, &instructions)
            if (LLVMIsACallInst(*call) &&
                LLVMGetInstructionCallConv(*call) != LLVMPTXKernelCallConv)
                pass_addresses(unit, *call);
    }
}

/* ---- Kernels' parameters ---- */

/* The back end moves a parameter's accesses to the parameter space, and deletes the old addresses.
 * It overlooks these users, which are then left with whatever takes an address's place. */
static bool is_overlooked(LLVMValueRef user)
{
    return LLVMIsAInsertValueInst(user) || LLVMIsAInsertElementInst(user) ||
           LLVMIsAICmpInst(user) || LLVMIsAFreezeInst(user);
}

static void pass_through_integer(Unit *unit, LLVMValueRef user, LLVMValueRef address)
{
    LLVMPositionBuilderBefore(unit->builder, user);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(user));
    LLVMValueRef bits =
        LLVMBuildPtrToInt(unit->builder, address, LLVMInt64TypeInContext(unit->context), "");
    LLVMValueRef exposed = LLVMBuildIntToPtr(unit->builder, bits, LLVMTypeOf(address), "");
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == address)
            LLVMSetOperand(user, i, exposed);
}

static void expose_address(Unit *unit, LLVMValueRef address)
{
    Values users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use))
        VEC_PUSH(unit->arena, &users, LLVMGetUser(use));
    VEC_FOR_EACH (user, &users) {
        if (is_overlooked(*user))
            pass_through_integer(unit, *user, address);
        else if (LLVMIsAGetElementPtrInst(*user) || LLVMIsAAddrSpaceCastInst(*user))
            expose_address(unit, *user);
    }
}

void arguments_expose_addresses(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module)
        for (unsigned i = 0; is_kernel(function) && i < LLVMCountParams(function); i++)
            if (argument_byval_type(LLVMGetParam(function, i)))
                expose_address(unit, LLVMGetParam(function, i));
}
