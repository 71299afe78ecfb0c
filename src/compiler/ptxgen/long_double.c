/* As with nvcc, a long double in device code has the host's size and alignment, so that structures
 * agree, and is computed as a double, which lies in its first eight bytes. To Clang it is an fp128.
 * Here that type becomes a mere container, which is loaded, stored and passed but never computed
 * with. */
#include <string.h>

#include "compiler/ptxgen/ptxgen.h"

static bool is_long_double(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFP128TypeKind;
}

static LLVMTypeRef as_computed(const Unit *unit, LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMFP128TypeKind ? LLVMDoubleTypeInContext(unit->context)
                                                      : type;
}

static LLVMValueRef wrap(Unit *unit, LLVMValueRef number)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef bits =
        LLVMBuildBitCast(builder, number, LLVMInt64TypeInContext(unit->context), "");
    bits = LLVMBuildZExt(builder, bits, LLVMInt128TypeInContext(unit->context), "");
    return LLVMBuildBitCast(builder, bits, LLVMFP128TypeInContext(unit->context), "");
}

static LLVMValueRef unwrap(Unit *unit, LLVMValueRef value)
{
    LLVMBuilderRef builder = unit->builder;
    if (!is_long_double(value))
        return value;
    LLVMValueRef bits =
        LLVMBuildBitCast(builder, value, LLVMInt128TypeInContext(unit->context), "");
    bits = LLVMBuildTrunc(builder, bits, LLVMInt64TypeInContext(unit->context), "");
    return LLVMBuildBitCast(builder, bits, LLVMDoubleTypeInContext(unit->context), "");
}

/* The builder folds constants, so this makes no instruction. An initialiser gets integers in place
 * of containers, which the back end cannot print. */
static LLVMValueRef rewrap_constant(Unit *unit, LLVMValueRef constant, bool as_integers)
{
    LLVMContextRef context = unit->context;
    if (LLVMIsAConstantFP(constant) && is_long_double(constant)) {
        LLVMValueRef wrapped = wrap(
            unit, LLVMBuildFPTrunc(unit->builder, constant, LLVMDoubleTypeInContext(context), ""));
        return as_integers ? LLVMConstBitCast(wrapped, LLVMInt128TypeInContext(context)) : wrapped;
    }
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant))
        return constant;
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *parts = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    bool changed = false;
    for (unsigned i = 0; i < count; i++) {
        parts[i] = rewrap_constant(unit, LLVMGetOperand(constant, i), as_integers);
        changed |= parts[i] != LLVMGetOperand(constant, i);
    }
    if (!changed)
        return constant;
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_struct = LLVMIsAConstantStruct(constant);
    if (as_integers)
        return LLVMConstStructInContext(context, parts, count,
                                        is_struct && LLVMIsPackedStruct(type));
    return is_struct ? LLVMConstNamedStruct(type, parts, count)
                     : LLVMConstArray2(LLVMGetElementType(type), parts, count);
}

static void rewrap_initialisers(Unit *unit)
{
    for (LLVMValueRef global = LLVMGetLastGlobal(unit->module), earlier; global; global = earlier) {
        earlier = LLVMGetPreviousGlobal(global);
        LLVMValueRef old = LLVMGetInitializer(global);
        LLVMValueRef wrapped = old ? rewrap_constant(unit, old, true) : NULL;
        if (wrapped != old)
            global_remake(unit, global, LLVMGetPointerAddressSpace(LLVMTypeOf(global)), wrapped);
    }
}

/* llvm.fabs.f128 becomes llvm.fabs.f64. */
static LLVMValueRef call_for_double(Unit *unit, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = ARENA_ARRAY(unit->arena, LLVMValueRef, count);
    LLVMTypeRef *types = ARENA_ARRAY(unit->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = unwrap(unit, LLVMGetOperand(call, i));
        types[i] = LLVMTypeOf(arguments[i]);
    }
    const char *old = callee_name(call), *format = strstr(old, ".f128");
    const char *name =
        arena_printf(unit->arena, "%.*s.f64%s", (int)(format - old), old, format + strlen(".f128"));
    LLVMTypeRef type = LLVMFunctionType(as_computed(unit, LLVMTypeOf(call)), types, count, false);
    LLVMValueRef callee = LLVMGetOrInsertFunction(unit->module, name, strlen(name), type);
    return LLVMBuildCall2(unit->builder, type, callee, arguments, count, "");
}

static bool computes_with_long_double(LLVMValueRef inst)
{
    if (LLVMIsACallInst(inst))
        return starts_with(callee_name(inst), "llvm.") && strstr(callee_name(inst), ".f128") &&
               LLVMGetTypeKind(LLVMTypeOf(inst)) != LLVMStructTypeKind;
    bool computes = LLVMIsABinaryOperator(inst) || LLVMIsAUnaryOperator(inst) ||
                    LLVMIsAFCmpInst(inst) || (LLVMIsACastInst(inst) && !LLVMIsABitCastInst(inst));
    return computes && (is_long_double(inst) || is_long_double(LLVMGetOperand(inst, 0)));
}

static LLVMValueRef compute_as_double(Unit *unit, LLVMValueRef inst)
{
    LLVMBuilderRef builder = unit->builder;
    if (LLVMIsACallInst(inst))
        return call_for_double(unit, inst);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    LLVMTypeRef type = as_computed(unit, LLVMTypeOf(inst));
    LLVMValueRef first = unwrap(unit, LLVMGetOperand(inst, 0));
    if (opcode == LLVMFPExt || opcode == LLVMFPTrunc)
        return LLVMBuildFPCast(builder, first, type, "");
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(builder, opcode, first, type, "");
    if (opcode == LLVMFNeg)
        return LLVMBuildFNeg(builder, first, "");
    LLVMValueRef second = unwrap(unit, LLVMGetOperand(inst, 1));
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(inst), first, second, "");
    return LLVMBuildBinOp(builder, opcode, first, second, "");
}

void long_double_lower(Unit *unit)
{
    rewrap_initialisers(unit);
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        for (int i = 0; i < LLVMGetNumOperands(*each); i++) {
            LLVMValueRef old = LLVMGetOperand(*each, i),
                         wrapped = rewrap_constant(unit, old, false);
            if (wrapped != old)
                LLVMSetOperand(*each, i, wrapped);
        }
    }
    VEC_FOR_EACH (each, &instructions) {
        if (!computes_with_long_double(*each))
            continue;
        LLVMPositionBuilderBefore(unit->builder, *each);
        LLVMValueRef result = compute_as_double(unit, *each);
        instruction_replace(*each, is_long_double(*each) ? wrap(unit, result) : result);
    }
}
