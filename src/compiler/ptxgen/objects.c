/* What follows from knowing which objects a pointer can point into. */
#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

enum { MOST_SOURCES = 64, WIDEST_ACCESS = 16 };

static void add_once(Arena *arena, Values *values, LLVMValueRef value)
{
    VEC_FOR_EACH (each, values) {
        if (*each == value)
            return;
    }
    VEC_PUSH(arena, values, value);
}

static bool derives_pointer(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAConstantExpr(value)  ? LLVMGetConstOpcode(value)
                        : LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value)
                                                    : LLVMUnreachable;
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
}

/* Whether the value is a parameter whose every argument is in sight. */
static bool is_private_parameter(LLVMValueRef value)
{
    if (!LLVMIsAArgument(value) || argument_byval_type(value))
        return false;
    LLVMValueRef function = LLVMGetParamParent(value);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        bool is_called = LLVMIsACallInst(call) &&
                         LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) == use &&
                         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function);
        if (!is_called)
            return false;
    }
    return LLVMGetLinkage(function) == LLVMInternalLinkage && !is_kernel(function);
}

static void add_arguments(Arena *arena, Values *seen, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        add_once(arena, seen, LLVMGetOperand(LLVMGetUser(use), index));
}

/* The variables, arguments and other values that the pointer is an offset from. Empty if there are
 * too many to follow. */
static Values underlying_objects(Arena *arena, LLVMValueRef pointer)
{
    Values seen = {0}, objects = {0};
    add_once(arena, &seen, pointer);
    for (uint32_t i = 0; i < seen.count; i++) {
        LLVMValueRef value = seen.items[i];
        if (i == MOST_SOURCES)
            return (Values){0};
        if (derives_pointer(value)) {
            add_once(arena, &seen, LLVMGetOperand(value, 0));
        } else if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) {
            for (int k = LLVMIsASelectInst(value) ? 1 : 0; k < LLVMGetNumOperands(value); k++)
                add_once(arena, &seen, LLVMGetOperand(value, (unsigned)k));
        } else if (is_private_parameter(value)) {
            add_arguments(arena, &seen, value);
        } else {
            VEC_PUSH(arena, &objects, value);
        }
    }
    return objects;
}

static unsigned space_of_object(LLVMValueRef object)
{
    bool is_kernel_pointer = LLVMIsAArgument(object) && is_kernel(LLVMGetParamParent(object)) &&
                             !argument_byval_type(object);
    return is_kernel_pointer ? ADDRESS_SPACE_GLOBAL
                             : LLVMGetPointerAddressSpace(LLVMTypeOf(object));
}

static unsigned space_of_pointer(Arena *arena, LLVMValueRef pointer)
{
    Values objects = underlying_objects(arena, pointer);
    VEC_FOR_EACH (object, &objects) {
        if (space_of_object(*object) != space_of_object(objects.items[0]))
            return ADDRESS_SPACE_GENERIC;
    }
    return objects.count ? space_of_object(objects.items[0]) : ADDRESS_SPACE_GENERIC;
}

/* The pointer as one into global or shared memory, made at the builder's place; or NULL. */
static LLVMValueRef build_specific(Unit *unit, LLVMValueRef pointer)
{
    unsigned space = space_of_pointer(unit->arena, pointer);
    if (space != ADDRESS_SPACE_GLOBAL && space != ADDRESS_SPACE_SHARED)
        return NULL;
    return LLVMBuildAddrSpaceCast(unit->builder, pointer,
                                  LLVMPointerTypeInContext(unit->context, space), "");
}

static void name_fragment_space(Unit *unit, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(unit->builder, call);
    arguments[0] = build_specific(unit, arguments[0]);
    if (arguments[0])
        instruction_replace(call, intrinsic_call(unit, callee_name(call), LLVMTypeOf(arguments[0]),
                                                 arguments, count));
}

/* A cast into the space and back, from which LLVM infers the rest. */
static void name_parameter_space(Unit *unit, LLVMValueRef parameter)
{
    LLVMTypeRef generic = LLVMPointerTypeInContext(unit->context, ADDRESS_SPACE_GENERIC);
    if (LLVMTypeOf(parameter) != generic || !is_private_parameter(parameter))
        return;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetParamParent(parameter));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(entry));
    LLVMValueRef specific = build_specific(unit, parameter);
    if (!specific)
        return;
    LLVMReplaceAllUsesWith(parameter, LLVMBuildAddrSpaceCast(unit->builder, specific, generic, ""));
    LLVMSetOperand(specific, 0, parameter);
}

void objects_name_spaces(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        const char *name = value_name(function);
        bool moves_fragment = starts_with(name, "llvm.nvvm.wmma.") && ends_with(name, ".p0");
        Values calls = moves_fragment ? value_users(unit->arena, function) : (Values){0};
        VEC_FOR_EACH (call, &calls)
            name_fragment_space(unit, *call);
        for (LLVMValueRef each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each))
            name_parameter_space(unit, each);
    }
}

static void align_variables(Unit *unit, LLVMValueRef pointer, uint64_t alignment)
{
    Values objects = underlying_objects(unit->arena, pointer);
    unsigned wanted = (unsigned)min_u64(alignment, WIDEST_ACCESS);
    VEC_FOR_EACH (object, &objects) {
        if (LLVMIsAGlobalVariable(*object) && LLVMGetAlignment(*object) < wanted)
            LLVMSetAlignment(*object, wanted);
    }
}

/* Pointers still pass through memory here, so the accesses to an array cannot be found. Each gets
 * the alignment of the widest vector that its size is a multiple of. */
static void align_local_arrays(Unit *unit, LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    for (LLVMValueRef local = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); local;
         local = LLVMGetNextInstruction(local)) {
        if (!LLVMIsAAllocaInst(local) ||
            LLVMGetTypeKind(LLVMGetAllocatedType(local)) != LLVMArrayTypeKind)
            continue;
        uint64_t size = LLVMABISizeOfType(layout, LLVMGetAllocatedType(local));
        unsigned wanted = (unsigned)min_u64(size & -size, WIDEST_ACCESS);
        if (LLVMGetAlignment(local) < wanted)
            LLVMSetAlignment(local, wanted);
    }
}

void objects_align_for_copies(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function))
            align_local_arrays(unit, function);
        if (!starts_with(value_name(function), "llvm.memcpy."))
            continue;
        Values calls = value_users(unit->arena, function);
        VEC_FOR_EACH (call, &calls) {
            for (unsigned end = 0; end < 2; end++)
                align_variables(unit, LLVMGetOperand(*call, end), argument_alignment(*call, end));
        }
    }
}
