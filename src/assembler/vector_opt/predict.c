#include "assembler/vector_opt/predict.h"

#include <stdlib.h>

#include "assembler/vector_opt/verdicts.h"

enum { MOST_STEPS = 64, SEGMENTS_IN_A_PERIOD = 2 };

typedef struct Predictor {
    const VirBuilder *b;
    VirInst *mask, *holds;
    bool expects_idle_edges;
    unsigned steps;
} Predictor;

/* The predictions for an instruction's operands, in segments of one length. */
typedef struct Operands {
    VirInst *values[IR_MOST_PURE_ARGS];
    int64_t strides[IR_MOST_PURE_ARGS];
    uint32_t segment;
} Operands;

static bool predict(Predictor *p, VirInst *inst, Prediction *result);

/* In every lane. */
static void require(Predictor *p, VirInst *condition)
{
    p->holds = vir_and(p->b, p->holds, vir_all(p->b, condition));
}

static uint64_t spread_of(const VirInst *value)
{
    return (uint64_t)value->shape.stride * (value->shape.segment - 1U);
}

/* False if a segment is so long that its ends say nothing. */
static bool require_no_wrap(Predictor *p, VirInst *value, bool is_signed)
{
    int64_t stride = value->shape.stride;
    uint64_t longest_step = low_bits(ir_type_bits(value->type) - 1) / value->shape.segment;
    if (stride == INT64_MIN || (uint64_t)llabs(stride) > longest_step)
        return false;
    if (stride) {
        VirInst *ends[] = {vir_firsts(p->b, value), vir_lasts(p->b, value)};
        require(p,
                vir_binary(p->b, is_signed ? IR_SLE : IR_ULE, ends[stride < 0], ends[stride > 0]));
    }
    return true;
}

/* The operation on the first lanes, with a stride that the caller has justified. */
static VirInst *follow_firsts(const Predictor *p, const VirInst *inst, const Operands *args,
                              uint64_t stride)
{
    VirInst *clone = vir_clone_inst(p->b->kernel, inst);
    clone->site = p->b->site;
    clone->shape = (Shape){.stride = sign_extend(stride, ir_type_bits(inst->type)),
                           .segment = (uint16_t)args->segment};
    for (uint32_t i = 0; i < inst->arg_count; i++)
        clone->args[i] = args->values[i];
    return vir_fold(p->b, clone);
}

/* ---- A rule for each operation. Each gives NULL if it does not apply. ---- */

static VirInst *predict_comparison(Predictor *p, const VirInst *inst, const Operands *args)
{
    Verdict verdict;
    if (!judge_segments(p->b, (IrOp)inst->op, args->values[0], args->values[1], &verdict))
        return NULL;
    require(p, vir_or(p->b, verdict.all, verdict.none));
    return verdict.all;
}

/* The side that steps is the usual one; the other is for the edge. */
static VirInst *predict_select(Predictor *p, const VirInst *inst, const Operands *args)
{
    if (args->strides[1] == args->strides[2])
        return follow_firsts(p, inst, args, (uint64_t)args->strides[1]);
    bool usual = args->strides[1] != 0;
    require(p, usual ? args->values[0] : vir_not(p->b, args->values[0]));
    return args->values[usual ? 1 : 2];
}

static VirInst *predict_clamp(Predictor *p, VirOp op, const Operands *args)
{
    unsigned usual = args->strides[0] == 0;
    unsigned lesser = op == IR_UMIN || op == IR_SMIN ? usual : !usual;
    IrOp at_most = op == IR_SMIN || op == IR_SMAX ? IR_SLE : IR_ULE;
    if (p->expects_idle_edges) {
        VirInst *is_inside = vir_binary(p->b, at_most, args->values[lesser], args->values[!lesser]);
        require(p, vir_or(p->b, is_inside, vir_not(p->b, p->mask)));
        return args->values[usual];
    }
    Verdict verdict;
    if (!judge_segments(p->b, at_most, args->values[lesser], args->values[!lesser], &verdict))
        return NULL;
    require(p, verdict.all);
    return args->values[usual];
}

/* Whether a segment may often fall between two multiples of `period` + `extra`. */
static bool fits_period(const VirInst *value, const VirInst *period, unsigned extra)
{
    bool is_short =
        period->op == IR_CONST && (period->imm + extra) / SEGMENTS_IN_A_PERIOD <= spread_of(value);
    return value->shape.stride > 0 && !is_short;
}

