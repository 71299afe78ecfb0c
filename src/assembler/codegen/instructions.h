/* The code for each IR instruction, in the emitter's current block and under its mask. */
#pragma once

#include "assembler/codegen/value.h"

/* Anything but a phi or a terminator. */
void emit_instruction(Emitter *e, const IrInst *inst);
/* Makes `value` the result of `inst`, and puts it in the slots that later uses read. */
void define(Emitter *e, const IrInst *inst, const Value *value);
/* Room for the results that RESULT reads. */
Value *define_several(Emitter *e, const IrInst *inst, uint32_t count);
Value operand(Emitter *e, const IrInst *value);
/* Whether `operand` can give a value here that the block does not itself use. */
bool is_at_hand(const Emitter *e, const IrInst *value);
/* An operand whose vectors are computed again, so that only this path pays for them. */
Value operand_afresh(Emitter *e, const IrInst *value);

/* The first lane of a parameter, or of a pure operation with no operands. */
Ref emit_leaf(const Emitter *e, const IrInst *inst);
/* One part of a pure operation: the operands are all scalars, or all vectors. */
Ref emit_arithmetic(const Emitter *e, const IrInst *inst, Ref *args);
Ref emit_integer_op(const Emitter *e, IrOp op, Ref x, Ref y);
Ref emit_float_op(const Emitter *e, const IrInst *inst, Ref *args);

void emit_access(Emitter *e, const IrInst *inst);
void emit_fence(const Emitter *e, IrOrder order, IrScope scope);
/* Where address 0 of a space really is. */
Ref space_base(const Emitter *e, IrSpace space);

/* These need a group of one warp. */
void emit_warp_op(Emitter *e, const IrInst *inst);
void emit_service(Emitter *e, const IrInst *inst);
void emit_checked_service(Emitter *e, const IrInst *inst);
void emit_meter(Emitter *e, const IrInst *inst);
/* Tells C which warp is running. */
void note_warp(const Emitter *e);
/* And where it is. */
void note_site(const Emitter *e, const IrInst *inst);
void call_service(const Emitter *e, CubinServiceId service, Ref mask, uint64_t imm, Ref values);
