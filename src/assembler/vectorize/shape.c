/* The transfer functions of stride analysis. It refines Coutinho et al., "Divergence Analysis and
 * Optimizations", and Sampaio et al., "Divergence Analysis with Affine Constraints", with segments.
 */
#include "assembler/vectorize/shape.h"

#include <inttypes.h>

enum { ALL_BITS = 64, WINDOW_ALIGNMENT_BITS = 4 };

static unsigned bit_length(uint64_t value)
{
    return value ? ALL_BITS - (unsigned)__builtin_clzll(value) : 0;
}

static uint8_t bit_count(unsigned count)
{
    return (uint8_t)min_u32(count, ALL_BITS);
}

/* The same value, described with segments that are no longer than `segment`. */
static Shape with_segment(Shape shape, uint32_t segment)
{
    if (segment >= shape.segment)
        return shape;
    shape.zeros =
        bit_count(min_u32(shape.zeros, min_u32(trailing_zeros((uint64_t)shape.stride * segment),
                                               trailing_zeros((uint64_t)shape.jump))));
    shape.segment = (uint16_t)segment;
    if (segment == 1) {
        shape.stride = shape.jump = 0;
        shape.source = DIVERGE_GROUPS;
    }
    return shape;
}

unsigned shape_alignment(Shape shape)
{
    return with_segment(shape, 1).zeros;
}

Shape shape_scattered(Shape shape)
{
    shape = with_segment(shape, 1);
    shape.common = shape.zeros;
    return shape;
}

bool shape_equal(Shape a, Shape b)
{
    return a.stride == b.stride && a.jump == b.jump && a.segment == b.segment &&
           a.zeros == b.zeros && a.common == b.common && a.width == b.width && a.source == b.source;
}

/* The facts of an operation that keeps what holds of both operands, lane by lane. */
static Shape combine(Shape a, Shape b, uint32_t segment)
{
    segment = min_u32(segment, min_u32(a.segment, b.segment));
    a = with_segment(a, segment);
    b = with_segment(b, segment);
    return (Shape){.segment = (uint16_t)segment,
                   .zeros = bit_count(min_u32(a.zeros, b.zeros)),
                   .common = bit_count(min_u32(a.common, b.common)),
                   .width = bit_count(max_u32(a.width, b.width)),
                   .source = (uint8_t)max_u32(a.source, b.source)};
}

Shape shape_meet(const Geometry *geometry, Shape a, Shape b)
{
    if (!a.segment || !b.segment)
        return a.segment ? a : b;
    bool alike = a.stride == b.stride && (a.jump == b.jump || !a.jump || !b.jump);
    Shape both = combine(a, b, alike ? geometry->lanes : 1);
    if (both.segment > 1) {
        both.stride = a.stride;
        both.jump = a.jump ? a.jump : b.jump;
    }
    return both;
}

static Shape add(Shape a, Shape b, int64_t sign)
{
    Shape sum = combine(a, b, a.jump && b.jump ? 1 : UINT16_MAX);
    sum.width = sign > 0 ? bit_count(sum.width + !shapes_are_disjoint(a, b)) : ALL_BITS;
    if (sum.segment > 1) {
        sum.stride = (int64_t)((uint64_t)a.stride + (uint64_t)sign * (uint64_t)b.stride);
        sum.jump = (int64_t)((uint64_t)a.jump + (uint64_t)sign * (uint64_t)b.jump);
    }
    return sum;
}

static Shape scale(Shape shape, uint64_t factor)
{
    shape.stride = (int64_t)((uint64_t)shape.stride * factor);
    shape.jump = (int64_t)((uint64_t)shape.jump * factor);
    shape.zeros = bit_count(shape.zeros + trailing_zeros(factor));
    shape.common = bit_count(shape.common + trailing_zeros(factor));
    shape.width = bit_count(shape.width + bit_length(factor - 1));
    return shape;
}

/* An operation of which we know only that equal operands give equal results. */
static Shape opaque(const Geometry *geometry, const Shape *args, uint32_t count)
{
    Shape result = {.segment = (uint16_t)geometry->lanes, .width = ALL_BITS};
    for (uint32_t i = 0; i < count; i++) {
        result.segment =
            (uint16_t)min_u32(result.segment, shape_is_flat(args[i]) ? args[i].segment : 1);
        result.source = (uint8_t)max_u32(result.source, args[i].source);
    }
    return result;
}

