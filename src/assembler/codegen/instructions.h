/* The code for each operation of the vector IR. */
#pragma once

#include "assembler/codegen/value.h"

void emit_body(Emitter *e, const VirBody *body);

/* Makes `value` the result of `inst`. */
void define(Emitter *e, const VirInst *inst, const Value *value);
/* Room for the results that RESULT reads. */
Value *define_several(Emitter *e, const VirInst *inst, uint32_t count);
Value operand(const Emitter *e, const VirInst *value);
/* Of a uniform value; NULL for an operand that is absent. */
Ref scalar_operand(const Emitter *e, const VirInst *value);
/* The lanes that run an instruction, as vectors. */
Value mask_of(const Emitter *e, const VirInst *inst);

/* One part of a pure operation: the operands are all scalars, or all vectors. */
Ref emit_arithmetic(const Emitter *e, const VirInst *inst, Ref *args);
Ref emit_integer_op(const Emitter *e, IrOp op, Ref x, Ref y);
/* For each I32, the sum of the products of its signed halves. */
Ref pair_products(const Emitter *e, Ref x, Ref y);
Ref emit_float_op(const Emitter *e, const VirInst *inst, Ref *args);

/* Floats are kept as bits. These give scalars or vectors, as they are given. */
LLVMTypeRef real_type(const Emitter *e, IrType type);
Ref as_real(const Emitter *e, Ref bits, IrType type);
Ref as_bits(const Emitter *e, Ref real, IrType type);
Ref real_like(const Emitter *e, Ref like, double value);
/* From bits to bits, as FCVT. */
Ref convert_float(const Emitter *e, Ref bits, IrType from, IrType to);

void emit_access(Emitter *e, const VirInst *inst);
void emit_alignment_check(Emitter *e, const VirInst *inst);
Ref emit_overruns(const Emitter *e, const VirInst *inst);
void emit_fence(const Emitter *e, IrOrder order, IrScope scope);
/* Where address 0 of a space really is. */
Ref space_base(const Emitter *e, IrSpace space);

/* A wide group calls it once for each warp that has a lane on. */
void emit_service(Emitter *e, const VirInst *inst);
void emit_find_texels(Emitter *e, const VirInst *inst);

/* These need a group of one warp. */
void emit_warp_op(Emitter *e, const VirInst *inst);
Ref emit_ask_checker(Emitter *e, const VirInst *inst);
void emit_counter(Emitter *e, const VirInst *inst);
/* Tells C which warp is running. */
void note_warp(const Emitter *e);
/* And where it is. */
void note_site(const Emitter *e, const VirInst *inst);
Ref find_service(const Emitter *e, CubinServiceId service);
void call_service(const Emitter *e, CubinServiceId service, Ref mask, uint64_t imm, Ref values);
