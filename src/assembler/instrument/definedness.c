#include "assembler/instrument/definedness.h"

#include "format/cubin/check_hooks.h"

Definedness definedness_begin(Arena *arena, IrFunc *fn, bool (*brings_shadow)(const IrInst *))
{
    Definedness definedness = {fn, ARENA_ARRAY(arena, IrInst *, fn->inst_count),
                               ARENA_ARRAY(arena, bool, fn->inst_count)};
    bool *needs = ARENA_ARRAY(arena, bool, fn->inst_count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IR_FOR_EACH_INST (inst, block) {
                bool has_one = brings_shadow(inst);
                for (uint32_t i = 0; i < inst->arg_count; i++)
                    has_one |= needs[inst->args[i]->id];
                changed |= has_one != needs[inst->id];
                needs[inst->id] = has_one;
            }
        }
    }
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_PHI (phi, block) {
            if (!needs[phi->id])
                continue;
            IrInst *shadow = definedness.shadows[phi->id] = ir_clone_inst(fn, phi);
            shadow->type = shadow_type(phi->type);
            ir_insert(block, phi, shadow);
        }
    }
    return definedness;
}

IrInst *definedness_shadow(const Definedness *definedness, IrBuilder *b, const IrInst *value)
{
    IrInst *shadow = definedness->shadows[value->id];
    if (!shadow)
        return ir_const(b, shadow_type(value->type), 0);
    if (!definedness->is_computed[value->id])
        return shadow;
    IrInst *is_defined = ir_binary_imm(b, IR_EQ, shadow, 0);
    IrInst *marked = ir_binary_imm(b, IR_OR, shadow, EACH_BYTE(SHADOW_COMPUTED));
    return ir_select(b, is_defined, shadow, marked);
}

void definedness_end(Definedness *definedness, const IrInsts *phis)
{
    VEC_FOR_EACH (phi, phis) {
        IrInst *shadow = definedness->shadows[(*phi)->id];
        for (uint32_t i = 0; shadow && i < shadow->arg_count; i++) {
            IrBuilder b = ir_before(definedness->fn, shadow->block->preds.items[i]->last);
            shadow->args[i] = definedness_shadow(definedness, &b, (*phi)->args[i]);
        }
    }
}

/* Resizes a shadow so that it stays zero, or not zero. */
static IrInst *condense(IrBuilder *b, IrInst *shadow, IrType type)
{
    if (shadow->type == IR_I64 && type == IR_I32)
        return ir_binary(b, IR_UMAX, ir_resize(b, shadow, IR_I32, false),
                         ir_resize(b, ir_binary_imm(b, IR_LSHR, shadow, 32), IR_I32, false));
    return ir_resize(b, shadow, type, false);
}

/* The maximum, unlike an OR, keeps one origin whole. */
static IrInst *merge(IrBuilder *b, IrInst *x, IrInst *y)
{
    return x && y ? ir_binary(b, IR_UMAX, x, y) : x ? x : y;
}

static IrInst *merge_operands(const Definedness *definedness, IrBuilder *b, const IrInst *inst,
                              IrType type)
{
    IrInst *merged = NULL;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrInst *shadow = definedness->shadows[inst->args[i]->id];
        merged = shadow ? merge(b, merged, condense(b, shadow, shadow_type(type))) : merged;
    }
    return merged;
}

static uint64_t whole_bytes(uint64_t mask)
{
    uint64_t whole = 0;
    for (uint64_t byte = 0xff; byte; byte <<= 8)
        whole |= (mask & byte) == byte ? byte : 0;
    return whole;
}

static uint64_t touched_bytes(uint64_t mask)
{
    return ~whole_bytes(~mask);
}

static bool is_with_const(const IrInst *inst, IrOp op)
{
    return inst->op == op && inst->args[1]->op == IR_CONST;
}

static bool is_field(const IrInst *inst)
{
    return inst->op == IR_ZEXT || is_with_const(inst, IR_SHL) || is_with_const(inst, IR_LSHR) ||
           is_with_const(inst, IR_AND);
}

/* Setting a bit-field defines the bytes that it touches. */
static IrInst *shadow_of_field(const Definedness *definedness, IrBuilder *b, const IrInst *field)
{
    if (!is_with_const(field, IR_AND) || !definedness->shadows[field->id])
        return definedness_shadow(definedness, b, field);
    return ir_binary_imm(b, IR_AND, definedness_shadow(definedness, b, field->args[0]),
                         whole_bytes(field->args[1]->imm));
}

/* Setting a bit-field to all zeros or all ones is one operation. NULL for any other. */
static IrInst *shadow_of_filled_field(const Definedness *definedness, IrBuilder *b,
                                      const IrInst *inst)
{
    uint64_t all = low_bits(8 * ir_type_bytes(inst->type));
    uint64_t c = inst->args[inst->arg_count - 1]->imm;
    bool clears = is_with_const(inst, IR_AND) && c > all / 2;
    if (inst->type == IR_I1 || (!clears && !is_with_const(inst, IR_OR)))
        return NULL;
    return ir_binary_imm(b, IR_AND, definedness_shadow(definedness, b, inst->args[0]),
                         whole_bytes(clears ? c : ~c & all));
}

