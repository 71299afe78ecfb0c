#include "assembler/codegen/bounds.h"

#include <stdlib.h>

enum { DEEPEST = 8, WIDEST_SPREAD = 1 << 24 };

/* Every lane holds `low` plus something from 0 to `spread`, wrapping as its type does. */
typedef struct Range {
    Ref low;
    uint64_t spread;
} Range;

static Range range_of_segment(const Emitter *e, const Value *value, uint32_t segment)
{
    int64_t stride = value->shape.stride;
    uint64_t spread = (uint64_t)llabs(stride) * (value->shape.segment - 1U);
    return (Range){binary_imm(e, LLVMAdd, value->parts[segment], stride < 0 ? -spread : 0), spread};
}

static bool has_short_segments(const Value *value)
{
    return !shape_is_varying(value->shape) && !value->shape.jump &&
           value->shape.stride > -WIDEST_SPREAD && value->shape.stride < WIDEST_SPREAD;
}

static bool find_range(Emitter *e, const IrInst *inst, unsigned depth, Range *range);

static bool range_by_constant(Emitter *e, const IrInst *inst, unsigned depth, Range *range)
{
    uint64_t c = inst->args[1]->imm;
    if (inst->op == IR_AND || (inst->op == IR_UREM && c)) {
        *range = (Range){LLVMConstNull(element_type(e, inst->type)), c - (inst->op == IR_UREM)};
        return true;
    }
    bool shifts = inst->op == IR_SHL || inst->op == IR_LSHR;
    uint64_t factor = shifts ? (uint64_t)1 << min_u64(c, 63) : c;
    if (!factor || factor >= WIDEST_SPREAD || factor >> (ir_type_bits(inst->type) - 1))
        return false;
    if (inst->op == IR_SHL || inst->op == IR_MUL) {
        if (!find_range(e, inst->args[0], depth, range))
            return false;
        *range = (Range){binary_imm(e, LLVMMul, range->low, factor), range->spread * factor};
        return true;
    }
    /* A quotient keeps order only if the dividend does not wrap, as a thread's number does not. */
    const IrInst *dividend = inst->args[0];
    if (dividend->op != IR_SPECIAL || dividend->imm != IR_THREAD ||
        (inst->op != IR_LSHR && inst->op != IR_UDIV))
        return false;
    uint64_t lanes = e->geometry->lanes;
    *range = (Range){binary_imm(e, LLVMUDiv, e->first_thread, factor),
                     is_power_of_two(factor) ? (lanes - 1) / factor : div_round_up(lanes, factor)};
    return true;
}

static bool range_of_sum(Emitter *e, const IrInst *inst, unsigned depth, Range *range)
{
    Range x, y;
    if (!find_range(e, inst->args[0], depth, &x) || !find_range(e, inst->args[1], depth, &y))
        return false;
    range->spread = x.spread + y.spread;
    range->low = inst->op == IR_SUB
                     ? binary_imm(e, LLVMSub, binary(e, LLVMSub, x.low, y.low), y.spread)
                     : binary(e, LLVMAdd, x.low, y.low);
    return true;
}

static bool find_range(Emitter *e, const IrInst *inst, unsigned depth, Range *range)
{
    if (!is_at_hand(e, inst))
        return false;
    Value value = operand(e, inst);
    bool found = false;
    if (value.shape.segment == e->geometry->lanes && has_short_segments(&value)) {
        *range = range_of_segment(e, &value, 0);
        found = true;
    } else if (depth && ir_is_pure(inst) && inst->arg_count == 2) {
        if (inst->op == IR_SUB || vect_is_sum(e->kernel, inst))
            found = range_of_sum(e, inst, depth - 1, range);
        else if (inst->args[1]->op == IR_CONST)
            found = range_by_constant(e, inst, depth - 1, range);
    }
    return found && range->spread < min_u64(WIDEST_SPREAD, low_bits(ir_type_bits(inst->type) - 1));
}

