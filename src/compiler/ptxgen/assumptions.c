/* Takes back promises that Clang makes to LLVM and nvcc does not. Each is something that C++ leaves
 * undefined and real kernels do, and LLVM would delete or change the code around it. */
#include "compiler/ptxgen/ptxgen.h"

enum { DEEPEST_CONDITION = 4 };

/* A reference to an element past the end is harmless until it is read, so reading it must wait for
 * the program's own test. */
static void drop_dereferenceable(LLVMValueRef function_or_call, unsigned parameters)
{
    static const char *const names[] = {"dereferenceable", "dereferenceable_or_null"};
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        unsigned kind = attribute_kind(names[i]);
        for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++) {
            if (LLVMIsACallInst(function_or_call))
                LLVMRemoveCallSiteEnumAttribute(function_or_call, index, kind);
            else
                LLVMRemoveEnumAttributeAtIndex(function_or_call, index, kind);
        }
    }
}

/* Their second operand says that clz(0), ctz(0) or abs(INT_MIN) is poison. */
static bool has_poison_flag(LLVMValueRef call)
{
    const char *name = callee_name(call);
    return starts_with(name, "llvm.ctlz.") || starts_with(name, "llvm.cttz.") ||
           starts_with(name, "llvm.abs.");
}

/* A size_t index may have wrapped to stand for a negative one. */
static void allow_backward_index(LLVMValueRef address)
{
    LLVMValueRef index = LLVMGetOperand(address, LLVMGetNumIndices(address));
    if (!LLVMIsAConstant(index) && !LLVMIsAZExtInst(index))
        LLVMGEPSetNoWrapFlags(address, LLVMGEPGetNoWrapFlags(address) & ~LLVMGEPFlagNUW);
}

/* No index is computed with such constants: they belong to hashes, generators and "infinity". */
static bool is_bound_to_overflow(LLVMValueRef inst)
{
    enum { LEAST_MULTIPLIER = 1 << 16, LEAST_ADDEND = 1 << 30 };
    bool multiplies = has_opcode(inst, LLVMMul);
    if (!(multiplies || has_opcode(inst, LLVMAdd)) || !has_register_width(inst) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(inst)) != 32)
        return false;
    LLVMValueRef constant = LLVMGetOperand(inst, !LLVMIsAConstantInt(LLVMGetOperand(inst, 0)));
    long long value = LLVMIsAConstantInt(constant) ? LLVMConstIntGetSExtValue(constant) : 0;
    return multiplies ? value >= LEAST_MULTIPLIER && value % 2 : value >= LEAST_ADDEND;
}

/* Clang has already folded such as 1 / 0 and 1 << -1. */
static void define_poison(LLVMValueRef inst)
{
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        if (LLVMIsPoison(operand) && LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMIntegerTypeKind)
            LLVMSetOperand(inst, i, LLVMConstNull(LLVMTypeOf(operand)));
    }
}

static void withdraw_from_instruction(LLVMValueRef inst)
{
    define_poison(inst);
    if (LLVMIsACallInst(inst))
        drop_dereferenceable(inst, LLVMGetNumArgOperands(inst));
    if (has_poison_flag(inst))
        LLVMSetOperand(inst, 1, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(inst, 1))));
    else if (LLVMIsAGetElementPtrInst(inst))
        allow_backward_index(inst);
}

/* Clang takes the end of a function for unreachable if its missing result is a reference, or has
 * a destructor. */
static void return_at_end(Unit *unit, LLVMValueRef function)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool returns_address = LLVMGetTypeKind(result) == LLVMPointerTypeKind;
    if (!returns_address && !LLVMGetEnumAttributeAtIndex(function, 1, attribute_kind("sret")))
        return;
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAUnreachableInst(last))
            continue;
        LLVMPositionBuilderBefore(unit->builder, last);
        if (returns_address)
            LLVMBuildRet(unit->builder, LLVMConstNull(result));
        else
            LLVMBuildRetVoid(unit->builder);
        LLVMInstructionEraseFromParent(last);
    }
}

/* Shared memory and the heap hold whatever was there before, and malloc may fail. */
static void hide_fresh_memory(Unit *unit)
{
    FOR_EACH_GLOBAL (global, unit->module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == ADDRESS_SPACE_SHARED)
            LLVMSetExternallyInitialized(global, true);
    }
    LLVMValueRef allocator = LLVMGetNamedFunction(unit->module, "malloc");
    if (allocator)
        function_add_flag(unit, allocator, "nobuiltin");
}

