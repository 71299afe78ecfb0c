#include "assembler/vector_opt/verdicts.h"

#include <stdlib.h>

enum { DEEPEST = 8, WIDEST_SPREAD = 1 << 24 };

/* Every lane holds `low` plus something from 0 to `spread`, wrapping as its type does. */
typedef struct Range {
    VirInst *low; /* flat */
    uint64_t spread;
} Range;

static Range range_of_segments(const VirBuilder *b, VirInst *value)
{
    int64_t stride = value->shape.stride;
    return (Range){stride < 0 ? vir_lasts(b, value) : vir_firsts(b, value),
                   (uint64_t)llabs(stride) * (value->shape.segment - 1U)};
}

static bool has_short_segments(const VirInst *value)
{
    Shape shape = value->shape;
    return !shape_is_varying(shape) && !shape.jump && shape.stride > -WIDEST_SPREAD &&
           shape.stride < WIDEST_SPREAD;
}

/* ---- One range for the whole group ---- */

static bool find_range(const VirBuilder *b, VirInst *value, unsigned depth, Range *range);

/* A quotient keeps order only if the dividend does not wrap, as a thread's number does not. */
static bool range_of_quotient(const VirBuilder *b, VirInst *dividend, uint64_t divisor,
                              Range *range)
{
    if (dividend->op != IR_SPECIAL || dividend->imm != IR_THREAD)
        return false;
    uint64_t lanes = b->kernel->geometry->lanes;
    range->low = vir_binary_imm(b, IR_UDIV, vir_firsts(b, dividend), divisor);
    range->spread = is_power_of_two(divisor) ? (lanes - 1) / divisor : div_round_up(lanes, divisor);
    return true;
}

static bool range_by_constant(const VirBuilder *b, const VirInst *inst, unsigned depth,
                              Range *range)
{
    uint64_t c = inst->args[1]->imm;
    if (inst->op == IR_AND || (inst->op == IR_UREM && c)) {
        *range = (Range){vir_const(b->kernel, inst->type, 0), c - (inst->op == IR_UREM)};
        return true;
    }
    bool shifts = inst->op == IR_SHL || inst->op == IR_LSHR;
    uint64_t factor = shifts ? (uint64_t)1 << min_u64(c, 63) : c;
    if (!factor || factor >= WIDEST_SPREAD || factor >> (ir_type_bits(inst->type) - 1))
        return false;
    if (inst->op == IR_LSHR || inst->op == IR_UDIV)
        return range_of_quotient(b, inst->args[0], factor, range);
    bool multiplies = inst->op == IR_SHL || inst->op == IR_MUL;
    if (!multiplies || !find_range(b, inst->args[0], depth, range))
        return false;
    *range = (Range){vir_binary_imm(b, IR_MUL, range->low, factor), range->spread * factor};
    return true;
}

static bool range_of_sum(const VirBuilder *b, const VirInst *inst, unsigned depth, Range *range)
{
    Range x, y;
    if (!find_range(b, inst->args[0], depth, &x) || !find_range(b, inst->args[1], depth, &y))
        return false;
    range->spread = x.spread + y.spread;
    range->low = inst->op == IR_SUB
                     ? vir_binary_imm(b, IR_SUB, vir_binary(b, IR_SUB, x.low, y.low), y.spread)
                     : vir_binary(b, IR_ADD, x.low, y.low);
    return true;
}

static bool find_range(const VirBuilder *b, VirInst *value, unsigned depth, Range *range)
{
    bool found = false;
    if (value->shape.segment == b->kernel->geometry->lanes && has_short_segments(value)) {
        *range = range_of_segments(b, value);
        found = true;
    } else if (depth && vir_is_arithmetic(value) && value->arg_count == 2) {
        if (value->op == IR_SUB || vir_is_sum(value))
            found = range_of_sum(b, value, depth - 1, range);
        else if (value->args[1]->op == IR_CONST)
            found = range_by_constant(b, value, depth - 1, range);
    }
    return found && range->spread < min_u64(WIDEST_SPREAD, low_bits(ir_type_bits(value->type) - 1));
}

/* ---- Comparisons ---- */

