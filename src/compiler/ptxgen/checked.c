/* Keeps what the checker needs to know of each access through the back end. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

#include "base/file.h"
#include "compiler/ptxgen/ptxgen.h"

enum { NARROWEST = 8, WIDEST = 16 };

static bool is_own_memory(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsAArgument(pointer) ? argument_byval_type(pointer) != NULL
                                    : LLVMIsAAllocaInst(pointer) || LLVMIsAConstant(pointer);
}

static void probe(Unit *unit, LLVMValueRef access, LLVMValueRef pointer, unsigned bytes)
{
    bool is_load = LLVMIsALoadInst(access);
    const char *data = bytes == WIDEST ? "{%low, %high}" : "%low";
    const char *ptx = arena_printf(
        unit->arena,
        "{ .reg .pred %%odd; .reg .b64 %%low, %%high; and.b64 %%low, $0, %u; mov.b64 %%high, 0; "
        "setp.ne.b64 %%odd, %%low, 0; @%%odd %s.volatile%s.b64 %s, %s; }",
        bytes - 1, is_load ? "ld" : "st", bytes == WIDEST ? ".v2" : "", is_load ? data : "[$0]",
        is_load ? "[$0]" : data);
    LLVMTypeRef argument = LLVMTypeOf(pointer);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &argument, 1, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, ptx, strlen(ptx), "l", strlen("l"), true, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMPositionBuilderBefore(unit->builder, access);
    LLVMBuildCall2(unit->builder, type, code, &pointer, 1, "");
}

/* The passes split the copy of a float4 into four loads, which any address suits. A GPU makes one
 * wide access, so a part that promised more alignment gets a wide access that runs only if the
 * promise is broken. */
static void probe_if_split(Unit *unit, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access);
    LLVMValueRef pointer = LLVMGetOperand(access, !is_load);
    LLVMTypeRef type = LLVMTypeOf(is_load ? access : LLVMGetOperand(access, 0));
    unsigned bytes = min_u32(LLVMGetAlignment(access), WIDEST);
    if (bytes >= NARROWEST && !LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) &&
        LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), type) < bytes &&
        !is_own_memory(pointer))
        probe(unit, access, pointer, bytes);
}

/* The back end folds a conversion into its load, and keeps the conversion's line. */
static void take_line_of_load(LLVMValueRef cast)
{
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(cast, 0));
    if (load && LLVMInstructionGetDebugLoc(load))
        LLVMInstructionSetDebugLoc(cast, LLVMInstructionGetDebugLoc(load));
}

/* PTX keeps only the innermost line of inlined code, and one in a library's header helps nobody. */
static void take_line_of_user(const Unit *unit, LLVMValueRef instruction)
{
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at;
         at = LLVMDILocationGetInlinedAt(at)) {
        unsigned length = 0;
        const char *path =
            LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(at)), &length);
        if (!path_is_system_header(arena_strndup(unit->arena, path, length))) {
            LLVMInstructionSetDebugLoc(instruction, at);
            return;
        }
    }
}

void checked_prepare_accesses(Unit *unit)
{
    copies_keep_wide(unit);
    /* An optimiser aligns an array that is accessed as vectors, and programs rely on it. */
    FOR_EACH_GLOBAL (global, unit->module) {
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetAlignment(global) < WIDEST &&
            LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type) % WIDEST == 0)
            LLVMSetAlignment(global, WIDEST);
    }
    FOR_EACH_FUNCTION (function, unit->module) {
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (each, &instructions) {
            take_line_of_user(unit, *each);
            if (LLVMIsALoadInst(*each) || LLVMIsAStoreInst(*each))
                probe_if_split(unit, *each);
            else if (LLVMIsACastInst(*each))
                take_line_of_load(*each);
        }
    }
}