/* The longest segments in which only the bits from log2(stride) up change, counting from zero and
 * staying below bit `limit`; 1 if there are none. Within those, nothing carries. */
static uint32_t counting_segment(Shape shape, unsigned limit)
{
    unsigned low = trailing_zeros((uint64_t)shape.stride), high = min_u32(shape.zeros, limit);
    if (shape.stride <= 0 || shape.jump || !is_power_of_two((uint64_t)shape.stride) || high <= low)
        return 1;
    return (uint32_t)min_u64(shape.segment, (uint64_t)1 << min_u32(high - low, 16));
}

static Shape flat_in_segments_of(Shape shape, uint32_t segment)
{
    shape = with_segment(shape, segment);
    return (Shape){.segment = shape.segment, .width = shape.width, .source = shape.source};
}

static Shape bitwise_with_const(IrOp op, Shape x, uint64_t c)
{
    Shape result = x;
    if (!shape_is_flat(x)) {
        /* The constant must treat all the counting bits alike. */
        unsigned low = trailing_zeros((uint64_t)x.stride) % ALL_BITS;
        bool set = c >> low & 1;
        uint32_t segment = counting_segment(x, low + trailing_zeros(set ? ~(c >> low) : c >> low));
        result = with_segment(x, op == IR_XOR && set ? 1 : segment);
        if (set != (op == IR_AND))
            result.stride = 0;
    }
    if (op == IR_AND) {
        result.zeros = bit_count(max_u32(result.zeros, trailing_zeros(c)));
        result.width = bit_count(min_u32(result.width, bit_length(c)));
    } else {
        result.zeros = bit_count(min_u32(result.zeros, trailing_zeros(c)));
        result.width = bit_count(max_u32(result.width, bit_length(c)));
    }
    return result;
}

bool shapes_are_disjoint(Shape x, Shape y)
{
    return shape_alignment(x) >= y.width || shape_alignment(y) >= x.width;
}

static Shape bitwise(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    Shape x = args[0], y = args[1];
    if (inst->op != IR_AND && shapes_are_disjoint(x, y))
        return add(x, y, 1);
    if (inst->args[1]->op == IR_CONST)
        return bitwise_with_const(inst->op, x, inst->args[1]->imm);
    Shape result = combine(x, y, opaque(geometry, args, 2).segment);
    if (inst->op == IR_AND)
        result.width = bit_count(min_u32(x.width, y.width));
    return result;
}

static Shape shift_right(const IrInst *inst, Shape x, unsigned count)
{
    unsigned bits = ir_type_bits(inst->type), low = trailing_zeros((uint64_t)x.stride);
    bool is_unsigned = inst->op == IR_LSHR || x.width < bits;
    Shape result = x;
    if (!shape_is_flat(x)) {
        result = with_segment(x, counting_segment(x, count > low ? count : bits - 1));
        result.stride = count > low ? 0 : result.stride >> count;
    }
    result.zeros = result.zeros > count ? bit_count(result.zeros - count) : 0;
    result.common = result.common > count ? bit_count(result.common - count) : 0;
    result.width = is_unsigned ? bit_count(x.width - min_u32(x.width, count)) : ALL_BITS;
    return result;
}

static Shape divide(const IrInst *inst, Shape x, uint64_t divisor)
{
    uint32_t segment = shape_is_flat(x) ? x.segment : counting_segment(x, trailing_zeros(divisor));
    if (inst->op == IR_UDIV)
        return flat_in_segments_of(x, segment);
    Shape rest = with_segment(x, segment);
    rest.zeros = bit_count(min_u32(rest.zeros, trailing_zeros(divisor)));
    rest.common = 0;
    rest.width = bit_count(bit_length(divisor - 1));
    return rest;
}

/* A clamp leaves few bits, so LLVM joins the result to a row's offset with an OR. */
static Shape extreme(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    unsigned bits = ir_type_bits(inst->type);
    unsigned least = min_u32(args[0].width, args[1].width);
    unsigned most = max_u32(args[0].width, args[1].width);
    Shape result = opaque(geometry, args, 2);
    if (inst->op == IR_UMIN || (inst->op == IR_SMIN && most < bits))
        result.width = bit_count(least);
    else if (inst->op == IR_SMAX && least < bits)
        result.width = bit_count(min_u32(most, bits - 1));
    else
        result.width = bit_count(most);
    return result;
}

