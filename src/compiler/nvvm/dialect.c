/* Where NVVM IR differs from the IR that LLVM's own PTX back end takes. LLVM's reader has already
 * brought typed pointers, annotations and most intrinsics up to date. */
#include <string.h>

#include "compiler/nvvm/stages.h"
#include "ptx/module.h"

enum { MODE_OPERAND = 1, MODE_COUNT = 4, MAX_OPERANDS = 5 };

/* An intrinsic whose second operand chooses among several of LLVM's. */
typedef struct {
    const char *name;
    unsigned operand_count;
    const char *modes[MODE_COUNT];
} Family;

static const Family families[] = {
    {"llvm.nvvm.shfl.sync.i32",
     5,
     {"llvm.nvvm.shfl.sync.idx.i32p", "llvm.nvvm.shfl.sync.up.i32p",
      "llvm.nvvm.shfl.sync.down.i32p", "llvm.nvvm.shfl.sync.bfly.i32p"}},
    {"llvm.nvvm.vote.sync",
     3,
     {"llvm.nvvm.vote.all.sync", "llvm.nvvm.vote.any.sync", "llvm.nvvm.vote.uni.sync",
      "llvm.nvvm.vote.ballot.sync"}},
};

static const struct {
    const char *nvvm, *llvm;
} renamed[] = {
    {"llvm.nvvm.match.all.sync.i32", "llvm.nvvm.match.all.sync.i32p"},
    {"llvm.nvvm.match.all.sync.i64", "llvm.nvvm.match.all.sync.i64p"},
};

/* NVVM's vote gives {ballot, predicate}, of which the mode sets one. */
static LLVMValueRef as_pair(Unit *unit, LLVMValueRef value, LLVMTypeRef pair)
{
    if (LLVMTypeOf(value) == pair)
        return value;
    bool is_predicate = LLVMTypeOf(value) == LLVMInt1TypeInContext(unit->context);
    return LLVMBuildInsertValue(unit->builder, LLVMConstNull(pair), value, is_predicate, "");
}

static bool translate_call(Unit *unit, const Family *family, LLVMValueRef call)
{
    bool is_whole = LLVMIsACallInst(call) && LLVMGetNumArgOperands(call) == family->operand_count;
    LLVMValueRef mode = is_whole ? LLVMGetOperand(call, MODE_OPERAND) : NULL;
    if (!mode || !LLVMIsAConstantInt(mode) || LLVMConstIntGetZExtValue(mode) >= MODE_COUNT)
        return diag_error(unit->diag, NOWHERE, "the mode of %s must be a constant from 0 to %d",
                          family->name, MODE_COUNT - 1);
    LLVMValueRef operands[MAX_OPERANDS];
    unsigned count = 0;
    for (unsigned i = 0; i < family->operand_count; i++) {
        if (i != MODE_OPERAND)
            operands[count++] = LLVMGetOperand(call, i);
    }
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMValueRef result =
        intrinsic_call(unit, family->modes[LLVMConstIntGetZExtValue(mode)], NULL, operands, count);
    instruction_replace(call, as_pair(unit, result, LLVMTypeOf(call)));
    return true;
}

static bool translate_family(Unit *unit, const Family *family)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, family->name);
    Values calls = function ? value_users(unit->arena, function) : (Values){0};
    VEC_FOR_EACH (call, &calls) {
        if (!translate_call(unit, family, *call))
            return false;
    }
    return true;
}

static void rename_intrinsic(Unit *unit, const char *nvvm, const char *llvm)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, nvvm);
    if (function)
        LLVMReplaceAllUsesWith(
            function, LLVMGetIntrinsicDeclaration(unit->module, intrinsic_id(llvm), NULL, 0));
}

/* A kernel that is listed there would count as one that device code launches. */
static void replace_used_list(Unit *unit)
{
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.used");
    if (!list || !LLVMGetInitializer(list))
        return;
    LLVMValueRef members = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(members); i++) {
        LLVMValueRef member = LLVMGetOperand(members, i);
        while (LLVMIsAConstantExpr(member))
            member = LLVMGetOperand(member, 0);
        if (LLVMGetLinkage(member) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(member, LLVMWeakODRLinkage);
    }
    LLVMDeleteGlobal(list);
}

/* NVVM takes any function or inline PTX for one that may involve other threads. LLVM must be told,
 * or it would merge two branches' `activemask`, or copy a call that holds a barrier. */
static void mark_convergent(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMGetIntrinsicID(function) && !starts_with(value_name(function), "__nv_"))
            function_add_flag(unit, function, "convergent");
    }
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (call, &instructions) {
        if (!LLVMIsACallInst(*call) || !LLVMIsAInlineAsm(LLVMGetCalledValue(*call)))
            continue;
        LLVMAddCallSiteAttribute(*call, LLVMAttributeFunctionIndex,
                                 attribute_flag(unit, "convergent"));
        LLVMAddCallSiteAttribute(*call, LLVMAttributeFunctionIndex,
                                 attribute_flag(unit, "nomerge"));
    }
}

