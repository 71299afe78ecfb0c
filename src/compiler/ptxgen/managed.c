/* Clang has no __managed__ for CUDA. Our headers define it as __device__ in a marker section,
 * which reaches the IR of both passes, on declarations as well as definitions. */
#include <llvm-c/Comdat.h>
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

typedef struct {
    Unit *unit;
    LLVMTypeRef pointer;
    LLVMValueRef accessor; /* ptr (ptr slot) */
    Map slots;             /* from each variable to the pointer that holds its address */
} Rewrite;

static bool is_managed(LLVMValueRef global)
{
    const char *section = LLVMGetSection(global);
    return section && strcmp(section, ".heddle_managed") == 0;
}

void managed_mark_device(Unit *unit)
{
    LLVMContextRef context = unit->context;
    FOR_EACH_GLOBAL (global, unit->module) {
        if (!is_managed(global))
            continue;
        LLVMSetSection(global, "");
        LLVMMetadataRef fields[] = {
            LLVMValueAsMetadata(global),
            LLVMMDStringInContext2(context, "managed", strlen("managed")),
            LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), 1, false)),
        };
        LLVMMetadataRef node = LLVMMDNodeInContext2(context, fields, ARRAY_LEN(fields));
        LLVMAddNamedMetadataOperand(unit->module, "nvvm.annotations",
                                    LLVMMetadataAsValue(context, node));
    }
}

static LLVMValueRef slot_of(const Rewrite *rewrite, LLVMValueRef variable)
{
    return map_get(&rewrite->slots, (const void *)&variable, sizeof variable);
}

static void add_slot(Rewrite *rewrite, LLVMValueRef variable)
{
    LLVMModuleRef module = rewrite->unit->module;
    const char *name = arena_printf(rewrite->unit->arena, "%s.managed", value_name(variable));
    LLVMValueRef slot = LLVMAddGlobal(module, rewrite->pointer, name);
    if (!LLVMIsDeclaration(variable))
        LLVMSetInitializer(slot, LLVMConstNull(rewrite->pointer));
    LLVMSetLinkage(slot, LLVMGetLinkage(variable));
    LLVMSetVisibility(slot, LLVMGetVisibility(variable));
    if (LLVMGetComdat(variable) && LLVMGetLinkage(variable) != LLVMInternalLinkage)
        LLVMSetComdat(slot, LLVMGetOrInsertComdat(module, name));
    map_put(&rewrite->slots, (const void *)&variable, sizeof variable, slot);
}

/* return *slot ? *slot : __heddle_managed_address(slot); */
static LLVMValueRef build_accessor(const Rewrite *rewrite)
{
    Unit *unit = rewrite->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef pointer = rewrite->pointer, type = LLVMFunctionType(pointer, &pointer, 1, false);
    LLVMValueRef resolve = LLVMAddFunction(unit->module, "__heddle_managed_address", type);
    LLVMValueRef accessor = LLVMAddFunction(unit->module, "__heddle_managed", type);
    LLVMSetLinkage(accessor, LLVMInternalLinkage);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(unit->context, accessor, "entry");
    LLVMBasicBlockRef known = LLVMAppendBasicBlockInContext(unit->context, accessor, "known");
    LLVMBasicBlockRef first = LLVMAppendBasicBlockInContext(unit->context, accessor, "first");
    LLVMValueRef slot = LLVMGetParam(accessor, 0);

    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef address = LLVMBuildLoad2(builder, pointer, slot, "address");
    LLVMSetOrdering(address, LLVMAtomicOrderingAcquire);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, address, ""), first, known);
    LLVMPositionBuilderAtEnd(builder, known);
    LLVMBuildRet(builder, address);
    LLVMPositionBuilderAtEnd(builder, first);
    LLVMBuildRet(builder, LLVMBuildCall2(builder, type, resolve, &slot, 1, ""));
    return accessor;
}

static bool mentions_managed(const Rewrite *rewrite, LLVMValueRef value)
{
    if (!value || !LLVMIsAConstant(value))
        return false;
    if (LLVMIsAGlobalValue(value))
        return slot_of(rewrite, value) != NULL;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (mentions_managed(rewrite, LLVMGetOperand(value, i)))
            return true;
    }
    return false;
}