static Verdict compare_ranges(const VirBuilder *b, IrOp op, Range x, Range y)
{
    bool is_signed = op == IR_SLT || op == IR_SLE;
    IrOp less = is_signed ? IR_SLT : IR_ULT, at_most = is_signed ? IR_SLE : IR_ULE;
    VirInst *x_high = vir_binary_imm(b, IR_ADD, x.low, x.spread);
    VirInst *y_high = vir_binary_imm(b, IR_ADD, y.low, y.spread);
    VirInst *x_is_whole = vir_binary(b, at_most, x.low, x_high);
    VirInst *unwrapped = vir_and(b, x_is_whole, vir_binary(b, at_most, y.low, y_high));
    if (op == IR_EQ || op == IR_NE) {
        VirInst *below = vir_binary(b, less, x_high, y.low), *never = vir_bool(b->kernel, false);
        VirInst *differ =
            vir_and(b, unwrapped, vir_or(b, below, vir_binary(b, less, y_high, x.low)));
        return op == IR_EQ ? (Verdict){never, differ} : (Verdict){differ, never};
    }
    VirInst *all = vir_and(b, unwrapped, vir_binary(b, op, x_high, y.low));
    VirInst *none = vir_binary(b, op == less ? at_most : less, y_high, x.low);
    return (Verdict){all, vir_and(b, unwrapped, none)};
}

bool judge_segments(const VirBuilder *b, IrOp op, VirInst *x, VirInst *y, Verdict *verdict)
{
    if (!has_short_segments(x) || !has_short_segments(y) || ir_type_bits(x->type) < 32)
        return false;
    Range of_x = range_of_segments(b, x), of_y = range_of_segments(b, y);
    *verdict = compare_ranges(b, op, of_x, of_y);
    return max_u64(of_x.spread, of_y.spread) <= INT32_MAX;
}

static bool judge_by_segments(const VirBuilder *b, const VirInst *inst, Verdict *verdict)
{
    VirInst *x = inst->args[0], *y = inst->args[1];
    if (!has_short_segments(x) || !has_short_segments(y))
        return false;
    uint32_t segment = min_u32(x->shape.segment, y->shape.segment);
    x = vir_restride(b, x, segment, x->shape.stride);
    y = vir_restride(b, y, segment, y->shape.stride);
    if (!judge_segments(b, (IrOp)inst->op, x, y, verdict))
        return false;
    verdict->all = vir_all(b, verdict->all);
    verdict->none = vir_all(b, verdict->none);
    return true;
}

static bool judge_comparison(const VirBuilder *b, const VirInst *inst, Verdict *verdict)
{
    Range x, y;
    if (!find_range(b, inst->args[0], DEEPEST, &x) || !find_range(b, inst->args[1], DEEPEST, &y))
        return judge_by_segments(b, inst, verdict);
    *verdict = compare_ranges(b, (IrOp)inst->op, x, y);
    return true;
}

/* ---- Logic ---- */

static Verdict opposite(Verdict verdict)
{
    return (Verdict){verdict.none, verdict.all};
}

static Verdict of_both(const VirBuilder *b, Verdict x, Verdict y)
{
    VirInst *all = vir_and(b, x.all, y.all);
    return (Verdict){all, vir_or(b, x.none, y.none)};
}

static bool judge(const VirBuilder *b, VirInst *inst, unsigned depth, Verdict *verdict)
{
    if (vir_is_uniform(b->kernel, inst) || vir_is_constant(inst)) {
        verdict->all = vir_all(b, inst);
        verdict->none = vir_not(b, vir_any(b, inst));
        return true;
    }
    if (vir_is_arithmetic(inst) && ir_is_comparison((IrOp)inst->op))
        return judge_comparison(b, inst, verdict);
    bool negates = inst->op == IR_XOR && vir_is_full(inst->args[1]);
    bool is_logic = inst->op == IR_AND || inst->op == IR_OR || negates;
    Verdict x, y;
    if (!depth || !is_logic || !judge(b, inst->args[0], depth - 1, &x) ||
        !judge(b, inst->args[1], depth - 1, &y))
        return false;
    *verdict = negates              ? opposite(x)
               : inst->op == IR_AND ? of_both(b, x, y)
                                    : opposite(of_both(b, opposite(x), opposite(y)));
    return true;
}

bool judge_condition(const VirBuilder *b, VirInst *condition, Verdict *verdict)
{
    return judge(b, condition, DEEPEST, verdict);
}
