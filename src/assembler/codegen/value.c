#include "assembler/codegen/value.h"

#include <assert.h>

LLVMTypeRef element_type(const Emitter *e, IrType type)
{
    return int_type(e, ir_type_bits(type));
}

LLVMTypeRef part_type(const Emitter *e, IrType type, Shape shape)
{
    return shape_is_varying(shape) ? LLVMVectorType(element_type(e, type), e->native_lanes)
                                   : element_type(e, type);
}

uint32_t part_count(const Emitter *e, Shape shape)
{
    return shape_is_varying(shape) ? e->native_vectors : e->geometry->lanes / shape.segment;
}

Value uniform_value(const Emitter *e, IrType type, Ref scalar)
{
    return (Value){.shape.segment = (uint16_t)e->geometry->lanes, .type = type, .parts = {scalar}};
}

Value constant_value(const Emitter *e, const VirInst *constant)
{
    if (constant->op == IR_CONST)
        return uniform_value(e, constant->type,
                             LLVMConstInt(element_type(e, constant->type), constant->imm, false));
    Shape shape = constant->shape;
    Value mask = {shape, IR_I1, {0}, {0}};
    Ref items[WARP_SIZE];
    uint32_t count = shape_is_varying(shape) ? e->native_lanes : 1;
    for (uint32_t i = 0; i < part_count(e, shape); i++) {
        for (uint32_t lane = 0; lane < count; lane++)
            items[lane] = LLVMConstInt(
                e->i1, vir_has_lane(constant, i * count * shape.segment + lane), false);
        mask.parts[i] = shape_is_varying(shape) ? LLVMConstVector(items, count) : items[0];
    }
    return mask;
}

bool value_is_constant(const Emitter *e, const Value *value)
{
    for (uint32_t i = 0; i < part_count(e, value->shape); i++)
        if (!LLVMIsConstant(value->parts[i]))
            return false;
    return true;
}

Value varying_value(IrType type)
{
    return (Value){.shape.segment = 1, .type = type};
}

static Ref no_wrap_lane(const Emitter *e)
{
    return const_i64(e, UINT32_MAX);
}

/* The lanes of segment number `segment` from `place` on, as a vector. */
static Ref spread_segment(const Emitter *e, const Value *value, uint32_t segment, uint32_t place,
                          uint32_t lanes)
{
    Shape shape = value->shape;
    Ref vector = splat(e, value->parts[segment], lanes);
    if (shape.stride)
        vector = binary(e, LLVMAdd, vector,
                        ramp(element_type(e, value->type), lanes, place * (uint64_t)shape.stride,
                             (uint64_t)shape.stride));
    if (!shape.jump)
        return vector;
    Ref beyond = compare(e, LLVMIntUGT, ramp(e->i64, lanes, place, 1),
                         splat(e, value->wrap_lanes[segment], lanes));
    return choose(e, beyond, binary_imm(e, LLVMAdd, vector, (uint64_t)shape.jump), vector);
}

Value as_vectors(const Emitter *e, const Value *value)
{
    if (shape_is_varying(value->shape))
        return *value;
    Ref chunks[VIR_MOST_PARTS];
    uint32_t segment = value->shape.segment, lanes = min_u32(segment, e->native_lanes);
    for (uint32_t lane = 0, i = 0; lane < e->geometry->lanes; lane += lanes, i++) {
        bool repeats = lane % segment && shape_is_flat(value->shape);
        chunks[i] = repeats ? chunks[i - 1]
                            : spread_segment(e, value, lane / segment, lane % segment, lanes);
    }
    return from_chunks(e, value->type, chunks, lanes);
}

Value in_segments_of(const Emitter *e, const Value *value, uint32_t segment)
{
    if (segment == 1)
        return as_vectors(e, value);
    Value result = *value;
    Shape shape = value->shape;
    assert(segment <= shape.segment);
    result.shape.segment = (uint16_t)segment;
    for (uint32_t lane = 0, i = 0; segment < shape.segment && lane < e->geometry->lanes;
         lane += segment, i++) {
        uint32_t place = lane % shape.segment;
        Ref first = binary_imm(e, LLVMAdd, value->parts[lane / shape.segment],
                               place * (uint64_t)shape.stride);
        Ref wrap_lane = value->wrap_lanes[lane / shape.segment];
        if (shape.jump && place) {
            Ref beyond = compare(e, LLVMIntUGT, const_i64(e, place), wrap_lane);
            first = choose(e, beyond, binary_imm(e, LLVMAdd, first, (uint64_t)shape.jump), first);
            wrap_lane =
                choose(e, beyond, no_wrap_lane(e), binary_imm(e, LLVMSub, wrap_lane, place));
        }
        result.parts[i] = first;
        result.wrap_lanes[i] = wrap_lane;
    }
    return result;
}

