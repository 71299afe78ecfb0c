#include "assembler/codegen/speculate.h"

#include <stdlib.h>

#include "assembler/codegen/bounds.h"

enum { MOST_STEPS = 64, SEGMENTS_IN_A_PERIOD = 2 };

typedef struct Speculator {
    Emitter *e;
    Ref holds;
    unsigned steps;
} Speculator;

/* What an instruction of this block uses is sure to be within reach. */
static bool speculation(Speculator *g, const IrInst *inst, bool is_used_here, Speculation *result);

static void require(Speculator *g, Ref condition)
{
    g->holds = binary(g->e, LLVMAnd, g->holds, condition);
}

static uint64_t spread_of(const Value *value)
{
    return (uint64_t)value->shape.stride * (value->shape.segment - 1U);
}

static Ref last_of(const Emitter *e, const Value *value, uint32_t segment)
{
    return binary_imm(e, LLVMAdd, value->parts[segment], spread_of(value));
}

/* False if a segment is so long that its ends say nothing. */
static bool require_no_wrap(Speculator *g, const Value *value, bool is_signed)
{
    int64_t stride = value->shape.stride;
    if (stride == INT64_MIN ||
        (uint64_t)llabs(stride) > low_bits(ir_type_bits(value->type) - 1) / value->shape.segment)
        return false;
    for (uint32_t i = 0; stride && i < part_count(g->e, value->shape); i++) {
        Ref ends[] = {value->parts[i], last_of(g->e, value, i)};
        require(g, emit_integer_op(g->e, is_signed ? IR_SLE : IR_ULE, ends[stride < 0],
                                   ends[stride > 0]));
    }
    return true;
}

/* The operation on the first lanes, with a stride that the caller has justified. */
static bool follow_firsts(const Emitter *e, const IrInst *inst, const Value *args, uint64_t stride,
                          Value *result)
{
    *result = (Value){.shape.segment = args[0].shape.segment, .type = inst->type};
    result->shape.stride = sign_extend(stride, ir_type_bits(inst->type));
    for (uint32_t i = 0; i < part_count(e, result->shape); i++)
        result->parts[i] =
            emit_arithmetic(e, inst, (Ref[]){args[0].parts[i], args[1].parts[i], args[2].parts[i]});
    return true;
}

static bool speculate_comparison(Speculator *g, const IrInst *inst, const Value *args,
                                 Value *result)
{
    *result = (Value){.shape.segment = args[0].shape.segment, .type = IR_I1};
    for (uint32_t i = 0; i < part_count(g->e, result->shape); i++) {
        Verdict verdict;
        if (!judge_segment(g->e, inst->op, &args[0], &args[1], i, &verdict))
            return false;
        require(g, binary(g->e, LLVMOr, verdict.all, verdict.none));
        result->parts[i] = verdict.all;
    }
    return true;
}

/* The side that steps is the usual one; the other is for the edge. */
static bool speculate_select(Speculator *g, const IrInst *inst, const Value *args, Value *result)
{
    if (args[1].shape.stride == args[2].shape.stride)
        return follow_firsts(g->e, inst, args, (uint64_t)args[1].shape.stride, result);
    bool usual = args[1].shape.stride != 0;
    for (uint32_t i = 0; i < part_count(g->e, args[0].shape); i++)
        require(g, binary_imm(g->e, LLVMXor, args[0].parts[i], !usual));
    *result = args[usual ? 1 : 2];
    return true;
}

static bool speculate_clamp(Speculator *g, IrOp op, const Value *args, Value *result)
{
    unsigned usual = args[0].shape.stride == 0;
    unsigned lesser = op == IR_UMIN || op == IR_SMIN ? usual : !usual;
    for (uint32_t i = 0; i < part_count(g->e, args[0].shape); i++) {
        Verdict verdict;
        if (!judge_segment(g->e, op == IR_SMIN || op == IR_SMAX ? IR_SLE : IR_ULE, &args[lesser],
                           &args[!lesser], i, &verdict))
            return false;
        require(g, verdict.all);
    }
    *result = args[usual];
    return true;
}

/* Whether a segment may often fall between two multiples of `period` + `extra`. */
static bool fits_period(const Value *value, const IrInst *period, unsigned extra)
{
    return value->shape.stride > 0 &&
           (period->op != IR_CONST ||
            (period->imm + extra) / SEGMENTS_IN_A_PERIOD > spread_of(value));
}

static bool speculate_division(Speculator *g, const IrInst *inst, const Value *args, Value *result)
{
    const Emitter *e = g->e;
    if (args[1].shape.stride || !fits_period(&args[0], inst->args[1], 0) ||
        !require_no_wrap(g, &args[0], true))
        return false;
    bool is_quotient = inst->op == IR_UDIV || inst->op == IR_SDIV;
    *result = args[0];
    result->shape.stride = is_quotient ? 0 : args[0].shape.stride;
    for (uint32_t i = 0; i < part_count(e, result->shape); i++) {
        Ref x = args[0].parts[i], y = args[1].parts[i], either = binary(e, LLVMOr, x, y);
        Ref quotient = emit_integer_op(e, IR_UDIV, x, y);
        Ref rest = binary(e, LLVMSub, x, binary(e, LLVMMul, quotient, y));
        require(g, compare(e, LLVMIntSGE, either, const_like(x, 0)));
        require(g, compare(e, LLVMIntULT, binary_imm(e, LLVMAdd, rest, spread_of(&args[0])), y));
        result->parts[i] = is_quotient ? quotient : rest;
    }
    return true;
}