/* threadIdx.x < 32 cannot split a warp. */
static Shape compare(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    uint32_t counter = shape_is_flat(args[0]), limit = !counter;
    if (inst->op == IR_EQ || inst->op == IR_NE || shape_is_flat(args[counter]) ||
        !shape_is_flat(args[limit]))
        return opaque(geometry, args, 2);
    /* Only x < y and y <= x change just as x reaches y; the others change one later. */
    bool changes_at_limit = (inst->op == IR_ULT || inst->op == IR_SLT) == (counter == 0);
    unsigned boundary = args[limit].zeros;
    if (!changes_at_limit)
        boundary =
            inst->args[limit]->op == IR_CONST ? trailing_zeros(inst->args[limit]->imm + 1) : 0;
    boundary = min_u32(boundary, ir_type_bits(inst->args[0]->type) - 1);
    Shape result = combine(args[0], args[1], counting_segment(args[counter], boundary));
    return flat_in_segments_of(result, result.segment);
}

bool shape_extension_may_wrap(const IrInst *extension, Shape arg)
{
    unsigned bits = ir_type_bits(extension->args[0]->type);
    if (arg.stride == 0)
        return false;
    bool stays_aligned = arg.stride > 0 && (uint64_t)arg.stride * (arg.segment - 1U) <=
                                               low_bits(min_u32(arg.zeros, bits - 1));
    return arg.width >= bits && !stays_aligned;
}

static Shape extend(const IrInst *inst, Shape x)
{
    unsigned bits = ir_type_bits(inst->args[0]->type);
    uint64_t step = x.stride < 0 ? -(uint64_t)x.stride : (uint64_t)x.stride;
    Shape result = x;
    if (step * x.segment > low_bits(bits - 1) || (bits != 32 && shape_extension_may_wrap(inst, x)))
        result = with_segment(x, 1);
    else if (shape_extension_may_wrap(inst, x))
        result.jump = x.stride > 0 ? -((int64_t)1 << bits) : (int64_t)1 << bits;
    result.zeros = bit_count(min_u32(result.zeros, bits));
    result.common = bit_count(min_u32(result.common, bits));
    if (inst->op == IR_SEXT && x.width >= bits)
        result.width = ALL_BITS;
    return result;
}

static Shape special(const Geometry *geometry, IrSpecial which)
{
    Shape shape = {.segment = (uint16_t)geometry->lanes, .width = ALL_BITS};
    switch (which) {
    case IR_THREAD:
        shape.stride = 1;
        shape.zeros = bit_count(trailing_zeros(geometry->lanes));
        shape.width = bit_count(bit_length(geometry->threads - 1));
        shape.source = DIVERGE_GROUPS;
        break;
    case IR_CTAID_X:
        shape.width = bit_count(bit_length(geometry->max_grid_x - 1));
        shape.source = geometry->coarsening > 1 ? DIVERGE_GROUPS : DIVERGE_NONE;
        break;
    case IR_NCTAID_X: shape.width = bit_count(bit_length(geometry->max_grid_x)); break;
    case IR_CTAID_Y:
    case IR_CTAID_Z:
    case IR_NCTAID_Y:
    case IR_NCTAID_Z: shape.width = 16; break;
    default: break;
    }
    return shape;
}

static Shape load(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    Shape result = opaque(geometry, args, 1);
    IrSpace space = (IrSpace)inst->access.space;
    bool others_may_write =
        inst->access.order != IR_PLAIN && space != IR_SPACE_SHARED && space != IR_SPACE_VOTES;
    if (space != IR_SPACE_PARAM && space != IR_SPACE_CONST)
        result.source =
            (uint8_t)max_u32(result.source, others_may_write ? DIVERGE_GROUPS : DIVERGE_BY_RACES);
    return result;
}

static Shape by_table(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    IrLanes lanes = ir_op_info[inst->op].lanes;
    if (lanes == LANES_FOLLOW_ARGS)
        return opaque(geometry, args, inst->arg_count);
    /* The members that a lane names decide what it hears; so does the lane a shuffle reads. */
    bool agree = lanes == LANES_AGREE || inst->op == IR_SHUFFLE;
    if (agree && inst->arg_count)
        agree = shape_is_uniform(geometry, args[1]);
    return (Shape){.segment = agree ? (uint16_t)geometry->lanes : 1,
                   .width = ALL_BITS,
                   .source = DIVERGE_GROUPS};
}