/* Computes, at the builder's place, what used to be a constant. */
static LLVMValueRef compute(const Rewrite *rewrite, LLVMValueRef constant)
{
    LLVMBuilderRef builder = rewrite->unit->builder;
    if (!mentions_managed(rewrite, constant))
        return constant;
    LLVMValueRef slot = slot_of(rewrite, constant);
    if (slot) {
        return LLVMBuildCall2(builder, LLVMGlobalGetValueType(rewrite->accessor), rewrite->accessor,
                              &slot, 1, "");
    }

    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *parts = ARENA_ARRAY(rewrite->unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = compute(rewrite, LLVMGetOperand(constant, i));
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMValueRef aggregate = LLVMGetPoison(LLVMTypeOf(constant));
        for (unsigned i = 0; i < count; i++)
            aggregate = LLVMBuildInsertValue(builder, aggregate, parts[i], i, "");
        return aggregate;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr) {
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), parts[0], parts + 1,
                             count - 1, "");
    }
    return count == 1 ? LLVMBuildCast(builder, opcode, parts[0], LLVMTypeOf(constant), "")
                      : LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
}

/* __cudaRegisterVar(handle, &variable, ...) becomes __cudaRegisterManagedVar(handle, &slot, ...).
 */
static bool rewrite_registration(const Rewrite *rewrite, LLVMValueRef call)
{
    if (strcmp(callee_name(call), "__cudaRegisterVar") != 0)
        return false;
    LLVMValueRef slot = slot_of(rewrite, LLVMGetOperand(call, 1));
    if (slot) {
        const char *name = "__cudaRegisterManagedVar";
        LLVMValueRef callee = LLVMGetOrInsertFunction(rewrite->unit->module, name, strlen(name),
                                                      LLVMGetCalledFunctionType(call));
        LLVMSetOperand(call, 1, slot);
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, callee);
    }
    return true;
}

static void rewrite_instruction(const Rewrite *rewrite, LLVMValueRef inst)
{
    if (rewrite_registration(rewrite, inst))
        return;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        if (!mentions_managed(rewrite, operand))
            continue;
        LLVMValueRef place = LLVMIsAPHINode(inst)
                                 ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(inst, i))
                                 : inst;
        LLVMPositionBuilderBefore(rewrite->unit->builder, place);
        LLVMSetOperand(inst, i, compute(rewrite, operand));
    }
}

/* Clang folds even a function's `void *args[] = {&managed}` into a constant table. */
static LLVMValueRef build_initialiser(const Rewrite *rewrite)
{
    Unit *unit = rewrite->unit;
    LLVMValueRef function = NULL;
    FOR_EACH_GLOBAL (global, unit->module) {
        if (starts_with(value_name(global), "llvm.") ||
            starts_with(value_name(global), "__clang_") ||
            !mentions_managed(rewrite, LLVMGetInitializer(global)))
            continue;
        if (!function) {
            LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, 0);
            function = LLVMAddFunction(unit->module, "__heddle_managed_constants", type);
            LLVMSetLinkage(function, LLVMInternalLinkage);
            LLVMSetCurrentDebugLocation2(unit->builder, NULL);
            LLVMPositionBuilderAtEnd(unit->builder,
                                     LLVMAppendBasicBlockInContext(unit->context, function, ""));
        }
        LLVMBuildStore(unit->builder, compute(rewrite, LLVMGetInitializer(global)), global);
        LLVMSetGlobalConstant(global, false);
    }
    if (function)
        LLVMBuildRetVoid(unit->builder);
    return function;
}

LLVMValueRef managed_rewrite_host(Unit *unit)
{
    Values variables = {0};
    FOR_EACH_GLOBAL (global, unit->module) {
        if (is_managed(global))
            VEC_PUSH(unit->arena, &variables, global);
    }
    if (!variables.count)
        return NULL;

    Rewrite rewrite = {
        .unit = unit,
        .pointer = LLVMPointerTypeInContext(unit->context, 0),
        .slots.arena = unit->arena,
    };
    VEC_FOR_EACH (variable, &variables)
        add_slot(&rewrite, *variable);
    rewrite.accessor = build_accessor(&rewrite);
    FOR_EACH_FUNCTION (function, unit->module) {
        Values instructions = function_instructions(unit->arena, function);
        VEC_FOR_EACH (inst, &instructions)
            rewrite_instruction(&rewrite, *inst);
    }
    LLVMValueRef initialiser = build_initialiser(&rewrite);
    VEC_FOR_EACH (variable, &variables) {
        LLVMReplaceAllUsesWith(*variable, slot_of(&rewrite, *variable));
        LLVMDeleteGlobal(*variable);
    }
    return initialiser;
}