/* A remainder by a power of two, written as a mask. */
static bool speculate_low_bits(Speculator *g, const IrInst *inst, const Value *args, Value *result)
{
    const Emitter *e = g->e;
    unsigned side = args[0].shape.stride != 0;
    const IrInst *mask = inst->args[side];
    const Value *x = &args[!side];
    if (args[side].shape.stride || !fits_period(x, mask, 1) || !require_no_wrap(g, x, false) ||
        (mask->op == IR_CONST && !is_power_of_two(mask->imm + 1)))
        return false;
    follow_firsts(e, inst, args, (uint64_t)x->shape.stride, result);
    for (uint32_t i = 0; i < part_count(e, x->shape); i++) {
        Ref bits = args[side].parts[i];
        Ref gaps = binary(e, LLVMAnd, bits, binary_imm(e, LLVMAdd, bits, 1));
        require(g, compare(e, LLVMIntEQ, gaps, const_like(gaps, 0)));
        require(g, compare(e, LLVMIntULE, last_of(e, result, i), bits));
    }
    return true;
}

/* The butterfly of sorts and transforms keeps each aligned native vector together. */
static bool speculate_butterfly(Speculator *g, const IrInst *inst, const Value *args,
                                Speculation *result)
{
    const Emitter *e = g->e;
    unsigned side = args[0].shape.stride != 0;
    if (args[!side].shape.stride != 1 || args[0].shape.segment < e->native_lanes ||
        !shape_is_uniform(e->geometry, vect_shape_at(e->kernel, inst->args[side], e->block)))
        return false;
    Ref gap = args[side].parts[0], twist = binary_imm(e, LLVMAnd, gap, e->native_lanes - 1);
    result->value = in_segments_of(e, &args[!side], e->native_lanes);
    for (uint32_t i = 0; i < e->native_vectors; i++) {
        Ref *first = &result->value.parts[i];
        Ref place = binary_imm(e, LLVMAnd, *first, e->native_lanes - 1);
        require(g, compare(e, LLVMIntEQ, place, const_like(place, 0)));
        *first = binary(e, LLVMXor, *first, binary(e, LLVMXor, gap, twist));
    }
    result->twist = LLVMIsNull(twist) ? NULL : resize(e, twist, 32, false);
    return true;
}

/* A shift right keeps order, so a segment whose ends come out equal is flat. The same holds after
 * the high half of a product, which is how compilers divide by a constant. */
static bool speculate_shift(Speculator *g, const IrInst *inst, Value *result)
{
    const Emitter *e = g->e;
    const IrInst *source = inst->args[0], *product = NULL;
    bool adds_back = source->op == IR_ADD && source->args[0]->op == IR_SMULHI &&
                     source->args[0]->args[0] == source->args[1];
    if (adds_back || source->op == IR_UMULHI || source->op == IR_SMULHI)
        product = adds_back ? source->args[0] : source;
    uint64_t count = inst->args[1]->imm, bits = ir_type_bits(inst->type);
    Speculation x;
    if (count >= bits || (product && product->args[1]->op != IR_CONST) ||
        (adds_back && !(product->args[1]->imm >> (bits - 1))) ||
        !speculation(g, product ? product->args[0] : source, false, &x) || x.twist ||
        x.value.shape.stride < 0 || (spread_of(&x.value) * SEGMENTS_IN_A_PERIOD) >> count ||
        !require_no_wrap(g, &x.value, product ? product->op == IR_SMULHI : inst->op == IR_ASHR))
        return false;
    *result = x.value;
    result->shape.stride = 0;
    for (uint32_t i = 0; i < part_count(e, result->shape); i++) {
        Ref ends[] = {x.value.parts[i], last_of(e, &x.value, i)};
        for (unsigned end = 0; end < 2; end++) {
            Ref y = ends[end];
            if (product)
                y = emit_integer_op(e, product->op, y, const_like(y, product->args[1]->imm));
            y = adds_back ? binary(e, LLVMAdd, y, ends[end]) : y;
            ends[end] = emit_integer_op(e, inst->op, y, const_like(y, count));
        }
        require(g, compare(e, LLVMIntEQ, ends[0], ends[1]));
        result->parts[i] = ends[0];
    }
    return true;
}

