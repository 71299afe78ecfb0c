/* nvcc passes and returns a bool's whole byte, and Clang only a bit. So a function that may be
 * handed, or may return, a bool from memory is remade with bytes in its signature. */
#include <llvm-c/DebugInfo.h>

#include "compiler/ptxgen/ptxgen.h"

static bool is_bit(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

static LLVMTypeRef widened(const Unit *unit, LLVMTypeRef type)
{
    return is_bit(type) ? LLVMInt8TypeInContext(unit->context) : type;
}

static LLVMValueRef as_byte(Unit *unit, LLVMValueRef value)
{
    return LLVMBuildZExtOrBitCast(unit->builder, value, widened(unit, LLVMTypeOf(value)), "");
}

static bool is_only_called(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        bool is_callee = call && use == LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1);
        if (!is_callee || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
            return false;
    }
    return true;
}

static bool can_remake(LLVMValueRef function)
{
    LLVMLinkage linkage = LLVMGetLinkage(function);
    bool is_ours = linkage == LLVMInternalLinkage || linkage == LLVMLinkOnceODRLinkage;
    return is_ours && !is_kernel(function) &&
           !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) && is_only_called(function);
}

/* Of a function or a call. They serve a byte as they did a bit. */
static void copy_attributes(Unit *unit, LLVMValueRef from, LLVMValueRef to, unsigned parameters)
{
    bool is_call = LLVMIsACallInst(from);
    for (int index = LLVMAttributeFunctionIndex; index <= (int)parameters; index++) {
        unsigned count = is_call ? LLVMGetCallSiteAttributeCount(from, index)
                                 : LLVMGetAttributeCountAtIndex(from, index);
        LLVMAttributeRef *attributes = ARENA_ARRAY(unit->arena, LLVMAttributeRef, count);
        (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(from, index, attributes);
        for (unsigned i = 0; i < count; i++)
            (is_call ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(to, index,
                                                                           attributes[i]);
    }
}

static LLVMValueRef declare_with_bytes(Unit *unit, LLVMValueRef old)
{
    unsigned count = LLVMCountParams(old);
    LLVMTypeRef *types = ARENA_ARRAY(unit->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = widened(unit, LLVMTypeOf(LLVMGetParam(old, i)));
    LLVMTypeRef result = widened(unit, LLVMGetReturnType(LLVMGlobalGetValueType(old)));
    LLVMValueRef function =
        LLVMAddFunction(unit->module, "", LLVMFunctionType(result, types, count, false));
    /* Other files keep their own copies of an inline function, with Clang's signature. */
    LLVMSetLinkage(function, LLVMInternalLinkage);
    copy_attributes(unit, old, function, count);
    if (LLVMGetSubprogram(old))
        LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    return function;
}

/* A function with several returns gathers its result in a slot. */
static void widen_result_slot(Unit *unit, LLVMValueRef slot)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(unit->context);
    Values users = value_users(unit->arena, slot);
    LLVMPositionBuilderBefore(unit->builder, slot);
    LLVMValueRef wide = LLVMBuildAlloca(unit->builder, byte, "retval");
    instruction_replace(slot, wide);
    VEC_FOR_EACH (user, &users) {
        LLVMPositionBuilderBefore(unit->builder, *user);
        if (LLVMIsAStoreInst(*user))
            LLVMSetOperand(*user, 0, as_byte(unit, LLVMGetOperand(*user, 0)));
        else if (LLVMIsALoadInst(*user))
            instruction_replace(*user,
                                byte_as_bool(unit, LLVMBuildLoad2(unit->builder, byte, wide, "")));
    }
}

static bool is_result_slot(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) && is_bit(LLVMGetAllocatedType(value)) &&
           starts_with(value_name(value), "retval");
}

static void move_body(Unit *unit, LLVMValueRef old, LLVMValueRef function)
{
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    LLVMPositionBuilderBefore(unit->builder, first);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        LLVMValueRef from = LLVMGetParam(old, i), to = LLVMGetParam(function, i);
        LLVMReplaceAllUsesWith(from, is_bit(LLVMTypeOf(from)) ? byte_as_bool(unit, to) : to);
    }
    if (is_result_slot(first))
        widen_result_slot(unit, first);
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last) || !LLVMGetNumOperands(last))
            continue;
        LLVMPositionBuilderBefore(unit->builder, last);
        LLVMSetOperand(last, 0, as_byte(unit, LLVMGetOperand(last, 0)));
    }
}

static void redirect(Unit *unit, LLVMValueRef old_call, LLVMValueRef function)
{
    unsigned count = LLVMGetNumArgOperands(old_call);
    LLVMValueRef *arguments = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    LLVMPositionBuilderBefore(unit->builder, old_call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = as_byte(unit, LLVMGetOperand(old_call, i));
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function,
                                       arguments, count, "");
    copy_attributes(unit, old_call, call, count);
    instruction_replace(old_call, is_bit(LLVMTypeOf(old_call)) ? byte_as_bool(unit, call) : call);
}

static void remake(Unit *unit, LLVMValueRef old)
{
    const char *name = arena_strdup(unit->arena, value_name(old));
    LLVMValueRef function = declare_with_bytes(unit, old);
    move_body(unit, old, function);
    Values calls = value_users(unit->arena, old);
    VEC_FOR_EACH (call, &calls)
        redirect(unit, *call, function);
    LLVMDeleteFunction(old);
    value_rename(function, name);
}

/* The function whose signature this use of a bool passes through, or NULL. */
static LLVMValueRef function_crossed_by(LLVMValueRef user)
{
    if (LLVMIsACallInst(user))
        return LLVMIsAFunction(LLVMGetCalledValue(user));
    bool returns = LLVMIsAReturnInst(user) ||
                   (LLVMIsAStoreInst(user) && is_result_slot(LLVMGetOperand(user, 1)));
    return returns ? function_of(user) : NULL;
}

static LLVMValueRef first_to_remake(LLVMValueRef bit)
{
    for (LLVMUseRef use = LLVMGetFirstUse(bit); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef function = function_crossed_by(LLVMGetUser(use));
        if (function && can_remake(function))
            return function;
    }
    return NULL;
}

/* A remade function has no bit in its signature, so this ends. */
void bools_pass_as_bytes(Unit *unit)
{
    for (bool changed = true; changed;) {
        Values instructions = module_instructions(unit), bits = {0};
        VEC_FOR_EACH (each, &instructions)
            if (is_byte_as_bool(*each))
                VEC_PUSH(unit->arena, &bits, *each);
        changed = false;
        VEC_FOR_EACH (bit, &bits) {
            for (LLVMValueRef function; (function = first_to_remake(*bit)); changed = true)
                remake(unit, function);
        }
    }
}