static VirInst *predict_division(Predictor *p, const VirInst *inst, const Operands *args)
{
    const VirBuilder *b = p->b;
    VirInst *dividend = args->values[0], *divisor = args->values[1];
    if (args->strides[1] || !fits_period(dividend, inst->args[1], 0) ||
        !require_no_wrap(p, dividend, true))
        return NULL;
    VirInst *first = vir_firsts(b, dividend), *quotient = vir_binary(b, IR_UDIV, first, divisor);
    VirInst *rest = vir_binary(b, IR_SUB, first, vir_binary(b, IR_MUL, quotient, divisor));
    require(p,
            vir_binary(b, IR_SLE, vir_const(b->kernel, inst->type, 0), vir_or(b, first, divisor)));
    require(p,
            vir_binary(b, IR_ULT, vir_binary_imm(b, IR_ADD, rest, spread_of(dividend)), divisor));
    bool is_quotient = inst->op == IR_UDIV || inst->op == IR_SDIV;
    return is_quotient ? quotient : vir_restride(b, rest, args->segment, args->strides[0]);
}

/* A remainder by a power of two, written as a mask. */
static VirInst *predict_low_bits(Predictor *p, const VirInst *inst, const Operands *args)
{
    const VirBuilder *b = p->b;
    unsigned side = args->strides[0] != 0;
    VirInst *bits = args->values[side], *x = args->values[!side];
    bool has_gaps = bits->op == IR_CONST && !is_power_of_two(bits->imm + 1);
    if (args->strides[side] || has_gaps || !fits_period(x, bits, 1) ||
        !require_no_wrap(p, x, false))
        return NULL;
    VirInst *rest = follow_firsts(p, inst, args, (uint64_t)x->shape.stride);
    VirInst *gaps = vir_and(b, bits, vir_binary_imm(b, IR_ADD, bits, 1));
    require(p, vir_binary_imm(b, IR_EQ, gaps, 0));
    require(p, vir_binary(b, IR_ULE, vir_lasts(b, rest), bits));
    return rest;
}

/* The butterfly of sorts and transforms keeps each aligned native vector together. */
static VirInst *predict_butterfly(Predictor *p, const VirInst *inst, const Operands *args,
                                  VirInst **twist)
{
    const VirBuilder *b = p->b;
    uint32_t lanes = b->kernel->native_lanes;
    unsigned side = args->strides[0] != 0;
    VirInst *gap = inst->args[side];
    if (args->strides[!side] != 1 || args->segment < lanes || !vir_is_uniform(b->kernel, gap))
        return NULL;
    VirInst *firsts = vir_restride(b, args->values[!side], lanes, 0);
    VirInst *within = vir_binary_imm(b, IR_AND, gap, lanes - 1);
    require(p, vir_binary_imm(b, IR_EQ, vir_binary_imm(b, IR_AND, firsts, lanes - 1), 0));
    *twist = vir_is_const(within, 0) ? NULL : vir_resize(b, within, IR_I32, false);
    return vir_restride(b, vir_binary(b, IR_XOR, firsts, vir_binary(b, IR_XOR, gap, within)), lanes,
                        1);
}

/* How compilers divide by a constant: the high half of a product, perhaps plus the dividend. */
typedef struct Reciprocal {
    VirInst *dividend;
    const VirInst *product; /* NULL for a plain shift */
    bool adds_back;
} Reciprocal;

static bool match_reciprocal(VirInst *shifted, Reciprocal *match)
{
    bool adds_back = shifted->op == IR_ADD && shifted->args[0]->op == IR_SMULHI &&
                     shifted->args[0]->args[0] == shifted->args[1];
    *match = (Reciprocal){shifted, NULL, adds_back};
    if (!adds_back && shifted->op != IR_UMULHI && shifted->op != IR_SMULHI)
        return true;
    match->product = adds_back ? shifted->args[0] : shifted;
    match->dividend = match->product->args[0];
    const VirInst *factor = match->product->args[1];
    return factor->op == IR_CONST &&
           (!adds_back || factor->imm >> (ir_type_bits(factor->type) - 1));
}

static VirInst *divide(const VirBuilder *b, const VirInst *shift, Reciprocal match, VirInst *x)
{
    VirInst *y = x;
    if (match.product)
        y = vir_binary(b, (IrOp)match.product->op, x, match.product->args[1]);
    if (match.adds_back)
        y = vir_binary(b, IR_ADD, y, x);
    return vir_binary(b, (IrOp)shift->op, y, shift->args[1]);
}

/* A shift right keeps order, and so does a division, so a segment whose ends come out equal is
 * flat. */
static VirInst *predict_shift(Predictor *p, const VirInst *inst)
{
    uint64_t count = inst->args[1]->imm;
    Reciprocal match;
    Prediction x;
    if (count >= ir_type_bits(inst->type) || !match_reciprocal(inst->args[0], &match) ||
        !predict(p, match.dividend, &x))
        return NULL;
    bool is_often_flat =
        x.value->shape.stride >= 0 && !((spread_of(x.value) * SEGMENTS_IN_A_PERIOD) >> count);
    bool is_signed = match.product ? match.product->op == IR_SMULHI : inst->op == IR_ASHR;
    if (x.twist || !is_often_flat || !require_no_wrap(p, x.value, is_signed))
        return NULL;
    VirInst *first = divide(p->b, inst, match, vir_firsts(p->b, x.value));
    require(p, vir_binary(p->b, IR_EQ, first, divide(p->b, inst, match, vir_lasts(p->b, x.value))));
    return first;
}

