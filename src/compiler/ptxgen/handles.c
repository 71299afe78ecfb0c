/* Things that only NVIDIA's tools can give an address become ordinary variables, which any driver
 * can load: kernels that device code launches, and texture and surface references. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

/* The address of the kernel's name, which follows its size in bytes. */
static LLVMValueRef name_address(Unit *unit, LLVMValueRef kernel)
{
    const char *name = value_name(kernel);
    LLVMTypeRef word = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef fields[] = {LLVMConstInt(word, strlen(name) + 1, false),
                             LLVMConstStringInContext2(unit->context, name, strlen(name), false)};
    LLVMValueRef image = LLVMConstStructInContext(unit->context, fields, ARRAY_LEN(fields), false);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(
        unit->module, LLVMTypeOf(image), arena_printf(unit->arena, "__name_of_%s", name),
        ADDRESS_SPACE_GLOBAL);
    LLVMSetInitializer(global, image);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
    LLVMValueRef one = LLVMConstInt(word, 1, false);
    return LLVMConstGEP2(word, LLVMConstAddrSpaceCast(global, LLVMTypeOf(kernel)), &one, 1);
}

void handles_name_kernels(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (is_kernel(function) && LLVMGetFirstUse(function))
            LLVMReplaceAllUsesWith(function, name_address(unit, function));
    }
}

static bool is_string(LLVMValueRef value, const char *text)
{
    unsigned length = 0;
    const char *string = value ? LLVMGetMDString(value, &length) : NULL;
    return string && length == strlen(text) && memcmp(string, text, length) == 0;
}

/* An annotation reads {variable, "texture", 1}. One with an unknown key means nothing. */
static void make_ordinary(Unit *unit, LLVMValueRef annotation)
{
    LLVMValueRef operands[3];
    if (LLVMGetMDNodeNumOperands(annotation) != ARRAY_LEN(operands))
        return;
    LLVMGetMDNodeOperands(annotation, operands);
    if (!operands[0] || !(is_string(operands[1], "texture") || is_string(operands[1], "surface")))
        return;
    if (!LLVMIsDeclaration(operands[0]))
        LLVMSetInitializer(operands[0], LLVMConstNull(LLVMGlobalGetValueType(operands[0])));
    LLVMReplaceMDNodeOperandWith(
        annotation, 1, LLVMMDStringInContext2(unit->context, "reference", strlen("reference")));
}

void handles_lower_references(Unit *unit)
{
    const char *list = "nvvm.annotations";
    unsigned count = LLVMGetNamedMetadataNumOperands(unit->module, list);
    LLVMValueRef *annotations = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(unit->module, list, annotations);
    for (unsigned i = 0; i < count; i++)
        make_ordinary(unit, annotations[i]);

    /* Clang copies a reference with this. */
    LLVMValueRef copy = LLVMGetNamedFunction(unit->module, "llvm.nvvm.texsurf.handle.internal.p1");
    while (copy && LLVMGetFirstUse(copy)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(copy));
        LLVMPositionBuilderBefore(unit->builder, call);
        LLVMReplaceAllUsesWith(
            call, LLVMBuildLoad2(unit->builder, LLVMTypeOf(call), LLVMGetOperand(call, 0), ""));
        LLVMInstructionEraseFromParent(call);
    }
}
