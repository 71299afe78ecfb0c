#include "assembler/codegen/wide_masks.h"

typedef VEC(Ref) Refs;

/* Before `user`, unless the mask is made by something that stays as it is. */
static Ref widened(const Emitter *e, Ref mask, Ref user)
{
    bool stays = LLVMIsACmpInst(mask) != NULL;
    LLVMPositionBuilderBefore(e->builder, stays ? LLVMGetNextInstruction(mask) : user);
    Ref wide = resize(e, mask, 32, true);
    LLVMPositionBuilderBefore(e->builder, user);
    return wide;
}

static Ref wide_operand(const Emitter *e, Ref inst, unsigned index)
{
    return widened(e, LLVMGetOperand(inst, index), inst);
}

static Ref wide_phi(const Emitter *e, Ref phi)
{
    Ref wide = LLVMBuildPhi(e->builder, type_like(phi, e->i32), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Label from = LLVMGetIncomingBlock(phi, i);
        Ref value = NULL;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (LLVMGetIncomingBlock(phi, earlier) == from)
                value = LLVMGetIncomingValue(wide, earlier);
        if (!value)
            value = widened(e, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
        LLVMAddIncoming(wide, &value, &from, 1);
    }
    while (LLVMIsAPHINode(phi))
        phi = LLVMGetNextInstruction(phi);
    LLVMPositionBuilderBefore(e->builder, phi);
    return wide;
}

static Ref wide_select(const Emitter *e, Ref select)
{
    Ref condition = LLVMGetOperand(select, 0), x = wide_operand(e, select, 1),
        y = wide_operand(e, select, 2);
    if (!vector_length(condition))
        return choose(e, condition, x, y);
    Ref chosen = wide_operand(e, select, 0), others = LLVMBuildNot(e->builder, chosen, "");
    return is_all_on(x)
               ? binary(e, LLVMOr, chosen, y)
               : binary(e, LLVMOr, binary(e, LLVMAnd, chosen, x), binary(e, LLVMAnd, others, y));
}

/* NULL if the operation has no wide form. */
static Ref wide_form(const Emitter *e, Ref inst)
{
    LLVMOpcode op = LLVMGetInstructionOpcode(inst);
    LLVMPositionBuilderBefore(e->builder, inst);
    switch (op) {
    case LLVMPHI: return wide_phi(e, inst);
    case LLVMSelect: return wide_select(e, inst);
    case LLVMFreeze: return LLVMBuildFreeze(e->builder, wide_operand(e, inst, 0), "");
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: {
        Ref x = wide_operand(e, inst, 0);
        return binary(e, op, x, wide_operand(e, inst, 1));
    }
    default: return NULL;
    }
}

/* An operand that had not been rewritten yet was widened; now its wide form is there. */
static void skip_round_trips(Ref narrow)
{
    Ref wide = LLVMGetOperand(narrow, 0);
    for (LLVMUseRef use = LLVMGetFirstUse(narrow); use; use = LLVMGetNextUse(use)) {
        Ref user = LLVMGetUser(use);
        if (LLVMIsASExtInst(user) && LLVMTypeOf(user) == LLVMTypeOf(wide))
            LLVMReplaceAllUsesWith(user, wide);
    }
}

/* LLVM would make a masked store of a blend that is written back, and many CPUs do those slowly. */
static void keep_blend(Ref inst)
{
    Ref stored = LLVMIsAStoreInst(inst) ? LLVMGetOperand(inst, 0) : NULL;
    if (stored && LLVMIsASelectInst(stored) &&
        (LLVMIsALoadInst(LLVMGetOperand(stored, 1)) || LLVMIsALoadInst(LLVMGetOperand(stored, 2))))
        LLVMSetVolatile(inst, true);
}

static void widen_in_function(const Emitter *e, Ref function, LLVMTypeRef mask_type)
{
    Refs masks = {0}, narrowed = {0};
    for (Label block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (Ref inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst)) {
            keep_blend(inst);
            if (LLVMTypeOf(inst) == mask_type)
                VEC_PUSH(e->arena, &masks, inst);
        }
    VEC_FOR_EACH (mask, &masks) {
        Ref wide = wide_form(e, *mask);
        if (!wide)
            continue;
        Ref narrow = compare(e, LLVMIntSLT, wide, const_like(wide, 0));
        LLVMReplaceAllUsesWith(*mask, narrow);
        LLVMInstructionEraseFromParent(*mask);
        if (LLVMIsAInstruction(narrow))
            VEC_PUSH(e->arena, &narrowed, narrow);
    }
    VEC_FOR_EACH (narrow, &narrowed)
        skip_round_trips(*narrow);
}

void widen_masks(const Emitter *e, unsigned lanes)
{
    for (Ref function = LLVMGetFirstFunction(e->module); function;
         function = LLVMGetNextFunction(function))
        widen_in_function(e, function, LLVMVectorType(e->i1, lanes));
}