/* Operations that treat every lane of a segment alike, and so let a twist through. */
static VirInst *predict_linear(Predictor *p, const VirInst *inst, const Operands *args)
{
    uint64_t x = (uint64_t)args->strides[0], y = (uint64_t)args->strides[1];
    const VirInst *last = inst->args[inst->arg_count - 1];
    if (vir_is_sum(inst) || inst->op == IR_SUB)
        return follow_firsts(p, inst, args, inst->op == IR_SUB ? x - y : x + y);
    switch (inst->op) {
    case IR_MUL: return last->op == IR_CONST ? follow_firsts(p, inst, args, x * last->imm) : NULL;
    case IR_SHL:
        if (last->op != IR_CONST || last->imm >= ir_type_bits(inst->type))
            return NULL;
        return follow_firsts(p, inst, args, x << last->imm);
    case IR_ZEXT:
    case IR_SEXT:
        if (!require_no_wrap(p, args->values[0], inst->op == IR_SEXT))
            return NULL;
        return follow_firsts(p, inst, args, x);
    case IR_TRUNC: return inst->type == IR_I1 ? NULL : follow_firsts(p, inst, args, x);
    default: return NULL;
    }
}

static VirInst *predict_operation(Predictor *p, const VirInst *inst, const Operands *args,
                                  VirInst **twist)
{
    if (!args->strides[0] && !args->strides[1] && !args->strides[2])
        return follow_firsts(p, inst, args, 0);
    VirInst *linear = predict_linear(p, inst, args);
    if (linear || *twist)
        return linear;
    switch (inst->op) {
    case IR_SELECT: return predict_select(p, inst, args);
    case IR_AND: return predict_low_bits(p, inst, args);
    case IR_XOR: return predict_butterfly(p, inst, args, twist);
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return predict_clamp(p, inst->op, args);
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return predict_division(p, inst, args);
    default: return ir_is_comparison((IrOp)inst->op) ? predict_comparison(p, inst, args) : NULL;
    }
}

/* ---- Values ---- */

static VirInst *without_jump(Predictor *p, VirInst *value)
{
    require(p, vir_not(p->b, vir_wraps(p->b, value)));
    return vir_restride(p->b, value, value->shape.segment, value->shape.stride);
}

/* Where lanes have met again, or come from different moments, they often still step evenly. Only a
 * look at the vectors can tell. */
static VirInst *predict_by_looking(Predictor *p, VirInst *read)
{
    const VirBuilder *b = p->b;
    Shape likely = read->slot->likely;
    if (likely.segment < b->kernel->native_lanes || read->type == IR_I1)
        return NULL;
    VirInst *expected = vir_restride(b, read, likely.segment, likely.stride);
    VirInst *agrees = vir_binary(b, IR_EQ, read, expected);
    require(p, vir_or(b, agrees, vir_not(b, p->mask)));
    return expected;
}

static VirInst *predict_from_operands(Predictor *p, const VirInst *inst, VirInst **twist)
{
    Operands args = {.segment = p->b->kernel->geometry->lanes};
    uint32_t stepping = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Prediction arg;
        if (!predict(p, inst->args[i], &arg))
            return NULL;
        args.values[i] = arg.value;
        args.strides[i] = arg.value->shape.stride;
        args.segment = min_u32(args.segment, arg.value->shape.segment);
        stepping += args.strides[i] != 0;
        if (arg.twist && args.strides[i])
            *twist = arg.twist;
    }
    if (*twist && (stepping != 1 || args.segment < p->b->kernel->native_lanes))
        return NULL;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (args.strides[i])
            args.values[i] = vir_restride(p->b, args.values[i], args.segment, args.strides[i]);
    return predict_operation(p, inst, &args, twist);
}

static bool predict(Predictor *p, VirInst *inst, Prediction *result)
{
    *result = (Prediction){0};
    if (p->steps++ > MOST_STEPS)
        return false;
    bool shifts_right =
        (inst->op == IR_LSHR || inst->op == IR_ASHR) && inst->args[1]->op == IR_CONST;
    if (!shape_is_varying(inst->shape))
        result->value = without_jump(p, inst);
    else if (inst->op == VIR_GET)
        result->value = predict_by_looking(p, inst);
    else if (shifts_right)
        result->value = predict_shift(p, inst);
    else if (vir_is_arithmetic(inst))
        result->value = predict_from_operands(p, inst, &result->twist);
    return result->value != NULL;
}

bool predict_address(const VirBuilder *b, const VirInst *access, Prediction *result,
                     VirInst **holds)
{
    /* Every row of a block's own tile has edges, where a branch often turns the lanes off. */
    bool expects_idle_edges = vir_is_private(access) && !vir_is_full(access->mask);
    Predictor p = {b, access->mask, vir_bool(b->kernel, true), expects_idle_edges, 0};
    bool found = predict(&p, access->args[0], result);
    *holds = p.holds;
    return found;
}