void assumptions_withdraw(Unit *unit)
{
    hide_fresh_memory(unit);
    FOR_EACH_FUNCTION (function, unit->module) {
        drop_dereferenceable(function, LLVMCountParams(function));
        return_at_end(unit, function);
    }
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions)
        withdraw_from_instruction(*each);
}

/* SROA has left nothing of a read outside its variable, such as of a float3's fourth member. */
static void define_missing_reads(LLVMValueRef inst)
{
    bool computes = LLVMIsACmpInst(inst) || LLVMIsABinaryOperator(inst) || LLVMIsACastInst(inst) ||
                    LLVMIsAUnaryOperator(inst) || LLVMIsACallInst(inst);
    for (int i = 0; computes && i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        if (operand && LLVMIsUndef(operand))
            LLVMSetOperand(inst, i, LLVMConstNull(LLVMTypeOf(operand)));
    }
}

static void freeze_operand(Unit *unit, LLVMValueRef user, unsigned index)
{
    LLVMPositionBuilderBefore(unit->builder, user);
    LLVMSetOperand(user, index, LLVMBuildFreeze(unit->builder, LLVMGetOperand(user, index), ""));
}

static bool may_be_missing(LLVMValueRef result)
{
    for (unsigned i = 0; LLVMIsAPHINode(result) && i < LLVMCountIncoming(result); i++) {
        if (LLVMIsUndef(LLVMGetIncomingValue(result, i)))
            return true;
    }
    return LLVMIsUndef(result);
}

/* Once a loop is unrolled, LLVM sees that such a read is past the end of its array. */
static bool may_read_out_of_range(LLVMValueRef value)
{
    if (!LLVMIsALoadInst(value))
        return false;
    bool is_subscripted = false;
    LLVMValueRef base = LLVMGetOperand(value, 0);
    for (; LLVMIsAGetElementPtrInst(base); base = LLVMGetOperand(base, 0))
        is_subscripted |= !LLVMIsAConstant(LLVMGetOperand(base, LLVMGetNumIndices(base)));
    bool is_kernel_argument = LLVMIsAArgument(base) && is_kernel(LLVMGetParamParent(base));
    return is_subscripted && !is_kernel_argument;
}

static void freeze_reads_in_condition(Unit *unit, LLVMValueRef user, unsigned index, unsigned depth)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    if (may_read_out_of_range(value)) {
        freeze_operand(unit, user, index);
        return;
    }
    bool is_computed =
        LLVMIsACmpInst(value) || LLVMIsABinaryOperator(value) || LLVMIsACastInst(value);
    for (int i = 0; depth && is_computed && i < LLVMGetNumOperands(value); i++)
        freeze_reads_in_condition(unit, value, (unsigned)i, depth - 1);
}

/* `for (int bit = 1; bit > 0; bit *= 2)` ends when the counter overflows. */
static void let_counter_overflow(LLVMValueRef test)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if (!LLVMIsAICmpInst(test) || !LLVMIsNull(LLVMGetOperand(test, 1)) ||
        (predicate != LLVMIntSGT && predicate != LLVMIntSGE && predicate != LLVMIntNE))
        return;
    LLVMValueRef counter = LLVMIsAPHINode(LLVMGetOperand(test, 0));
    if (!counter || LLVMGetInstructionParent(counter) != LLVMGetInstructionParent(test))
        return;
    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(counter, i);
        if (!has_opcode(next, LLVMMul) && !has_opcode(next, LLVMAdd))
            continue;
        LLVMValueRef step = LLVMGetOperand(next, 1);
        bool counts_down = LLVMIsAConstantInt(step) && LLVMConstIntGetSExtValue(step) < 0;
        if (!counts_down && is_computed_from(next, counter))
            LLVMSetNSW(next, false);
    }
}

void assumptions_withdraw_in_ssa(Unit *unit)
{
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        LLVMValueRef inst = *each;
        if (LLVMIsAReturnInst(inst) && LLVMGetNumOperands(inst) &&
            may_be_missing(LLVMGetOperand(inst, 0)))
            freeze_operand(unit, inst, 0);
        define_missing_reads(inst);
        if (is_bound_to_overflow(inst))
            LLVMSetNSW(inst, false);
        bool decides =
            LLVMIsASwitchInst(inst) || (LLVMIsABranchInst(inst) && LLVMIsConditional(inst));
        if (!decides)
            continue;
        let_counter_overflow(LLVMGetOperand(inst, 0));
        freeze_reads_in_condition(unit, inst, 0, DEEPEST_CONDITION);
    }
}
