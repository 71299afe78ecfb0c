/* Reading and linking a program's modules. */
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

#include "compiler/driver/toolchain.h"
#include "compiler/nvvm/stages.h"

#define TRIPLE "nvptx64-nvidia-cuda"

/* NVVM IR spells the layout otherwise, but lays everything out alike. */
static void adopt_target(LLVMModuleRef module)
{
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), TRIPLE, "", "",
                                LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMSetTarget(module, TRIPLE);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    LLVMDisposeTargetMachine(machine);
}

/* The linker takes such a definition only if something uses it. */
static void make_optional(LLVMValueRef symbol)
{
    if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage)
        LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
}

static bool link_in(Unit *unit, LLVMModuleRef module, bool is_lazy)
{
    adopt_target(module);
    if (is_lazy) {
        FOR_EACH_FUNCTION (function, module)
            make_optional(function);
        FOR_EACH_GLOBAL (global, module)
            make_optional(global);
    }
    return !LLVMLinkModules2(unit->module, module);
}

/* The major version that the module claims to be written in; ours if it names none. */
static unsigned ir_version(Unit *unit, LLVMModuleRef module)
{
    static const char list[] = "nvvmir.version";
    unsigned count = LLVMGetNamedMetadataNumOperands(module, list);
    LLVMValueRef *nodes = ARENA_ARRAY(unit->arena, LLVMValueRef, count + 1);
    LLVMGetNamedMetadataOperands(module, list, nodes);
    bool has_major = count && LLVMGetMDNodeNumOperands(nodes[0]);
    LLVMValueRef major = has_major ? LLVMGetOperand(nodes[0], 0) : NULL;
    return major && LLVMIsAConstantInt(major) ? LLVMConstIntGetZExtValue(major) : NVVM_IR_MAJOR;
}

static nvvmResult check_module(Unit *unit, LLVMModuleRef module)
{
    char *message = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
        diag_error(unit->diag, NOWHERE, "%s", message);
        return NVVM_ERROR_INVALID_IR;
    }
    LLVMDisposeMessage(message);
    const char *triple = LLVMGetTarget(module);
    if (*triple && !starts_with(triple, "nvptx64-")) {
        diag_error(unit->diag, NOWHERE, "Invalid target triple (%s): it must be " TRIPLE, triple);
        return NVVM_ERROR_INVALID_IR;
    }
    unsigned version = ir_version(unit, module);
    if (version == NVVM_IR_MAJOR)
        return NVVM_SUCCESS;
    diag_error(unit->diag, NOWHERE, "IR version %u is incompatible with current version %d.%d",
               version, NVVM_IR_MAJOR, NVVM_IR_MINOR);
    return NVVM_ERROR_IR_VERSION_MISMATCH;
}

static nvvmResult add_module(Unit *unit, Field given, bool is_lazy)
{
    size_t size = is_bitcode(given) ? given.size : strlen(given.bytes);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(given.bytes, size, "<NVVM IR>");
    LLVMModuleRef module;
    char *message;
    if (LLVMParseIRInContext(unit->context, buffer, &module, &message)) {
        diag_error(unit->diag, NOWHERE, "cannot parse a module: %s", message);
        return NVVM_ERROR_COMPILATION;
    }
    return check_module(unit, module)
               ?: link_in(unit, module, is_lazy) ? NVVM_SUCCESS
                                                 : NVVM_ERROR_COMPILATION;
}

static nvvmResult add_modules(Unit *unit, const Text *request, FieldTag tag)
{
    nvvmResult result = NVVM_SUCCESS;
    size_t offset = 0;
    for (Field given; !result && (given = message_next_field(request, tag, &offset)).bytes;)
        result = add_module(unit, given, tag == FIELD_LAZY_SOURCE);
    return result;
}

nvvmResult modules_link(Unit *unit, const Text *request)
{
    unit->module = LLVMModuleCreateWithNameInContext("", unit->context);
    adopt_target(unit->module);
    return add_modules(unit, request, FIELD_SOURCE)
               ?: add_modules(unit, request, FIELD_LAZY_SOURCE);
}

bool modules_add_libdevice(Unit *unit)
{
    const char *path =
        arena_printf(unit->arena, "%s/heddle/libdevice.bc", toolchain_find(unit->arena).library);
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef libdevice;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return diag_error(unit->diag, NOWHERE, "cannot read '%s': %s", path, message);
    return !LLVMGetBitcodeModuleInContext2(unit->context, buffer, &libdevice) &&
           link_in(unit, libdevice, true);
}
