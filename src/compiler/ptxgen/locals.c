/* The stack slots of device functions. Our header wrappers have no debug information, which is how
 * they are told from the user's functions and left alone. */
#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

#include "base/file.h"
#include "compiler/ptxgen/unset.h"
#include "format/cubin/debug_names.h"

enum { LARGEST_VALUE_IN_REGISTERS = 64, LARGEST_PADDED = 256, PADDING_BYTES = 4096 };

#define PADDED_TYPE "heddle.padded"

static bool holds_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            if (holds_array(LLVMStructGetTypeAtIndex(type, i)))
                return true;
        }
    }
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static unsigned long long slot_size(const Unit *unit, LLVMValueRef slot)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMGetAllocatedType(slot));
}

static Values fixed_slots(Unit *unit, LLVMValueRef function)
{
    Values slots = {0};
    if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
        return slots;
    for (LLVMValueRef inst = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); inst;
         inst = LLVMGetNextInstruction(inst)) {
        LLVMValueRef count = LLVMIsAAllocaInst(inst) ? LLVMGetOperand(inst, 0) : NULL;
        if (count && LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) == 1)
            VEC_PUSH(unit->arena, &slots, inst);
    }
    return slots;
}

static Values calls_on(Unit *unit, LLVMValueRef slot, const char *intrinsic)
{
    Values calls = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        if (starts_with(callee_name(LLVMGetUser(use)), intrinsic))
            VEC_PUSH(unit->arena, &calls, LLVMGetUser(use));
    }
    return calls;
}

static bool is_like_scalar(const Unit *unit, LLVMValueRef slot)
{
    return !holds_array(LLVMGetAllocatedType(slot)) &&
           slot_size(unit, slot) <= LARGEST_VALUE_IN_REGISTERS;
}

/* Such as a float3, which programs read as a float4. */
static bool is_short_vector(LLVMValueRef slot)
{
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind || LLVMCountStructElementTypes(type) != 3)
        return false;
    LLVMTypeRef first = LLVMStructGetTypeAtIndex(type, 0);
    return LLVMGetTypeKind(first) != LLVMStructTypeKind &&
           first == LLVMStructGetTypeAtIndex(type, 1) && first == LLVMStructGetTypeAtIndex(type, 2);
}

static void erase_lifetime_markers(Unit *unit, LLVMValueRef slot)
{
    Values markers = calls_on(unit, slot, "llvm.lifetime.");
    VEC_FOR_EACH (marker, &markers)
        LLVMInstructionEraseFromParent(*marker);
}

/* To LLVM each read of an uninitialised variable may differ, and a branch on one is unreachable.
 * Code that shuffles a value which only one lane set relies on neither being so. */
void locals_define_uninitialised(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values slots = fixed_slots(unit, function);
        VEC_FOR_EACH (slot, &slots) {
            LLVMTypeRef type = LLVMGetAllocatedType(*slot);
            if (!is_like_scalar(unit, *slot))
                continue;
            Values starts = calls_on(unit, *slot, "llvm.lifetime.start");
            /* A structure that is built in the place of the result has no marker. */
            if (!starts.count && LLVMGetTypeKind(type) == LLVMStructTypeKind)
                VEC_PUSH(unit->arena, &starts, VEC_LAST(&slots));
            VEC_FOR_EACH (start, &starts) {
                LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(*start));
                LLVMValueRef store = LLVMBuildStore(unit->builder, LLVMConstNull(type), *slot);
                LLVMSetAlignment(store, LLVMGetAlignment(*slot));
            }
        }
    }
}

static void fill_at_each_start(Unit *unit, LLVMValueRef slot)
{
    LLVMValueRef size =
        LLVMConstInt(LLVMInt64TypeInContext(unit->context), slot_size(unit, slot), false);
    Values starts = calls_on(unit, slot, "llvm.lifetime.start");
    VEC_FOR_EACH (start, &starts) {
        LLVMPositionBuilderBefore(unit->builder, *start);
        LLVMValueRef zero =
            opaque_zero_build(unit, ZERO_VALUE, LLVMInt8TypeInContext(unit->context));
        LLVMBuildMemSet(unit->builder, slot, zero, size, LLVMGetAlignment(slot));
    }
}

static LLVMValueRef retype(Unit *unit, LLVMValueRef slot, LLVMTypeRef type)
{
    const char *name = arena_strdup(unit->arena, value_name(slot));
    LLVMPositionBuilderBefore(unit->builder, slot);
    LLVMValueRef retyped = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(retyped, LLVMGetAlignment(slot));
    instruction_replace(slot, retyped);
    value_rename(retyped, name);
    return retyped;
}

/* LLVM turns a read past an array into poison as it moves the array to registers. A table
 * that is copied in whole must keep its size, so that LLVM can read the original instead. */
static LLVMValueRef pad(Unit *unit, LLVMValueRef slot)
{
    Values copies = calls_on(unit, slot, "llvm.memcpy.");
    VEC_FOR_EACH (copy, &copies) {
        if (LLVMIsAConstant(LLVMGetOperand(*copy, 1)) && !is_short_vector(slot))
            return slot;
    }
    if (slot_size(unit, slot) > LARGEST_PADDED)
        return slot;
    LLVMTypeRef padded = LLVMStructCreateNamed(unit->context, PADDED_TYPE);
    LLVMTypeRef parts[] = {LLVMGetAllocatedType(slot),
                           LLVMArrayType2(LLVMInt8TypeInContext(unit->context), PADDING_BYTES)};
    LLVMStructSetBody(padded, parts, ARRAY_LEN(parts), false);
    return retype(unit, slot, padded);
}