static Shape transfer(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    bool by_const = inst->arg_count == 2 && inst->args[1]->op == IR_CONST;
    uint64_t c = by_const ? inst->args[1]->imm : 0;
    switch (inst->op) {
    case IR_CONST:
        return (Shape){.segment = (uint16_t)geometry->lanes,
                       .zeros = bit_count(trailing_zeros(inst->imm)),
                       .width = bit_count(bit_length(inst->imm))};
    case IR_SPECIAL: return special(geometry, (IrSpecial)inst->imm);
    case IR_WINDOW:
        return (Shape){.segment = (uint16_t)geometry->lanes,
                       .zeros = WINDOW_ALIGNMENT_BITS,
                       .width = ALL_BITS,
                       .source = geometry->coarsening > 1 ? DIVERGE_GROUPS : DIVERGE_NONE};
    case IR_ADD: return add(args[0], args[1], 1);
    case IR_SUB: return add(args[0], args[1], -1);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return bitwise(geometry, inst, args);
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return extreme(geometry, inst, args);
    case IR_ZEXT:
    case IR_SEXT: return extend(inst, args[0]);
    case IR_TRUNC: return args[0];
    case IR_LOAD: return load(geometry, inst, args);
    case IR_MUL: {
        if (by_const)
            return scale(args[0], c);
        Shape product = opaque(geometry, args, 2);
        product.zeros = bit_count(shape_alignment(args[0]) + shape_alignment(args[1]));
        product.width = bit_count((unsigned)args[0].width + args[1].width);
        return product;
    }
    case IR_SELECT: {
        Shape either = shape_meet(geometry, args[1], args[2]);
        if (shape_is_varying(args[0]) || either.jump)
            return shape_scattered(either);
        either = with_segment(either, args[0].segment);
        either.common =
            args[0].segment < geometry->lanes ? bit_count(shape_alignment(either)) : either.common;
        either.source = (uint8_t)max_u32(either.source, args[0].source);
        return either;
    }
    default: break;
    }
    if (ir_is_comparison(inst->op))
        return compare(geometry, inst, args);
    if (by_const && c < ir_type_bits(inst->type) && inst->op == IR_SHL)
        return scale(args[0], (uint64_t)1 << c);
    if (by_const && c < ir_type_bits(inst->type) && (inst->op == IR_LSHR || inst->op == IR_ASHR))
        return shift_right(inst, args[0], (unsigned)c);
    if (c && (inst->op == IR_UDIV || inst->op == IR_UREM))
        return divide(inst, args[0], c);
    return by_table(geometry, inst, args);
}

Shape shape_of_result(const Geometry *geometry, const IrInst *inst, const Shape *args)
{
    Shape shape = transfer(geometry, inst, args);
    unsigned bits = inst->type == IR_VOID ? ALL_BITS : ir_type_bits(inst->type);
    shape.stride = sign_extend((uint64_t)shape.stride, bits);
    shape.jump = sign_extend((uint64_t)shape.jump, bits);
    shape.width = bit_count(min_u32(shape.width, bits));
    bool is_awkward = (inst->type == IR_I1 && shape.stride) || (shape.jump && bits < ALL_BITS);
    if (shape.segment < geometry->shortest_segment || is_awkward)
        shape = with_segment(shape, 1);
    if (shape_is_varying(shape))
        shape.source = DIVERGE_GROUPS;
    shape.common = shape_is_uniform(geometry, shape)
                       ? ALL_BITS
                       : bit_count(max_u32(shape.common, shape_alignment(shape)));
    return shape;
}

void shape_print(Text *out, const Geometry *geometry, Shape shape)
{
    static const char *const sources[] = {"in the coarse block",
                                          "in the coarse block, barring races", "in the group"};
    if (shape_is_varying(shape))
        text_puts(out, "varying");
    else if (shape_is_uniform(geometry, shape))
        text_printf(out, "uniform %s", sources[shape.source]);
    else
        text_printf(out, "segments of %u, stride %" PRId64 "%s", shape.segment, shape.stride,
                    shape.jump ? ", may wrap" : "");
}
