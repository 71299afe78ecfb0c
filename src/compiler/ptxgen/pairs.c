/* A half2 is a structure of two members, so LLVM gives it a phi for each, and a loop that sums in
 * one takes it apart and packs it again on every trip. This carries such a pair as one word. */
#include "base/map.h"
#include "compiler/ptxgen/ptxgen.h"

enum { HALF_BITS = 16, LONGEST_CHAIN = 64 };

typedef struct {
    LLVMValueRef low, high;
} Halves;

static bool are_twin_phis(Halves halves)
{
    return halves.low && halves.high && LLVMIsAPHINode(halves.low) && LLVMIsAPHINode(halves.high) &&
           LLVMGetInstructionParent(halves.low) == LLVMGetInstructionParent(halves.high);
}

/* The x of `(uint32_t)(uint16_t)x`, or NULL. */
static LLVMValueRef widened_half(LLVMValueRef value)
{
    LLVMValueRef half = has_opcode(value, LLVMZExt) ? LLVMGetOperand(value, 0) : NULL;
    return half && LLVMTypeOf(half) == LLVMInt16TypeInContext(LLVMGetValueContext(half)) ? half
                                                                                         : NULL;
}

/* Of `high << 16 | low`; at least one is NULL if the instruction is anything else. */
static Halves packed_halves(const Unit *unit, LLVMValueRef inst)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(unit->context);
    for (unsigned side = 0; side < 2 && has_opcode(inst, LLVMOr); side++) {
        LLVMValueRef shift = LLVMGetOperand(inst, side);
        if (has_opcode(shift, LLVMShl) &&
            LLVMGetOperand(shift, 1) == LLVMConstInt(word, HALF_BITS, false))
            return (Halves){widened_half(LLVMGetOperand(inst, !side)),
                            widened_half(LLVMGetOperand(shift, 0))};
    }
    return (Halves){0};
}

static LLVMValueRef pack_at_end(Unit *unit, LLVMBasicBlockRef block, Halves halves)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = LLVMInt32TypeInContext(unit->context);
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(block));
    LLVMValueRef high = LLVMBuildZExt(builder, halves.high, word, "");
    high = LLVMBuildShl(builder, high, LLVMConstInt(word, HALF_BITS, false), "");
    return LLVMBuildOr(builder, high, LLVMBuildZExt(builder, halves.low, word, ""), "");
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned edge = 0;
    while (LLVMGetIncomingBlock(phi, edge) != block)
        edge++;
    return LLVMGetIncomingValue(phi, edge);
}

static bool has_edge_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        if (LLVMGetIncomingBlock(phi, edge) == block)
            return true;
    }
    return false;
}

/* The phi of the packed pair. It is only ever used where the halves were packed before. */
static LLVMValueRef join(Unit *unit, Map *joined, Halves twins, unsigned depth)
{
    LLVMValueRef phi = map_get(joined, &twins, sizeof twins);
    if (phi)
        return phi;
    LLVMPositionBuilderBefore(unit->builder, twins.low);
    phi = LLVMBuildPhi(unit->builder, LLVMInt32TypeInContext(unit->context), "");
    map_put(joined, &twins, sizeof twins, phi);
    for (unsigned edge = 0; edge < LLVMCountIncoming(twins.low); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(twins.low, edge);
        Halves arriving = {LLVMGetIncomingValue(twins.low, edge), incoming_from(twins.high, from)};
        LLVMValueRef word;
        if (has_edge_from(phi, from))
            word = incoming_from(phi, from);
        else if (are_twin_phis(arriving) && depth < LONGEST_CHAIN)
            word = join(unit, joined, arriving, depth + 1);
        else
            word = pack_at_end(unit, from, arriving);
        LLVMAddIncoming(phi, &word, &from, 1);
    }
    return phi;
}

void pairs_carry_packed(Unit *unit)
{
    Map joined = {.arena = unit->arena};
    Values instructions = module_instructions(unit);
    VEC_FOR_EACH (each, &instructions) {
        Halves halves = packed_halves(unit, *each);
        if (are_twin_phis(halves))
            instruction_replace(*each, join(unit, &joined, halves, 0));
    }
}
