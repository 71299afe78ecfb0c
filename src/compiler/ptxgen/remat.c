/* Rematerialisation across barriers. LLVM keeps a value that two phases of a kernel both compute,
 * such as each key's digit in a radix sort, in a register from the one phase to the other. A GPU
 * that is short of registers runs fewer blocks at once, which costs far more than the arithmetic.
 *
 * Lifetimes are estimated from the order of the blocks. A wrong estimate costs only time. */
#include <llvm-c/Target.h>
#include <string.h>

#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

enum {
    AMPLE_REGISTERS = 64, /* up to this many, a multiprocessor still holds 1,024 threads */
    DEEPEST_TREE = 5,
    POPULAR_USES = 8, /* such a value frees more registers than it takes */
};

/* A phase is the code between two barriers. */
typedef struct {
    LLVMValueRef inst;
    uint32_t index, phase, last_phase, uses;
    uint32_t loop_start; /* the index at which the innermost loop around it begins */
} Life;

typedef struct {
    Unit *unit;
    Life *lives;
    uint32_t count, phases;
    Map by_instruction;
} Lives;

static Life *life_of(const Lives *all, LLVMValueRef value)
{
    return map_get(&all->by_instruction, &(uintptr_t){(uintptr_t)value}, sizeof(uintptr_t));
}

static bool is_barrier(LLVMValueRef inst)
{
    return starts_with(callee_name(inst), "llvm.nvvm.barrier");
}

static void note_loops(const Lives *all, const Life *jump)
{
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump->inst); i++) {
        const Life *top = life_of(all, LLVMGetFirstInstruction(LLVMGetSuccessor(jump->inst, i)));
        for (uint32_t k = top->index; k <= jump->index; k++)
            all->lives[k].loop_start = max_u32(all->lives[k].loop_start, top->index);
    }
}

static Lives find_lives(Unit *unit, const Values *instructions)
{
    Lives all = {unit,
                 ARENA_ARRAY(unit->arena, Life, instructions->count),
                 instructions->count,
                 1,
                 {.arena = unit->arena}};
    for (uint32_t i = 0; i < all.count; i++) {
        LLVMValueRef inst = instructions->items[i];
        all.lives[i] = (Life){.inst = inst, .index = i, .phase = all.phases - 1};
        map_put(&all.by_instruction, &(uintptr_t){(uintptr_t)inst}, sizeof(uintptr_t),
                &all.lives[i]);
        all.phases += is_barrier(inst);
    }
    for (Life *life = all.lives; life < all.lives + all.count; life++) {
        for (LLVMUseRef use = LLVMGetFirstUse(life->inst); use; use = LLVMGetNextUse(use)) {
            life->last_phase = max_u32(life->last_phase, life_of(&all, LLVMGetUser(use))->phase);
            life->uses++;
        }
        if (LLVMIsATerminatorInst(life->inst))
            note_loops(&all, life);
    }
    return all;
}

static bool is_short_of_registers(const Lives *all)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(all->unit->module);
    uint64_t *bytes = ARENA_ARRAY(all->unit->arena, uint64_t, all->phases);
    for (const Life *life = all->lives; life < all->lives + all->count; life++) {
        for (uint32_t phase = life->phase; phase < life->last_phase; phase++) {
            bytes[phase] += LLVMStoreSizeOfType(layout, LLVMTypeOf(life->inst));
            if (bytes[phase] > AMPLE_REGISTERS * sizeof(uint32_t))
                return true;
        }
    }
    return false;
}

static bool is_cheap(LLVMValueRef inst)
{
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFreeze:
    case LLVMGetElementPtr: return true;
    default: return false;
    }
}

static bool costs_no_register(const Life *life, uint32_t phase)
{
    return !life || life->uses >= POPULAR_USES || life->last_phase >= phase;
}

/* Whether computing the value again in `phase` keeps hardly anything alive that would not be. */
static bool can_recompute(const Lives *all, LLVMValueRef value, uint32_t phase, unsigned depth)
{
    if (!depth || !life_of(all, value) || !is_cheap(value))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (!costs_no_register(life_of(all, operand), phase) &&
            !can_recompute(all, operand, phase, depth - 1))
            return false;
    }
    return true;
}

/* A move that LLVM's back end cannot see through, so that it merges copies only within a phase. */
static LLVMValueRef disguise(Unit *unit, LLVMValueRef value, uint32_t phase)
{
    if (LLVMIsAConstant(value) || !has_register_width(value))
        return value;
    LLVMTypeRef type = LLVMTypeOf(value), signature = LLVMFunctionType(type, &type, 1, false);
    unsigned bits = LLVMGetIntTypeWidth(type);
    const char *text = arena_printf(unit->arena, "mov.b%u $0, $1; // phase %u", bits, phase);
    const char *operands = bits == 32 ? "=r,r" : "=l,l";
    LLVMValueRef move = LLVMGetInlineAsm(signature, text, strlen(text), operands, strlen(operands),
                                         false, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(unit->builder, signature, move, &value, 1, "");
    static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < ARRAY_LEN(attributes); i++)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                 attribute_flag(unit, attributes[i]));
    return call;
}

static LLVMValueRef recompute(const Lives *all, LLVMValueRef value, uint32_t phase, unsigned depth)
{
    if (!can_recompute(all, value, phase, depth))
        return disguise(all->unit, value, phase);
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, recompute(all, LLVMGetOperand(value, i), phase, depth - 1));
    LLVMInsertIntoBuilder(all->unit->builder, copy);
    return copy;
}

static void recompute_operands(const Lives *all, const Life *user)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user->inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(user->inst, i);
        const Life *life = life_of(all, operand);
        if (!life || life->phase >= user->phase)
            continue;
        bool was_hoisted = life->index < user->loop_start;
        if (was_hoisted || !can_recompute(all, operand, user->phase, DEEPEST_TREE))
            continue;
        LLVMPositionBuilderBefore(all->unit->builder, user->inst);
        LLVMSetOperand(user->inst, i, recompute(all, operand, user->phase, DEEPEST_TREE));
    }
}

void remat_across_barriers(Unit *unit)
{
    FOR_EACH_FUNCTION (function, unit->module) {
        if (!is_kernel(function))
            continue;
        Values instructions = function_instructions(unit->arena, function);
        Lives all = find_lives(unit, &instructions);
        if (!is_short_of_registers(&all))
            continue;
        /* From the end, so that each copy is made of instructions that are still as they were. */
        for (uint32_t i = all.count; i-- > 0;) {
            if (!LLVMIsAPHINode(all.lives[i].inst))
                recompute_operands(&all, &all.lives[i]);
        }
    }
}
