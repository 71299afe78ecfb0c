/* Makes instructions at a cursor. Nothing is folded here. */
#pragma once

#include "assembler/ir/ir.h"

typedef struct IrBuilder {
    IrFunc *fn;
    IrBlock *block;
    IrInst *before; /* NULL: at the end of the block */
    uint32_t site;  /* given to each new instruction */
} IrBuilder;

static inline IrBuilder ir_before(IrFunc *fn, IrInst *inst)
{
    return (IrBuilder){fn, inst->block, inst, inst->site};
}

static inline IrBuilder ir_after(IrFunc *fn, IrInst *inst)
{
    IrInst *next = inst->op == IR_PHI ? ir_first_non_phi(inst->block) : inst->next;
    return (IrBuilder){fn, inst->block, next, inst->site};
}

/* The general form; the rest are shorthand. */
IrInst *ir_emit(IrBuilder *b, IrOp op, IrType type, uint64_t imm, uint32_t arg_count,
                IrInst *const *args);

IrInst *ir_const(IrBuilder *b, IrType type, uint64_t value);
IrInst *ir_const_f32(IrBuilder *b, float value);
IrInst *ir_const_f64(IrBuilder *b, double value);
/* An operation with no operands: SYMBOL, LOCAL, FUNCTION, WINDOW, ARG, ACTIVE, PAUSE. */
IrInst *ir_leaf(IrBuilder *b, IrOp op, IrType type, uint64_t imm);
IrInst *ir_special(IrBuilder *b, IrSpecial which);

IrInst *ir_unary(IrBuilder *b, IrOp op, IrInst *x);
/* Integer comparisons too. */
IrInst *ir_binary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y);
IrInst *ir_binary_imm(IrBuilder *b, IrOp op, IrInst *x, uint64_t y);
IrInst *ir_not(IrBuilder *b, IrInst *x);
IrInst *ir_fma(IrBuilder *b, IrInst *x, IrInst *y, IrInst *z);
IrInst *ir_fround(IrBuilder *b, IrRounding rounding, IrInst *x);
IrInst *ir_fcmp(IrBuilder *b, unsigned relations, IrInst *x, IrInst *y);
IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false);
IrInst *ir_convert(IrBuilder *b, IrOp op, IrType type, IrInst *x);
/* Extends, truncates or leaves alone. */
IrInst *ir_resize(IrBuilder *b, IrInst *x, IrType type, bool is_signed);

IrInst *ir_get(IrBuilder *b, uint32_t var);
void ir_set(IrBuilder *b, uint32_t var, IrInst *value);

/* `elements` has access.count entries. */
void ir_load(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset, IrInst **elements);
void ir_store(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset,
              IrInst *const *elements);
/* Returns the old value. `new_value` is for CAS alone. */
IrInst *ir_atomic(IrBuilder *b, IrAccess access, IrInst *address, int64_t offset, IrInst *operand,
                  IrInst *new_value);
void ir_fence(IrBuilder *b, IrOrder order, IrScope scope);

/* A service that needs the whole warp at once must follow a WARP_SYNC. */
IrInst *ir_service(IrBuilder *b, CubinServiceId service, uint64_t imm, uint32_t arg_count,
                   IrInst *const *args);
IrInst *ir_result(IrBuilder *b, IrInst *of, uint32_t number, IrType type);

/* These end the block, and record its edges. RETURN and EXIT are made with ir_emit. */
void ir_jump(IrBuilder *b, IrBlock *target);
void ir_branch(IrBuilder *b, IrInst *condition, IrBlock *if_true, IrBlock *if_false);
