#include "compiler/ptxgen/unset.h"

#include "base/map.h"

enum { WHOLE = -1 };

/* A variable, or one member of it. */
typedef struct Part {
    LLVMValueRef slot;
    long long member;
} Part;

typedef enum Effect { EFFECT_NONE, EFFECT_READS, EFFECT_SETS } Effect;

/* WHOLE unless `pointer` selects a member of the slot. */
static long long member_at(LLVMValueRef pointer, LLVMValueRef slot)
{
    bool is_member = LLVMIsAGetElementPtrInst(pointer) && LLVMGetOperand(pointer, 0) == slot &&
                     LLVMGetGEPSourceElementType(pointer) == LLVMGetAllocatedType(slot) &&
                     LLVMGetNumOperands(pointer) == 3 &&
                     LLVMIsAConstantInt(LLVMGetOperand(pointer, 2));
    return is_member ? LLVMConstIntGetSExtValue(LLVMGetOperand(pointer, 2)) : WHOLE;
}

static Effect effect_on(Part part, LLVMValueRef inst)
{
    if (member_at(inst, part.slot) != WHOLE)
        return EFFECT_NONE;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        bool is_part = part.member == WHOLE ? operand == part.slot
                                            : member_at(operand, part.slot) == part.member;
        if (is_part && LLVMIsALoadInst(inst))
            return EFFECT_READS;
        if (is_part || operand == part.slot)
            return EFFECT_SETS;
    }
    return EFFECT_NONE;
}

static Effect first_effect(Part part, LLVMValueRef from)
{
    Effect effect = EFFECT_NONE;
    for (LLVMValueRef inst = from; inst && !effect; inst = LLVMGetNextInstruction(inst))
        effect = effect_on(part, inst);
    return effect;
}

static bool is_read_first(Arena *scratch, Part part, LLVMValueRef start)
{
    Map seen = {.arena = scratch};
    Values work = {0};
    VEC_PUSH(scratch, &work, LLVMGetNextInstruction(start));
    while (work.count) {
        LLVMValueRef from = VEC_POP(&work);
        Effect effect = first_effect(part, from);
        if (effect == EFFECT_READS)
            return true;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(from));
        for (unsigned i = 0; !effect && i < LLVMGetNumSuccessors(last); i++) {
            LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetSuccessor(last, i));
            if (map_get(&seen, (const void *)&next, sizeof next))
                continue;
            map_put(&seen, (const void *)&next, sizeof next, next);
            VEC_PUSH(scratch, &work, next);
        }
    }
    return false;
}

bool may_read_unset(LLVMValueRef slot, LLVMValueRef start)
{
    Arena scratch = {0};
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    long long members = is_struct ? LLVMCountStructElementTypes(type) : 0;
    bool may = false;
    for (Part part = {slot, WHOLE}; part.member < members && !may; part.member++)
        may = is_read_first(&scratch, part, start);
    arena_free(&scratch);
    return may;
}