static Verdict compare_ranges(const Emitter *e, IrOp op, Range x, Range y)
{
    bool is_signed = op == IR_SLT || op == IR_SLE;
    IrOp less = is_signed ? IR_SLT : IR_ULT, at_most = is_signed ? IR_SLE : IR_ULE;
    Ref x_high = binary_imm(e, LLVMAdd, x.low, x.spread),
        y_high = binary_imm(e, LLVMAdd, y.low, y.spread);
    Ref unwrapped = binary(e, LLVMAnd, emit_integer_op(e, at_most, x.low, x_high),
                           emit_integer_op(e, at_most, y.low, y_high));
    if (op == IR_EQ || op == IR_NE) {
        Ref apart = binary(e, LLVMOr, emit_integer_op(e, less, x_high, y.low),
                           emit_integer_op(e, less, y_high, x.low));
        Ref differ = binary(e, LLVMAnd, unwrapped, apart), never = LLVMConstNull(e->i1);
        return op == IR_EQ ? (Verdict){never, differ} : (Verdict){differ, never};
    }
    Ref all = emit_integer_op(e, op, x_high, y.low),
        none = emit_integer_op(e, op == less ? at_most : less, y_high, x.low);
    return (Verdict){binary(e, LLVMAnd, unwrapped, all), binary(e, LLVMAnd, unwrapped, none)};
}

bool judge_segment(const Emitter *e, IrOp op, const Value *x, const Value *y, uint32_t segment,
                   Verdict *verdict)
{
    if (!has_short_segments(x) || !has_short_segments(y) || ir_type_bits(x->type) < 32)
        return false;
    Range of_x = range_of_segment(e, x, segment), of_y = range_of_segment(e, y, segment);
    *verdict = compare_ranges(e, op, of_x, of_y);
    return max_u64(of_x.spread, of_y.spread) <= INT32_MAX;
}

static bool judge_by_segments(Emitter *e, const IrInst *inst, Verdict *verdict)
{
    Value x = operand(e, inst->args[0]), y = operand(e, inst->args[1]);
    if (!has_short_segments(&x) || !has_short_segments(&y))
        return false;
    uint32_t segment = min_u32(x.shape.segment, y.shape.segment);
    x = in_segments_of(e, &x, segment);
    y = in_segments_of(e, &y, segment);
    *verdict = (Verdict){LLVMConstAllOnes(e->i1), LLVMConstAllOnes(e->i1)};
    for (uint32_t i = 0; i < part_count(e, x.shape); i++) {
        Verdict one;
        if (!judge_segment(e, inst->op, &x, &y, i, &one))
            return false;
        *verdict = (Verdict){binary(e, LLVMAnd, verdict->all, one.all),
                             binary(e, LLVMAnd, verdict->none, one.none)};
    }
    return true;
}

static bool judge_comparison(Emitter *e, const IrInst *inst, Verdict *verdict)
{
    Range x, y;
    if (!is_at_hand(e, inst->args[0]) || !is_at_hand(e, inst->args[1]))
        return false;
    if (!find_range(e, inst->args[0], DEEPEST, &x) || !find_range(e, inst->args[1], DEEPEST, &y))
        return judge_by_segments(e, inst, verdict);
    *verdict = compare_ranges(e, inst->op, x, y);
    return true;
}

static Verdict opposite(Verdict verdict)
{
    return (Verdict){verdict.none, verdict.all};
}

static Verdict of_both(const Emitter *e, Verdict x, Verdict y)
{
    return (Verdict){binary(e, LLVMAnd, x.all, y.all), binary(e, LLVMOr, x.none, y.none)};
}

static bool judge(Emitter *e, const IrInst *inst, unsigned depth, Verdict *verdict)
{
    if (!is_at_hand(e, inst))
        return false;
    Value value = operand(e, inst);
    Verdict x, y;
    if (shape_is_uniform(e->geometry, value.shape)) {
        *verdict = (Verdict){value.parts[0], LLVMBuildNot(e->builder, value.parts[0], "")};
        return true;
    }
    if (value_is_constant(e, &value)) {
        Value vectors = as_vectors(e, &value);
        *verdict = (Verdict){LLVMConstInt(e->i1, mask_is_full(e, &vectors), false),
                             LLVMConstInt(e->i1, mask_is_empty(e, &vectors), false)};
        return true;
    }
    if (ir_is_comparison(inst->op))
        return judge_comparison(e, inst, verdict);
    bool negates = inst->op == IR_XOR && ir_is_const(inst->args[1], 1);
    if (!depth || (inst->op != IR_AND && inst->op != IR_OR && !negates) ||
        !judge(e, inst->args[0], depth - 1, &x) || !judge(e, inst->args[1], depth - 1, &y))
        return false;
    *verdict = negates              ? opposite(x)
               : inst->op == IR_AND ? of_both(e, x, y)
                                    : opposite(of_both(e, opposite(x), opposite(y)));
    return true;
}

bool judge_condition(Emitter *e, const IrInst *condition, Verdict *verdict)
{
    return judge(e, condition, DEEPEST, verdict);
}