Value reshaped(const Emitter *e, const Value *value, Shape shape)
{
    Value result = in_segments_of(e, value, shape.segment);
    for (uint32_t i = 0; shape.jump && !value->shape.jump && i < part_count(e, shape); i++)
        result.wrap_lanes[i] = no_wrap_lane(e);
    result.shape = shape;
    return result;
}

Value resized(const Emitter *e, const Value *value, IrType type)
{
    Value result = as_vectors(e, value);
    result.type = type;
    for (uint32_t i = 0; i < e->native_vectors; i++)
        result.parts[i] = resize(e, result.parts[i], ir_type_bits(type), false);
    return result;
}

Ref lanes_of(const Emitter *e, const Value *value, uint32_t first, uint32_t count)
{
    const Ref *parts = value->parts + first / e->native_lanes;
    if (count >= e->native_lanes)
        return concatenate(e, parts, count / e->native_lanes);
    return subvector(e, parts[0], first % e->native_lanes, count);
}

Value from_chunks(const Emitter *e, IrType type, const Ref *chunks, uint32_t chunk_lanes)
{
    Value result = varying_value(type);
    for (uint32_t i = 0, lane = 0; i < e->native_vectors; i++, lane += e->native_lanes) {
        const Ref *first = chunks + lane / chunk_lanes;
        result.parts[i] = chunk_lanes <= e->native_lanes
                              ? concatenate(e, first, e->native_lanes / chunk_lanes)
                              : subvector(e, first[0], lane % chunk_lanes, e->native_lanes);
    }
    return result;
}

Ref lane_value(const Emitter *e, const Value *value, Ref lane)
{
    Shape shape = value->shape;
    if (shape_is_varying(shape) || shape.jump) {
        Value vectors = as_vectors(e, value);
        return LLVMBuildExtractElement(e->builder, lanes_of(e, &vectors, 0, e->geometry->lanes),
                                       lane, "");
    }
    Ref first = value->parts[0];
    for (uint32_t i = 1; i < part_count(e, shape); i++)
        first = choose(e, compare(e, LLVMIntUGE, lane, const_i32(e, (uint64_t)i * shape.segment)),
                       value->parts[i], first);
    if (!shape.stride)
        return first;
    Ref place = resize(e, binary_imm(e, LLVMAnd, lane, shape.segment - 1U),
                       ir_type_bits(value->type), false);
    return binary(e, LLVMAdd, first, binary_imm(e, LLVMMul, place, (uint64_t)shape.stride));
}

Ref load_part(const Emitter *e, IrType type, Shape shape, Ref pointer)
{
    Ref stored = load(e, part_type(e, type == IR_I1 ? IR_I8 : type, shape), pointer, MEMORY_OURS);
    return type == IR_I1 ? compare(e, LLVMIntSLT, stored, const_like(stored, 0)) : stored;
}

void store_part(const Emitter *e, IrType type, Ref part, Ref pointer)
{
    store(e, type == IR_I1 ? resize(e, part, 8, true) : part, pointer, MEMORY_OURS);
}

size_t part_bytes(const Emitter *e, IrType type, Shape shape)
{
    return (size_t)ir_type_bytes(type) * (shape_is_varying(shape) ? e->native_lanes : 1);
}

void store_lanes(const Emitter *e, const Value *value, Ref pointer)
{
    Value vectors = as_vectors(e, value);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        store_part(e, value->type, vectors.parts[i],
                   field(e, pointer, i * part_bytes(e, value->type, vectors.shape)));
}

Value load_lanes(const Emitter *e, IrType type, Ref pointer)
{
    Value result = varying_value(type);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        result.parts[i] = load_part(e, type, result.shape,
                                    field(e, pointer, i * part_bytes(e, type, result.shape)));
    return result;
}