/* Operations that treat every lane of a segment alike, and so let a twist through. */
static bool speculate_linear(Speculator *g, const IrInst *inst, const Value *args, Value *result)
{
    uint64_t x = (uint64_t)args[0].shape.stride, y = (uint64_t)args[1].shape.stride;
    const IrInst *constant = inst->args[inst->arg_count - 1];
    if (vect_is_sum(g->e->kernel, inst) || inst->op == IR_SUB)
        return follow_firsts(g->e, inst, args, inst->op == IR_SUB ? x - y : x + y, result);
    switch (inst->op) {
    case IR_MUL:
        return constant->op == IR_CONST &&
               follow_firsts(g->e, inst, args, x * constant->imm, result);
    case IR_SHL:
        return constant->op == IR_CONST && constant->imm < ir_type_bits(inst->type) &&
               follow_firsts(g->e, inst, args, x << constant->imm, result);
    case IR_ZEXT:
    case IR_SEXT:
        return require_no_wrap(g, &args[0], inst->op == IR_SEXT) &&
               follow_firsts(g->e, inst, args, x, result);
    case IR_TRUNC: return inst->type != IR_I1 && follow_firsts(g->e, inst, args, x, result);
    default: return false;
    }
}

static bool speculate_operation(Speculator *g, const IrInst *inst, const Value *args,
                                Speculation *result)
{
    Value *value = &result->value;
    if (!args[0].shape.stride && !args[1].shape.stride && !args[2].shape.stride)
        return follow_firsts(g->e, inst, args, 0, value);
    if (speculate_linear(g, inst, args, value))
        return true;
    if (result->twist)
        return false;
    switch (inst->op) {
    case IR_SELECT: return speculate_select(g, inst, args, value);
    case IR_AND: return speculate_low_bits(g, inst, args, value);
    case IR_XOR: return speculate_butterfly(g, inst, args, result);
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return speculate_clamp(g, inst->op, args, value);
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: return speculate_division(g, inst, args, value);
    default: return ir_is_comparison(inst->op) && speculate_comparison(g, inst, args, value);
    }
}

static Value without_jump(Speculator *g, Value value)
{
    for (uint32_t i = 0; value.shape.jump && i < part_count(g->e, value.shape); i++)
        require(g, compare(g->e, LLVMIntUGE, value.wrap_lanes[i],
                           const_i64(g->e, value.shape.segment - 1U)));
    value.shape = (Shape){.stride = value.shape.stride, .segment = value.shape.segment};
    return value;
}

/* Where lanes have met again, or come from different moments, they often still step evenly. Only a
 * look at the vectors can tell. */
static bool speculate_by_looking(Speculator *g, const IrInst *inst, Value *result)
{
    Emitter *e = g->e;
    Shape likely = e->kernel->values[inst->id].likely;
    if (likely.segment < e->native_lanes || inst->type == IR_I1)
        return false;
    Value vectors = operand(e, inst), agree = varying_value(IR_I1);
    *result =
        (Value){.shape = {.stride = likely.stride, .segment = likely.segment}, .type = inst->type};
    for (uint32_t i = 0; i < part_count(e, likely); i++)
        result->parts[i] = LLVMBuildExtractElement(
            e->builder, vectors.parts[i * likely.segment / e->native_lanes], const_i32(e, 0), "");
    Value expected = as_vectors(e, result);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        agree.parts[i] =
            binary(e, LLVMOr, compare(e, LLVMIntEQ, vectors.parts[i], expected.parts[i]),
                   LLVMBuildNot(e->builder, e->mask.parts[i], ""));
    require(g, every_lane(e, &agree));
    return true;
}

static bool speculation(Speculator *g, const IrInst *inst, bool is_used_here, Speculation *result)
{
    Emitter *e = g->e;
    *result = (Speculation){0};
    if (g->steps++ > MOST_STEPS || (!is_used_here && !is_at_hand(e, inst)))
        return false;
    if (!shape_is_varying(vect_shape_at(e->kernel, inst, e->block))) {
        result->value = without_jump(g, operand(e, inst));
        return true;
    }
    Route route = vect_route(e->kernel, inst, e->block);
    if (inst->op == IR_PHI || route == ROUTE_HELD)
        return speculate_by_looking(g, inst, &result->value);
    if (!ir_is_pure(inst))
        return false;
    if ((inst->op == IR_LSHR || inst->op == IR_ASHR) && inst->args[1]->op == IR_CONST)
        return speculate_shift(g, inst, &result->value);

    Value args[IR_MOST_PURE_ARGS] = {0};
    uint32_t segment = e->geometry->lanes, stepping = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Speculation arg;
        if (!speculation(g, inst->args[i], inst->block == e->block, &arg))
            return false;
        args[i] = arg.value;
        segment = min_u32(segment, arg.value.shape.segment);
        stepping += arg.value.shape.stride != 0;
        result->twist = arg.twist && arg.value.shape.stride ? arg.twist : result->twist;
    }
    if (result->twist && (stepping != 1 || segment < e->native_lanes))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = in_segments_of(e, &args[i], segment);
    return speculate_operation(g, inst, args, result);
}

bool speculate_value(Emitter *e, const IrInst *inst, Speculation *result, Ref *holds)
{
    Speculator g = {e, LLVMConstAllOnes(e->i1), 0};
    bool found = speculation(&g, inst, true, result);
    *holds = g.holds;
    return found;
}
