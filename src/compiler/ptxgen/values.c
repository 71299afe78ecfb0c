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

Values function_instructions(Arena *arena, LLVMValueRef function)
{
    Values all = {0};
    FOR_EACH_BLOCK (block, function) {
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst;
             inst = LLVMGetNextInstruction(inst))
            VEC_PUSH(arena, &all, inst);
    }
    return all;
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
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

LLVMTypeRef argument_byval_type(LLVMValueRef argument)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != argument)
        index++;
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(
        function, index + 1, LLVMGetEnumAttributeKindForName("byval", sizeof "byval" - 1));
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}
