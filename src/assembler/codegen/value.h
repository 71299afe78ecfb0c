/* Values of a whole group, in whichever shape is wanted; and masks, which are varying I1 values. */
#pragma once

#include "assembler/codegen/emitter.h"

LLVMTypeRef element_type(const Emitter *e, IrType type);
LLVMTypeRef part_type(const Emitter *e, IrType type, Shape shape);
uint32_t part_count(const Emitter *e, Shape shape);
size_t part_bytes(const Emitter *e, IrType type, Shape shape);

Value uniform_value(const Emitter *e, IrType type, Ref scalar);
/* Of CONST or LANES. */
Value constant_value(const Emitter *e, const VirInst *constant);
bool value_is_constant(const Emitter *e, const Value *value);
/* With its parts yet to be filled in. */
Value varying_value(IrType type);
/* The same value in a shape that is true of it, with segments no longer than its own. */
Value reshaped(const Emitter *e, const Value *value, Shape shape);
/* The same, with the stride and the jump that it has. */
Value in_segments_of(const Emitter *e, const Value *value, uint32_t segment);
Value as_vectors(const Emitter *e, const Value *value);
/* As vectors, zero-extended or truncated. */
Value resized(const Emitter *e, const Value *value, IrType type);

/* Some lanes of a varying value, as one vector. */
Ref lanes_of(const Emitter *e, const Value *value, uint32_t first, uint32_t count);
/* From vectors of `chunk_lanes`, a power of two, that cover the group. */
Value from_chunks(const Emitter *e, IrType type, const Ref *chunks, uint32_t chunk_lanes);
/* What one lane holds. The lane is an I32 that need not be constant. */
Ref lane_value(const Emitter *e, const Value *value, Ref lane);
/* One scalar or native vector; a bit is kept as a byte. */
Ref load_part(const Emitter *e, IrType type, Shape shape, Ref pointer);
void store_part(const Emitter *e, IrType type, Ref part, Ref pointer);
/* Each lane's value after the other's. */
void store_lanes(const Emitter *e, const Value *value, Ref pointer);
Value load_lanes(const Emitter *e, IrType type, Ref pointer);

bool mask_is_full(const Emitter *e, const Value *mask);
bool mask_is_empty(const Emitter *e, const Value *mask);
Value mask_and(const Emitter *e, const Value *mask, const Value *condition);
/* Whether an index wraps within any segment: an I1. */
Ref any_wraps(const Emitter *e, const Value *value);
/* These two give an I1. */
Ref any_lane(const Emitter *e, const Value *mask);
Ref every_lane(const Emitter *e, const Value *mask);
/* A bit for each element of a vector of I1. */
Ref bits_of(const Emitter *e, Ref vector);
/* An integer with a bit for each lane of the group; and back. */
Ref mask_bits(const Emitter *e, const Value *mask);
Value mask_from_bits(const Emitter *e, Ref bits);
/* The I32 number of the first or last lane of a mask that is not empty. */
Ref end_lane(const Emitter *e, const Value *mask, bool is_last);