/* Reading a bit-field uses only the bytes that it touches. NULL for any other instruction. */
static IrInst *shadow_of_read_field(const Definedness *definedness, IrBuilder *b,
                                    const IrInst *inst)
{
    const IrInst *word = inst->args[0];
    uint64_t all = low_bits(8 * ir_type_bytes(inst->type)), bits;
    if (inst->type != IR_I1 && is_with_const(inst, IR_AND))
        bits = inst->args[1]->imm;
    else if (is_with_const(inst, IR_LSHR) || is_with_const(inst, IR_ASHR))
        bits = all << inst->args[1]->imm % 64 & all;
    else
        return NULL;
    if (inst->op == IR_AND ? is_with_const(word, IR_LSHR) : is_with_const(word, IR_SHL)) {
        unsigned count = word->args[1]->imm % 64;
        bits = word->op == IR_LSHR ? bits << count & all : bits >> count;
        word = word->args[0];
    }
    return ir_binary_imm(b, IR_AND, definedness_shadow(definedness, b, word), touched_bytes(bits));
}

/* For an instruction that only moves bytes about, as a copy of a structure does; else NULL. */
static IrInst *move_bytes(const Definedness *definedness, IrBuilder *b, const IrInst *inst)
{
    if (inst->op == IR_OR && (is_field(inst->args[0]) || is_field(inst->args[1]))) {
        IrInst *first = shadow_of_field(definedness, b, inst->args[0]);
        return ir_binary(b, IR_OR, first, shadow_of_field(definedness, b, inst->args[1]));
    }
    bool resizes = inst->op == IR_ZEXT || inst->op == IR_SEXT || inst->op == IR_TRUNC;
    bool shifts =
        is_with_const(inst, IR_SHL) || is_with_const(inst, IR_LSHR) || is_with_const(inst, IR_ASHR);
    uint64_t c = inst->args[inst->arg_count - 1]->imm;
    if (!resizes && !(shifts && c % 8 == 0) &&
        !(is_with_const(inst, IR_AND) && whole_bytes(c) == c))
        return shadow_of_filled_field(definedness, b, inst);
    IrInst *shadow = definedness_shadow(definedness, b, inst->args[0]);
    if (resizes)
        shadow = ir_resize(b, shadow, shadow_type(inst->type), false);
    else
        shadow = ir_binary_imm(b, inst->op == IR_ASHR ? IR_LSHR : inst->op, shadow, c);
    return ir_binary_imm(b, IR_AND, shadow, low_bits(8 * ir_type_bytes(inst->type)));
}

/* `inside && tile[i] > 0` is defined whenever its first half decides it. */
static IrInst *shadow_of_logic(const Definedness *definedness, IrBuilder *b, const IrInst *inst)
{
    IrInst *merged = NULL, *zero = ir_const(b, IR_I32, 0);
    for (uint32_t i = 0; i < 2; i++) {
        IrInst *own = definedness->shadows[inst->args[i]->id], *other = inst->args[1 - i];
        if (!own)
            continue;
        IrInst *decides = inst->op == IR_OR ? other : ir_not(b, other);
        if (definedness->shadows[other->id])
            decides = ir_binary(b, IR_AND, decides,
                                ir_binary(b, IR_EQ, definedness->shadows[other->id], zero));
        merged = merge(b, merged, ir_select(b, decides, zero, own));
    }
    return merged;
}

static IrInst *shadow_of_select(const Definedness *definedness, IrBuilder *b, const IrInst *inst)
{
    IrInst *if_true = definedness_shadow(definedness, b, inst->args[1]);
    IrInst *if_false = definedness_shadow(definedness, b, inst->args[2]);
    IrInst *chosen = ir_select(b, inst->args[0], if_true, if_false);
    if (!definedness->shadows[inst->args[0]->id])
        return chosen;
    IrInst *condition = definedness_shadow(definedness, b, inst->args[0]);
    return merge(b, chosen, condense(b, condition, chosen->type));
}

void definedness_follow(Definedness *definedness, IrInst *inst)
{
    /* A service's results follow from the service's operands. */
    const IrInst *source = inst->op == IR_RESULT ? inst->args[0] : inst;
    bool any = false;
    for (uint32_t i = 0; i < source->arg_count; i++)
        any |= definedness->shadows[source->args[i]->id] != NULL;
    if (!any)
        return;
    IrBuilder b = ir_after(definedness->fn, inst);
    IrInst *shadow = inst->op == IR_SELECT ? shadow_of_select(definedness, &b, inst)
                                           : move_bytes(definedness, &b, inst);
    definedness->is_computed[inst->id] = !shadow;
    if (!shadow)
        shadow = shadow_of_read_field(definedness, &b, inst);
    if (!shadow && inst->type == IR_I1 && (inst->op == IR_AND || inst->op == IR_OR))
        shadow = shadow_of_logic(definedness, &b, inst);
    definedness->shadows[inst->id] =
        shadow ? shadow : merge_operands(definedness, &b, source, inst->type);
}
