#include "compiler/ptxgen/unset.h"

#include "base/map.h"

enum { WHOLE = -1, DEEPEST_CALL = 3 };

/* A variable, or one member of it. */
typedef struct Part {
    Arena *scratch;
    LLVMTypeRef type; /* of the variable */
    long long member;
    /* The variable; or, in a function that was given its address, the slot that holds that. */
    LLVMValueRef slot;
    unsigned depth; /* of calls from the function that has the variable */
} Part;

/* In the order in which they prevail among several paths. */
typedef enum Effect { EFFECT_SETS, EFFECT_NONE, EFFECT_READS } Effect;

static bool is_variable(Part part, LLVMValueRef pointer)
{
    return part.depth ? LLVMIsALoadInst(pointer) && LLVMGetOperand(pointer, 0) == part.slot
                      : pointer == part.slot;
}

/* WHOLE unless `pointer` selects a member of the variable. */
static long long member_at(Part part, LLVMValueRef pointer)
{
    bool is_member =
        LLVMIsAGetElementPtrInst(pointer) && is_variable(part, LLVMGetOperand(pointer, 0)) &&
        LLVMGetGEPSourceElementType(pointer) == part.type && LLVMGetNumOperands(pointer) == 3 &&
        LLVMIsAConstantInt(LLVMGetOperand(pointer, 2));
    return is_member ? LLVMConstIntGetSExtValue(LLVMGetOperand(pointer, 2)) : WHOLE;
}

static Effect effect_after(Part part, LLVMValueRef start);

/* Clang begins a function by storing each parameter in a slot. NULL if the parameter has other
 * uses.
 */
static LLVMValueRef store_of_parameter(LLVMValueRef parameter)
{
    LLVMUseRef use = LLVMGetFirstUse(parameter);
    LLVMValueRef store = use && !LLVMGetNextUse(use) ? LLVMIsAStoreInst(LLVMGetUser(use)) : NULL;
    return store && LLVMIsAAllocaInst(LLVMGetOperand(store, 1)) ? store : NULL;
}

/* Of an instruction whose operand `index` is the address of the variable. */
static Effect effect_of_passing(Part part, LLVMValueRef inst, unsigned index)
{
    LLVMValueRef callee = LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
    bool can_follow = callee && index < LLVMCountParams(callee) && part.depth < DEEPEST_CALL;
    LLVMValueRef store = can_follow ? store_of_parameter(LLVMGetParam(callee, index)) : NULL;
    if (!store)
        return EFFECT_SETS;
    part.slot = LLVMGetOperand(store, 1);
    part.depth++;
    return effect_after(part, store);
}

static Effect effect_on(Part part, LLVMValueRef inst)
{
    if (member_at(part, inst) != WHOLE || is_variable(part, inst))
        return EFFECT_NONE;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        bool is_whole = is_variable(part, operand);
        bool is_part = part.member == WHOLE ? is_whole : member_at(part, operand) == part.member;
        if (is_part && LLVMIsALoadInst(inst))
            return EFFECT_READS;
        if (is_whole)
            return effect_of_passing(part, inst, (unsigned)i);
        if (is_part || operand == part.slot)
            return EFFECT_SETS;
    }
    return EFFECT_NONE;
}

static Effect first_effect(Part part, LLVMValueRef from)
{
    Effect effect = EFFECT_NONE;
    for (LLVMValueRef inst = from; inst && effect == EFFECT_NONE;
         inst = LLVMGetNextInstruction(inst))
        effect = effect_on(part, inst);
    return effect;
}

/* Of the paths from just after `start` to the end of its function. */
static Effect effect_after(Part part, LLVMValueRef start)
{
    Map seen = {.arena = part.scratch};
    Values work = {0};
    Effect overall = EFFECT_SETS;
    VEC_PUSH(part.scratch, &work, LLVMGetNextInstruction(start));
    while (work.count) {
        LLVMValueRef from = VEC_POP(&work);
        Effect effect = first_effect(part, from);
        if (effect == EFFECT_READS)
            return effect;
        if (effect == EFFECT_SETS)
            continue;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(from));
        overall = LLVMIsAReturnInst(last) ? EFFECT_NONE : overall;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetSuccessor(last, i));
            if (map_get(&seen, (const void *)&next, sizeof next))
                continue;
            map_put(&seen, (const void *)&next, sizeof next, next);
            VEC_PUSH(part.scratch, &work, next);
        }
    }
    return overall;
}

bool may_read_unset(LLVMValueRef slot, LLVMValueRef start)
{
    Arena scratch = {0};
    LLVMTypeRef type = LLVMGetAllocatedType(slot);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    long long members = is_struct ? LLVMCountStructElementTypes(type) : 0;
    bool may = false;
    for (Part part = {&scratch, type, WHOLE, slot, 0}; part.member < members && !may; part.member++)
        may = effect_after(part, start) == EFFECT_READS;
    arena_free(&scratch);
    return may;
}
