#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

const char *value_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void value_rename(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

bool function_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

/* Clang gives only a definition the calling convention, but every kernel this attribute. */
bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv ||
           function_has_attribute(function, "uniform-work-group-size");
}

static void add_instructions(Arena *arena, LLVMValueRef function, Values *all)
{
    FOR_EACH_BLOCK (block, function) {
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst;
             inst = LLVMGetNextInstruction(inst))
            VEC_PUSH(arena, all, inst);
    }
}

Values function_instructions(Arena *arena, LLVMValueRef function)
{
    Values all = {0};
    add_instructions(arena, function, &all);
    return all;
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char *callee_name(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? value_name(LLVMGetCalledValue(value)) : "";
}

SrcLoc value_location(Arena *arena, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !LLVMGetDebugLocLine(value))
        return NOWHERE;
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    return (SrcLoc){arena_strndup(arena, file, length), LLVMGetDebugLocLine(value),
                    LLVMGetDebugLocColumn(value)};
}

uint64_t argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

LLVMTypeRef argument_byval_type(LLVMValueRef argument)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != argument)
        index++;
    LLVMAttributeRef attribute =
        LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("byval"));
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

Values module_instructions(const Unit *unit)
{
    Values all = {0};
    FOR_EACH_FUNCTION (function, unit->module)
        add_instructions(unit->arena, function, &all);
    return all;
}

Values value_users(Arena *arena, LLVMValueRef value)
{
    Values users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned first = 0;
        while (LLVMGetOperand(user, first) != value)
            first++;
        if (LLVMGetOperandUse(user, first) == use)
            VEC_PUSH(arena, &users, user);
    }
    return users;
}

void instruction_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef global_remake(Unit *unit, LLVMValueRef global, unsigned space,
                           LLVMValueRef initialiser)
{
    const char *name = arena_strdup(unit->arena, value_name(global));
    LLVMTypeRef type = initialiser ? LLVMTypeOf(initialiser) : LLVMGlobalGetValueType(global);
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(unit->module, type, "", space);
    LLVMSetInitializer(moved, initialiser);
    LLVMSetSection(moved, LLVMGetSection(global) ? LLVMGetSection(global) : "");
    LLVMSetLinkage(moved, LLVMGetLinkage(global));
    LLVMSetAlignment(moved, LLVMGetAlignment(global));
    LLVMSetGlobalConstant(moved, LLVMIsGlobalConstant(global));
    LLVMSetExternallyInitialized(moved, LLVMIsExternallyInitialized(global));
    LLVMReplaceAllUsesWith(global, LLVMConstPointerCast(moved, LLVMTypeOf(global)));
    LLVMDeleteGlobal(global);
    value_rename(moved, name);
    return moved;
}

LLVMValueRef global_move(Unit *unit, LLVMValueRef global, unsigned space)
{
    return global_remake(unit, global, space, LLVMGetInitializer(global));
}

bool has_opcode(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

bool has_register_width(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
           (LLVMGetIntTypeWidth(type) == 32 || LLVMGetIntTypeWidth(type) == 64);
}

bool is_computed_from(LLVMValueRef value, LLVMValueRef source)
{
    while (value != source && LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    return value == source ||
           (LLVMIsABinaryOperator(value) &&
            (LLVMGetOperand(value, 0) == source || LLVMGetOperand(value, 1) == source));
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef attribute_flag(const Unit *unit, const char *name)
{
    return LLVMCreateEnumAttribute(unit->context, attribute_kind(name), 0);
}

void function_add_flag(const Unit *unit, LLVMValueRef function, const char *name)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_flag(unit, name));
}

unsigned intrinsic_id(const char *name)
{
    return LLVMLookupIntrinsicID(name, strlen(name));
}

LLVMValueRef intrinsic_call(Unit *unit, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(unit->module, intrinsic_id(name), &overload, overload != NULL);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments,
                          count, "");
}