static bool is_padded(LLVMValueRef inst)
{
    LLVMTypeRef type = LLVMIsAAllocaInst(inst) ? LLVMGetAllocatedType(inst) : NULL;
    const char *name =
        type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name && starts_with(name, PADDED_TYPE);
}

/* With nvcc a pointer to a variable or a temporary stays good after its scope has ended. */
void locals_fill_aggregates(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values slots = fixed_slots(unit, function);
        VEC_FOR_EACH (slot, &slots) {
            bool is_variable = calls_on(unit, *slot, "llvm.lifetime.start").count > 0;
            if (is_variable && (!is_like_scalar(unit, *slot) || is_short_vector(*slot))) {
                *slot = pad(unit, *slot);
                fill_at_each_start(unit, *slot);
            }
            erase_lifetime_markers(unit, *slot);
        }
    }
}

void locals_drop_fills(Unit *unit)
{
    Values zeros = opaque_zero_calls(unit, ZERO_VALUE);
    VEC_FOR_EACH (zero, &zeros) {
        Values fills = calls_on(unit, *zero, "llvm.memset.");
        VEC_FOR_EACH (fill, &fills)
            LLVMInstructionEraseFromParent(*fill);
    }
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (is_padded(*each))
            retype(unit, *each, LLVMStructGetTypeAtIndex(LLVMGetAllocatedType(*each), 0));
    }
}

/* Clang and the inliner add suffixes such as ".addr" and ".i". */
static const char *source_name(Arena *arena, LLVMValueRef slot)
{
    const char *full = value_name(slot);
    Text name = {.arena = arena};
    for (const char *c = full; *c && *c != '.'; c++) {
        /* Inline assembly doubles its dollars. */
        if (*c == DEBUG_NAME_MARK)
            text_puts(&name, "$$");
        else
            text_append(&name, isalnum((unsigned char)*c) ? c : "_", 1);
    }
    return text_string(&name);
}

/* Inline PTX declares the variable and takes its address. Its ${:uid} differs in each copy that
 * inlining makes, and the optimiser can see neither the variable's extent nor its contents. */
static void declare_in_ptx(Unit *unit, LLVMValueRef slot)
{
    const char *name =
        arena_printf(unit->arena, "__local_${:uid}_%s", source_name(unit->arena, slot));
    /* An optimiser aligns an array that is accessed as vectors, and programs rely on it. */
    unsigned alignment = max_u32(LLVMGetAlignment(slot), slot_size(unit, slot) % 16 ? 1 : 16);
    const char *ptx =
        arena_printf(unit->arena, ".local .align %u .b8 %s[%llu];\n\tcvta.local.u64 $0, %s;",
                     alignment, name, slot_size(unit, slot), name);
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(slot), NULL, 0, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, ptx, strlen(ptx), "=l", strlen("=l"), true, false,
                                         LLVMInlineAsmDialectATT, false);

    Values starts = calls_on(unit, slot, "llvm.lifetime.start");
    LLVMPositionBuilderBefore(unit->builder, slot);
    LLVMSetCurrentDebugLocation2(unit->builder,
                                 starts.count ? LLVMInstructionGetDebugLoc(starts.items[0]) : NULL);
    LLVMValueRef address = LLVMBuildCall2(unit->builder, type, code, NULL, 0, "");
    erase_lifetime_markers(unit, slot);
    instruction_replace(slot, address);
}

static bool is_users_own(Unit *unit, LLVMValueRef function)
{
    unsigned length = 0;
    const char *path = LLVMGetDebugLocFilename(function, &length);
    return path && !path_is_system_header(arena_strndup(unit->arena, path, length));
}

/* Takes back the zero that locals_define_uninitialised gave, if the program may read it. */
static bool leave_unset(Unit *unit, LLVMValueRef slot)
{
    Values starts = calls_on(unit, slot, "llvm.lifetime.start");
    LLVMValueRef zeroing = starts.count == 1 ? LLVMGetNextInstruction(starts.items[0]) : NULL;
    bool is_zeroed = zeroing && is_like_scalar(unit, slot) && LLVMIsAStoreInst(zeroing) &&
                     LLVMGetOperand(zeroing, 1) == slot && LLVMIsNull(LLVMGetOperand(zeroing, 0));
    if (!is_zeroed || !may_read_unset(slot, zeroing))
        return false;
    LLVMInstructionEraseFromParent(zeroing);
    return true;
}

void locals_name(Unit *unit, LocalsToName which)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        Values slots = fixed_slots(unit, function);
        bool follows_scalars =
            which == LOCALS_ARRAYS && slots.count && is_users_own(unit, function);
        VEC_FOR_EACH (slot, &slots) {
            bool wanted = which == LOCALS_ALL || holds_array(LLVMGetAllocatedType(*slot));
            if (!wanted && follows_scalars)
                wanted = leave_unset(unit, *slot);
            if (wanted && slot_size(unit, *slot) > 0)
                declare_in_ptx(unit, *slot);
        }
    }
}