static bool returns_ignored_pointer(Unit *unit, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    bool is_ignored = LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
                      LLVMGetTypeKind(LLVMGetReturnType(type)) == LLVMPointerTypeKind &&
                      !ptx_is_system_call(value_name(function));
    Values calls = is_ignored ? value_users(unit->arena, function) : (Values){0};
    VEC_FOR_EACH (call, &calls) {
        bool is_plain_call = LLVMIsACallInst(*call) && LLVMGetCalledValue(*call) == function &&
                             LLVMGetCalledFunctionType(*call) == type;
        is_ignored &= is_plain_call && !LLVMGetFirstUse(*call);
    }
    return is_ignored;
}

static void redeclare_as_void(Unit *unit, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *parameters = ARENA_ARRAY(unit->arena, LLVMTypeRef, count);
    LLVMValueRef *arguments = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), parameters);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), parameters, count, false);
    const char *name = arena_strdup(unit->arena, value_name(function));
    value_rename(function, "");
    LLVMValueRef replacement = LLVMAddFunction(unit->module, name, type);
    Values calls = value_users(unit->arena, function);
    VEC_FOR_EACH (call, &calls) {
        for (unsigned i = 0; i < count; i++)
            arguments[i] = LLVMGetOperand(*call, i);
        LLVMPositionBuilderBefore(unit->builder, *call);
        LLVMBuildCall2(unit->builder, type, replacement, arguments, count, "");
        LLVMInstructionEraseFromParent(*call);
    }
}

/* Numba declares C's void functions as returning a pointer. NVIDIA's LTO lets that pass, but in PTX
 * a call must match its callee. */
static void correct_void_declarations(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (returns_ignored_pointer(unit, function))
            redeclare_as_void(unit, function);
    }
}

/* NVVM writes all three extents of a bound on a block's size. */
static void complete_launch_bounds(Unit *unit)
{
    static const char key[] = "nvvm.maxntid";
    FOR_EACH_FUNCTION (function, unit->module) {
        LLVMAttributeRef bound =
            LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
        unsigned length = 0;
        const char *extents = bound ? LLVMGetStringAttributeValue(bound, &length) : NULL;
        if (!extents || memchr(extents, ',', length))
            continue;
        extents = arena_printf(unit->arena, "%.*s,1,1", (int)length, extents);
        bound =
            LLVMCreateStringAttribute(unit->context, key, strlen(key), extents, strlen(extents));
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, bound);
    }
}

static LLVMValueRef add_global(Unit *unit, const char *name, LLVMLinkage linkage,
                               LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(unit->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetLinkage(global, linkage);
    return global;
}

/* ptxgen leaves in constant memory only what our headers have annotated as __constant__. */
static void annotate_constants(Unit *unit)
{
    static const char word[] = "heddle.constant";
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, ADDRESS_SPACE_GENERIC);
    LLVMValueRef text = NULL, none = LLVMConstNull(pointer);
    Values entries = {0};
    FOR_EACH_GLOBAL (global, unit->module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != ADDRESS_SPACE_CONSTANT)
            continue;
        text =
            text
                ?: add_global(unit, "", LLVMPrivateLinkage,
                              LLVMConstStringInContext2(unit->context, word, strlen(word), false));
        LLVMValueRef fields[] = {LLVMConstAddrSpaceCast(global, pointer), text, none, none, none};
        VEC_PUSH(unit->arena, &entries,
                 LLVMConstStructInContext(unit->context, fields, ARRAY_LEN(fields), false));
    }
    if (entries.count)
        add_global(unit, "llvm.global.annotations", LLVMAppendingLinkage,
                   LLVMConstArray2(LLVMTypeOf(entries.items[0]), entries.items, entries.count));
}

bool dialect_translate(Unit *unit)
{
    annotate_constants(unit);
    correct_void_declarations(unit);
    complete_launch_bounds(unit);
    mark_convergent(unit);
    replace_used_list(unit);
    for (size_t i = 0; i < ARRAY_LEN(renamed); i++)
        rename_intrinsic(unit, renamed[i].nvvm, renamed[i].llvm);
    for (size_t i = 0; i < ARRAY_LEN(families); i++) {
        if (!translate_family(unit, &families[i]))
            return false;
    }
    return true;
}

void dialect_allow_fusion(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        if (has_opcode(*each, LLVMFMul) || has_opcode(*each, LLVMFAdd) ||
            has_opcode(*each, LLVMFSub))
            LLVMSetFastMathFlags(*each, LLVMGetFastMathFlags(*each) | LLVMFastMathAllowContract);
    }
}

void dialect_flush_subnormals(Unit *unit)
{
    static const char key[] = "denormal-fp-math-f32", mode[] = "preserve-sign,preserve-sign";
    static const char flag[] = "nvvm-reflect-ftz";
    LLVMAttributeRef attribute =
        LLVMCreateStringAttribute(unit->context, key, strlen(key), mode, strlen(mode));
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!LLVMIsDeclaration(function))
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
    }
    LLVMValueRef one = LLVMConstInt(LLVMInt32TypeInContext(unit->context), 1, false);
    if (!LLVMGetModuleFlag(unit->module, flag, strlen(flag)))
        LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorOverride, flag, strlen(flag),
                          LLVMValueAsMetadata(one));
}