Ref any_wraps(const Emitter *e, const Value *value)
{
    Ref any = LLVMConstNull(e->i1), last_lane = const_i64(e, value->shape.segment - 1U);
    for (uint32_t i = 0; value->shape.jump && i < part_count(e, value->shape); i++)
        any = binary(e, LLVMOr, any, compare(e, LLVMIntULT, value->wrap_lanes[i], last_lane));
    return any;
}

/* ---- Masks ---- */

bool mask_is_full(const Emitter *e, const Value *mask)
{
    for (uint32_t i = 0; i < e->native_vectors; i++)
        if (!is_all_on(mask->parts[i]))
            return false;
    return true;
}

bool mask_is_empty(const Emitter *e, const Value *mask)
{
    for (uint32_t i = 0; i < e->native_vectors; i++)
        if (!LLVMIsNull(mask->parts[i]))
            return false;
    return true;
}

Value mask_and(const Emitter *e, const Value *mask, const Value *condition)
{
    Value result = as_vectors(e, condition);
    for (uint32_t i = 0; i < e->native_vectors; i++)
        result.parts[i] = binary(e, LLVMAnd, mask->parts[i], result.parts[i]);
    return result;
}

Ref bits_of(const Emitter *e, Ref vector)
{
    return LLVMBuildBitCast(e->builder, vector, int_type(e, vector_length(vector)), "");
}

static Ref fold_parts(const Emitter *e, LLVMOpcode op, const Ref *parts, uint32_t count)
{
    if (count == 1)
        return parts[0];
    Ref low = fold_parts(e, op, parts, count / 2);
    return binary(e, op, low, fold_parts(e, op, parts + count / 2, count / 2));
}

static Ref reduce_mask(const Emitter *e, LLVMOpcode op, const Value *mask)
{
    bool is_any = op == LLVMOr, is_varying = shape_is_varying(mask->shape);
    if (is_varying && value_is_constant(e, mask))
        return LLVMConstInt(e->i1, is_any ? !mask_is_empty(e, mask) : mask_is_full(e, mask), false);
    Ref folded = fold_parts(e, op, mask->parts, part_count(e, mask->shape));
    if (!is_varying)
        return folded;
    Ref bits = bits_of(e, folded);
    return is_any ? compare(e, LLVMIntNE, bits, const_like(bits, 0))
                  : compare(e, LLVMIntEQ, bits, const_like(bits, UINT64_MAX));
}

Ref any_lane(const Emitter *e, const Value *mask)
{
    return reduce_mask(e, LLVMOr, mask);
}

Ref every_lane(const Emitter *e, const Value *mask)
{
    return reduce_mask(e, LLVMAnd, mask);
}

Ref mask_bits(const Emitter *e, const Value *mask)
{
    Value vectors = as_vectors(e, mask);
    if (mask_is_full(e, &vectors))
        return LLVMConstAllOnes(int_type(e, e->geometry->lanes));
    return bits_of(e, lanes_of(e, &vectors, 0, e->geometry->lanes));
}

Value mask_from_bits(const Emitter *e, Ref bits)
{
    Value mask = varying_value(IR_I1);
    for (uint32_t i = 0; i < e->native_vectors; i++) {
        Ref own = resize(e, binary_imm(e, LLVMLShr, bits, (uint64_t)i * e->native_lanes),
                         e->native_lanes, false);
        if (!LLVMIsAConstantInt(own)) {
            mask.parts[i] =
                LLVMBuildBitCast(e->builder, own, LLVMVectorType(e->i1, e->native_lanes), "");
            continue;
        }
        /* The builder would leave that cast unfolded. */
        Ref items[WARP_SIZE];
        for (uint32_t lane = 0; lane < e->native_lanes; lane++)
            items[lane] = LLVMConstInt(e->i1, LLVMConstIntGetZExtValue(own) >> lane & 1, false);
        mask.parts[i] = LLVMConstVector(items, e->native_lanes);
    }
    return mask;
}

Ref end_lane(const Emitter *e, const Value *mask, bool is_last)
{
    Ref args[] = {mask_bits(e, mask), LLVMConstNull(e->i1)};
    Ref idle =
        resize(e, simple_intrinsic(e, is_last ? "llvm.ctlz" : "llvm.cttz", args, 2), 32, false);
    return is_last ? binary(e, LLVMSub, const_i32(e, e->geometry->lanes - 1), idle) : idle;
}
